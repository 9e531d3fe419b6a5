//! The layout and the guessed wiring, in the form that the planner runs on.

use playproof_core::navigate::{Access, Aim, Area};
use playproof_protocol::Cell;

use super::endurance::{Endurance, Wear};
use super::knowledge::Knowledge;
use super::ledger::Ledger;
use crate::bits::{Bits, tag};
use crate::condition::{Outlook, Sight};
use crate::survey::Scene;

/// A reason to go somewhere. Entities are given by their places, flags by theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Want {
    /// The condition may hold in this kind of state: go up to all that it names.
    Audit(u128),
    Frontier(Cell),
    /// A switch that hasn't been operated.
    Operate(usize),
    Touch(usize),
    /// A flag whose value isn't certain in this state.
    Look(usize),
}

/// What the planner needs of an area.
#[derive(Default)]
pub struct Square {
    /// The flags that must have these values to enter it. With `None` it is shut for good.
    pub latches: Option<Vec<(usize, bool)>>,
    pub switches: Vec<(usize, Aim)>,
    /// What is wanted there in any state.
    pub wants: Vec<(Want, Aim)>,
    /// The flags that can be looked at from it, and may still be uncertain.
    pub doubts: Vec<(usize, Aim)>,
}

/// What operating one switch does.
pub struct Effect {
    pub flips: Bits,
    /// It is XORed into a state's key. Two states with one key have the same future.
    pub key: u128,
}

pub struct Board<'a> {
    pub scene: &'a Scene<'a>,
    pub knowledge: &'a Knowledge,
    pub ledger: &'a Ledger,
    pub areas: &'a [Area],
    pub squares: Vec<Square>,
    pub effects: Vec<Effect>,
    /// The entities that the condition names, each with the places to see it from.
    pub named: Vec<(usize, Vec<Access>)>,
    /// The areas that end the game, if the condition may depend on that.
    pub endings: Vec<usize>,
}

impl<'a> Board<'a> {
    /// With `learns`, all wants count. Without, only audits and frontiers do.
    pub fn new(
        scene: &'a Scene<'a>,
        knowledge: &'a Knowledge,
        ledger: &'a Ledger,
        learns: bool,
    ) -> Self {
        let (areas, subjects) = (&scene.survey.layout.areas[..], &scene.survey.subjects);
        let square = |area: &Area| Square {
            latches: area.gates.iter().map(|gate| knowledge.latch_of(scene, *gate)).collect(),
            wants: Vec::from_iter(
                area.frontier.map(|it| (Want::Frontier(it.cell()), Aim::Spot(it))),
            ),
            ..Square::default()
        };
        let named = scene.recalled.known().iter().enumerate().filter(|(_, it)| subjects.names(it));
        let ends = |area: &usize| areas[*area].ending.is_some() && subjects.reads_beyond_entities;
        let mut board = Self {
            scene,
            knowledge,
            ledger,
            areas,
            squares: areas.iter().map(square).collect(),
            effects: Vec::new(),
            named: named.map(|(entity, _)| (entity, viewpoints(scene, entity))).collect(),
            endings: (0..areas.len()).filter(ends).collect(),
        };
        board.place_switches(learns);
        if learns {
            board.place_touches();
            board.place_doubts();
        }
        for square in &mut board.squares {
            square.wants.retain(|(want, _)| !ledger.dropped.contains(want));
        }
        board.effects = board.effects();
        board
    }

    /// As many states as cost what `states` do on a plain level. Each hazard adds an area to flood.
    pub fn afford(&self, states: usize) -> usize {
        const PLAIN_AREAS: usize = 50;
        (states * PLAIN_AREAS / self.areas.len().max(PLAIN_AREAS)).max(states / 10)
    }

    /// The ways to get at an entity without ending the game.
    fn access(&self, entity: usize) -> impl Iterator<Item = &'a Access> + use<'a> {
        let (areas, all) = (self.areas, &self.scene.survey.layout.access[entity]);
        all.iter().filter(|access| areas[access.area].ending.is_none())
    }

