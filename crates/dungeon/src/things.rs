//! What stands in a maze, and what it is called.

use playproof_protocol::{Cell, Text};

use crate::options::Options;

const MONSTER_HEALTH: u32 = 3;

/// In the order of the description's kinds, which end with the players'.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Shrine,
    Scroll,
    HealPotion,
    RagePotion,
    Monster,
}

/// Each maze's list of things starts with these two shrines.
pub(crate) const ONWARD_SHRINE: usize = 0;
pub(crate) const BACK_SHRINE: usize = 1;

#[derive(Clone, Copy)]
pub(crate) struct Thing {
    pub sort: Sort,
    pub cell: Cell,
    /// False once it is killed or picked up.
    pub is_present: bool,
    /// A holy scroll, or a cleansed shrine.
    pub is_holy: bool,
    /// A monster's.
    pub health: u32,
}

impl Thing {
    pub fn new(sort: Sort, cell: Cell) -> Self {
        Self { sort, cell, is_present: true, is_holy: false, health: MONSTER_HEALTH }
    }
}

/// What is scattered over each maze, in the order in which it follows the shrines.
pub(crate) fn scattered(options: &Options) -> [(Sort, &'static str, usize); 4] {
    [
        (Sort::Scroll, "scroll", options.scrolls),
        (Sort::HealPotion, "heal", options.heal_potions),
        (Sort::RagePotion, "rage", options.rage_potions),
        (Sort::Monster, "monster", options.monsters),
    ]
}

/// The ids of one maze's things.
pub(crate) fn ids(options: &Options, maze: usize) -> Vec<Text> {
    let mut ids = vec![format!("shrine_{maze}").into(), format!("back_{maze}").into()];
    for (_, stem, count) in scattered(options) {
        ids.extend((0..count).map(|n| Text::from(format!("{stem}_{maze}_{n}"))));
    }
    ids
}
