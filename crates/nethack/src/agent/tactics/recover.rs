//! Staying alive: praying, healing, fleeing, eating and resting.

use playproof::game::Direction;
use playproof::{Command, Tactic, first_of};

use super::walk::step;
use super::{answered, extended, only_if, rule, search, using};
use crate::agent::notes::{Hero, Item, Notes, Ward, distance};

/// A god who is called on again sooner is likely to be angry.
const TURNS_BETWEEN_PRAYERS: i64 = 1000;
const TURNS_BEFORE_FIRST_PRAYER: i64 = 110;
/// An older corpse may be tainted.
const TURNS_FRESH: i64 = 35;

pub fn escape_death() -> Tactic {
    let is_pressed = |notes: &Notes| notes.is_in_danger() || notes.ward != Ward::Absent;
    first_of([
        rule("pray", pray),
        rule("drink a healing potion", heal),
        only_if(
            "in danger",
            is_pressed,
            first_of([
                rule("flee upstairs", flee_upstairs),
                rule("shelter behind Elbereth", shelter),
                rule("try a last resort", last_resort),
                rule("run away", run_away),
            ]),
        ),
    ])
}

pub fn eat() -> Tactic {
    first_of([rule("eat a fresh corpse", eat_corpse), rule("eat from the pack", eat_provisions)])
}

pub fn rest() -> Tactic {
    first_of([
        rule("wipe the face", |notes| {
            let is_smeared = ["sticky goop", "venom blinds", "can't see through"];
            is_smeared.iter().any(|it| notes.hero.heard(it)).then(|| extended("wipe"))
        }),
        rule("sit out a transformation", |notes| match notes.hero.is_transformed {
            true if notes.hero.burden >= 3 => {
                notes.at_most_here(1, extended("droptype|Auto-select")).or(Some(search(10)))
            }
            true => (!notes.is_restless()).then(|| search(10)),
            false => notes.hero.heard("You return to").then(|| extended("look")),
        }),
        rule("wait for the senses to return", |notes| {
            let is_dazed = notes.hero.is(&["Blind", "Stun", "Conf", "Hallu"]);
            (is_dazed && !notes.is_restless()).then(|| search(5))
        }),
        rule("rest", |notes| {
            let enough = if notes.actions_here > 0 { 90 } else { 65 };
            let can_afford = notes.hero.hunger < Hero::WEAK
                && (!notes.is_restless() || notes.hero.health() < 40);
            (notes.hero.health() < enough && can_afford && !notes.hero.is_transformed)
                .then(|| search(if notes.is_calm() { 15 } else { 1 }))
                .filter(|_| notes.is_calm() || notes.actions_here < 20)
        }),
    ])
}

impl Notes {
    /// Whether the foes nearby could kill the hero within a few rounds.
    fn is_in_danger(&self) -> bool {
        let most = |name| {
            self.lore.species_named(name).map_or(8, |it| it.most_damage() * it.speed.max(12) / 12)
        };
        let threat: i64 = self.foes_within(2).map(|foe| most(&foe.name)).sum();
        let is_hurt =
            self.hero.health() < 35 || (self.hero.health() < 70 && 2 * self.hero.hp <= 3 * threat);
        is_hurt && (threat > 0 || self.was_just_hurt()) && !self.hero.is_transformed
    }

    /// What the gods count as low.
    fn is_near_death(&self) -> bool {
        let Hero { hp, max_hp, level, .. } = self.hero;
        let divisor = if level < 6 { 5 } else { 6 };
        hp < max_hp
            && (hp <= 5 || hp * divisor <= max_hp.min(15 * level))
            && !self.hero.is_transformed
    }

    fn may_pray(&self) -> bool {
        let earliest =
            self.prayed_at.map_or(TURNS_BEFORE_FIRST_PRAYER, |at| at + TURNS_BETWEEN_PRAYERS);
        self.hero.turn >= earliest
    }

    fn fears_elbereth(&self, name: &str) -> bool {
        self.lore.species_named(name).is_none_or(|it| it.fears_elbereth())
    }
}

fn pray(notes: &Notes) -> Option<Command> {
    let hero = &notes.hero;
    let is_doomed = hero.is(&["Stone", "Slime", "Strngl", "FoodPois", "TermIll"]);
    let is_starving = hero.hunger >= Hero::WEAK
        && (provisions(notes).is_none() || hero.is_transformed || hero.hunger > Hero::WEAK);
    let is_cornered = notes.is_near_death() && !notes.is_calm();
    let is_stuck_aloft =
        hero.is(&["Lev"]) && notes.pack.iter().any(|it| it.is_worn() && it.is_cursed());
    let waited = hero.turn - notes.prayed_at.unwrap_or(0);
    let is_worth_the_risk = (is_doomed && waited > 5)
        || (is_starving && hero.hunger > Hero::WEAK && waited > 500)
        || (is_cornered && notes.was_just_hurt() && waited > 300);
    let is_in_trouble =
        is_doomed || is_starving || is_cornered || notes.has_lycanthropy || is_stuck_aloft;
    (is_in_trouble && (notes.may_pray() || is_worth_the_risk)).then(|| extended("pray"))
}

