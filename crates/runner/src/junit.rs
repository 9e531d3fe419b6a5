//! Results as JUnit XML, for CI dashboards.

use std::collections::BTreeMap;
use std::path::Path;

use playproof_core::finding::Verdict;
use playproof_input::printable;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::Result;
use crate::console::Reproduction;
use crate::output::write_file;
use crate::results::{Excused, TestResult};

/// Writes one suite for each file, and one case for each result.
///
/// A result that makes the run inconclusive is a failure here, since dashboards show a skip as green.
pub fn write(results: &[TestResult], path: &Path) -> Result<()> {
    let excused = Excused::new(results);
    let mut suites: BTreeMap<&str, TestSuite> = BTreeMap::new();
    for result in results {
        let file = result.file().unwrap_or("playproof");
        let name = xml_text(&printable(&format!("{} ({})", result.name, result.subject)));
        let mut case = TestCase::new(name, status(result, excused.contains(result)));
        case.set_classname(xml_text(file));
        if !result.output.is_empty() {
            case.set_system_err(xml_text(&result.output));
        }
        suites.entry(file).or_insert_with(|| TestSuite::new(xml_text(file))).add_test_case(case);
    }
    let mut report = Report::new("playproof");
    report.add_test_suites(suites.into_values());
    write_file(path, |file| report.serialize(file).map_err(std::io::Error::other))
}

fn status(result: &TestResult, is_excused: bool) -> TestCaseStatus {
    let Some(finding) = &result.finding else { return TestCaseStatus::success() };
    let mut status = match result.verdict() {
        _ if is_excused => TestCaseStatus::skipped(),
        Verdict::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_type(format!("{}: {}", result.verdict().as_str(), finding.reason.as_str()));
    status
        .set_message(xml_text(&finding.summary()))
        .set_description(xml_text(&format!("{finding}\n{}", Reproduction(result))));
    status
}

/// XML 1.0 has no way to write most control characters, or U+FFFE and U+FFFF.
fn xml_text(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(printable).collect();
    lines.join("\n").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
