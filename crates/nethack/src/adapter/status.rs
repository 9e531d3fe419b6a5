//! The status line and the pack, as the fields of `me`.

use playproof::{Text, Value};

use super::schema::STATS;
use crate::nle::{Stat, StatusLine, View};

/// In the order of their bits.
const CONDITIONS: [&str; 13] = [
    "Stone", "Slime", "Strngl", "FoodPois", "TermIll", "Blind", "Deaf", "Stun", "Conf", "Hallu",
    "Lev", "Fly", "Ride",
];

pub fn is_blind(view: &View) -> bool {
    view.stat(Stat::Conditions) & (1 << 5) != 0
}

/// It keeps its last values once the game has ended and shows none.
#[derive(Default)]
pub struct Status {
    conditions: Text,
    /// A line for each thing: its letter, its symbol and its name.
    pack: Text,
    pack_bytes: [Vec<u8>; 2],
}

impl Status {
    /// Reads the view, and tells whether anything in the pack has changed but its gold.
    pub fn update(&mut self, view: &View) -> bool {
        let bits = view.stat(Stat::Conditions);
        let shown = CONDITIONS.iter().enumerate().filter(|(bit, _)| bits & (1 << bit) != 0);
        self.conditions = shown.map(|(_, name)| *name).collect::<Vec<_>>().join(" ").into();
        if view.pack_bytes() == self.pack_bytes {
            return false;
        }
        self.pack_bytes = view.pack_bytes().map(Vec::from);
        let things = view.pack().filter(|(letter, ..)| *letter != b'$');
        let lines =
            things.map(|(letter, symbol, name)| format!("{} {symbol} {name}", letter as char));
        let pack = lines.collect::<Vec<_>>().join("\n").into();
        std::mem::replace(&mut self.pack, pack) != self.pack
    }

    pub fn report(&self, line: &StatusLine, form: &Text, fields: &mut Vec<Value>) {
        fields.extend(STATS.map(|(_, stat)| line.get(stat).into()));
        fields.extend([&self.conditions, form, &self.pack].map(|text| text.clone().into()));
    }
}
