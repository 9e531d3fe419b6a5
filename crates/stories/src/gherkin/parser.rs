//! Reads a feature file line by line.

use std::mem::take;
use std::sync::Arc;

use playproof_input::{Diagnostic, Source, Span, suggestion};

use super::dialect::{Dialect, Heading};
use super::line::{self, Line};
use super::outline::{self, Examples};
use super::{Feature, Scenario, Step, Vocabulary, slips};
use crate::Result;

/// The most that a file may come to with its backgrounds and outlines written out.
const MOST_BYTES: usize = 32 << 20;
const LONGEST_WRAPPED_STEP: usize = 4096;

/// Parses a feature file. One without a `Feature:` has no scenarios.
pub fn parse(source: &Arc<Source>, vocabulary: &dyn Vocabulary) -> Result<Feature> {
    let mut parser = Parser {
        vocabulary,
        dialect: Dialect::english(),
        feature: Feature {
            source: Arc::clone(source),
            name: String::new(),
            description: String::new(),
            scenarios: Vec::new(),
            unfilled: Vec::new(),
        },
        scopes: Vec::new(),
        under: None,
        block: Scenario::default(),
        examples: Vec::new(),
        tags: Vec::new(),
        fence: None,
        table_is_closed: false,
        room: MOST_BYTES,
        span: 0..0,
        line: 0,
    };
    let mut start = 0;
    for raw in source.text.split_terminator('\n') {
        let (text, indent) = (raw.trim(), raw.len() - raw.trim_start().len());
        (parser.span, parser.line) = (start + indent..start + indent + text.len(), parser.line + 1);
        start += raw.len() + 1;
        if parser.fence.is_some() { parser.doc_line(raw) } else { parser.read(text, indent)? }
    }
    parser.finish()
}

/// What a feature or a rule hands down to its scenarios.
#[derive(Default)]
struct Scope {
    rule: Option<String>,
    tags: Vec<String>,
    background: Vec<Step>,
}

/// A doc string that is still open.
struct Fence {
    mark: &'static str,
    indent: usize,
    line: u64,
    lines: Vec<String>,
}

struct Parser<'a> {
    vocabulary: &'a dyn Vocabulary,
    dialect: Dialect,
    feature: Feature,
    /// The feature's, then the current rule's.
    scopes: Vec<Scope>,
    /// The latest heading.
    under: Option<Heading>,
    /// The current background or scenario.
    block: Scenario,
    examples: Vec<Examples>,
    /// Those that wait for their heading.
    tags: Vec<String>,
    fence: Option<Fence>,
    /// Whether a doc string followed the latest step's table.
    table_is_closed: bool,
    room: usize,
    span: Span,
    line: u64,
}

