//! Checking temporal properties on a machine. One step is one transition.

mod automaton;
mod past;
mod product;

use std::sync::Arc;

use playproof_core::check::{Moment, Property, Watch};
use playproof_core::expr::{Context, Expr, Memory, Tracked, Tracker, World};
use playproof_core::finding::{Finding, Reason};
use playproof_lang::{Compiler, error_at};
use playproof_monitor::Formula;
use playproof_protocol::Text;

use crate::Result;
use crate::graph::{Graph, Path};
use crate::machine::Slot;
use automaton::Automaton;
use product::{Found, Sought};

/// Checks the properties that one compiler made.
pub struct Checker<'a> {
    graph: &'a Graph<'a>,
    slots: Vec<Slot>,
    trackers: Arc<[Tracker]>,
    /// A real value that the property reads, and that the machine only guesses at times.
    guess: Option<Text>,
    /// Whether it is enough that every run can go on so as to meet the property.
    asks_possibility: bool,
}

/// What a model says of a property.
pub struct Checked {
    /// Why it doesn't pass, if it doesn't.
    pub finding: Option<Box<Finding>>,
    /// A shortest run that breaks it, or on which a `sometimes` holds.
    pub witness: Option<Path>,
}

fn about(property: &Property, reason: Reason, account: &str) -> Box<Finding> {
    let mut finding = Finding::new(reason, format!("property \"{}\" {account}", property.name));
    (finding.check, finding.site) = (Some(property.name.clone()), Some(property.site.clone()));
    finding
}

/// For each conjunct `always (a implies b)`, the formula that its trigger fires.
fn triggers(formula: &Formula) -> Vec<Formula> {
    match formula {
        Formula::And(a, b) => [triggers(a), triggers(b)].concat(),
        Formula::Always(..) => formula.trigger().into_iter().collect(),
        _ => Vec::new(),
    }
}

/// Whether a configuration alone gives its value.
fn is_of_configuration(expr: &Expr, slots: &[Slot]) -> bool {
    let all = |terms: &[Expr]| terms.iter().all(|term| is_of_configuration(term, slots));
    match expr {
        Expr::Constant(_) => true,
        Expr::Column(column) => slots[*column] != Slot::Transition,
        Expr::Negate(x) | Expr::Absolute(x) | Expr::Not(x) | Expr::Known(x) => {
            is_of_configuration(x, slots)
        }
        Expr::Arithmetic(_, pair) | Expr::Compare(_, pair) => all(&**pair),
        Expr::And(terms) | Expr::Or(terms) => all(terms),
        _ => false,
    }
}

impl<'a> Checker<'a> {
    /// A checker for a property that was the only thing compiled. An error is about the property.
    pub fn new(graph: &'a Graph<'a>, compiler: &Compiler<'_>, property: &Property) -> Result<Self> {
        let (slots, trackers) = (graph.machine.resolve(compiler.columns())?, compiler.trackers());
        for atom in &property.atoms {
            graph.machine.check_comparisons(atom, &slots, &property.site)?;
        }
        let is_plain = |it: &Tracker| matches!(&it.what, Tracked::Previous(of) if is_of_configuration(of, &slots));
        let guesses = graph.machine.variables.iter().filter(|it| it.is_guess);
        let guess = guesses
            .filter_map(|it| it.truth.clone())
            .find(|truth| compiler.columns().iter().any(|it| it.name == *truth));
        let objection = match trackers.iter().all(is_plain) {
            true => Automaton::objection(&property.formula),
            false => Some(
                "on a model, there are no aggregates, and `prev` takes only variables and `state`",
            ),
        };
        let asks_possibility = compiler.asks_possibility();
        objection.map_or(Ok(Self { graph, slots, trackers, guess, asks_possibility }), |it| {
            Err(error_at(&property.site, it))
        })
    }

    /// The variables that the property reads.
    pub fn variables(&self) -> Vec<usize> {
        let is_read = |it: &usize| self.slots.contains(&Slot::Variable(*it));
        (0..self.graph.machine.variables.len()).filter(is_read).collect()
    }

