//! The agent's notebook: what it has worked out from what it saw and did.

mod attempts;
pub mod chart;
mod hero;
mod item;
mod paths;
mod sights;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem::replace;
use std::sync::{Arc, OnceLock};

use attempts::Attempts;
use chart::{Chart, Ground, Stairs};
pub use hero::{Fields, Hero};
pub use item::Item;
use paths::Paths;
use playproof::game::{Cell, Direction, Observation};
use playproof::{Belief, Command, Notebook};
use sights::Sights;
pub use sights::{Attitude, Monster};

use crate::adapter::index;
use crate::lore::Lore;

/// The agent has stalled after this many turns without new ground, or actions without a new turn.
const MOST_TURNS_WITHOUT_NEWS: i64 = 2000;
const TURNS_UNTIL_STUCK: i64 = 1000;
const MOST_ACTIONS_IN_A_TURN: usize = 200;
/// What blocked a way may be gone after this many turns.
const TURNS_TO_FORGET_OBSTACLES: i64 = 1000;

/// How often the agent waits for someone to make way before it tries elsewhere.
const MOST_WAITS: u32 = 20;
const TRAIL: usize = 18;

/// The word Elbereth under the hero's feet.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ward {
    #[default]
    Absent,
    /// It may have been miswritten or scuffed.
    Unchecked,
    Intact,
}

#[derive(Clone)]
pub struct Notes {
    pub lore: Arc<Lore>,
    fields: Fields,
    pub hero: Hero,
    pub pack: Vec<Item>,
    pub underfoot: Vec<Item>,
    pub sights: Sights,
    pub chart: Chart,
    /// The other levels, by layer.
    pub charts: BTreeMap<i32, Chart>,
    paths: OnceLock<Paths>,
    pub attempts: Attempts,
    pub ward: Ward,
    pub deepest: i64,
    pub prayed_at: Option<i64>,
    pub hurt_at: i64,
    pub has_lycanthropy: bool,
    pub may_enhance: bool,
    /// The letters of the wands that did nothing.
    pub empty_wands: Vec<char>,
    pub is_in_shop: bool,
    /// Whether the pack has just changed.
    pub has_new_kit: bool,
    /// How often the hero was hurt in this cell although Elbereth was intact.
    pub hurt_on_ward: u32,
    is_engulfed: bool,
    /// For how many actions in a row the hero has stayed in one cell.
    pub actions_here: u32,
    /// The last cells that the hero has moved to.
    trail: VecDeque<Cell>,
    dithers_until: i64,
    news_at: i64,
    failed_steps: u32,
    waits: u32,
    /// The turn and the direction in which a blow turned out to be aimed at someone peaceful.
    refused: Option<(i64, Direction)>,
}

pub fn distance(a: Cell, b: Cell) -> i32 {
    (a.x - b.x).abs().max((a.z - b.z).abs())
}

impl Notes {
    pub fn new(lore: Arc<Lore>, fields: Fields) -> Self {
        Self {
            lore,
            fields,
            hero: Hero::default(),
            pack: Vec::new(),
            underfoot: Vec::new(),
            sights: Sights::default(),
            chart: Chart::new(0),
            charts: BTreeMap::new(),
            paths: OnceLock::new(),
            attempts: Attempts::default(),
            ward: Ward::Absent,
            deepest: 0,
            prayed_at: None,
            hurt_at: i64::MIN / 2,
            has_lycanthropy: false,
            may_enhance: false,
            empty_wands: Vec::new(),
            is_in_shop: false,
            has_new_kit: false,
            hurt_on_ward: 0,
            is_engulfed: false,
            actions_here: 0,
            trail: VecDeque::new(),
            dithers_until: 0,
            news_at: 0,
            failed_steps: 0,
            waits: 0,
            refused: None,
        }
    }

    pub fn of(belief: &Belief) -> Option<&Self> {
        belief.notebook()
    }

    pub fn paths(&self) -> &Paths {
        self.paths.get_or_init(|| {
            let mut tolls = self.sights.tolls(!self.is_dithering());
            let prickles = self.chart.prickles.keys().copied().filter_map(index);
            prickles.for_each(|at| tolls[at] = 100);
            let doors = self.sights.features_named("closed door");
            let forbidden = doors.filter(|door| self.is_forbidden_door(*door)).filter_map(index);
            let blocked = self.chart.blockades.keys().copied().filter_map(index);
            forbidden.chain(blocked).for_each(|at| tolls[at] = paths::BARRED);
            Paths::search(&self.chart, self.hero.cell, &tolls)
        })
    }

