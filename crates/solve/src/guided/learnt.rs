//! Writing down what the guided stage has learnt as a model.

use std::collections::VecDeque;

use playproof_core::navigate::{Access, Aim, Area, Layout};
use playproof_protocol::{Point, When};

use super::wiring::FIRST_VALUE;
use super::{Guided, start};
use crate::bits::Bits;
use crate::model::{
    Approach, Blocker, Ending, Fixture, Model, Passage, Stand, Switch, VERSION, Zone,
};
use crate::survey::Scene;

/// How many ways through gates are followed from one area. Only a block of gates has more.
const MOST_WAYS_BEGUN: usize = 500;

fn is_ground(area: &Area) -> bool {
    area.gates.is_empty() && area.ending.is_none()
}

/// The zone of each area. Hazards belong to the ground around them, and gates to no zone.
fn zones_of(layout: &Layout) -> (Vec<Option<usize>>, Vec<usize>) {
    let (areas, mut firsts) = (&layout.areas, Vec::new());
    let mut zones = vec![None; areas.len()];
    for first in (0..areas.len()).filter(|it| is_ground(&areas[*it])) {
        let mut stack = Vec::from_iter(zones[first].is_none().then_some(first));
        firsts.extend(&stack);
        while let Some(from) = stack.pop() {
            zones[from] = Some(firsts.len() - 1);
            let joins = |to: &usize| {
                zones[*to].is_none()
                    && is_ground(&areas[*to])
                    && areas[*to].exits.iter().any(|it| it.0 == from)
            };
            stack.extend(areas[from].exits.iter().map(|exit| exit.0).filter(joins));
        }
    }
    (zones, firsts)
}

#[derive(Clone, Copy, PartialEq)]
enum Destination {
    Zone(usize),
    Ending(usize),
}

/// A way out of a zone, through these gates.
struct Way {
    from: usize,
    to: Destination,
    gates: Vec<usize>,
    via: [Point; 2],
}

/// The ways, and whether they are all. One that needs all the gates of another is left out.
fn ways(layout: &Layout, zones: &[Option<usize>]) -> (Vec<Way>, bool) {
    let (mut found, mut is_all) = (Vec::<Way>::new(), true);
    for (first, from) in zones.iter().enumerate().filter_map(|(area, zone)| Some((area, (*zone)?)))
    {
        let mut queue = VecDeque::from([(vec![first], Vec::new(), None)]);
        let mut room = MOST_WAYS_BEGUN;
        while let Some((areas, gates, before)) = queue.pop_front() {
            let area = areas[areas.len() - 1];
            for &(next, spot) in &layout.areas[area].exits {
                let (beyond, before) = (&layout.areas[next], before.unwrap_or(spot));
                let gates = [&gates[..], &beyond.gates].concat();
                let to =
                    zones[next].map(Destination::Zone).or(beyond.ending.map(Destination::Ending));
                let Some(to) = to else {
                    if room > 0 && !areas.contains(&next) {
                        queue.push_back(([&areas[..], &[next]].concat(), gates, Some(before)));
                        room -= 1;
                    }
                    continue;
                };
                let covers = |way: &Way| {
                    (way.from, way.to) == (from, to)
                        && way.gates.iter().all(|it| gates.contains(it))
                };
                if to != Destination::Zone(from) && !found.iter().any(covers) {
                    let back = beyond.exits.iter().find(|exit| exit.0 == area);
                    let via = [before, back.map_or(beyond.spots[0], |exit| exit.1)];
                    found.push(Way { from, to, gates, via });
                }
            }
        }
        is_all &= room > 0;
    }
    (found, is_all)
}

fn name(zone: usize) -> String {
    format!("z{}", zone + 1)
}

fn coordinates(point: Point) -> [f64; 3] {
    [point.x, point.y, point.z]
}

