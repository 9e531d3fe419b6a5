//! Telling from the screen what the game is waiting for.

use crate::nle::View;

const MORE: &str = "--More--";

#[derive(Debug, PartialEq)]
pub enum Prompt {
    /// The next command, with the last message if there is one.
    Command(String),
    /// A message or a page of text to be read.
    More(String),
    Menu(Page),
    /// One letter: an item's, a direction, or yes or no.
    Letter(String),
    Line(String),
    /// A place on the map.
    Position(String),
}

/// One page of a menu.
#[derive(Debug, PartialEq)]
pub struct Page {
    pub lines: Vec<String>,
    pub is_last: bool,
}

impl Prompt {
    pub fn of(view: &View) -> Self {
        let message = view.message().replace('\n', " ");
        if view.waits_for_reading() {
            return match (message.is_empty(), view.waits_for_letter()) {
                (true, _) => Self::window(view.lines_to_cursor()),
                (false, false) => Self::More(message),
                // Before a question, NLE gives only the last sentence of the top line.
                (false, true) => Self::More(completed(&view.lines_to_cursor()[0], &message)),
            };
        }
        if view.waits_for_letter() {
            Self::Letter(message)
        } else if view.waits_for_line() {
            Self::Line(message)
        } else if message.contains("(For instructions type") || message == "Pick an object." {
            Self::Position(message)
        } else {
            Self::Command(message)
        }
    }

    /// A window covers the map from the column at which its last line, the marker, starts.
    fn window(mut lines: Vec<String>) -> Self {
        let last = lines.pop().unwrap_or_default();
        let window = |column: usize| -> Vec<String> {
            let cut = lines.iter().map(|line| line.get(column..).unwrap_or("").trim().to_owned());
            cut.filter(|line| !line.is_empty()).collect()
        };
        match (last.rfind(MORE), last.rfind('(')) {
            (Some(column), _) => Self::More(window(column.saturating_sub(1)).join("\n")),
            (None, Some(column)) => {
                let marker = last[column..].trim_matches(['(', ')', ' ']);
                let is_last = marker.split_once(" of ").is_none_or(|(page, pages)| page == pages);
                Self::Menu(Page { lines: window(column), is_last })
            }
            (None, None) => Self::More(window(0).join("\n")),
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Menu(page) => page.lines.join("\n"),
            Self::Command(text)
            | Self::More(text)
            | Self::Letter(text)
            | Self::Line(text)
            | Self::Position(text) => text.clone(),
        }
    }
}

fn completed(top_line: &str, last_sentence: &str) -> String {
    let line = top_line.split(MORE).next().unwrap_or_default().trim_end();
    if line.contains(last_sentence) { line } else { last_sentence }.to_owned()
}

impl Page {
    /// The letter and the text of each entry that can be chosen.
    pub fn entries(&self) -> impl Iterator<Item = (u8, &str)> {
        self.lines.iter().filter_map(|line| match line.as_bytes() {
            [letter, b' ', b'-' | b'+' | b'#', b' ', ..] => Some((*letter, &line[4..])),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_menu_is_read_without_the_map_beside_it() {
        let screen =
            ["      Pick up what?", " |..| a - a dart", " ---- b + 2 apples", " ##   (1 of 2)"];
        let Prompt::Menu(page) = Prompt::window(screen.map(String::from).into()) else {
            panic!("not a menu")
        };
        assert_eq!(page.entries().collect::<Vec<_>>(), [(b'a', "a dart"), (b'b', "2 apples")]);
        assert!(!page.is_last);
    }
}
