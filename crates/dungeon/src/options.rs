//! The parameters, their limits, and whether they fit together.

use playproof_protocol::{Param, Parameter, Settings, Type, Value};

use crate::flaw::Flaw;
use crate::maze::{Maze, NARROWEST_CORRIDOR};

/// Each parameter's name, default, least and greatest value.
const DECLARED: [(&str, usize, usize, usize); 10] = [
    ("mazes", 2, 1, 100),
    ("size", 20, 8, 200),
    ("corridors", 4, 1, 49),
    ("monsters", 6, 0, 500),
    ("heal_potions", 2, 0, 500),
    ("rage_potions", 2, 0, 500),
    ("scrolls", 3, 1, 500),
    ("sight", 4, 1, 300),
    ("players", 1, 1, 2),
    ("fault", 0, 0, Flaw::ALL.len() - 1),
];

/// What can be set, with its default and its limits.
pub fn parameters() -> Vec<Parameter> {
    let mut holder = playproof_protocol::Description::new("");
    for (name, default, least, greatest) in DECLARED {
        let param = Param::new(name, Type::Int).within(least as f64, greatest as f64);
        holder.add_parameter(param, default);
    }
    holder.parameters
}

/// Parameters that are known to make a game. The counts are for each maze.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Options {
    pub mazes: usize,
    pub maze: Maze,
    pub monsters: usize,
    pub heal_potions: usize,
    pub rage_potions: usize,
    pub scrolls: usize,
    pub sight: i32,
    pub players: usize,
    pub flaw: Flaw,
}

impl Options {
    pub fn new(settings: &Settings) -> Result<Self, String> {
        let declared = parameters();
        for (name, value) in settings {
            let parameter = declared.iter().find(|it| it.param.name == *name);
            parameter.ok_or(format!("`dungeon` has no parameter `{name}`"))?.param.check(value)?;
        }
        let [mazes, size, corridors, monsters, heals, rages, scrolls, sight, players, fault] =
            DECLARED.map(|(name, default, ..)| {
                settings.get(name).and_then(Value::as_i64).map_or(default, |set| set as usize)
            });
        at_most(corridors, (size - 1) / (NARROWEST_CORRIDOR + 1), "corridors", size)?;
        let maze = Maze::new(size as i32, corridors as i32);
        let things = monsters + heals + rages + scrolls;
        at_most(things, maze.spots().count(), "monsters, potions and scrolls", size)?;
        Ok(Self {
            mazes,
            maze,
            monsters,
            heal_potions: heals,
            rage_potions: rages,
            scrolls,
            sight: sight as i32,
            players,
            flaw: Flaw::ALL[fault],
        })
    }
}

fn at_most(wanted: usize, room: usize, what: &str, size: usize) -> Result<(), String> {
    let refusal = format!("{wanted} {what} don't fit a maze of size {size}, which holds {room}");
    (wanted <= room).then_some(()).ok_or(refusal)
}
