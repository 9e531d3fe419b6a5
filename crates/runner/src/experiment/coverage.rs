//! The coverage of goal models, from the results of a run or a merge.

use std::collections::BTreeMap;

use playproof_lang::Script;
use playproof_mas::goals::coverage::{Coverage, Covers, Gathered, Outline};
use serde::Deserialize;

use crate::results::TestResult;
use crate::sample::Results;

/// Adds the script's model to the first result of its suite.
pub fn add_outline(script: &Script, result: &mut TestResult) {
    if let Some(outline) = script.system.outline() {
        result.details_mut().goal_model = serde_json::to_value(outline).ok();
    }
}

fn read<'a, T: Deserialize<'a>>(field: &'a Option<serde_json::Value>) -> Option<T> {
    T::deserialize(field.as_ref()?).ok()
}

/// The coverage of each model that the results hold.
pub fn of_results(results: Results<'_>) -> Vec<Coverage> {
    let mut models: BTreeMap<String, Gathered> = BTreeMap::new();
    for outline in results.sample.iter().filter_map(|it| read::<Outline>(&it.details().goal_model))
    {
        models.entry(outline.id.clone()).or_default().outline(outline);
    }
    if models.is_empty() {
        return Vec::new();
    }
    let visited = results.try_each(&mut |result| {
        if let Some(covers) = read::<Covers>(&result.details().covers)
            && let Some(model) = models.get_mut(&covers.model)
        {
            model.add(result.file().unwrap_or(""), &result.name, result.verdict(), covers);
        }
        Ok(())
    });
    models.values().filter(|_| visited.is_ok()).filter_map(Gathered::coverage).collect()
}

/// The field of the results' document that holds them, if there are any.
pub fn section(models: &[Coverage]) -> Option<crate::json::Section> {
    Some(("goal_models", serde_json::to_value(models).ok().filter(|_| !models.is_empty())?))
}
