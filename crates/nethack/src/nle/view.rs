//! What a player sees while the game waits for a key.

use std::borrow::Cow;

use super::abi::{CELLS, PACK_SLOTS, TERMINAL_COLUMNS, TERMINAL_ROWS};
use crate::lore::class_symbol;

/// The buffers that the library fills. All zeroes is a valid one.
pub struct View {
    pub glyphs: [i16; CELLS],
    pub symbols: [u8; CELLS],
    pub status: StatusLine,
    pub(super) message: [u8; 256],
    pub(super) program_state: [i32; 6],
    pub(super) pack_names: [[u8; 80]; PACK_SLOTS],
    pub(super) pack_letters: [u8; PACK_SLOTS],
    pub(super) pack_classes: [u8; PACK_SLOTS],
    pub(super) descriptions: [[u8; 80]; CELLS],
    pub(super) terminal: [[u8; TERMINAL_COLUMNS]; TERMINAL_ROWS],
    pub(super) cursor: [u8; 2],
    pub(super) waits_for: [i32; 3],
}

#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct StatusLine([i64; 27]);

impl StatusLine {
    pub fn get(&self, stat: Stat) -> i64 {
        self.0[stat as usize]
    }
}

/// A number of the status line, by its place in NLE's `blstats`.
#[derive(Clone, Copy)]
pub enum Stat {
    X = 0,
    Y = 1,
    Strength = 3,
    Dexterity = 4,
    Constitution = 5,
    Intelligence = 6,
    Wisdom = 7,
    Charisma = 8,
    Score = 9,
    Hp = 10,
    MaxHp = 11,
    Depth = 12,
    Gold = 13,
    Energy = 14,
    MaxEnergy = 15,
    Ac = 16,
    HitDice = 17,
    Level = 18,
    Experience = 19,
    Turn = 20,
    Hunger = 21,
    Burden = 22,
    Branch = 23,
    LevelInBranch = 24,
    Conditions = 25,
    Alignment = 26,
}

fn text(bytes: &[u8]) -> Cow<'_, str> {
    let end = bytes.iter().position(|byte| *byte == 0).unwrap_or(bytes.len());
    String::from_utf8_lossy(&bytes[..end])
}

impl View {
    pub fn stat(&self, stat: Stat) -> i64 {
        self.status.get(stat)
    }

    pub fn message(&self) -> Cow<'_, str> {
        text(&self.message)
    }

    /// What looking at a cell of the map would say.
    pub fn description(&self, cell: usize) -> Cow<'_, str> {
        text(&self.descriptions[cell])
    }

    /// The letter, the symbol and the name of each thing that is carried.
    pub fn pack(&self) -> impl Iterator<Item = (u8, char, Cow<'_, str>)> {
        let slots = (0..PACK_SLOTS).take_while(|slot| self.pack_letters[*slot] != 0);
        slots.map(|slot| {
            let symbol = class_symbol(self.pack_classes[slot]);
            (self.pack_letters[slot], symbol, text(&self.pack_names[slot]))
        })
    }

    /// The pack's names as raw bytes, which are cheap to compare.
    pub fn pack_bytes(&self) -> [&[u8]; 2] {
        [&self.pack_letters, self.pack_names.as_flattened()]
    }

    /// The terminal's lines down to the cursor's, which ends at the cursor.
    pub fn lines_to_cursor(&self) -> Vec<String> {
        let (row, column) = self.cursor();
        let line = |bytes: &[u8]| bytes.iter().map(|it| char::from(*it).clamp(' ', '~')).collect();
        let above = self.terminal[..row].iter().map(|bytes| line(bytes));
        above.chain([line(&self.terminal[row][..column])]).collect()
    }

    pub fn screen(&self) -> String {
        let rows = self.terminal.iter().map(|row| text(row).trim_end().to_owned());
        rows.filter(|row| !row.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// The row and the column.
    pub fn cursor(&self) -> (usize, usize) {
        let [row, column] = self.cursor.map(usize::from);
        (row.min(TERMINAL_ROWS - 1), column.min(TERMINAL_COLUMNS))
    }

    pub fn waits_for_letter(&self) -> bool {
        self.waits_for[0] != 0
    }

    pub fn waits_for_line(&self) -> bool {
        self.waits_for[1] != 0
    }

    /// Whether it shows `--More--` or a menu.
    pub fn waits_for_reading(&self) -> bool {
        self.waits_for[2] != 0
    }

    pub fn is_game_over(&self) -> bool {
        self.program_state[0] != 0
    }

    pub fn is_panicking(&self) -> bool {
        self.program_state[1] != 0
    }

    pub fn is_in_impossible(&self) -> bool {
        self.program_state[4] != 0
    }
}
