//! `playproof model check`.

use std::path::Path;
use std::sync::Arc;

use playproof_core::check::Property;
use playproof_core::finding::{Reason, Verdict};
use playproof_input::{Source, printable};
use playproof_lang::{Compiler, Script};
use playproof_machines::{Checker, Graph};
use playproof_runner::Result;
use playproof_runner::console::Group;
use playproof_runner::recordings::capture::Policy;
use playproof_runner::results::{Status, TestResult};
use playproof_runner::shrink::write;

use super::subject::{self, Origin, Subject};
use crate::reporting::{Reporting, warn};

/// The subject of each result.
const MODEL: &str = "model";

#[derive(clap::Args)]
pub struct Args {
    /// Check this formula too, besides the properties inside the file's `machine`
    #[arg(short = 'e', long = "formula", value_name = "FORMULA")]
    formulas: Vec<String>,
    #[command(flatten)]
    subject: subject::Args,
    #[command(flatten)]
    reporting: Reporting,
}

/// A property with the compiler that made it and nothing else.
type Compiled<'a> = (Arc<Property>, Compiler<'a>);

/// What the model says of a property, and the test that plays its witness.
struct Claim {
    result: TestResult,
    test: Option<String>,
}

pub fn execute(args: &Args) -> Result<Status> {
    args.reporting.forget_last_run();
    let (subject, reporting) = (Subject::open(&args.subject)?, &args.reporting);
    let properties = properties(args, &subject.script)?;
    if properties.is_empty() {
        warn("There is no property to check: give one with -e, or inside the file's `machine`.");
        return reporting.finish(&[]);
    }
    let results = match subject.origin(&reporting.out)? {
        Ok(origin) => {
            let claims = properties.iter().map(|it| claim(it, &origin, &subject));
            confirm(claims.collect::<Result<_>>()?, &subject, reporting)?
        }
        Err(result) => vec![result],
    };
    results.chunks(1).for_each(|result| reporting.say(Group(result)));
    reporting.finish_with_report(&results, None)
}

fn properties<'a>(args: &Args, script: &'a Script) -> Result<Vec<Compiled<'a>>> {
    let is_chosen = |name: &str| args.reporting.filter.as_ref().is_none_or(|it| name.contains(it));
    let mut all: Vec<Compiled<'a>> = Vec::new();
    for property in Compiler::for_models(script).machine_properties(is_chosen)? {
        let mut compiler = Compiler::for_models(script);
        let alone = compiler.machine_properties(|name| name == property.name)?.pop();
        all.extend(alone.map(|it| (it, compiler)));
    }
    for formula in args.formulas.iter().filter(|it| is_chosen(it)) {
        if all.iter().all(|(property, _)| property.name != *formula) {
            let mut compiler = Compiler::for_models(script);
            all.push((compiler.property(formula.as_str(), &Source::new("-e", formula))?, compiler));
        }
    }
    Ok(all)
}

fn claim(
    (property, compiler): &Compiled<'_>,
    origin: &Origin,
    subject: &Subject<'_>,
) -> Result<Claim> {
    origin.with_machine(compiler.columns(), |machine| {
        let graph = Graph::of(machine)?;
        let checker = Checker::new(&graph, compiler, property)?;
        let checked = checker.check(property);
        let site = Some(property.site.clone());
        let mut result = TestResult::new(property.name.clone(), site, MODEL, checked.finding);
        result.details_mut().configurations = Some(graph.size());
        let Some(witness) = checked.witness else { return Ok(Claim { result, test: None }) };
        result.notes.push(format!("shortest witness: {}", graph.account(&witness)));
        result.details_mut().witness =
            Some(graph.names(&witness).into_iter().map(Into::into).collect());
        let has_truth = subject.description().is_some_and(|game| game.reveals_truth);
        let revealed = if has_truth { checker.variables() } else { Vec::new() };
        let can_play = machine.has_statements() || matches!(origin, Origin::Learnt(_));
        if !can_play {
            result.notes.push("it wasn't played, since the machine has no statements".into());
        }
        let test =
            can_play.then(|| graph.test(&property.name, subject.args.seed, &witness, &revealed));
        Ok(Claim { result, test })
    })
}

/// Writes the witnesses as tests, and plays that file as `run` would.
fn confirm(
    claims: Vec<Claim>,
    subject: &Subject<'_>,
    reporting: &Reporting,
) -> Result<Vec<TestResult>> {
    let tests: Vec<String> = claims.iter().filter_map(|claim| claim.test.clone()).collect();
    let path = reporting.out.join(subject.stem() + "-witnesses.play");
    let mut played = Vec::new().into_iter();
    if !tests.is_empty() {
        write::save(&path, &subject.file_of("model check", &path, &tests))?;
        let out = reporting.out.join("witnesses");
        played = subject.play(&path, out, reporting.threads(), Policy::All)?.into_iter();
    }
    let weighed = |Claim { result, test }| match test.and_then(|_| played.next()) {
        Some(played) => weigh(result, played, &path),
        None => result,
    };
    Ok(claims.into_iter().map(weighed).collect())
}

/// The result of a property whose witness was played.
fn weigh(mut claim: TestResult, played: TestResult, path: &Path) -> TestResult {
    // A witness stops as soon as it can, so the file's own properties may still be owed something.
    let objection = played.finding.filter(|it| it.reason != Reason::Unfinished);
    claim.details_mut().confirmed = Some(objection.is_none());
    claim.details_mut().test = Some(path.to_string_lossy().into());
    let file = printable(&path.to_string_lossy()).into_owned();
    match objection {
        None => claim.notes.push(format!("confirmed in the game, by its test in {file}")),
        Some(mut finding) => {
            let has =
                if claim.finding.is_some() { "breaks this property" } else { "has such a run" };
            finding.message =
                format!("the model {has}, but the game didn't confirm it: {}", finding.message);
            // A doubt about the game doesn't take back what the model showed.
            match finding.reason.verdict() == Verdict::Inconclusive && claim.finding.is_some() {
                true => claim.notes.push(finding.message),
                false => claim.finding = Some(finding),
            }
            claim.notes.push(format!("its test is in {file}"));
            (claim.replay, claim.output) = (played.replay, played.output);
        }
    }
    TestResult { steps: played.steps, recording: played.recording, ..claim }
}
