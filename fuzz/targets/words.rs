//! The small parsers: values of flags, and what NetHack and gcov print.
#![no_main]
#![allow(dead_code)]

extern crate playproof_protocol as playproof;

// These are private to their programs.
#[path = "../../crates/nethack/src/adapter/answers.rs"]
mod answers;
#[path = "../../crates/nethack/src/gcov.rs"]
mod gcov;
#[path = "../../crates/nethack/src/agent/notes/item.rs"]
mod item;
#[path = "../../crates/nethack/src/lore.rs"]
mod lore;
#[path = "../../crates/nethack/src/adapter/prompt.rs"]
mod prompt;

/// Stands in for NetHack's screen: its message, and then its lines.
mod nle {
    pub struct View<'a>(pub &'a str);

    impl View<'_> {
        pub fn message(&self) -> &str {
            self.0.lines().next().unwrap_or("")
        }
        pub fn lines_to_cursor(&self) -> Vec<String> {
            self.0.split('\n').map(String::from).collect()
        }
        pub fn waits_for_reading(&self) -> bool {
            self.0.len() & 1 != 0
        }
        pub fn waits_for_letter(&self) -> bool {
            self.0.len() & 2 != 0
        }
        pub fn waits_for_line(&self) -> bool {
            self.0.len() & 4 != 0
        }
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = text.parse::<playproof_runner::shard::Shard>();
    _ = text.parse::<playproof_traces::Encoding>();
    _ = text.parse::<playproof_studies::collaboration::Rewards>();
    _ = playproof_runner::games::parse_setting(text);

    gcov::as_lcov(text);
    answers::Answers::parse(text).take(text);
    if let prompt::Prompt::Menu(page) = prompt::Prompt::of(&nle::View(text)) {
        page.entries().for_each(drop);
    }
    item::listed(text);
    item::Item::carried(text, &lore::Lore::default()).and_then(|item| item.price());
});
