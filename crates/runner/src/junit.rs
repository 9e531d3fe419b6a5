//! Results as JUnit XML, for CI dashboards.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use playproof_core::finding::Verdict;
use playproof_input::printable;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

use crate::Result;
use crate::console::Reproduction;
use crate::output::{numbered, start_of, write_file};
use crate::results::{Excused, TestResult};
use crate::sample::Results;

/// The element that says why a case didn't pass, and the attribute that counts such cases.
const OUTCOMES: [(&str, &str); 3] =
    [("skipped", "skipped"), ("error", "errors"), ("failure", "failures")];

/// Up to this many results, every name is counted.
const MOST_COUNTED: usize = 5000;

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
    let mut names = Names::new(results.sample);
    write_file(path, |file| {
        // Counts come before cases, and there may be too many cases to hold.
        let (all, suites) = count(results, &excused)?;
        let (mut suites, mut cases_left) = (suites.iter(), 0);
        let mut xml = Writer::new_with_indent(file, b' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        // The schema of Jenkins has no count of skips at the root.
        xml.write_event(all.start("testsuites", &["skipped"]))?;
        results.try_each(&mut |result| {
            if cases_left == 0 {
                let suite = suites.next().ok_or(io::Error::other("the results changed"))?;
                xml.write_event(suite.start("testsuite", &[]))?;
                cases_left = suite.tests;
            }
            write_case(&mut xml, result, &names.of(result), outcome(result, &excused))?;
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

/// Renames an earlier file to `NAME.old`, which no dashboard takes for this command's.
pub fn set_aside(path: &Path) {
    if path.starts_with("/dev") || start_of(path).is_none_or(|start| start.is_empty()) {
        return;
    }
    let is_free = |old: &std::path::PathBuf| {
        old.symlink_metadata().is_err()
            || start_of(old).is_some_and(|start| start.contains("<testsuites name=\"playproof\""))
    };
    let old = numbered("old").map(|ending| path.with_added_extension(ending)).find(is_free);
    _ = old.map(|old| fs::rename(path, old));
}

/// Gives each case of a class its own name, since GitLab shows only the first of equal ones.
struct Names {
    /// Whether a class and title may come twice with one subject. Seeds of others aren't counted,
    /// which keeps a long run's memory flat.
    is_shared: BTreeMap<[String; 2], bool>,
    given: BTreeMap<[String; 2], u64>,
}

impl Names {
    fn new(sample: &[TestResult]) -> Self {
        let (mut is_shared, mut places) = (BTreeMap::new(), BTreeMap::new());
        for result in sample {
            let is_one_episode =
                result.subject.starts_with("seed ") && result.details().checks.is_none();
            let place = *places.entry(Self::key(result)).or_insert(result.identity());
            *is_shared.entry(Self::key(result)).or_default() |=
                !is_one_episode || place != result.identity() || sample.len() <= MOST_COUNTED;
        }
        Self { is_shared, given: BTreeMap::new() }
    }

    fn key(result: &TestResult) -> [String; 2] {
        [file_of(result), &result.details().title(&result.name)]
            .map(|text| xml_text(&printable(text)))
    }

    fn of(&mut self, result: &TestResult) -> String {
        let key = Self::key(result);
        let name = format!("{} ({})", key[1], xml_text(&printable(&result.subject)));
        if self.is_shared.get(&key) == Some(&false) {
            return name;
        }
        let [class, _] = key;
        let count = self.given.entry([class, name.clone()]).or_default();
        *count += 1;
        if *count == 1 { name } else { format!("{name} #{count}") }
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
    fn start(&self, element: &'static str, left_out: &[&str]) -> Event<'static> {
        let mut start = BytesStart::new(element);
        start.push_attribute(("name", &*xml_text(&self.file)));
        start.push_attribute(("tests", &*self.tests.to_string()));
        for ((_, attribute), count) in OUTCOMES.into_iter().zip(self.outcomes) {
            if !left_out.contains(&attribute) {
                start.push_attribute((attribute, &*count.to_string()));
            }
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
    name: &str,
    outcome: Option<usize>,
) -> io::Result<()> {
    let class = xml_text(file_of(result));
    let case =
        xml.create_element("testcase").with_attributes([("name", name), ("classname", &*class)]);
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