    /// Whether a closed door is locked, and someone would mind if it were forced.
    fn is_forbidden_door(&self, door: Cell) -> bool {
        self.chart.spot(door).is_locked
            && !self.is_stuck()
            && (self.chart.is_policed || self.chart.around(door).any(|it| it.has_notice))
    }

    /// Whether the agent has lately swung between two aims, as when a monster shows from one cell
    /// only. It then drops its side errands for a while.
    pub fn is_dithering(&self) -> bool {
        self.hero.turn < self.dithers_until
    }

    /// Whether it has got nowhere for so long that risks are worth taking.
    pub fn is_stuck(&self) -> bool {
        self.hero.turn - self.news_at > TURNS_UNTIL_STUCK
    }

    /// Whether it has waited so long for better health that it goes on without.
    pub fn is_restless(&self) -> bool {
        self.hero.turn - self.news_at > TURNS_UNTIL_STUCK / 2
    }

    pub fn is_shut(&self, way: Direction) -> bool {
        self.refused == Some((self.hero.turn, way))
    }

    pub fn is_engulfed(&self) -> bool {
        self.is_engulfed
    }

    pub fn is_in_caves(&self) -> bool {
        chart::branch_and_level(self.hero.cell.y).0 == chart::MINES
    }

    pub fn is_getting_on(&self) -> bool {
        self.hero.turn - self.news_at < MOST_TURNS_WITHOUT_NEWS
            && self.attempts.count_this_turn() < MOST_ACTIONS_IN_A_TURN
    }

    fn note_level(&mut self, before: &Hero, sent: Option<&Command>) {
        let (from, to) = (before.cell, self.hero.cell);
        let chart = self.charts.remove(&to.y).unwrap_or_else(|| Chart::new(self.hero.depth));
        let mut left = replace(&mut self.chart, chart);
        let action = sent.map_or("", |command| &command.action);
        if let Some(stairs) =
            left.stairs.get_mut(&from).filter(|_| ["up", "down"].contains(&action))
        {
            stairs.leads_to = Some(to.y);
            // A follower can push the hero off the stairs, which then show.
            let is_down = !stairs.is_down;
            let shown =
                self.sights.features_named(if is_down { "stairs down" } else { "stairs up" });
            let end = shown.into_iter().find(|it| distance(*it, to) <= 1).unwrap_or(to);
            self.chart
                .stairs
                .insert(end, Stairs { leads_to: Some(from.y), ..Stairs::new(is_down) });
        }
        if left.depth > 0 {
            self.charts.insert(from.y, left);
        }
        self.deepest = self.deepest.max(self.hero.depth);
        self.is_in_shop = false;
    }

    fn note_ground(&mut self, seen: &Observation, before: &Hero) {
        let Self { chart, hero, sights, .. } = self;
        for (cell, tile) in &seen.tiles {
            chart.mark(*cell, |spot| spot.ground = Ground::of(*tile));
            self.news_at = if tile.walkable { hero.turn } else { self.news_at };
        }
        for (name, is_down) in [("stairs down", true), ("stairs up", false)] {
            for cell in sights.features_named(name) {
                chart.stairs.entry(cell).or_insert(Stairs::new(is_down));
            }
        }
        if hero.heard("You can't go down here") || hero.heard("You can't go up here") {
            chart.stairs.remove(&hero.cell);
        }
        chart.is_sealed |= hero.heard("prevents you from descending");
        let has_notice = ["losed for", "for inv", "nventory\""].iter().any(|it| hero.heard(it));
        chart.mark(hero.cell, |spot| {
            spot.is_visited |= !hero.is(&["Blind"]);
            spot.has_notice |= has_notice;
            spot.is_shop |= hero.heard("for sale");
        });
        chart
            .prickles
            .retain(|cell, seen| distance(*cell, hero.cell) > 1 && hero.turn - *seen < 200);
        chart
            .prickles
            .extend(sights.with_attitude(Attitude::Prickly).map(|it| (it.cell, hero.turn)));
        chart.blockades.retain(|_, since| hero.turn - *since < 150);
        chart.turns_spent += hero.turn - before.turn;
        let is_news = self.news_at == hero.turn;
        chart.fruitless_turns =
            if is_news { 0 } else { chart.fruitless_turns + hero.turn - before.turn };
        let (branch, level) = chart::branch_and_level(hero.cell.y);
        chart.is_policed = branch == chart::MINES && chart::TOWN_LEVELS.contains(&level);
        if hero.turn / TURNS_TO_FORGET_OBSTACLES != before.turn / TURNS_TO_FORGET_OBSTACLES {
            chart.spots.iter_mut().for_each(|spot| spot.shut = 0);
        }
    }