    fn place_switches(&mut self, learns: bool) {
        for (switch, entity) in self.knowledge.switches.iter().map(|it| it.entity).enumerate() {
            for &Access { area, aim, .. } in self.access(entity) {
                let is_doorway = !self.areas[area].gates.is_empty();
                if self.ledger.jammed.has(switch)
                    || (is_doorway && self.ledger.not_from_doorways.has(switch))
                {
                    continue;
                }
                let aim = if self.scene.kind(entity).moves { Aim::Entity(entity) } else { aim };
                self.squares[area].switches.push((switch, aim));
                if learns && !self.ledger.ever.operated.has(switch) {
                    self.squares[area].wants.push((Want::Operate(switch), aim));
                }
            }
        }
    }

    fn place_touches(&mut self) {
        let scene = self.scene;
        // In a wired game a touch opens nothing, so only a condition on more than entities can care.
        let subjects = &scene.survey.subjects;
        let may_matter = !scene.branch.description().wired || subjects.reads_beyond_entities;
        for entity in
            (0..scene.recalled.known().len()).filter(|it| !self.ledger.ever.touched.has(*it))
        {
            if may_matter && scene.is_touchable(entity) && scene.kind(entity).operated_by.is_none()
            {
                for access in self.access(entity).filter(|access| access.touches) {
                    self.squares[access.area].wants.push((Want::Touch(entity), access.aim));
                }
            }
        }
    }

    /// For each area, the entities in it that may still restore the agent.
    pub fn cures(&self, ordeal: Option<(&Endurance, &Wear)>) -> Vec<Vec<(usize, Aim)>> {
        let Some((endurance, wear)) = ordeal else { return Vec::new() };
        let mut cures = vec![Vec::new(); self.areas.len()];
        let is_cure = |it: &usize| endurance.may_restore(self.scene, *it) && !wear.touched.has(*it);
        for entity in (0..self.scene.recalled.known().len()).filter(is_cure) {
            let touches = self.access(entity).filter(|access| access.touches);
            touches.for_each(|access| cures[access.area].push((entity, access.aim)));
        }
        cures
    }

    fn place_doubts(&mut self) {
        for (place, flag) in self.knowledge.flags.iter().enumerate() {
            let is_settled = flag.is_erratic || flag.rank() > self.knowledge.switches.len();
            if !is_settled && !self.ledger.dropped.contains(&Want::Look(place)) {
                for Access { area, aim, .. } in viewpoints(self.scene, flag.entity) {
                    let square = &mut self.squares[area];
                    match flag.is_met {
                        true => square.doubts.push((place, aim)),
                        false => square.wants.push((Want::Look(place), aim)),
                    }
                }
            }
        }
    }

    /// States differ in their flags, and in what a look at each doubted flag would teach.
    fn effects(&self) -> Vec<Effect> {
        let flags = &self.knowledge.flags;
        let doubted: Bits = self.squares.iter().flat_map(|it| &it.doubts).map(|it| it.0).collect();
        let effect = |unknown: usize| {
            let flips: Bits = (0..flags.len()).filter(|it| flags[*it].guess.has(unknown)).collect();
            let mut key = flips.iter().fold(0, |key, flag| key ^ tag(flag, 0));
            for flag in doubted.iter() {
                let residue = flags[flag].residue(&Bits::only(unknown));
                key = residue.iter().fold(key, |key, bit| key ^ tag(flag, bit + 1));
            }
            Effect { flips, key }
        };
        (1..=self.knowledge.switches.len()).map(effect).collect()
    }

