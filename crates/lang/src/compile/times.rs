//! Sums and differences of a trace's times, which were written as decimals and not as floats.

use playproof_core::expr::{Arithmetic, Expr, Tracked};
use playproof_protocol::Text;

use super::Compiler;

impl Compiler<'_> {
    /// Says which names a trace's time column may have.
    pub fn expect_time_in<'n>(&mut self, columns: impl IntoIterator<Item = &'n str>) {
        self.time_columns = columns.into_iter().map(Text::from).collect();
    }

    /// `operation`, or its form for times if one of `pair` is a time.
    pub(super) fn on_times(&self, operation: Arithmetic, pair: &[Expr; 2]) -> Arithmetic {
        match (operation, pair.iter().any(|it| self.is_time(it))) {
            (Arithmetic::Add, true) => Arithmetic::AddTimes,
            (Arithmetic::Subtract, true) => Arithmetic::SubtractTimes,
            _ => operation,
        }
    }

    fn is_time(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Column(place) => self.time_columns.contains(&self.columns[*place].name),
            Expr::Arithmetic(Arithmetic::AddTimes | Arithmetic::SubtractTimes, _) => true,
            Expr::Tracked(place) => match &self.trackers[*place].what {
                Tracked::Previous(of) | Tracked::Aggregate(_, of, _) => self.is_time(of),
                _ => false,
            },
            _ => false,
        }
    }
}
