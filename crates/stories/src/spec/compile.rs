//! Checks each scenario's steps, and gathers what they read.

use std::collections::BTreeMap;
use std::sync::Arc;

use playproof_core::expr::Expr;
use playproof_core::finding::Site;
use playproof_input::{Diagnostic, Source, composed, suggestion};
use playproof_lang::{Compiler, Script, Wanted, error_at};
use playproof_monitor::Duty;
use playproof_protocol::{Text, Value};

use super::grammar::{self, Claim, Problem, Sentence};
use super::others::{Others, Own, Who, own_name};
use super::test::Test;
use super::vocabulary::{forms, hint};
use super::{Atom, BUILT_IN, Condition, Criterion, Phrases, Slot, Story, Suite, TYPE, Uses, When};
use crate::Result;
use crate::gherkin::{Feature, Role, Scenario, Step};

const MOST_SCENARIOS: usize = 10_000;
const MOST_ERRORS: usize = 20;

/// Compiles features into one [`Suite`].
pub struct Builder<'a> {
    script: &'a Script,
    expressions: Compiler<'a>,
    suite: Suite,
    slots: BTreeMap<Text, usize>,
    /// By the debug form of their claim.
    atoms: BTreeMap<String, usize>,
    errors: Vec<Diagnostic>,
}

impl<'a> Builder<'a> {
    /// Expressions may use the definitions of `script`.
    pub fn new(script: &'a Script) -> Self {
        let suite = Suite {
            criteria: Vec::new(),
            slots: BUILT_IN.map(slot_named).into(),
            atoms: Vec::new(),
            duties: 0,
            columns: 0,
            trackers: Arc::default(),
        };
        Self {
            script,
            expressions: Compiler::for_traces(script),
            suite,
            slots: BUILT_IN[..TYPE].iter().map(|name| Text::from(*name)).zip(0..).collect(),
            atoms: BTreeMap::new(),
            errors: Vec::new(),
        }
    }

    /// Adds the `chosen` scenarios of a feature.
    pub fn add(&mut self, feature: Feature, phrases: &Phrases, chosen: &dyn Fn(&Scenario) -> bool) {
        let Feature { source, name, description, scenarios, unfilled } = feature;
        for span in unfilled {
            let error = Diagnostic::error("these examples have no rows, so nothing is checked");
            self.note(
                error.at(&source, span).help("add a row of column names, then rows of values"),
            );
        }
        if scenarios.is_empty() {
            let error = Diagnostic::error("the file has no scenarios").in_file(&source.name);
            self.note(
                error.at_line(1).help("start each with `Scenario: NAME`, under `Feature: NAME`"),
            );
        }
        let story = Arc::new(Story { name, description });
        for scenario in scenarios.into_iter().filter(|scenario| chosen(scenario)) {
            let site = Site { source: Arc::clone(&source), span: scenario.span.clone() };
            if self.suite.criteria.len() == MOST_SCENARIOS {
                let cause = format!("this is past the limit of {MOST_SCENARIOS} scenarios");
                return self.note(error_at(&site, cause));
            }
            if self.errors.len() < MOST_ERRORS {
                self.scenario(Arc::clone(&story), scenario, site, phrases);
            }
        }
    }

    /// The suite, or what is wrong with its features.
    pub fn finish(mut self) -> std::result::Result<Suite, Vec<Diagnostic>> {
        if !self.errors.is_empty() {
            return Err(self.errors);
        }
        for (place, column) in self.expressions.columns().iter().enumerate() {
            let slot = &mut self.suite.slots[self.slots[&*composed(&column.name)]];
            slot.columns.push((place, column.wanted));
            slot.uses.flag |= column.wanted == Wanted::Bool;
            slot.uses.number |= column.wanted == Wanted::Number;
            slot.uses.size |= column.wanted == Wanted::Number;
        }
        for atom in &self.suite.atoms {
            let Condition::Test(test) = &atom.condition else { continue };
            let uses = &mut self.suite.slots[atom.slots[0]].uses;
            match test.positive() {
                Test::Equal(Value::Bool(_)) => uses.flag = true,
                Test::Equal(_) => uses.number = true,
                Test::Order(..) => (uses.number, uses.size) = (true, true),
                _ => {}
            }
        }
        let columns = self.expressions.columns().len();
        Ok(Suite { columns, trackers: self.expressions.trackers(), ..self.suite })
    }

    fn note(&mut self, error: Diagnostic) {
        // A background's or an outline's step comes up once for each scenario.
        if self.errors.len() < MOST_ERRORS && !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }

