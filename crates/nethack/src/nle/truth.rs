//! The little that the invariants need to know from inside the game. It only reads memory.

use libloading::Library;

use super::abi::{Hero, Location, ROWS, Trap};
use super::symbol;

const TELEPORTITIS: usize = 45;
const PASSES_WALLS: usize = 52;
/// Terrain from here on isn't rock, wall or tree.
const FIRST_OPEN_TERRAIN: i8 = 16;
const TELEPORTATION_TRAP: u8 = 15;
/// Holes, trap doors, level teleporters and portals.
const TRAPS_TO_OTHER_LEVELS: [u8; 4] = [13, 14, 16, 17];

#[derive(Clone, Copy, Default)]
pub struct Truth {
    /// Whether the hero stands in rock, a wall or a tree, and can't pass through such things.
    pub is_in_rock: bool,
    /// Whether the hero has teleportitis, or a teleportation trap within a step.
    pub may_teleport: bool,
    /// Whether a trap that leads to another level is within a step.
    pub may_leave_level: bool,
}

pub struct Inside {
    hero: *const Hero,
    traps: *const *const Trap,
    level: *const [[Location; ROWS]; 80],
}

impl Inside {
    /// # Safety
    /// The library must be that of NLE 1.3.0.
    pub unsafe fn of(library: &Library) -> Result<Self, String> {
        unsafe {
            let (hero, traps) = (symbol(library, "u")?, symbol(library, "ftrap")?);
            Ok(Self { hero, traps, level: symbol(library, "level")? })
        }
    }

    /// # Safety
    /// The library must still be loaded, with a game that waits for a key.
    pub unsafe fn read(&self) -> Truth {
        let (hero, level, first) = unsafe { (&*self.hero, &*self.level, (*self.traps).as_ref()) };
        let has = |property: usize| matches!(hero.properties[property], [a, _, b] if a | b != 0);
        let traps = std::iter::successors(first, |trap| unsafe { trap.next.as_ref() });
        let near = traps.filter(|it| it.x.abs_diff(hero.x) <= 1 && it.y.abs_diff(hero.y) <= 1);
        let mut truth = Truth { may_teleport: has(TELEPORTITIS), ..Truth::default() };
        for kind in near.map(|trap| trap.bits & 31) {
            truth.may_teleport |= kind == TELEPORTATION_TRAP;
            truth.may_leave_level |= TRAPS_TO_OTHER_LEVELS.contains(&kind);
        }
        let here = level.get(hero.x as usize).and_then(|column| column.get(hero.y as usize));
        truth.is_in_rock =
            here.is_none_or(|here| here.terrain < FIRST_OPEN_TERRAIN && !has(PASSES_WALLS));
        truth
    }
}
