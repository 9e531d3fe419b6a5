//! Answering the game's prompts and menus until it wants the next command.

use super::answers::Answers;
use super::console::Console;
use super::prompt::{Page, Prompt};
use super::scene::Scene;

const ESCAPE: u8 = 27;
/// The end of a game takes a few hundred keys. A game that wants more than this is stuck.
const MOST_PROMPTS: usize = 3000;
const MOST_ANSWERS: usize = 300;

/// Questions to which the answer is yes unless the action says otherwise.
const AGREED: [&str; 3] = ["Are you sure you want to pray", "Stop eating", "Pay?"];

pub struct Dialogue<'a> {
    pub console: &'a mut Console,
    pub scene: &'a Scene,
    pub answers: Answers,
    /// What was wished for and its letter, oldest first.
    pub wishes: &'a [(String, u8)],
    /// The answers that could not be given.
    pub errors: &'a mut Vec<String>,
}

impl Dialogue<'_> {
    /// False if the game never stops asking.
    pub fn finish(&mut self) -> bool {
        for count in 0..MOST_PROMPTS {
            // An answer that is refused brings the question back.
            if count == MOST_ANSWERS {
                self.answers = Answers::default();
            }
            if self.console.has_stopped() {
                return true;
            }
            let prompt = self.console.prompt();
            match &prompt {
                Prompt::Letter(text) | Prompt::Position(text) => {
                    self.console.answered = text.trim_end().into()
                }
                Prompt::Command(_) => {}
                _ => self.console.answered.clear(),
            }
            self.console.hear(&prompt.text());
            let keys = match prompt {
                Prompt::Command(_) => return true,
                Prompt::More(_) => Ok(vec![b'\r']),
                Prompt::Menu(page) => Ok(self.choose(page)),
                Prompt::Letter(question) => self.letter(&question).map(|key| vec![key]),
                Prompt::Line(question) => Ok(match self.answers.take(&question) {
                    Some(line) => format!("{line}\r").into(),
                    None => vec![ESCAPE],
                }),
                Prompt::Position(question) => self.position(&question),
            };
            let keys = keys.unwrap_or_else(|why| {
                self.errors.push(why);
                vec![ESCAPE]
            });
            keys.into_iter().for_each(|key| self.console.press(key));
        }
        false
    }

    fn letter(&mut self, question: &str) -> Result<u8, String> {
        if question.contains("[yn") {
            return Ok(self.yes_or_no(question));
        }
        if question.contains("ring-finger") {
            return Ok(b'r');
        }
        match self.answers.take(question) {
            None => Ok(ESCAPE),
            Some(answer) if answer.len() == 1 => Ok(answer.as_bytes()[0]),
            Some(answer) if question.contains("direction") => self.scene.direction_key(&answer),
            Some(answer) => self.item(&answer).ok_or_else(|| {
                format!("nothing in the pack is called {answer:?}, to answer {question:?}")
            }),
        }
    }

    /// An answer that the question names means yes, as `fountain` does to "Drink from the fountain?".
    fn yes_or_no(&mut self, question: &str) -> u8 {
        // Wizard mode asks this in the midst of anything, so it must not use up an answer.
        let is_death = question.starts_with("Die?");
        let key = match self.answers.peek(question).as_deref() {
            Some("die") if is_death => b'y',
            _ if is_death => return b'n',
            Some("yes") => b'y',
            Some("no") => b'n',
            Some(named) if named.len() > 2 && question.contains(named) => b'y',
            _ if AGREED.iter().any(|it| question.contains(it)) => return b'y',
            _ if self.console.view().is_game_over() && question.starts_with("Do you") => {
                return b'y';
            }
            _ => return b'n',
        };
        self.answers.take(question);
        key
    }

    /// What was wished for goes by the wish's words too, since the hero may not recognise it.
    fn item(&self, name: &str) -> Option<u8> {
        let pack = || self.console.view().pack();
        let is_carried = |letter: &u8| pack().any(|(own, ..)| own == *letter);
        let mut wishes = self.wishes.iter().rev();
        let wished = wishes.find(|(words, _)| name == "it" || words.contains(name));
        let shown = || pack().find(|(.., shown)| name != "it" && shown.contains(name));
        wished.map(|(_, letter)| *letter).filter(is_carried).or_else(|| Some(shown()?.0))
    }

    fn position(&mut self, question: &str) -> Result<Vec<u8>, String> {
        let Some(answer) = self.answers.take(question) else { return Ok(vec![ESCAPE]) };
        let (x, z) = self.scene.place(&answer)?;
        let (row, column) = self.console.view().cursor();
        let (dx, dz) = (x - column as i64, z + 1 - row as i64);
        let mut keys = vec![if dx < 0 { b'h' } else { b'l' }; dx.unsigned_abs() as usize];
        keys.extend(vec![if dz < 0 { b'k' } else { b'j' }; dz.unsigned_abs() as usize]);
        keys.push(b'.');
        Ok(keys)
    }

    /// Leafs through a menu and picks what the answer names: `all`, or entries joined by `&`. A menu
    /// that has none of them leaves the answer for a later question. Gives the keys that close it.
    fn choose(&mut self, mut page: Page) -> Vec<u8> {
        let title = page.lines.first().cloned().unwrap_or_default();
        let Some(answer) = self.answers.peek(&title) else { return vec![b' '] };
        if answer == "all" {
            self.answers.take(&title);
            return vec![b'.', b'\r'];
        }
        let mut wanted: Vec<&str> = answer.split('&').collect();
        let count = wanted.len();
        loop {
            let mut letters = Vec::new();
            wanted.retain(|name| {
                let free = page.entries().filter(|(letter, _)| !letters.contains(letter));
                let letter = self.entry(name, &free.collect::<Vec<_>>());
                letters.extend(letter);
                letter.is_none()
            });
            letters.into_iter().for_each(|letter| self.console.press(letter));
            // A menu that takes one choice has closed by now.
            let is_open = matches!(Prompt::of(self.console.view()), Prompt::Menu(now)
                if now.entries().eq(page.entries()));
            if !is_open || page.is_last || wanted.is_empty() {
                if wanted.len() < count {
                    self.answers.take(&title);
                }
                return if is_open { vec![b'\r'] } else { Vec::new() };
            }
            self.console.press(b'>');
            match Prompt::of(self.console.view()) {
                Prompt::Menu(next) if next != page => page = next,
                _ => return vec![ESCAPE],
            }
            self.console.hear(&page.lines.join("\n"));
        }
    }

    fn entry(&self, name: &str, entries: &[(u8, &str)]) -> Option<u8> {
        let find = |fits: &dyn Fn(u8, &str) -> bool| {
            entries.iter().find(|(letter, text)| fits(*letter, text)).map(|(letter, _)| *letter)
        };
        if let [own] = name.as_bytes() {
            return find(&|letter, _| letter == *own);
        }
        let carried = || {
            let letter = self.item(name)?;
            let (.., shown) = self.console.view().pack().find(|(own, ..)| *own == letter)?;
            find(&|_, text| text == shown)
        };
        if name == "it" {
            return carried();
        }
        find(&|_, text| text.starts_with(name))
            .or_else(|| find(&|_, text| text.contains(name)))
            .or_else(carried)
    }
}