fn heal(notes: &Notes) -> Option<Command> {
    let is_needed = notes.hero.health() < 35 && notes.is_in_danger();
    let potion = || notes.carried('!').find(|it| it.is("healing"));
    is_needed.then(potion)?.map(|potion| using("quaff", potion, ""))
}

fn flee_upstairs(notes: &Notes) -> Option<Command> {
    let is_free =
        notes.is_in_danger() && notes.foes_within(1).next().is_none() && notes.hero.depth > 1;
    let stairs = notes.chart.stairs.iter().filter(|(_, it)| is_free && !it.is_down);
    let nearest = notes.paths().nearest(stairs.map(|(cell, _)| *cell), 2)?;
    notes.go_and(nearest, Command::new("up"))
}

fn shelter(notes: &Notes) -> Option<Command> {
    let hero = &notes.hero;
    let cannot_write = hero.is(&["Blind", "Stun", "Conf", "Hallu", "Lev"]) || notes.is_engulfed();
    let is_useless = notes.foes_within(2).any(|foe| !notes.fears_elbereth(&foe.name));
    let has_rested = hero.health()
        >= if notes.is_restless() {
            30
        } else if notes.actions_here > 200 {
            50
        } else {
            75
        };
    if cannot_write || is_useless || has_rested || hero.hunger > Hero::WEAK {
        return None;
    }
    match notes.ward {
        Ward::Absent => notes.at_most_here(25, answered("engrave", "-|Elbereth")),
        Ward::Unchecked => Some(extended("look")),
        // The word doesn't stop missiles.
        Ward::Intact if notes.was_just_hurt() && notes.hurt_on_ward > 1 => None,
        Ward::Intact
            if hero.hunger >= Hero::HUNGRY && provisions(notes).is_some() && notes.is_calm() =>
        {
            None
        }
        Ward::Intact => Some(search(if notes.is_calm() { 10 } else { 1 })),
    }
}

fn last_resort(notes: &Notes) -> Option<Command> {
    if notes.hero.health() >= 25 || !notes.is_in_danger() {
        return None;
    }
    super::breakout::dig_or_teleport(notes)
}

/// Only what is slower than the hero can be outrun.
fn run_away(notes: &Notes) -> Option<Command> {
    let is_slow = |name: &str| notes.lore.species_named(name).is_some_and(|it| it.speed < 10);
    if !notes.is_in_danger() || !notes.foes_within(3).all(|foe| is_slow(&foe.name)) {
        return None;
    }
    let room = |cell| notes.foes_within(3).map(|foe| distance(foe.cell, cell)).min();
    let here = notes.hero.cell;
    let open = Direction::ALL.into_iter().filter(|way| notes.is_free(*way));
    let best = open.max_by_key(|way| room(here.toward(*way)))?;
    (room(here.toward(best)) > room(here)).then(|| step(best))
}

pub(super) fn is_provision(item: &Item) -> bool {
    let keeps = !item.is("corpse") || item.is_any(&["lichen corpse", "lizard corpse"]);
    item.symbol == '%' && keeps && !item.is_any(&[" egg", "glob"])
}

fn provisions(notes: &Notes) -> Option<&Item> {
    let food = notes.carried('%').filter(|it| is_provision(it));
    food.min_by_key(|it| (it.is_any(&["tripe", " tin"]), !it.is("partly eaten"), it.worth))
}

fn eat_provisions(notes: &Notes) -> Option<Command> {
    let is_time = notes.hero.hunger >= if notes.is_calm() { Hero::HUNGRY } else { Hero::WEAK };
    notes.at_most_here(6, using("eat", is_time.then(|| provisions(notes))??, "Eat it=>yes"))
}

fn eat_corpse(notes: &Notes) -> Option<Command> {
    let hero = &notes.hero;
    if hero.hunger == Hero::SATIATED || !notes.is_calm() || notes.is_in_shop {
        return None;
    }
    notes.chart.corpses.iter().find_map(|(cell, (name, died))| {
        let turns_left = (*died)? + TURNS_FRESH - hero.turn;
        let is_good = turns_left > 0 && notes.lore.species_named(name)?.is_wholesome();
        let is_near = is_good && notes.paths().cost(*cell)? <= turns_left.min(8);
        is_near.then(|| notes.go_and(*cell, answered("eat", format!("{name} corpse=>yes"))))?
    })
}