    /// Learns from a step that got the hero nowhere.
    fn note_step(&mut self, before: &Hero, sent: &Command, seen_before: &Sights) {
        let offset = [0, 1].map(|at| sent.args[at].as_i64().unwrap_or(0) as i32);
        let way = Direction::ALL.into_iter().find(|way| way.offset() == offset.into());
        let Some(way) = way.filter(|_| before.cell == self.hero.cell) else {
            return self.failed_steps = 0;
        };
        let (hero, next) = (&self.hero, before.cell.toward(way));
        if hero.heard("This door is locked") {
            return self.chart.mark(next, |spot| spot.is_locked = true);
        }
        if hero.heard("diagonally into an intact doorway") {
            return self.chart.mark(next, |spot| spot.ground = Ground::Door);
        }
        if hero.heard("Really attack") {
            self.refused = Some((hero.turn, way));
        }
        let was_fight =
            seen_before.monster_at(next).is_some_and(|it| it.attitude != Attitude::Tame);
        let is_refused = [
            "in vain",
            "too much to get",
            "It's solid",
            "It's a wall",
            "cannot pass",
            "Really attack",
        ];
        self.failed_steps += u32::from(!was_fight);
        if is_refused.iter().any(|it| hero.heard(it))
            || self.failed_steps > 25
            || (!was_fight && self.attempts.is_futile(sent) && !hero.heard("The door"))
        {
            self.failed_steps = 0;
            self.chart.mark(hero.cell, |spot| spot.shut |= 1 << way as u8);
        }
    }

    fn note_waiting(&mut self) {
        let friends = self.sights.with_attitude(Attitude::Peaceful).map(|it| it.cell);
        let beside: Vec<_> = friends.filter(|it| distance(*it, self.hero.cell) == 1).collect();
        self.waits = if beside.is_empty() { 0 } else { self.waits + 1 };
        if self.waits > MOST_WAITS {
            self.waits = 0;
            self.chart.blockades.extend(beside.into_iter().map(|cell| (cell, self.hero.turn)));
        }
    }

    fn note_deed(&mut self, before: &Hero, sent: &Command) {
        let text = sent.args.first().and_then(|it| it.as_str()).unwrap_or_default();
        if *sent == Command::new("search").arg(1) {
            self.note_waiting();
        }
        match sent.action.as_str() {
            "search" => {
                let turns = (self.hero.turn - before.turn).clamp(1, 200) as u16;
                for way in Direction::ALL {
                    let add = |spot: &mut chart::Spot| {
                        spot.searched = spot.searched.saturating_add(turns)
                    };
                    self.chart.mark(before.cell.toward(way), add);
                }
            }
            "zap" if self.hero.heard("Nothing happens") => {
                self.empty_wands.extend(text.chars().next())
            }
            "pick_up" => self.underfoot.retain(|it| it.name != text),
            "eat" => _ = self.chart.corpses.get_mut(&before.cell).map(|(_, died)| died.take()),
            "engrave" if text.ends_with("Elbereth") => self.ward = Ward::Unchecked,
            "command" if text.starts_with("enhance") => self.may_enhance = false,
            "command" if text == "look" && self.ward != Ward::Absent => {
                let is_intact = self.hero.heard("\"Elbereth\"");
                self.ward = if is_intact { Ward::Intact } else { Ward::Absent };
            }
            _ => {}
        }
        if self.hero.heard("You begin praying") {
            self.prayed_at = Some(self.hero.turn);
        }
        if self.hero.heard("unlocking the door") {
            let near = Direction::ALL.map(|way| before.cell.toward(way));
            near.into_iter().for_each(|cell| self.chart.mark(cell, |spot| spot.is_locked = false));
        }
    }