/// The layout, with its areas gathered into zones.
struct Zoning<'a> {
    scene: &'a Scene<'a>,
    layout: &'a Layout,
    zones: Vec<Option<usize>>,
}

impl Zoning<'_> {
    fn id(&self, entity: usize) -> String {
        self.scene.id(entity).to_string()
    }

    fn at(&self, entity: usize) -> [f64; 3] {
        coordinates(self.scene.recalled.known()[entity].position())
    }

    fn access(&self, entity: usize) -> impl Iterator<Item = &Access> {
        self.layout.access.get(entity).into_iter().flatten()
    }

    /// The zones that lead straight into an area.
    fn before(&self, area: usize) -> Vec<String> {
        let leads_there = |it: &usize| self.layout.areas[*it].exits.iter().any(|it| it.0 == area);
        let zones = (0..self.zones.len()).filter(leads_there).filter_map(|it| self.zones[it]);
        zones.collect::<Bits>().iter().map(name).collect()
    }

    fn zones(&self, firsts: &[usize], gates: &Bits) -> Vec<Zone> {
        let zone = |(zone, first): (usize, &usize)| {
            let areas = (0..self.zones.len()).filter(|it| self.zones[*it] == Some(zone));
            let safest = areas.min_by_key(|it| self.layout.areas[*it].danger).unwrap_or(*first);
            let at = coordinates(self.layout.areas[safest].spots[0]);
            Zone { id: name(zone), at, entities: Vec::new() }
        };
        let mut zones: Vec<Zone> = firsts.iter().enumerate().map(zone).collect();
        let is_content = |it: &usize| !self.scene.kind(*it).moves && !gates.has(*it);
        for entity in (0..self.layout.access.len()).filter(is_content) {
            if let Some(zone) = self.access(entity).find_map(|access| self.zones[access.area]) {
                zones[zone].entities.push(Fixture { id: self.id(entity), at: self.at(entity) });
            }
        }
        if zones.is_empty() {
            let at = coordinates(self.scene.survey.root.belief().position());
            zones.push(Zone { id: name(0), at, entities: Vec::new() });
        }
        zones
    }

    fn stands(&self, switch: usize) -> Vec<Stand> {
        let is_walked_on = self.scene.kind(switch).blocks == When::Never;
        let mut stands: Vec<Stand> = Vec::new();
        for access in self.access(switch) {
            let Some(zone) = self.zones[access.area].map(name) else { continue };
            let at = match access.aim {
                Aim::Spot(spot) if self.layout.is_exact && !(access.touches && is_walked_on) => {
                    Some(coordinates(spot))
                }
                _ => None,
            };
            if stands.iter().all(|it| it.zone != zone) {
                stands.push(Stand { zone, at });
            }
        }
        stands
    }

    /// Whether a switch can be operated from a doorway, but from no zone next to that. A model has
    /// no place for it.
    fn needs_doorway(&self, switch: usize) -> bool {
        let stands = self.stands(switch);
        let mut doorways =
            self.access(switch).filter(|it| !self.layout.areas[it.area].gates.is_empty());
        doorways.any(|it| !stands.iter().any(|stand| self.before(it.area).contains(&stand.zone)))
    }
}

impl Guided {
    /// The model of all that has been seen so far, with the rest of any earlier model.
    pub fn take_stock(&mut self, scene: &mut Scene<'_>, is_complete: bool) -> Model {
        self.knowledge.enrol(scene);
        scene.update_layout();
        let mut model = self.model(scene, is_complete);
        if let Some(prior) = self.knowledge.prior.as_ref().filter(|_| !is_complete) {
            model.inherit(prior);
        }
        model
    }

