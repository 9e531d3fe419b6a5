//! Results as JUnit XML, for CI dashboards.

use std::io::{self, Write};
use std::path::Path;

use playproof_core::finding::Verdict;
use playproof_input::printable;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

use crate::Result;
use crate::console::Reproduction;
use crate::output::{remove_ours, write_file};
use crate::results::{Excused, TestResult};
use crate::sample::Results;

/// The element that says why a case didn't pass, and the attribute that counts such cases.
const OUTCOMES: [(&str, &str); 3] =
    [("skipped", "skipped"), ("error", "errors"), ("failure", "failures")];

/// Results that follow each other and come from one file.
#[derive(Default)]
struct Suite {
    file: String,
    tests: u64,
    outcomes: [u64; OUTCOMES.len()],
}

/// Writes one suite for each run of results from one file, and one case for each result.
///
/// A result that makes the run inconclusive is a failure here, since dashboards show a skip as green.
pub fn write(results: Results<'_>, path: &Path) -> Result<()> {
    let excused = Excused::new(results.sample);
    write_file(path, |file| {
        // Counts come before cases, and there may be too many cases to hold.
        let (all, suites) = count(results, &excused)?;
        let (mut suites, mut cases_left) = (suites.iter(), 0);
        let mut xml = Writer::new_with_indent(file, b' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        xml.write_event(all.start("testsuites"))?;
        results.try_each(&mut |result| {
            if cases_left == 0 {
                let suite = suites.next().ok_or(io::Error::other("the results changed"))?;
                xml.write_event(suite.start("testsuite"))?;
                cases_left = suite.tests;
            }
            write_case(&mut xml, result, outcome(result, &excused))?;
            cases_left -= 1;
            if cases_left == 0 {
                xml.write_event(Event::End(BytesEnd::new("testsuite")))?;
            }
            Ok(())
        })?;
        xml.write_event(Event::End(BytesEnd::new("testsuites")))?;
        writeln!(xml.get_mut())
    })
}

/// Removes the file if [`write()`] wrote it.
pub fn forget(path: &Path) {
    let start = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"playproof\"";
    if path.metadata().is_ok_and(|it| it.len() > 0) {
        remove_ours(path, start.as_bytes());
    }
}

fn count(results: Results<'_>, excused: &Excused<'_>) -> io::Result<(Suite, Vec<Suite>)> {
    let named = |file: &str| Suite { file: file.into(), ..Suite::default() };
    let (mut all, mut suites) = (named("playproof"), Vec::<Suite>::new());
    results.try_each(&mut |result| {
        if suites.last().is_none_or(|suite| suite.file != file_of(result)) {
            suites.push(named(file_of(result)));
        }
        for suite in suites.last_mut().into_iter().chain([&mut all]) {
            suite.tests += 1;
            outcome(result, excused).inspect(|outcome| suite.outcomes[*outcome] += 1);
        }
        Ok(())
    })?;
    Ok((all, suites))
}

impl Suite {
    fn start(&self, element: &'static str) -> Event<'static> {
        let mut start = BytesStart::new(element);
        start.push_attribute(("name", &*xml_text(&self.file)));
        start.push_attribute(("tests", &*self.tests.to_string()));
        for ((_, attribute), count) in OUTCOMES.into_iter().zip(self.outcomes) {
            start.push_attribute((attribute, &*count.to_string()));
        }
        Event::Start(start)
    }
}

fn file_of(result: &TestResult) -> &str {
    result.file().unwrap_or("playproof")
}

/// The result's place in [`OUTCOMES`].
fn outcome(result: &TestResult, excused: &Excused<'_>) -> Option<usize> {
    match result.verdict() {
        Verdict::Pass => None,
        _ if excused.contains(result) => Some(0),
        Verdict::Error => Some(1),
        Verdict::Fail | Verdict::Inconclusive => Some(2),
    }
}

fn write_case(
    xml: &mut Writer<impl Write>,
    result: &TestResult,
    outcome: Option<usize>,
) -> io::Result<()> {
    let name = xml_text(&printable(&format!("{} ({})", result.name, result.subject)));
    let class = xml_text(file_of(result));
    let case =
        xml.create_element("testcase").with_attributes([("name", &*name), ("classname", &*class)]);
    let Some((finding, outcome)) = result.finding.as_ref().zip(outcome) else {
        return case.write_empty().map(drop);
    };
    let written = case.write_inner_content(|xml| {
        let kind = format!("{}: {}", result.verdict().as_str(), finding.reason.as_str());
        let account = xml_text(&format!("{finding}\n{}", Reproduction(result)));
        xml.create_element(OUTCOMES[outcome].0)
            .with_attributes([("message", &*xml_text(&finding.summary())), ("type", &*kind)])
            .write_text_content(BytesText::new(&account))?;
        if !result.output.is_empty() {
            let output = xml_text(&result.output);
            xml.create_element("system-err").write_text_content(BytesText::new(&output))?;
        }
        Ok(())
    });
    written.map(drop)
}

/// XML 1.0 has no way to write most control characters, or U+FFFE and U+FFFF.
fn xml_text(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(printable).collect();
    lines.join("\n").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
