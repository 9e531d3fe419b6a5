//! Stories and logs held against each other: names that only one of them has.

use std::collections::BTreeMap;
use std::fmt;

use playproof_input::{Diagnostic, printable, suggestion};
use playproof_lang::error_at;
use playproof_monitor::Duty;
use playproof_protocol::Text;
use playproof_traces::means_no_value;
use serde_json::{Value as Json, json};

use crate::judge::{Census, Counts};
use crate::spec::test::{Test, flag, is_unset, number};
use crate::spec::{Atom, Condition, Criterion, GOAL, PLAN, Suite, TYPE, When};

const QUOTES: [char; 4] = ['"', '\'', '“', '‘'];
/// What a flag may hold while it is neither true nor false.
const UNDECIDED: [&str; 6] = ["unknown", "unset", "undecided", "maybe", "?", "-"];
const FLAGS: &str = "flags are `true` and `false`, `yes` and `no`, or 1 and 0";

/// The percepts, goals and plans that occur and that no scenario names, most frequent first.
pub struct Uncovered<'a> {
    kinds: [Kind<'a>; 3],
}

/// A kind's plural, its names with their counts, and the occurrences past the limit on names.
type Kind<'a> = (&'static str, Vec<(&'a str, u64)>, u64);

impl Suite {
    /// An error for each step that reads a belief which no log holds, or that can't mean what it says
    /// of one.
    pub fn unknown_beliefs(&self, census: &Census) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for slot in self.slots[TYPE + 1..].iter().filter(|slot| !census.beliefs.has(&slot.name)) {
            let built_in = self.slots[..TYPE].iter().map(|slot| slot.name.as_str());
            let hint = suggestion(&slot.name, census.beliefs.names().chain(built_in));
            let mut sites: Vec<_> = slot.sites.iter().collect();
            sites.sort_by_key(|site| (&site.source.name, site.span.start));
            sites.dedup_by_key(|site| (&site.source.name, site.span.start));
            let cause = format!("no log holds the belief `{}`", slot.name);
            errors
                .extend(sites.into_iter().take(10).map(|site| error_at(site, &cause).help(&hint)));
        }
        let idle = self.atoms.iter().zip(&census.ever_held).filter(|(_, held)| !**held);
        errors.extend(idle.filter_map(|(atom, _)| several_values(atom, census)));
        errors.extend((0..self.slots.len()).filter_map(|slot| self.other_type(slot, census)));
        errors.extend((0..self.atoms.len()).filter_map(|atom| self.misspelt_ban(atom, census)));
        errors.extend((0..self.slots.len()).filter_map(|slot| self.unread_flag(slot, census)));
        errors.extend((0..self.slots.len()).filter_map(|slot| self.twin_belief(slot, census)));
        errors.extend(self.twin_percepts(census));
        errors
    }

    /// A belief that the logs also have in another letter case, in which no step reads it.
    fn twin_belief(&self, place: usize, census: &Census) -> Option<Diagnostic> {
        let slot = &self.slots[place];
        // As in a formula, `n` and `N` are two things.
        if slot.name.chars().count() < 2 || !census.beliefs.has(&slot.name) {
            return None;
        }
        let (site, folded) = (slot.sites.first()?, slot.name.to_lowercase());
        let other = census.beliefs.names().find(|name| {
            name.to_lowercase() == folded && self.slots.iter().all(|it| it.name != *name)
        })?;
        let cause =
            format!("the logs also have the belief `{other}`, which is not `{}`", slot.name);
        let help = "give it one spelling, or read the other in a step too if they are two beliefs";
        Some(error_at(site, cause).help(help))
    }

    /// A flag that the logs also give in a spelling which would be taken for neither true nor false.
    fn unread_flag(&self, place: usize, census: &Census) -> Option<Diagnostic> {
        let (slot, values) = (&self.slots[place], &census.values[place].sample);
        let is_named = |value: &str| {
            slot.atoms.iter().any(|atom| match &self.atoms[*atom].condition {
                Condition::Test(test) => *test != Test::Known && test.positive().holds(value),
                Condition::Expression(_, text) => text.split(QUOTES).any(|part| part == value),
            })
        };
        let is_unread = |value: &&Text| {
            flag(value).is_none()
                && number(value).is_none()
                && !means_no_value(value)
                && !UNDECIDED.iter().any(|it| value.eq_ignore_ascii_case(it))
                && !is_named(value)
        };
        let has_flag = slot.uses.flag && values.iter().any(|value| flag(value).is_some());
        let odd = values.iter().find(is_unread).filter(|_| has_flag)?;
        let cause = format!("`{}` has the value `{odd}`, which is not true or false", slot.name);
        let other = "if it is a third value, name it in a step, or quote the flag: `is \"true\"`";
        Some(error_at(slot.sites.first()?, cause).help(FLAGS).help(other))
    }

    /// A belief that steps read as a flag or a number, and that the logs never give as one.
    fn other_type(&self, place: usize, census: &Census) -> Option<Diagnostic> {
        let (slot, values) = (&self.slots[place], &census.values[place]);
        let example = values.sample.iter().find(|value| !means_no_value(value))?;
        let (wanted, help) = if slot.uses.size && !values.has_number {
            ("a number", "write numbers without a unit, as in 12 or 0.5")
        } else if slot.uses.flag && values.sample.iter().all(|value| flag(value).is_none()) {
            ("true or false", FLAGS)
        } else {
            return None;
        };
        let cause = format!("`{}` is never {wanted}: it has values such as `{example}`", slot.name);
        Some(error_at(slot.sites.first()?, cause).help(help))
    }

    /// A value that a story rules out, and that the logs have only in another spelling.
    fn misspelt_ban(&self, place: usize, census: &Census) -> Option<Diagnostic> {
        let atom = &self.atoms[place];
        let Condition::Test(test) = &atom.condition else { return None };
        let Test::Text(wanted) = test.positive() else { return None };
        let mut thens = atom.criteria.iter().flat_map(|it| &self.criteria[*it].thens);
        let is_ban = matches!(test, Test::Not(_))
            || thens.any(|(duty, own)| *own == place && matches!(duty, Duty::Never));
        let values = &census.values[atom.slots[0]];
        if !is_ban || is_quoted(atom) || !values.is_whole() || values.sample.contains(&**wanted) {
            return None;
        }
        let readings = ["", "."].map(|mark| number(&wanted.replace(',', mark)));
        let near = values.sample.iter().find(|value| {
            value.to_lowercase() == wanted.to_lowercase()
                || lacks_arguments(wanted, value)
                || number(value).is_some_and(|it| readings.contains(&Some(it)))
        })?;
        let name = &self.slots[atom.slots[0]].name;
        let cause = format!("`{name}` is never `{wanted}`: did you mean `{near}`?");
        Some(error_at(&atom.site, cause).help("if you mean exactly what you wrote, quote it"))
    }

    /// A warning for each condition that never held where a slip is the likely cause.
    pub fn doubts(&self, census: &Census) -> Vec<Diagnostic> {
        let idle = self.atoms.iter().zip(&census.ever_held).filter(|(_, held)| !**held);
        let warn = |(atom, _): (&Atom, _)| {
            let doubt = self.doubt(atom, census)?;
            Some(Diagnostic::warning(doubt).at(&atom.site.source, atom.site.span.clone()))
        };
        let built_in = [(GOAL, &census.goals), (PLAN, &census.plans)].into_iter();
        let unset = built_in.filter(|(_, counts)| counts.names().next().is_none());
        let unset = unset.filter_map(|(slot, _)| {
            let (name, site) = (&self.slots[slot].name, self.slots[slot].sites.first()?);
            let doubt = format!("no record sets `{name}`, so no condition holds of it");
            Some(Diagnostic::warning(doubt).at(&site.source, site.span.clone()))
        });
        unset.chain(idle.filter_map(warn)).collect()
    }

    /// A percept that the logs have in two spellings triggers a scenario in only one of them.
    fn twin_percepts(&self, census: &Census) -> Vec<Diagnostic> {
        let folded = |name: &str| name.trim_end_matches('.').to_lowercase();
        let mut spellings = BTreeMap::<_, Vec<_>>::new();
        census
            .percepts
            .names()
            .for_each(|name| spellings.entry(folded(name)).or_default().push(name));
        let twin = |criterion: &Criterion| {
            let When::Sees(percept) = &criterion.when else { return None };
            let all =
                spellings.remove(&folded(percept)).filter(|it| it.contains(&percept.as_str()))?;
            let other = all.into_iter().find(|name| !self.watches(name))?;
            let site = criterion.step_site(criterion.givens.len());
            let doubt =
                format!("the logs also have the percept `{other}`, which is not `{percept}`");
            let help = "give it one spelling, or quote it if you mean exactly what you wrote";
            (!site.text().contains(QUOTES)).then(|| error_at(&site, doubt).help(help))
        };
        self.criteria.iter().filter_map(twin).collect()
    }

    fn watches(&self, name: &str) -> bool {
        self.criteria.iter().any(|it| matches!(&it.when, When::Sees(percept) if percept == name))
    }

    fn doubt(&self, atom: &Atom, census: &Census) -> Option<String> {
        let Condition::Test(test) = &atom.condition else { return None };
        let slot = atom.slots[0];
        match test {
            Test::Text(wanted) if is_unset(wanted) => Some(
                "no condition holds of a belief that is empty or `null`; \
                 write `it believes that not known(NAME)`"
                    .to_owned(),
            ),
            Test::Text(wanted) => {
                let near = census.values[slot]
                    .sample
                    .iter()
                    .find(|value| is_slip(wanted, value) || lacks_arguments(wanted, value))?;
                Some(format!(
                    "`{}` is never `{wanted}`: did you mean `{near}`?",
                    self.slots[slot].name
                ))
            }
            _ => None,
        }
    }

    /// What the logs do that the scenarios say nothing about.
    pub fn uncovered<'a>(&self, census: &'a Census) -> Uncovered<'a> {
        let names = |slot: usize, name: &str| {
            self.slots[slot].atoms.iter().any(|atom| match &self.atoms[*atom].condition {
                Condition::Test(Test::Known) => false,
                Condition::Test(Test::Not(test)) => test.holds(name),
                Condition::Test(test) => test.holds(name),
                Condition::Expression(_, text) => text.contains(&format!("\"{name}\"")),
            })
        };
        let kind = |plural, counts: &'a Counts, is_covered: &dyn Fn(&str) -> bool| {
            let left = counts.ranked().into_iter().filter(|(name, _)| !is_covered(name));
            (plural, left.collect(), counts.unlisted)
        };
        Uncovered {
            kinds: [
                kind("percepts", &census.percepts, &|name| self.watches(name)),
                kind("goals", &census.goals, &|name| names(GOAL, name)),
                kind("plans", &census.plans, &|name| names(PLAN, name)),
            ],
        }
    }
}

