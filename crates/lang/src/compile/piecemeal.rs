//! A test whose statements come one by one, while it is played.

use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::check::is_misspelt;
use playproof_core::episode::{Part, Plan};
use playproof_core::expr::{Context, Tracked, Tracker};
use playproof_core::finding::{Attempt, Finding, Reason, Site};
use playproof_core::goal::{self, Goal, NamedId};
use playproof_input::{Diagnostic, Source};
use playproof_monitor::Truth;
use playproof_protocol::{Description, Frame, Value};

use super::Compiler;
use super::ids::has_alternatives;
use super::meaning::Ty;
use super::plans::Cast;
use super::runtime::Operand;
use super::scope::Scope;
use super::system::hoist_teardowns;
use crate::syntax::ast::{Statement, StatementKind};
use crate::syntax::{parse_statements, parse_term};
use crate::{Result, Script, error_at};

/// Compiles statements and expressions for an episode that has begun. What it refuses leaves no mark.
pub struct Piecemeal<'a> {
    compiler: Compiler<'a>,
    has_truth: bool,
}

/// An expression whose value is handed to the tester, who may check it.
pub struct Query {
    operand: Arc<Operand>,
    ids: Vec<NamedId>,
}

impl<'a> Piecemeal<'a> {
    /// The compiler and the plan for the one test of `script`. Later statements may read the `prev`s
    /// and aggregates in its properties and in `followed`.
    pub fn new(
        script: &'a Script,
        game: &'a Description,
        followed: &[Arc<Source>],
        wants_truth: bool,
    ) -> Result<(Self, Plan)> {
        let [test] = &script.tests[..] else {
            return Err(Diagnostic::error("the definitions of a test can't hold another test"));
        };
        let is_system = |it: &&Statement| matches!(it.kind, StatementKind::System(_));
        if let Some(statement) = script.prelude.iter().find(is_system) {
            return Err(error_at(&statement.site, "this covers a whole test in a file")
                .help("give it together with the statements that it covers"));
        }
        let mut compiler = Compiler::for_game(script, game);
        let properties = compiler.properties()?;
        followed.iter().try_for_each(|source| compiler.probe(source).map(drop))?;
        compiler.check_unused()?;
        (compiler.cast, compiler.size) = (Cast::default(), 0);
        compiler.tracking.may_be_absent.clear();
        let mut plan = Plan::new(compiler.parts(game, test)?);
        for Part { goal, .. } in &mut plan.parts {
            *goal = goal::noted(|checks, _| checks.begin(false), goal.clone());
        }
        compiler.stop_if_unwritten(&mut plan);
        (plan.properties, plan.trackers) = (properties, compiler.trackers());
        plan.wants_truth = compiler.wants_truth() || (wants_truth && game.reveals_truth);
        test.limit(&mut plan);
        compiler.tracking.has_begun = true;
        Ok((Self { compiler, has_truth: plan.wants_truth }, plan))
    }

    /// The goal of the statements that are the whole of `source`, under the file's interrupts.
    pub fn goal(&mut self, source: &Arc<Source>) -> Result<Goal> {
        let block = parse_statements(source)?;
        let script = self.compiler.script;
        let interrupts =
            script.prelude.iter().filter(|it| matches!(it.kind, StatementKind::Interrupt(..)));
        let mut statements: Vec<_> = interrupts.chain(&block).collect();
        hoist_teardowns(&mut statements);
        self.compile(source, |this| {
            let recipe =
                this.ended_by_succeed(|this| this.statements(&statements, &Scope::default()))?;
            let has_assertions = this.tracking.assertions > 0;
            let goal =
                goal::noted(move |checks, _| checks.begin(has_assertions), recipe(&Arc::default()));
            let mut plan = Plan::solo(0, goal);
            this.stop_if_unwritten(&mut plan);
            Ok(plan.parts.remove(0).goal)
        })
    }

    /// The expression that is the whole of `source`.
    pub fn query(&mut self, source: &Arc<Source>) -> Result<Query> {
        let term = parse_term(source)?;
        self.compile(source, |this| {
            this.is_deciding = false;
            this.tracking.ids.clear();
            let (operand, _) = this.explained(&term, &Scope::default(), Ty::Any)?;
            if has_alternatives(&operand.expr) {
                this.doubt_ids(0);
            }
            Ok(Query { operand, ids: std::mem::take(&mut this.tracking.ids) })
        })
    }

    /// What everything compiled so far needs to be followed.
    pub fn trackers(&self) -> Arc<[Tracker]> {
        self.compiler.trackers()
    }

    fn compile<T>(
        &mut self,
        source: &Arc<Source>,
        compile: impl FnOnce(&mut Compiler<'a>) -> Result<T>,
    ) -> Result<T> {
        let mut next = Compiler { size: 0, ..self.compiler.clone() };
        let compiled = compile(&mut next)?;
        let whole = Site { source: Arc::clone(source), span: 0..source.text.len() };
        // An id's existence is still found in the belief, and a model's parts in the model.
        let needs_past = |place: usize| {
            !matches!(next.trackers[place].what, Tracked::Part(..))
                && next.tracking.existence.values().all(|it| *it != place)
        };
        if (self.compiler.trackers.len()..next.trackers.len()).any(needs_past) {
            return Err(error_at(&whole, "this needs earlier steps, which nothing has followed")
                .help("list its `prev(...)` or aggregate in `follow` when the test starts"));
        }
        if next.needs_truth && !self.has_truth {
            return Err(error_at(&whole, "this reads truth, which the game wasn't asked for")
                .help("turn on `truth` when the test starts"));
        }
        self.compiler = next;
        Ok(compiled)
    }
}

impl Query {
    /// Its value now, unless an assertion on it would be inconclusive.
    pub fn answer(&self, belief: &Belief, frame: &Frame) -> Attempt<Value> {
        let context = Context::of_check(belief, frame);
        let is_absent = |named: &&NamedId| {
            named.exists.as_ref().is_some_and(|exists| exists.truth(&context) != Truth::True)
                && (!named.is_optional || is_misspelt(belief, &named.id))
        };
        match self.ids.iter().find(is_absent) {
            Some(NamedId { id, .. }) => {
                Err(Finding::new(Reason::MissingValue, format!("`{id}` was never seen")))
            }
            None => self.operand.checked_value(belief, frame),
        }
    }
}