    /// Judges the property over all runs.
    pub fn check(&self, property: &Arc<Property>) -> Checked {
        let atoms = |edge| self.atoms(property, edge);
        let search = |formula, sought| product::search(self.graph, formula, &atoms, sought);
        let failed = |reason, account: &str| Checked {
            finding: Some(about(property, reason, account)),
            witness: None,
        };
        let sought = match () {
            () if property.is_sometimes => Sought::Example,
            () if self.asks_possibility => Sought::Counterexample,
            () => Sought::CounterexampleOrLoop,
        };
        let too_large = || {
            let size = self.graph.size();
            failed(
                Reason::Budget,
                &format!(
                    "is undecided: the search of the model stopped at its limit, with {size} configurations"
                ),
            )
        };
        let doubt = self.doubt();
        let partial = || {
            failed(
                Reason::MissingValue,
                &format!("is undecided: {}", doubt.as_deref().unwrap_or("")),
            )
        };
        match search(&property.formula, sought) {
            Found::TooLarge => too_large(),
            Found::Missing(run) => {
                let run = self.graph.account(&run);
                failed(Reason::MissingValue, &format!("needs a value that is missing after {run}"))
            }
            Found::Loop(run) => {
                let account = format!(
                    "is never met on a run that goes round and round. To ask only that it can always still be met, write `always_possible({})`",
                    property.site.text()
                );
                Checked { witness: Some(run), ..failed(Reason::Unfinished, &account) }
            }
            Found::Run(run) if property.is_sometimes => {
                Checked { finding: None, witness: Some(run) }
            }
            Found::Run(run) => match self.breach(property, &run) {
                // What a partial model lacks may be the way on.
                finding if finding.reason == Reason::Unfinished && doubt.is_some() => partial(),
                mut finding => {
                    finding.reason = Reason::Violated;
                    Checked { finding: Some(finding), witness: Some(run) }
                }
            },
            Found::Nothing if doubt.is_some() => partial(),
            Found::Nothing if property.is_sometimes => {
                failed(Reason::Unreachable, "holds on no run of the model")
            }
            Found::Nothing => {
                let triggers = triggers(&property.formula);
                match triggers
                    .iter()
                    .map(|it| search(it, Sought::Example))
                    .find(|it| !matches!(it, Found::Run(_)))
                {
                    None => Checked { finding: None, witness: None },
                    Some(Found::TooLarge) => too_large(),
                    Some(_) => failed(
                        Reason::NoTrigger,
                        "checked nothing: its trigger holds on no run of the model",
                    ),
                }
            }
        }
    }

    /// Why finding nothing on the machine would show nothing of the game.
    fn doubt(&self) -> Option<String> {
        if self.graph.machine.is_partial {
            return Some("the learnt model may lack parts of the game".into());
        }
        let guess =
            self.guess.as_ref().map(|it| format!("`{it}` may change where it can't be seen"));
        guess.or(self.graph.machine.blind_spot.map(String::from))
    }

    fn atoms(&self, property: &Property, edge: Option<usize>) -> Option<Vec<bool>> {
        let mut memory = Memory::new(Arc::clone(&self.trackers));
        let row = self.graph.row(&self.slots, self.graph.after(edge), edge);
        if let Some(edge) = edge.filter(|_| !memory.is_empty()) {
            let before = self.graph.row(&self.slots, self.graph.edge(edge).from as usize, None);
            memory.advance(World { row: &before, ..World::default() });
        }
        let world = World { row: &row, ..World::default() };
        memory.advance(world);
        property
            .atoms
            .iter()
            .map(|atom| atom.value(&Context::new(world, &memory)).as_bool())
            .collect()
    }

    /// The monitor that judges play judges the run too, and gives its step and its values.
    fn breach(&self, property: &Arc<Property>, run: &Path) -> Box<Finding> {
        let mut memory = Memory::new(Arc::clone(&self.trackers));
        let judged = Watch::new(Arc::clone(property)).ok().and_then(|mut watch| {
            for edge in std::iter::once(None).chain(run.0.iter().copied().map(Some)) {
                let row = self.graph.row(&self.slots, self.graph.after(edge), edge);
                let world = World { row: &row, ..World::default() };
                memory.advance(world);
                watch.step(Moment::default(), &Context::new(world, &memory));
            }
            watch.finish().err()
        });
        let mut finding = judged.unwrap_or_else(|| about(property, Reason::Violated, "broke"));
        if finding.reason == Reason::Unfinished {
            finding.message += ", and no run from there can meet it";
        }
        finding
    }
}
