//! The statements that were played, as a `.play` test. It is the test that a recording holds.

use std::fmt::Write;
use std::rc::Rc;

use playproof_protocol::Value;

use super::wire::Start;

/// What agents were told to do at the same time, each with its place among those who play.
pub type Statements = Rc<[(usize, String)]>;

#[derive(Default)]
pub struct Transcript(Vec<Entry>);

struct Entry {
    step: u64,
    statements: Statements,
    setback: Option<usize>,
}

impl Transcript {
    pub fn add(&mut self, step: u64, statements: Statements) {
        self.0.push(Entry { step, statements, setback: None });
    }

    /// The last statements led to the setback with this number.
    pub fn note_setback(&mut self, number: usize) {
        if let Some(last) = self.0.last_mut() {
            last.setback = Some(number);
        }
    }

    /// All of the file but its game. Setbacks other than `uncaught` are caught in it too.
    pub fn file(&self, start: &Start, uncaught: Option<usize>) -> String {
        let quoted = |text: &str| Value::from(text).to_string();
        let mut options = format!("seeds = {}", start.seed);
        for (key, limit) in [("budget", start.budget), ("patience", start.patience)] {
            options.extend(limit.map(|limit| format!(", {key} = {limit}")));
        }
        let body = match &start.agents[..] {
            [] => self.block(0, uncaught, "  "),
            [(id, None)] => {
                _ = write!(options, ", agent = {}", quoted(id));
                self.block(0, uncaught, "  ")
            }
            agents => {
                let mut body = String::new();
                for (part, (id, role)) in agents.iter().enumerate() {
                    let role = role.as_ref().map(|role| format!(" (role = {})", quoted(role)));
                    let (role, block) =
                        (role.unwrap_or_default(), self.block(part, uncaught, "    "));
                    _ = write!(body, "  agent {}{role} {{\n{block}  }}\n", quoted(id));
                }
                body
            }
        };
        format!("{}\n\ntest {} ({options}) {{\n{body}}}\n", start.items, quoted(&start.name))
    }

    fn block(&self, part: usize, uncaught: Option<usize>, indent: &str) -> String {
        let (mut lines, mut has_waited) = (Vec::new(), false);
        for Entry { step, statements, setback } in &self.0 {
            let Some((_, text)) = statements.iter().find(|(own, _)| *own == part) else {
                has_waited = true;
                continue;
            };
            // In a file, no agent stands still until another is done.
            if std::mem::replace(&mut has_waited, statements.len() > 1) && *step > 0 {
                lines.push(format!("wait until game.step >= {step}"));
            }
            match setback.is_some() && *setback != uncaught {
                true if is_single(text) && text.starts_with("assert ") => {}
                true => lines.push(format!("first_of {{\n  {}\n  succeed\n}}", as_one(text))),
                false => lines.push(as_one(text)),
            }
        }
        let mut block = String::new();
        for run in lines.chunk_by(|a, b| a == b) {
            let text = match run.len() {
                1 => run[0].clone(),
                count => format!("repeat {count} {{ {} }}", run[0]),
            };
            text.lines().for_each(|line| _ = writeln!(block, "{indent}{line}"));
        }
        block
    }
}

fn is_single(text: &str) -> bool {
    !text.contains(['\n', ';', '#', '{'])
        && !["let ", "expect ", "ensure ", "succeed"].iter().any(|it| text.trim().starts_with(it))
}

/// `text` as one statement, which covers none after it and doesn't end the test by `succeed`.
fn as_one(text: &str) -> String {
    if is_single(text) {
        return text.to_owned();
    }
    let word = if text.contains("succeed") { "setup " } else { "" };
    let lines: String = text.lines().map(|line| ["  ", line, "\n"].concat()).collect();
    format!("{word}{{\n{lines}}}")
}