/// Read as one value, `Home or Work` would never match, and a `never` would pass.
fn several_values(atom: &Atom, census: &Census) -> Option<Diagnostic> {
    let Condition::Test(Test::Text(wanted)) = &atom.condition else { return None };
    let listed = wanted.trim_start_matches("either ").replace(" or ", ", ").replace(" and ", ", ");
    let values = &census.values[atom.slots[0]].sample;
    let known = listed.split(", ").filter(|part| values.contains(*part)).count();
    // `Search and Rescue` is one value unless both are values.
    let is_list = known > usize::from(!wanted.contains(" or "));
    (!is_quoted(atom) && listed.contains(", ") && is_list).then(|| {
        error_at(&atom.site, format!("`{wanted}` is more than one value"))
            .help("give each condition a line of its own, or quote the value")
    })
}

fn is_quoted(atom: &Atom) -> bool {
    atom.site.text().contains(QUOTES)
}

/// A recording's goals have their arguments, as in `reach("exit")`.
fn lacks_arguments(typed: &str, value: &str) -> bool {
    value.strip_prefix(typed).is_some_and(|rest| rest.starts_with('('))
}

/// Names that differ in a digit, or by more than this, are more often different things.
fn is_slip(typed: &str, value: &str) -> bool {
    let (typed, value) = (typed.to_lowercase(), value.to_lowercase());
    let letters = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    typed == value
        || (typed.len().abs_diff(value.len()) <= 4
            && typed.len() >= 4
            && letters(&typed) != letters(&value)
            && strsim::osa_distance(&typed, &value) == 1)
}

impl Uncovered<'_> {
    /// Its form in the results.
    pub fn to_json(&self) -> Json {
        let mut object = serde_json::Map::new();
        for (plural, names, unlisted) in &self.kinds {
            let names = names.iter().map(|(name, count)| json!({"name": name, "count": count}));
            object.insert((*plural).to_owned(), names.collect());
            if *unlisted > 0 {
                object.insert(format!("unlisted_{plural}"), (*unlisted).into());
            }
        }
        object.into()
    }
}

impl fmt::Display for Uncovered<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 8;
        let kinds = self.kinds.iter().filter(|(_, names, _)| !names.is_empty());
        for (index, (plural, names, _)) in kinds.enumerate() {
            if index == 0 {
                writeln!(f, "\nIn the logs, and in no scenario:")?;
            }
            let shown = names
                .iter()
                .take(MOST_SHOWN)
                .map(|(name, count)| format!("{} ({count})", printable(name)));
            write!(f, "  {plural}: {}", shown.collect::<Vec<_>>().join(", "))?;
            match names.len().saturating_sub(MOST_SHOWN) {
                0 => writeln!(f)?,
                more => writeln!(f, " and {more} more")?,
            }
        }
        Ok(())
    }
}
