//! Stories and logs held against each other: names that only one of them has.

use std::fmt;

use playproof_input::{Diagnostic, printable, suggestion};
use playproof_lang::{Wanted, error_at};
use serde_json::{Value as Json, json};

use crate::judge::{Census, Counts};
use crate::spec::test::{Test, is_unset};
use crate::spec::{Atom, Condition, GOAL, PLAN, Suite, TYPE, When};

/// The percepts, goals and plans that occur and that no scenario names, most frequent first.
pub struct Uncovered<'a> {
    kinds: [Kind<'a>; 3],
}

/// A kind's plural, its names with their counts, and the occurrences past the limit on names.
type Kind<'a> = (&'static str, Vec<(&'a str, u64)>, u64);

impl Suite {
    /// An error for each step that reads a belief which no log holds, or that lists values of one.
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
        errors
    }

    /// A warning for each condition that never held, where a slip is the likely cause.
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

    fn doubt(&self, atom: &Atom, census: &Census) -> Option<String> {
        let never_a_number = |slot: usize| {
            let values = &census.values[slot];
            let example = values.sample.first().filter(|_| !values.has_number)?;
            Some(format!(
                "`{}` is never a number: it has values such as `{example}`",
                self.slots[slot].name
            ))
        };
        let Condition::Test(test) = &atom.condition else {
            let wants_number =
                |slot: &usize| self.slots[*slot].columns.iter().any(|it| it.1 == Wanted::Number);
            return atom.slots.iter().copied().filter(wants_number).find_map(never_a_number);
        };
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
            Test::Order(..) => never_a_number(slot),
            _ => None,
        }
    }

    /// What the logs do that the scenarios say nothing about.
    pub fn uncovered<'a>(&self, census: &'a Census) -> Uncovered<'a> {
        let sees = |name: &str| {
            self.criteria
                .iter()
                .any(|it| matches!(&it.when, When::Sees(percept) if percept == name))
        };
        let names = |slot: usize, name: &str| {
            self.slots[slot].atoms.iter().any(|atom| match &self.atoms[*atom].condition {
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
                kind("percepts", &census.percepts, &sees),
                kind("goals", &census.goals, &|name| names(GOAL, name)),
                kind("plans", &census.plans, &|name| names(PLAN, name)),
            ],
        }
    }
}

/// Read as one value, `Home or Work` would never match, and a `never` would pass.
fn several_values(atom: &Atom, census: &Census) -> Option<Diagnostic> {
    let Condition::Test(Test::Text(wanted)) = &atom.condition else { return None };
    let is_quoted = atom.site.text().contains(['"', '\'', '“', '‘']);
    let listed = wanted.trim_start_matches("either ").replace(" or ", ", ").replace(" and ", ", ");
    let values = &census.values[atom.slots[0]].sample;
    let known = listed.split(", ").filter(|part| values.contains(*part)).count();
    // `Search and Rescue` is one value unless both are values.
    let is_list = known > usize::from(!wanted.contains(" or "));
    (!is_quoted && listed.contains(", ") && is_list).then(|| {
        error_at(&atom.site, format!("`{wanted}` is more than one value"))
            .help("give each condition a line of its own, or quote the value")
    })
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
