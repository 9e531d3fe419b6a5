//! Fighting the hostile, and nobody else. The hero strikes by walking into a monster, so that the
//! game asks first if it is peaceful after all, and the answer is no.

use playproof::game::Direction;
use playproof::{Command, Tactic, first_of};

use super::walk::{compass, line, step};
use super::{answered, rule, search, using};
use crate::agent::notes::{Attitude, Item, Monster, Notes, distance};

/// Wands that help what they hit, or that are aimed at nothing.
const NO_WEAPONS: [&str; 10] = [
    "speed monster",
    "make invisible",
    "polymorph",
    "create monster",
    "light ",
    "secret door",
    "enlightenment",
    "wishing",
    "digging",
    ":0)",
];

pub fn defend() -> Tactic {
    first_of([
        rule("cut a way out", |notes| notes.is_engulfed().then(|| answered("attack", "east"))),
        rule("zap a foe", zap),
        rule("strike", strike),
        rule("shoot", shoot),
    ])
}

pub fn hunt() -> Tactic {
    rule("close in", |notes| {
        let foes = notes.foes_within(6).filter(|foe| !notes.petrifies(foe));
        let foe = foes.min_by_key(|foe| distance(foe.cell, notes.hero.cell))?.cell;
        let is_worth_it = !notes.is_dithering()
            && notes.chart.turns_spent < 1500
            && notes.paths().cost(foe)? <= 11;
        // Whoever steps up to the other gets the second blow.
        let should_wait = distance(foe, notes.hero.cell) == 2 && notes.actions_here < 1;
        is_worth_it.then(|| if should_wait { Some(search(1)) } else { notes.toward(foe) })?
    })
}

impl Notes {
    fn difficulty(&self, monster: &Monster) -> i64 {
        self.lore.species_named(&monster.name).map_or(0, |it| it.difficulty)
    }

    fn petrifies(&self, monster: &Monster) -> bool {
        self.lore.species_named(&monster.name).is_some_and(|it| it.petrifies())
    }

    /// The direction of a shot at `target`, if it would fly there and endanger no friend.
    fn clear_shot(&self, target: &Monster) -> Option<Direction> {
        let (from, range) = (self.hero.cell, distance(self.hero.cell, target.cell) as usize);
        let way = line(from, target.cell)?;
        let flight = || std::iter::successors(Some(from.toward(way)), |it| Some(it.toward(way)));
        let is_friend = |it: &Monster| matches!(it.attitude, Attitude::Tame | Attitude::Peaceful);
        let is_open = flight().take(range - 1).all(|it| self.chart.spot(it).ground.is_walkable());
        let is_safe =
            !flight().take(13).any(|it| self.sights.monster_at(it).is_some_and(is_friend));
        (is_open && is_safe && !self.is_in_shop).then_some(way)
    }

    fn missile(&self) -> Option<&Item> {
        self.carried(')').find(|it| it.is_missile() && !it.is_wielded())
    }

    /// Something to throw at what can't be hit by hand.
    pub(super) fn spare_thing(&self) -> Option<&Item> {
        let is_spare = |it: &&Item| "*/=".contains(it.symbol) && !it.is_worn();
        self.missile().or_else(|| self.pack.iter().find(is_spare))
    }
}

fn strike(notes: &Notes) -> Option<Command> {
    let is_armed = notes.pack.iter().any(Item::is_wielded);
    // A hallucinating hero can't tell friend from foe, and the game doesn't ask.
    let is_sure = !notes.hero.is(&["Hallu"]) || notes.hero.turn - notes.hurt_at < 4;
    let is_known = |foe: &&Monster| {
        foe.name != "unseen" || notes.hero.turn - notes.hurt_at < 6 || notes.hero.heard("It ")
    };
    let foes = notes
        .foes_within(1)
        .filter(is_known)
        .filter(|foe| is_sure && (is_armed || !notes.petrifies(foe)));
    let way = line(notes.hero.cell, foes.max_by_key(|foe| notes.difficulty(foe))?.cell)?;
    (!notes.is_shut(way)).then(|| step(way))
}

fn shoot(notes: &Notes) -> Option<Command> {
    let is_target = |it: &&Monster| {
        let explodes = || notes.lore.species_named(&it.name).is_some_and(|it| it.explodes());
        match (it.attitude, distance(it.cell, notes.hero.cell)) {
            (Attitude::Hostile, 2..=5) => it.name != "unseen",
            (Attitude::Prickly, 1..=4) => !explodes(),
            _ => false,
        }
    };
    let way = notes.sights.monsters.iter().filter(is_target).find_map(|it| notes.clear_shot(it))?;
    let missile = notes.missile().filter(|_| !notes.hero.is(&["Hallu", "Conf", "Stun"]))?;
    notes.at_most_here(12, using("throw", missile, compass(way)))
}

/// An unknown wand is tried on any foe, and the others are kept for the strong.
fn zap(notes: &Notes) -> Option<Command> {
    let (foe, way) = notes.foes_within(5).find_map(|foe| Some((foe, notes.clear_shot(foe)?)))?;
    let is_strong = notes.difficulty(foe) > notes.hero.level + 2 || notes.hero.health() < 50;
    // A ray bounces off a wall, and comes back unless it has spent itself on the way.
    let flight = std::iter::successors(Some(notes.hero.cell), |it| Some(it.toward(way)));
    if !flight.take(7).all(|it| notes.chart.spot(it).ground.is_walkable()) {
        return None;
    }
    let mut wands = notes
        .carried('/')
        .filter(|it| !it.is_any(&NO_WEAPONS) && !notes.empty_wands.contains(&it.letter));
    wands.find_map(|wand| {
        let zaps = |way| notes.attempts.ever(&using("zap", wand, compass(way)), &notes.pack);
        let zaps: u32 = Direction::ALL.into_iter().map(zaps).sum();
        (zaps < if is_strong && wand.is(" of ") { 6 } else { 1 })
            .then(|| using("zap", wand, compass(way)))
    })
}