    /// Names all that the condition can tell of a state.
    pub fn audit_key(&self, values: &Bits, is_reached: impl Fn(usize) -> bool) -> u128 {
        let mut key = 0;
        for (entity, viewpoints) in &self.named {
            if viewpoints.iter().any(|access| is_reached(access.area)) {
                let read = self.scene.survey.subjects.fields(&self.scene.recalled.known()[*entity]);
                let set = read.filter_map(|field| self.knowledge.flag_of(*entity, field));
                key = set
                    .filter(|flag| values.has(*flag))
                    .fold(key, |key: u128, flag| key.wrapping_add(tag(flag, 1)));
                key = key.wrapping_add(tag(*entity, 0));
            }
        }
        let endings = self.endings.iter().filter(|area| is_reached(**area));
        endings
            .filter_map(|area| self.areas[*area].ending)
            .fold(key, |key, it| key.wrapping_add(tag(it, 2)))
    }

    /// Whether the condition may hold where flags have `values`, or either value if in `unsure`.
    pub fn may_hold(
        &self,
        values: &Bits,
        unsure: &Bits,
        is_reached: &dyn Fn(usize) -> bool,
    ) -> bool {
        let outlook = Predicted { board: self, values, unsure, is_reached };
        self.scene.survey.condition.may_hold(self.scene.recalled, &outlook)
    }
}

/// Where to see an entity from: next to a gate, within reach of anything else, or failing that
/// where it was first seen from.
fn viewpoints(scene: &Scene<'_>, entity: usize) -> Vec<Access> {
    let layout = &scene.survey.layout;
    let at = |area, spot| Access { area, aim: Aim::Spot(spot), touches: false };
    let mut all = layout.access[entity].clone();
    if scene.kind(entity).moves {
        all.iter_mut().for_each(|access| access.aim = Aim::Entity(entity));
    }
    if let Some(own) =
        all.iter().map(|it| it.area).find(|it| layout.areas[*it].gates.contains(&entity))
    {
        let before = |(place, area): (usize, &Area)| {
            area.exits.iter().find(|exit| exit.0 == own).map(|exit| at(place, exit.1))
        };
        let beside: Vec<Access> = layout.areas.iter().enumerate().filter_map(before).collect();
        if !scene.survey.subjects.wants_near(&scene.recalled.known()[entity]) {
            all.clear();
        }
        all.splice(..0, beside);
    }
    if all.is_empty() && !scene.recalled.known()[entity].destroyed() {
        let spot = scene.recalled.first_sight(entity).seen_from();
        let is_named =
            scene.survey.subjects.fields(&scene.recalled.known()[entity]).next().is_some();
        let area = is_named.then(|| layout.locate(&scene.recalled.belief, spot)).flatten();
        all.extend(area.map(|area| at(area, spot)));
    }
    all
}

struct Predicted<'a> {
    board: &'a Board<'a>,
    values: &'a Bits,
    unsure: &'a Bits,
    is_reached: &'a dyn Fn(usize) -> bool,
}

impl Outlook for Predicted<'_> {
    fn field(&self, entity: usize, field: usize) -> Sight {
        let knowledge = self.board.knowledge;
        let viewpoints = self.board.named.iter().filter(|it| it.0 == entity).flat_map(|it| &it.1);
        if !viewpoints.into_iter().any(|access| (self.is_reached)(access.area)) {
            return Sight::Hidden;
        }
        let is_sure = |flag: &usize| !knowledge.flags[*flag].is_erratic && !self.unsure.has(*flag);
        let flag = knowledge.flag_of(entity, field).filter(is_sure);
        flag.map_or(Sight::Anything, |flag| Sight::Is(self.values.has(flag)))
    }

    fn can_get_near(&self, entity: usize) -> bool {
        self.board.scene.survey.layout.access[entity].iter().any(|it| (self.is_reached)(it.area))
    }

    fn can_win(&self) -> bool {
        self.board.endings.iter().any(|area| (self.is_reached)(*area))
    }
}

impl Square {
    #[inline]
    pub fn is_open(&self, values: &Bits) -> bool {
        let holds = |(flag, open): &(usize, bool)| values.has(*flag) == *open;
        self.latches.as_ref().is_some_and(|latches| latches.iter().all(holds))
    }
}