    fn scenario(&mut self, story: Arc<Story>, scenario: Scenario, site: Site, phrases: &Phrases) {
        let (mut givens, mut when, mut thens) = (Vec::new(), None, Vec::new());
        let (mut only, mut others) = (None, BTreeMap::new());
        let (mut latest, mut is_sound) = (Role::Given, true);
        for step in &scenario.steps {
            let site = Site { span: step.span.clone(), ..site.clone() };
            let role = if step.role == Role::And { latest } else { step.role };
            let before = std::mem::replace(&mut latest, role);
            let added = sentence(step, role, &scenario, &site, phrases).and_then(|mut sentence| {
                check_order(before, role, &site)?;
                match (role, sentence.who.take()) {
                    (_, None) => {}
                    (Role::When, Some(Who::Named(id))) => only = Some(id),
                    (Role::Then, Some(who)) => {
                        others.insert(thens.len(), self.others(who, &mut sentence, &site)?);
                    }
                    _ => {
                        let help = "a `Then` can be, and a `When` can start with `agent ID`";
                        let cause = "this step can't be about another agent";
                        return Err(error_at(&site, cause).help(help));
                    }
                }
                match (role, sentence.duty, sentence.claim) {
                    (Role::When, None, Claim::Sees(percept)) => {
                        when = Some(When::Sees(composed(&percept).into()))
                    }
                    (Role::Given, None, claim) => givens.push(self.atom(claim, role, &site)?),
                    (Role::When, None, claim) => {
                        when = Some(When::Believes(self.atom(claim, role, &site)?));
                    }
                    (Role::Then, Some(duty), claim) => {
                        thens.push((duty, self.atom(claim, role, &site)?))
                    }
                    (Role::Then, None, _) => {
                        return Err(error_at(&site, "the step doesn't say when").help(forms(role)));
                    }
                    _ => return Err(error_at(&site, "only a `Then` says when").help(forms(role))),
                }
                Ok(())
            });
            if let Err(error) = added {
                self.note(error);
                is_sound = false;
            }
        }
        let lacks = |keyword: &str, role| {
            error_at(&site, format!("the scenario has no `{keyword}`")).help(forms(role))
        };
        match when {
            _ if !is_sound => {}
            _ if thens.is_empty() => self.note(lacks("Then", Role::Then)),
            None => self.note(lacks("When", Role::When)),
            Some(when) => {
                let first_duty = self.suite.duties;
                self.suite.duties += thens.len();
                let criterion = Criterion {
                    story,
                    scenario,
                    site,
                    givens,
                    when,
                    only,
                    thens,
                    others,
                    first_duty,
                };
                self.suite.criteria.push(criterion);
            }
        }
    }

    /// For `is its NAME`, the sentence is left asking for any value.
    fn others(&mut self, who: Who<String>, sentence: &mut Sentence, site: &Site) -> Result<Others> {
        let who = match who {
            Who::Some(_) if sentence.duty == Some(Duty::Never) => {
                let help = "if none of them may, write `every TYPE never believes ...`";
                return Err(error_at(site, "`some` with `never` has two readings").help(help));
            }
            Who::Its(name) => Who::Its(self.own_belief(&name, site)?),
            Who::Named(id) => Who::Named(id),
            Who::Some(kind) => Who::Some(kind),
            Who::Every(kind) => Who::Every(kind),
        };
        let Claim::Believes(_, test) = &mut sentence.claim else {
            return Ok(Others { who, equals: None });
        };
        let name = match test.positive() {
            Test::Text(value) if !is_in_quotes(value, site.text()) => own_name(value),
            _ => None,
        };
        let equals = match name {
            None => return Ok(Others { who, equals: None }),
            Some(_) if matches!(test, Test::Not(_)) => {
                let help = "write `never believes NAME is its NAME`";
                return Err(error_at(site, "there is no `is not its NAME`").help(help));
            }
            Some("id") => Own::Id,
            Some(name) => Own::Slot(self.own_belief(name, site)?),
        };
        *test = Test::Known;
        Ok(Others { who, equals: Some(equals) })
    }

    /// The slot of a belief whose value is kept at each trigger.
    fn own_belief(&mut self, name: &str, site: &Site) -> Result<usize> {
        self.atom(Claim::Believes(name.to_owned(), Test::Known), Role::Then, site)?;
        Ok(self.slot(name))
    }