    fn note_items(&mut self, before: &Hero, seen_before: &Sights) {
        let Self { hero, lore, chart, .. } = self;
        self.has_new_kit = hero.pack != before.pack;
        if self.has_new_kit {
            self.pack = hero.pack.lines().filter_map(|line| Item::carried(line, lore)).collect();
            self.empty_wands.retain(|letter| self.pack.iter().any(|it| it.letter == *letter));
        }
        if hero.cell != before.cell {
            self.underfoot.clear();
            // What is left of a pile shows once the hero has stepped off it.
            for (cell, name, _) in self.sights.piles.iter().filter(|it| it.0 == before.cell) {
                chart.inspected.insert(*cell, name.clone());
            }
        }
        if let Some(names) = item::listed(&hero.message) {
            self.underfoot = names.into_iter().map(|name| Item::named(name, lore)).collect();
        }
        for (cell, name, _) in self.sights.piles.iter().filter(|it| it.2 == '%') {
            let Some(species) = lore.corpse_of(name) else { continue };
            let older = chart.corpses.get(cell);
            if older.is_none_or(|(older, _)| *older != species.name) {
                let is_it = |it: &Monster| it.name == species.name && distance(it.cell, *cell) <= 1;
                let was_killed = seen_before.monsters.iter().any(is_it) && hero.heard("kill");
                chart
                    .corpses
                    .insert(*cell, (species.name.clone(), was_killed.then_some(hero.turn)));
            }
        }
    }

    fn note_condition(&mut self, before: &Hero) {
        let hero = &self.hero;
        let has_moved = hero.cell != before.cell;
        self.actions_here = if has_moved { 0 } else { self.actions_here + 1 };
        if has_moved {
            self.trail.push_front(hero.cell);
            self.trail.truncate(TRAIL);
            if self.trail.len() == TRAIL
                && self.trail.iter().collect::<BTreeSet<_>>().len() <= TRAIL / 3
            {
                self.dithers_until = hero.turn + 60;
            }
        }
        let is_hurt_on_ward = self.ward == Ward::Intact && hero.hp < before.hp;
        self.hurt_on_ward =
            if has_moved { 0 } else { self.hurt_on_ward + u32::from(is_hurt_on_ward) };
        let is_swallowed = hero.heard("engulfs you") || hero.heard("swallows you");
        let is_out =
            ["expel", "regurgitate", "You kill", "You destroy"].iter().any(|it| hero.heard(it));
        self.is_engulfed = (self.is_engulfed || is_swallowed)
            && !is_out
            && self.sights.monsters.is_empty()
            && self.actions_here < 60;
        self.ward = match self.ward {
            _ if has_moved => Ward::Absent,
            Ward::Intact if hero.turn > before.turn => Ward::Unchecked,
            ward => ward,
        };
        self.hurt_at = if hero.hp < before.hp { hero.turn } else { self.hurt_at };
        self.has_lycanthropy = (self.has_lycanthropy || hero.heard("You feel feverish"))
            && !hero.heard("You feel purified");
        self.may_enhance |= hero.heard("more confident in your");
        let is_greeted = hero.heard("elcome to ") || hero.heard("elcome again to ");
        let keeper = self.sights.monsters.iter().any(|it| it.name == "shopkeeper");
        self.is_in_shop = (is_greeted && hero.heard("'"))
            || hero.heard("for sale")
            || (self.is_in_shop && keeper);
    }
}

impl Notebook for Notes {
    fn note(&mut self, belief: &Belief, seen: &Observation, sent: Option<&Command>) {
        let before = replace(&mut self.hero, Hero::of(belief, &self.fields));
        let seen_before = replace(&mut self.sights, Sights::of(belief, &self.fields, &self.lore));
        let paths_before = self.paths.take();
        if before.cell.y != self.hero.cell.y {
            if let Some(paths) = paths_before {
                let stairs = self.chart.stairs.iter_mut();
                stairs.for_each(|(cell, it)| it.is_cut_off = paths.cost(*cell).is_none());
            }
            self.note_level(&before, sent);
        }
        self.note_ground(seen, &before);
        self.note_condition(&before);
        if let Some(sent) = sent {
            self.attempts.add(sent, before.cell, &self.pack, self.hero.turn > before.turn);
            match sent.action.as_str() {
                "move" => self.note_step(&before, sent, &seen_before),
                _ => self.note_deed(&before, sent),
            }
        }
        self.note_items(&before, &seen_before);
    }
}
