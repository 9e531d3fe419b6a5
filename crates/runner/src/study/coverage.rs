//! The coverage of goal models, from the results of a run or a merge.

use std::collections::BTreeMap;

use playproof_lang::Script;
use playproof_mas::goals::coverage::{Coverage, Covers, Gathered, Outline};
use serde::Deserialize;

use crate::results::TestResult;
use crate::sample::Results;

/// The field of a result that says what its test covers.
pub(super) const COVERS: &str = "covers";
/// The field of a suite's first result that outlines its model.
const OUTLINE: &str = "goal_model";

/// Adds the script's model to the first result of its suite.
pub fn add_outline(script: &Script, result: &mut TestResult) {
    let outline = script.system.outline().and_then(|it| serde_json::to_value(it).ok());
    result.extra.extend(outline.map(|outline| (OUTLINE, outline)));
}

fn field<'a, T: Deserialize<'a>>(result: &'a TestResult, key: &str) -> Option<T> {
    T::deserialize(&result.extra.iter().find(|(own, _)| *own == key)?.1).ok()
}

/// The coverage of each model that the results hold.
pub fn of_results(results: Results<'_>) -> Vec<Coverage> {
    let mut models: BTreeMap<String, Gathered> = BTreeMap::new();
    for outline in results.sample.iter().filter_map(|result| field::<Outline>(result, OUTLINE)) {
        models.entry(outline.id.clone()).or_default().outline(outline);
    }
    if models.is_empty() {
        return Vec::new();
    }
    let read = results.try_each(&mut |result| {
        if let Some(covers) = field::<Covers>(result, COVERS)
            && let Some(model) = models.get_mut(&covers.model)
        {
            model.add(result.file().unwrap_or(""), &result.name, result.verdict(), covers);
        }
        Ok(())
    });
    models.values().filter(|_| read.is_ok()).filter_map(Gathered::coverage).collect()
}

/// The field of the results' document that holds them, if there are any.
pub fn section(models: &[Coverage]) -> Option<crate::json::Section> {
    Some(("goal_models", serde_json::to_value(models).ok().filter(|_| !models.is_empty())?))
}