    /// The atom for a claim of the criterion that is being compiled.
    fn atom(&mut self, claim: Claim, role: Role, site: &Site) -> Result<usize> {
        let misplaced = || error_at(site, "this step can't have that keyword").help(forms(role));
        if matches!(claim, Claim::Type(_)) && role != Role::Given {
            return Err(misplaced());
        }
        let key = format!("{claim:?}");
        let place = self.atoms.get(&key).copied().unwrap_or(self.suite.atoms.len());
        if place == self.suite.atoms.len() {
            let (condition, slots) = match claim {
                Claim::Sees(_) => return Err(misplaced()),
                Claim::Type(name) => {
                    (Condition::Test(Test::Text(composed(&name).into())), vec![TYPE])
                }
                Claim::Believes(name, test) => (Condition::Test(test), vec![self.slot(&name)]),
                Claim::Holds(text) => {
                    let (expr, slots) = self.expression(&text, site)?;
                    (Condition::Expression(expr, text), slots)
                }
            };
            slots.iter().for_each(|slot| self.suite.slots[*slot].atoms.push(place));
            self.suite.atoms.push(Atom {
                condition,
                site: site.clone(),
                slots,
                criteria: Vec::new(),
            });
            self.atoms.insert(key, place);
        }
        let atom = &mut self.suite.atoms[place];
        atom.criteria.push(self.suite.criteria.len());
        for &slot in &atom.slots {
            self.suite.slots[slot].sites.push(site.clone());
        }
        Ok(place)
    }

    /// An expression, and the slots that it reads.
    fn expression(&mut self, text: &str, site: &Site) -> Result<(Expr, Vec<usize>)> {
        let source = Source::new(&site.source.name, text);
        let relocate = |error: Diagnostic| error.at(&site.source, site.span.clone());
        // Alone in a compiler, its columns are the only ones.
        let mut alone = Compiler::for_traces(self.script);
        alone.condition(&source).map_err(relocate)?;
        let mut slots: Vec<_> =
            alone.columns().iter().map(|column| self.slot(&column.name)).collect();
        slots.sort_unstable();
        slots.dedup();
        Ok((self.expressions.condition(&source).map_err(relocate)?.expr, slots))
    }

    fn slot(&mut self, name: &str) -> usize {
        let name = &*composed(name);
        *self.slots.entry(name.into()).or_insert_with(|| {
            self.suite.slots.push(slot_named(name));
            self.suite.slots.len() - 1
        })
    }
}

fn slot_named(name: &str) -> Slot {
    let (sites, atoms, columns) = Default::default();
    Slot { name: name.into(), sites, atoms, columns, uses: Uses::default() }
}

fn is_in_quotes(value: &str, step: &str) -> bool {
    ['"', '\'', '“', '‘'].iter().any(|quote| step.contains(&format!("{quote}{value}")))
}

fn check_order(before: Role, role: Role, site: &Site) -> Result<()> {
    if (before, role) == (Role::When, Role::When) {
        let help = "make the other condition a `Given`, or join both in `it believes that A and B`";
        return Err(error_at(site, "a scenario has one `When`").help(help));
    }
    if role < before {
        let help = "a scenario is any `Given`s, one `When`, and its `Then`s";
        return Err(error_at(site, "this step is out of order").help(help));
    }
    Ok(())
}

fn sentence(
    step: &Step,
    role: Role,
    scenario: &Scenario,
    site: &Site,
    phrases: &Phrases,
) -> Result<Sentence> {
    if let Some(name) = placeholder(&step.text, site.text()) {
        let columns = scenario.example.iter().map(|(column, _)| column.as_str());
        let error = error_at(site, format!("no column of examples fills `<{name}>`"));
        return Err(error.help(suggestion(name, columns)));
    }
    let text = &step.text;
    let sentence = grammar::parse(text, phrases).map_err(|problem| match problem {
        Problem::Wrong(cause, help) => error_at(site, cause).help(help),
        Problem::Incomplete => {
            error_at(site, format!("the step `{text}` stops short")).help(forms(role))
        }
        Problem::Undefined => {
            error_at(site, format!("undefined step `{text}`")).help(hint(text, role, phrases))
        }
    })?;
    if !step.table.is_empty() || step.doc_string.is_some() {
        return Err(error_at(site, "this step takes no table or doc string")
            .help("a table of examples goes under `Examples:`"));
    }
    Ok(sentence)
}

/// A `<name>` that was written in the step and is still there.
fn placeholder<'a>(text: &'a str, written: &str) -> Option<&'a str> {
    let mut names = text.split('<').skip(1).filter_map(|piece| Some(piece.split_once('>')?.0));
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && !name.ends_with(' ')
            && name.chars().all(|c| c.is_alphanumeric() || "_- .".contains(c))
            && !name.contains(" and ")
            && !name.contains(" or ")
    };
    names.find(|name| is_name(name) && written.contains(&format!("<{name}>")))
}
