//! The hero's state, read from the fields of `me`.

use playproof::game::{Cell, Description};
use playproof::{Belief, InputError, Slot, Text};

use crate::adapter::schema::{ITEM, MONSTER};

/// Handles on the fields that the agent reads.
#[derive(Clone, Copy)]
pub struct Fields {
    numbers: [Slot<i64>; 9],
    texts: [Slot<Text>; 4],
    pub attitude: Slot<Text>,
    pub symbol: Slot<Text>,
}

impl Fields {
    pub fn of(game: &Description) -> Result<Self, InputError> {
        let (number, text) = (|name| Slot::of_me(game, name), |name| Slot::of_me(game, name));
        Ok(Self {
            numbers: [
                number("hp")?,
                number("max_hp")?,
                number("level")?,
                number("turn")?,
                number("depth")?,
                number("hunger")?,
                number("burden")?,
                number("gold")?,
                number("hit_dice")?,
            ],
            texts: [text("status")?, text("message")?, text("pack")?, text("form")?],
            attitude: Slot::of_kind(game, &game.kinds[MONSTER.0].name, "attitude")?,
            symbol: Slot::of_kind(game, &game.kinds[ITEM.0].name, "symbol")?,
        })
    }
}

#[derive(Clone, Default)]
pub struct Hero {
    pub cell: Cell,
    pub hp: i64,
    pub max_hp: i64,
    pub level: i64,
    pub turn: i64,
    pub depth: i64,
    pub hunger: i64,
    pub burden: i64,
    pub gold: i64,
    pub is_transformed: bool,
    pub status: Text,
    pub message: Text,
    pub pack: Text,
}

impl Hero {
    pub const SATIATED: i64 = 0;
    pub const HUNGRY: i64 = 2;
    pub const WEAK: i64 = 3;

    pub fn of(belief: &Belief, fields: &Fields) -> Self {
        let [hp, max_hp, level, turn, depth, hunger, burden, gold, hit_dice] =
            fields.numbers.map(|slot| belief.me().get(slot).unwrap_or_default());
        let [status, message, pack, form] =
            fields.texts.map(|slot| belief.me().get(slot).unwrap_or_default());
        Self {
            cell: belief.position().cell(),
            hp,
            max_hp,
            level,
            turn,
            depth,
            hunger,
            burden,
            gold,
            is_transformed: hit_dice > 0 || form.starts_with("were"),
            status,
            message,
            pack,
        }
    }

    /// Hit points, in hundredths of the most.
    pub fn health(&self) -> i64 {
        100 * self.hp / self.max_hp.max(1)
    }

    pub fn is(&self, conditions: &[&str]) -> bool {
        !self.status.is_empty() && conditions.iter().any(|it| self.status.contains(it))
    }

    pub fn heard(&self, words: &str) -> bool {
        !self.message.is_empty() && self.message.contains(words)
    }
}
