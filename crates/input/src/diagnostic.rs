use std::fmt;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Source, Span, printable};

/// A message about a user's input, with file, line and cause.
///
/// Its first line reads `error: FILE:LINE: cause`. The source line and hints follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Parts {
    is_warning: bool,
    message: String,
    file: Option<String>,
    line: Option<u64>,
    excerpt: Option<(Arc<Source>, Span)>,
    help: Vec<String>,
}

/// A remark under a part of a source line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The part.
    pub span: Span,
    /// The remark, which may be empty.
    pub text: String,
}

impl Diagnostic {
    /// Something that stops the input from being used.
    #[doc(hidden)]
    pub fn error(message: impl Into<String>) -> Self {
        Self(Box::new(Parts { message: message.into(), ..Parts::default() }))
    }

    /// Something odd in input that can still be used.
    #[doc(hidden)]
    pub fn warning(message: impl Into<String>) -> Self {
        Self(Box::new(Parts { message: message.into(), is_warning: true, ..Parts::default() }))
    }

    /// Names the file.
    #[doc(hidden)]
    pub fn in_file(mut self, file: impl Into<String>) -> Self {
        self.0.file = Some(file.into());
        self
    }

    /// Names the file by its path.
    #[doc(hidden)]
    pub fn in_path(self, path: impl AsRef<Path>) -> Self {
        self.in_file(path.as_ref().to_string_lossy())
    }

    /// Names the line, counted from 1, for input that isn't held in memory.
    #[doc(hidden)]
    pub fn at_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Names the file and line, and shows the line with `span` marked.
    #[doc(hidden)]
    pub fn at(mut self, source: &Arc<Source>, span: Span) -> Self {
        let (line, _) = source.position(span.start);
        self.0.excerpt = Some((Arc::clone(source), span));
        self.in_file(&source.name).at_line(line)
    }

    /// Adds a hint on what to do.
    #[doc(hidden)]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(help.into());
        self
    }

    /// The cause alone.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The hints on what to do.
    pub fn hints(&self) -> &[String] {
        &self.0.help
    }

    /// The file, if one is named.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line, if one is named.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The text that it points at.
    pub fn place(&self) -> Option<&(Arc<Source>, Span)> {
        self.0.excerpt.as_ref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = &self.0;
        f.write_str(if parts.is_warning { "warning: " } else { "error: " })?;
        match (&parts.file, parts.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", printable(file))?,
            (Some(file), None) => write!(f, "{}: ", printable(file))?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&printable(&shortened(&parts.message)))?;
        if let Some((source, span)) = &parts.excerpt {
            write!(
                f,
                "\n{}",
                source.excerpt(&[Label { span: span.clone(), text: String::new() }])
            )?;
        }
        parts
            .help
            .iter()
            .try_for_each(|help| write!(f, "\n  help: {}", printable(&shortened(help))))
    }
}

impl std::error::Error for Diagnostic {}

/// Messages quote the input, and one cell or name of it may be megabytes long.
fn shortened(text: &str) -> String {
    const KEPT: usize = 400;
    if text.len() <= 3 * KEPT {
        return text.to_owned();
    }
    let (head, tail) =
        (text.floor_char_boundary(KEPT), text.floor_char_boundary(text.len() - KEPT));
    format!("{} ... {}", &text[..head], &text[tail..])
}

impl Source {
    /// The lines that `labels` point at, with the labels drawn under them.
    pub fn excerpt(&self, labels: &[Label]) -> String {
        const LONGEST_LINE: usize = 2000;
        let clamp = |offset| self.text.floor_char_boundary(offset);
        let first = clamp(labels.iter().map(|label| label.span.start).min().unwrap_or(0));
        let last = clamp(labels.iter().map(|label| label.span.end).max().unwrap_or(0)).max(first);
        let start = self.text[..first].rfind('\n').map_or(0, |newline| newline + 1);
        let end = self.text[last..].find('\n').map_or(self.text.len(), |newline| last + newline);
        let (line, column) = self.position(first);
        let name = printable(&self.name);
        if end - start > LONGEST_LINE {
            return format!(" --> {name}:{line}:{column}");
        }
        let marks = labels.iter().enumerate().map(|(index, label)| {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let span = clamp(label.span.start) - start..clamp(label.span.end).max(first) - start;
            kind.span(span).label((!label.text.is_empty()).then(|| printable(&label.text)))
        });
        let snippet = Snippet::source(&self.text[start..end])
            .line_start(line as usize)
            .path(name)
            .annotations(marks);
        Renderer::plain()
            .render(&[Group::with_level(Level::ERROR).element(snippet)])
            .trim_end()
            .to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_shows_file_line_cause_and_the_marked_source() {
        let source = Source::new("a.play", "one\ntwo thre\n");
        let shown =
            Diagnostic::error("no such word").at(&source, 8..12).help("try `three`").to_string();
        assert!(shown.starts_with("error: a.play:2: no such word\n --> a.play:2:5\n"), "{shown}");
        assert!(shown.contains("2 | two thre\n  |     ^^^^"), "{shown}");
        assert!(shown.ends_with("help: try `three`"), "{shown}");
    }

    #[test]
    fn any_span_of_any_text_can_be_shown() {
        let source = Source::new("f", "é\t漢\n\n\x1b[0m x\n");
        for start in 0..source.text.len() + 2 {
            for end in start..source.text.len() + 2 {
                assert!(
                    !Diagnostic::error("m").at(&source, start..end).to_string().contains('\x1b')
                );
            }
        }
    }
}