impl Parser<'_> {
    fn read(&mut self, text: &str, indent: usize) -> Result<()> {
        use Heading::{Background, Scenario};
        let takes_steps = matches!(self.under, Some(Background | Scenario));
        let in_steps = takes_steps && !self.block.steps.is_empty();
        match Line::of(text, &self.dialect) {
            Line::Comment(comment) if self.under.is_none() => self.choose_language(comment)?,
            Line::Blank | Line::Comment(_) => {}
            Line::Tags => {
                let tags =
                    line::tags(text).ok_or_else(|| self.error("a tag can't hold a space"))?;
                self.tags.extend(tags);
            }
            Line::Heading(heading, name) => self.heading(heading, name, text)?,
            _ if self.under.is_none() => return Err(self.unexpected(text, "`Feature:`")),
            _ if !self.tags.is_empty() => return Err(self.unexpected(text, "a heading after tags")),
            Line::Step(role, keyword, text) if takes_steps => {
                let (text, span, table) = (text.to_owned(), self.span.clone(), Vec::new());
                self.block.steps.push(Step { role, keyword, text, span, table, doc_string: None });
                self.table_is_closed = false;
            }
            Line::Step(.., rest) if self.vocabulary.resembles_step(rest) => {
                return Err(self.stray_step());
            }
            Line::Row if in_steps || self.under == Some(Heading::Examples) => self.row(text)?,
            Line::Fence(mark) if in_steps => {
                if self.last_step().doc_string.is_some() {
                    return Err(self.error("a step has at most one doc string"));
                }
                self.fence = Some(Fence { mark, indent, line: self.line, lines: Vec::new() });
            }
            _ if in_steps => self.continue_step(text)?,
            _ => self.describe(text)?,
        }
        Ok(())
    }

    fn choose_language(&mut self, comment: &str) -> Result<()> {
        let Some(code) = line::language(comment) else { return Ok(()) };
        self.dialect = Dialect::of(code).ok_or_else(|| {
            self.error(format!("Gherkin has no language `{code}`"))
                .help(suggestion(code, Dialect::codes()))
        })?;
        Ok(())
    }

    fn heading(&mut self, heading: Heading, name: &str, text: &str) -> Result<()> {
        use Heading::{Background, Examples, Feature, Rule, Scenario};
        let (span, tags) = (self.span.clone(), take(&mut self.tags));
        match (heading, self.under) {
            (Feature, None) => {
                self.feature.name = name.to_owned();
                self.scopes.push(Scope { tags, ..Scope::default() });
            }
            (_, None) => return Err(self.unexpected(text, "`Feature:`")),
            (Feature, _) => return Err(self.error("a file holds one feature")),
            (Rule, _) => {
                self.close_block()?;
                self.scopes.truncate(1);
                self.scopes.push(Scope {
                    rule: Some(name.to_owned()),
                    tags,
                    background: Vec::new(),
                });
            }
            (Background, Some(Feature | Rule)) if tags.is_empty() => {}
            (Background, _) => {
                return Err(self.error("a background can't stand here").help(
                    "a feature or a rule has at most one, without tags, before its scenarios",
                ));
            }
            (Scenario, _) => {
                self.close_block()?;
                let inherited = self.scopes.iter().flat_map(|scope| &scope.tags).cloned();
                self.block.tags = inherited.chain(tags).collect();
                self.block.rule = self.scopes.last().and_then(|scope| scope.rule.clone());
                (self.block.name, self.block.span, self.block.line) =
                    (name.into(), span, self.line);
            }
            (Examples, Some(Scenario | Examples)) => {
                self.examples.push(outline::Examples { span, tags, ..Default::default() });
            }
            // Prose may well list examples. Steps under it are refused.
            (Examples, Some(Feature | Rule)) if tags.is_empty() => return Ok(()),
            (Examples, _) => return Err(self.error("examples belong to a scenario")),
        }
        self.under = Some(heading);
        Ok(())
    }

    fn row(&mut self, text: &str) -> Result<()> {
        let (cells, span, line) = (line::cells(text), self.span.clone(), self.line);
        let first = match self.examples.last() {
            Some(examples) => examples.columns.as_ref(),
            None if self.table_is_closed => return Err(self.error("a step has at most one table")),
            None => self.block.steps.last().and_then(|step| step.table.first()),
        };
        if let Some(width) = first.map(Vec::len).filter(|width| *width != cells.len()) {
            let cause =
                format!("the table's first row has {width} cells, and this {}", cells.len());
            return Err(self.error(cause).help("end each cell with `|`; write `\\|` inside one"));
        }
        match self.examples.last_mut() {
            Some(Examples { columns: columns @ None, .. }) => *columns = Some(cells),
            Some(examples) => examples.rows.push((cells, span, line)),
            None => self.last_step().table.push(cells),
        }
        Ok(())
    }

    fn doc_line(&mut self, raw: &str) {
        let Some(fence) = &mut self.fence else { return };
        if raw.trim_start().starts_with(fence.mark) {
            let text = fence.lines.join("\n");
            self.fence = None;
            self.last_step().doc_string = Some(text);
            self.table_is_closed = !self.last_step().table.is_empty();
        } else {
            let indent = (raw.len() - raw.trim_start().len()).min(fence.indent);
            let escaped: String = fence.mark.chars().flat_map(|c| ['\\', c]).collect();
            fence.lines.push(raw[raw.floor_char_boundary(indent)..].replace(&escaped, fence.mark));
        }
    }

    fn continue_step(&mut self, text: &str) -> Result<()> {
        let (vocabulary, end) = (self.vocabulary, self.span.end);
        let slip = slips::meant(text, &self.dialect, vocabulary, false);
        let step = self.last_step();
        let is_open = step.table.is_empty() && step.doc_string.is_none();
        // A wrapped value may hold a colon, but no heading ends there.
        let is_keyword = slip.is_some() && text.contains(' ');
        if is_keyword
            || !is_open
            || step.text.len() > LONGEST_WRAPPED_STEP
            || !vocabulary.continues(&step.text, text)
        {
            return Err(self.unexpected(text, "a step or a heading"));
        }
        step.text.extend([if step.text.is_empty() { "" } else { " " }, text]);
        step.span.end = end;
        Ok(())
    }

    fn describe(&mut self, text: &str) -> Result<()> {
        let takes_steps = matches!(self.under, Some(Heading::Background | Heading::Scenario));
        if self.examples.last().is_some_and(|examples| examples.columns.is_some()) {
            return Err(self.unexpected(text, "a row or a heading"));
        }
        if let Some(keyword) = slips::meant(text, &self.dialect, self.vocabulary, takes_steps) {
            let error = self.error("this line starts with something that is almost a keyword");
            return Err(error
                .help(format!("did you mean `{keyword}`?"))
                .help("if it is only description, reword it or start it with `#`"));
        }
        let after_first_word = text.split_once(char::is_whitespace).map_or("", |(_, rest)| rest);
        if takes_steps
            && [text, after_first_word].iter().any(|it| self.vocabulary.resembles_step(it))
        {
            return Err(self
                .error("this reads like a step, but doesn't start with a keyword")
                .help("start it with `Given`, `When` or `Then`, or with `#` if it is a remark"));
        }
        let description = match self.under {
            Some(Heading::Feature) => &mut self.feature.description,
            Some(Heading::Scenario) => &mut self.block.description,
            _ => return Ok(()),
        };
        description.extend([if description.is_empty() { "" } else { "\n" }, text]);
        Ok(())
    }

    fn close_block(&mut self) -> Result<()> {
        let (block, examples) = (take(&mut self.block), take(&mut self.examples));
        match (self.under, self.scopes.last_mut()) {
            (Some(Heading::Background), Some(scope)) => scope.background = block.steps,
            (Some(Heading::Scenario), _) => self.add(block.span.clone(), Some(block))?,
            _ => {
                for examples in examples {
                    if examples.rows.is_empty() {
                        self.feature.unfilled.push(examples.span.clone());
                    }
                    for (row, (_, span, _)) in examples.rows.iter().enumerate() {
                        self.add(span.clone(), examples.scenario(&block, row, self.room))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, span: Span, scenario: Option<Scenario>) -> Result<()> {
        let scenario = scenario.and_then(|mut scenario| {
            if !scenario.steps.is_empty() {
                let background = self.scopes.iter().flat_map(|scope| &scope.background).cloned();
                scenario.steps.splice(0..0, background);
            }
            self.room = self.room.checked_sub(outline::size(&scenario))?;
            Some(scenario)
        });
        self.feature.scenarios.push(scenario.ok_or_else(|| {
            let limit = MOST_BYTES >> 20;
            Diagnostic::error(format!("written out, the scenarios pass the limit of {limit} MiB"))
                .at(&self.feature.source, span)
        })?);
        Ok(())
    }

    fn finish(mut self) -> Result<Feature> {
        let cause = match &self.fence {
            Some(fence) => format!("the file ends inside the doc string of line {}", fence.line),
            None if !self.tags.is_empty() => "the file ends after tags, with no heading".to_owned(),
            None => return self.close_block().map(|()| self.feature),
        };
        Err(Diagnostic::error(cause).in_file(&self.feature.source.name).at_line(self.line + 1))
    }

    fn last_step(&mut self) -> &mut Step {
        self.block.steps.last_mut().expect("this is called only under a step")
    }

    fn stray_step(&self) -> Diagnostic {
        self.error("this step is not in a scenario")
            .help("put `Scenario: NAME` above it, and check that heading's spelling and colon")
    }

    fn unexpected(&self, text: &str, expected: &str) -> Diagnostic {
        let error = self.error(format!("expected {expected}"));
        let slip = slips::meant(text, &self.dialect, self.vocabulary, false);
        match slip.or_else(|| slips::guess(text, &self.dialect)) {
            Some(keyword) if !text.starts_with(&format!("{keyword} ")) => {
                error.help(format!("did you mean `{keyword}`?"))
            }
            _ => error.help("a remark starts with `#`"),
        }
    }

    fn error(&self, cause: impl Into<String>) -> Diagnostic {
        Diagnostic::error(cause).at(&self.feature.source, self.span.clone())
    }
}
