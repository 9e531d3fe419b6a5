//! Cucumber's own test files, and the paper's figures on real logs.

use std::fs;
use std::path::PathBuf;

use playproof_input::Source;
use playproof_stories::gherkin::{self, Scenario};
use playproof_stories::log::Options;
use playproof_stories::spec::Phrases;
use serde_json::{Value as Json, json};

use crate::{brief, compile};

// Figures 2 and 8 of Rodriguez et al., "Testing Requirements via User and System Stories in Agent
// Systems", AAMAS 2022.
const FIGURE_2: &str = "Feature: Handling of dependents for full-time residents
As ResidentFullTime,
I want to always attend to my dependents
so that they are safe
Scenario: first response is always to attend to dependents (expert)
Given agent is type ResidentFullTime
Given it believes HasDependents is true
When it believes current_goal is GoalInitialResponse
Then eventually it believes status is to:DependentsPlace
";
const FIGURE_8: &str = "Feature: anxiety
Scenario: when anxiety reaches 2nd limit
it should start a response

Given agent is type ResidentFullTime
When it believes
responseThresholdFinalReached is true
Then it eventually believes
current_goal is GoalFinalResponse
";

fn corpus(folder: &str) -> Option<PathBuf> {
    let path =
        PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus").join(folder);
    path.exists().then_some(path).or_else(|| {
        println!("skipped: there is no corpus");
        None
    })
}

/// Each feature in a folder, with the documents that Cucumber expects for it.
fn features(folder: &str, expected: &str) -> Vec<(PathBuf, Vec<Json>)> {
    let paths = corpus(folder).into_iter().flat_map(|it| it.read_dir().unwrap());
    let paths =
        paths.map(|it| it.unwrap().path()).filter(|it| it.extension().unwrap() == "feature");
    let with_documents = |path: PathBuf| {
        let text = fs::read_to_string(path.with_extension(format!("feature.{expected}.ndjson")));
        (path, text.unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect())
    };
    paths.map(with_documents).collect()
}

fn ours(scenario: &Scenario) -> Json {
    let steps = scenario.steps.iter().map(|step| json!([step.text, step.table, step.doc_string]));
    json!([scenario.name, scenario.line, scenario.tags, steps.collect::<Json>()])
}

fn theirs(document: &Json) -> Json {
    let list = |json: &Json| json.as_array().cloned().unwrap_or_default().into_iter();
    let pickle = &document["pickle"];
    let steps = list(&pickle["steps"]).map(|step| {
        let rows = list(&step["argument"]["dataTable"]["rows"]);
        let table =
            rows.map(|row| list(&row["cells"]).map(|it| it["value"].clone()).collect::<Json>());
        json!([step["text"], table.collect::<Json>(), step["argument"]["docString"]["content"]])
    });
    let tags: Json = list(&pickle["tags"]).map(|tag| tag["name"].clone()).collect();
    json!([pickle["name"], pickle["location"]["line"], tags, steps.collect::<Json>()])
}

#[test]
fn cucumbers_good_files_give_the_scenarios_that_it_lists() {
    for (path, pickles) in features("gherkin/good", "pickles") {
        let feature = gherkin::parse(&Source::read(&path, 1 << 20).unwrap(), &Phrases::default());
        let found: Vec<_> = feature.unwrap().scenarios.iter().map(ours).collect();
        let expected = pickles.iter().map(theirs).map(|it| it.to_string().replace("\\r\\n", "\\n"));
        let found: Vec<_> = found.iter().map(Json::to_string).collect();
        assert_eq!(found, expected.collect::<Vec<_>>(), "{}", path.display());
    }
}

#[test]
fn cucumbers_bad_files_are_refused_at_the_line_that_it_names() {
    for (path, errors) in features("gherkin/bad", "errors") {
        let feature = gherkin::parse(&Source::read(&path, 1 << 20).unwrap(), &Phrases::default());
        let line = errors[0]["parseError"]["source"]["location"]["line"].as_u64();
        assert_eq!(feature.unwrap_err().line(), line, "{}", path.display());
    }
}

#[test]
fn the_papers_figures_parse_word_for_word() {
    assert_eq!(compile(FIGURE_2).unwrap().criteria[0].scenario.steps.len(), 4);
    let wrapped = &compile(FIGURE_8).unwrap().criteria[0];
    assert_eq!(wrapped.step_text(1), "When it believes responseThresholdFinalReached is true");
}

#[test]
fn figure_8_passes_on_the_real_logs_and_figure_2_is_blocked() {
    let Some(folder) = corpus("evacuation-logs") else { return };
    for log in ["Fire.archetype.out", "Embers.archetype.out"] {
        for (figure, expected) in [(FIGURE_8, "pass x1"), (FIGURE_2, "given_not_met x0")] {
            let suite = compile(&figure.replace("ResidentFullTime", "ArchetypeAgent")).unwrap();
            let judged = suite.judge(&folder.join(log), &Options::default()).unwrap();
            assert_eq!(brief(&judged.outcomes[0]), expected);
            assert_eq!(judged.reading.skipped, 0);
            assert!(suite.unknown_beliefs(&judged.census).is_empty());
        }
    }
}
