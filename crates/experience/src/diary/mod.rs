//! What the models showed over one episode or trace: its measures, and the data of its pictures.

mod ground;
mod thinned;

use std::any::Any;

use playproof_core::expr::Memory;
use playproof_protocol::Point;
use serde_json::{Value, json};

use crate::affect::{Affect, DIMENSIONS};
use crate::load::{Ledger, Load, Span};
use crate::seconds;
pub use ground::Ground;
use thinned::Thinned;

/// The models' state at one step.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    step: u64,
    position: Option<Point>,
    affect: [Option<f64>; 3],
    affect_means: [Option<f64>; 3],
    /// The account, and whether it would be sound if the task ended here.
    load: Option<(Ledger, bool)>,
}

impl Entry {
    /// The state of the first model of each sort in `memory`.
    pub fn of(memory: &Memory, step: u64, position: Option<Point>) -> Self {
        fn first<T: Any>(memory: &Memory) -> Option<&T> {
            memory.models().find_map(|model| (model as &dyn Any).downcast_ref())
        }
        let affect = first::<Affect>(memory);
        Self {
            step,
            position,
            affect: [0, 1, 2].map(|it| affect.filter(|affect| affect.has(it) || it < 2)?.level(it)),
            affect_means: [0, 1, 2].map(|it| affect?.mean(it)),
            load: first::<Load>(memory).map(|load| (load.ledger().statement(), load.is_whole())),
        }
    }

    /// The state of an account that is kept outside any model.
    pub fn of_ledger(ledger: &Ledger) -> Self {
        Self { load: Some((ledger.statement(), true)), ..Self::default() }
    }
}

/// One player's entries, in a size that doesn't grow with the steps.
#[derive(Clone, Debug, Default)]
pub struct Diary {
    entries: Thinned<Entry>,
}

impl Diary {
    /// Takes in the next step.
    pub fn add(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    /// The measures, by name. A model with a fault has none.
    pub fn measures(&self) -> Vec<(String, f64)> {
        let Some(last) = self.entries.last() else { return Vec::new() };
        let mut all = Vec::new();
        for ((name, level), mean) in DIMENSIONS.iter().zip(last.affect).zip(last.affect_means) {
            if let Some((level, mean)) = level.zip(mean) {
                all.push((format!("affect.{name}.mean"), mean));
                all.push((format!("affect.{name}.final"), level));
            }
        }
        all.extend(self.account().map(Ledger::measures).unwrap_or_default());
        all
    }

    fn account(&self) -> Option<&Ledger> {
        self.entries.last()?.load.as_ref().filter(|it| it.1).map(|it| &it.0)
    }

    /// A picture for each model. `who` tells players apart.
    pub fn pictures(&self, who: &str, ground: Option<&Ground>) -> Vec<Value> {
        [self.affect_picture(who, ground), self.load_picture(who)].into_iter().flatten().collect()
    }

    fn affect_picture(&self, who: &str, ground: Option<&Ground>) -> Option<Value> {
        let last = self.entries.last().filter(|last| last.affect[0].is_some())?;
        let column =
            |read: &dyn Fn(&Entry) -> Value| self.entries.iter().map(read).collect::<Value>();
        let level = |it: usize| last.affect[it].map(|_| column(&|entry| entry.affect[it].into()));
        let place = |entry: &Entry| json!(entry.position.map(|at| [at.x, at.z, at.y].map(rounded)));
        Some(json!({
            "type": "affect",
            "who": who,
            "steps": column(&|entry| entry.step.into()),
            "pleasure": level(0),
            "arousal": level(1),
            "dominance": level(2),
            "path": last.position.map(|_| column(&place)),
            "ground": ground.map(Ground::picture),
        }))
    }

    fn load_picture(&self, who: &str) -> Option<Value> {
        let account = self.account()?;
        let column = |read: &dyn Fn(&Ledger) -> f64| -> Vec<f64> {
            self.entries.iter().filter_map(|it| Some(rounded(read(&it.load.as_ref()?.0)))).collect()
        };
        let kind = |(kind, name): (usize, &playproof_protocol::Text)| {
            let attention = column(&|it| seconds(it.share(kind).0));
            json!({"name": name.as_str(), "events": account.share(kind).1, "attention": attention})
        };
        Some(json!({
            "type": "load",
            "who": who,
            "window": seconds(account.window()),
            "times": column(&|it| seconds(it.now())),
            "windowed": column(&|it| it.load(Span::Window).unwrap_or(0.0)),
            "kinds": account.names().iter().enumerate().map(kind).collect::<Value>(),
        }))
    }
}

/// A number with no more digits than a picture can show.
pub fn rounded(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}