    /// The model of the layout as it was last drawn.
    pub fn model(&self, scene: &Scene<'_>, is_complete: bool) -> Model {
        let (layout, knowledge) = (&scene.survey.layout, &self.knowledge);
        let (zones, firsts) = zones_of(layout);
        let start = start(scene).and_then(|area| zones[area]);
        let zoning = Zoning { scene, layout, zones };
        let gates: Bits = layout.areas.iter().flat_map(|area| &area.gates).copied().collect();
        let latch = |gate: usize| {
            knowledge.latch_of(scene, gate).map(|(flag, open)| (&knowledge.flags[flag], open))
        };
        let (ways, has_all_ways) = ways(layout, &zoning.zones);
        let ids = |entities: &[usize]| entities.iter().map(|it| zoning.id(*it)).collect();
        let passage = |way: &Way| {
            let Destination::Zone(to) = way.to else { return None };
            let (blockers, via) = (ids(&way.gates), way.via.map(coordinates));
            Some(Passage { from: name(way.from), to: name(to), blockers, via })
        };
        let unknowns = || self.ledger.ever.operated.iter().map(|it| it + 1).chain([FIRST_VALUE]);
        let blocker = |gate: usize| {
            let own = (0..layout.areas.len()).filter(|it| layout.areas[*it].gates.contains(&gate));
            let mut zones: Vec<String> = own.flat_map(|area| zoning.before(area)).collect();
            zones.sort();
            zones.dedup();
            Blocker {
                id: zoning.id(gate),
                field: latch(gate)
                    .map(|(flag, _)| scene.kind(gate).fields[flag.field].name.to_string()),
                open_when: latch(gate).is_none_or(|(_, open)| open),
                starts_open: latch(gate)
                    .is_some_and(|(flag, open)| flag.guess.has(FIRST_VALUE) == open),
                certain: latch(gate).is_none_or(|(flag, _)| {
                    !flag.is_erratic
                        && unknowns().all(|it| flag.residue(&Bits::only(it)).is_empty())
                }),
                zones,
            }
        };
        let switch = |(place, entity): (usize, usize)| {
            let flips = |gate: &usize| {
                latch(*gate).is_some_and(|(flag, _)| !flag.is_erratic && flag.guess.has(place + 1))
            };
            let is_guess = |gate: &usize| {
                latch(*gate)
                    .is_some_and(|(flag, _)| !flag.residue(&Bits::only(place + 1)).is_empty())
            };
            Switch {
                id: zoning.id(entity),
                action: scene.kind(entity).operated_by.as_deref().unwrap_or("").to_owned(),
                stands: zoning.stands(entity),
                flips: gates.iter().filter(flips).map(|it| zoning.id(it)).collect(),
                guesses: gates
                    .iter()
                    .filter(flips)
                    .filter(is_guess)
                    .map(|it| zoning.id(it))
                    .collect(),
            }
        };
        let ending = |entity: usize| {
            let ways = ways.iter().filter(|way| way.to == Destination::Ending(entity));
            let approach = |way: &Way| Approach { zone: name(way.from), blockers: ids(&way.gates) };
            Ending {
                id: zoning.id(entity),
                at: zoning.at(entity),
                approaches: ways.map(approach).collect(),
            }
        };
        let endings: Bits = layout.areas.iter().filter_map(|area| area.ending).collect();
        let switches = || knowledge.switches.iter().map(|it| it.entity);
        let fits =
            has_all_ways && start.is_some() && !switches().any(|it| zoning.needs_doorway(it));
        Model {
            version: VERSION,
            game: scene.branch.description().name.to_string(),
            complete: is_complete && fits,
            start: name(start.unwrap_or(0)),
            step: scene.survey.root.belief().step(),
            zones: zoning.zones(&firsts, &gates),
            passages: ways.iter().filter_map(passage).collect(),
            blockers: gates.iter().map(blocker).collect(),
            switches: switches().enumerate().map(switch).collect(),
            operated: knowledge
                .history
                .iter()
                .filter(|_| !is_complete)
                .map(|it| zoning.id(knowledge.switches[*it].entity))
                .collect(),
            endings: endings.iter().map(ending).collect(),
        }
    }
}
