//! Writing down what the guided stage has learnt as a model.

use playproof_core::navigate::{Area, Layout};

use super::wiring::FIRST_VALUE;
use super::{Guided, start};
use crate::bits::Bits;
use crate::model::{Blocker, Ending, Model, Passage, Switch, VERSION, Zone};
use crate::survey::Scene;

/// A passage leads through at most this many gates in a row.
const LONGEST_PASSAGE: usize = 8;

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

/// The ways out of each zone, as the zone at the far end and the gates between.
fn passages(layout: &Layout, zones: &[Option<usize>]) -> Vec<(usize, usize, Vec<usize>)> {
    let mut found: Vec<(usize, usize, Vec<usize>)> = Vec::new();
    for (first, from) in zones.iter().enumerate().filter_map(|(area, zone)| Some((area, (*zone)?)))
    {
        let (mut seen, mut queue) =
            (Bits::only(first), std::collections::VecDeque::from([(first, Vec::new())]));
        while let Some((area, gates)) = queue.pop_front() {
            for &(next, _) in &layout.areas[area].exits {
                if let Some(to) = zones[next] {
                    let covers = |it: &(usize, usize, Vec<usize>)| {
                        (it.0, it.1) == (from, to) && it.2.iter().all(|gate| gates.contains(gate))
                    };
                    if to != from && !found.iter().any(covers) {
                        found.push((from, to, gates.clone()));
                    }
                } else if gates.len() < LONGEST_PASSAGE && seen.set(next, true) {
                    queue.push_back((next, [&gates[..], &layout.areas[next].gates].concat()));
                }
            }
        }
    }
    found
}

impl Guided {
    /// The model of all that has been seen so far.
    pub fn take_stock(&mut self, scene: &mut Scene<'_>, is_complete: bool) -> Model {
        self.knowledge.enrol(scene);
        scene.update_layout();
        self.model(scene, is_complete)
    }

    /// The model of the layout as it was last drawn.
    pub fn model(&self, scene: &Scene<'_>, is_complete: bool) -> Model {
        let (layout, knowledge) = (&scene.survey.layout, &self.knowledge);
        let (zones, firsts) = zones_of(layout);
        let name = |zone: usize| format!("z{}", zone + 1);
        let id = |entity: usize| scene.id(entity).to_string();
        let zones_at = |areas: &mut dyn Iterator<Item = usize>| {
            let mut found: Vec<usize> = Vec::new();
            areas
                .filter_map(|area| zones[area])
                .for_each(|it| found.extend((!found.contains(&it)).then_some(it)));
            found.into_iter().map(name).collect::<Vec<_>>()
        };
        let zones_by = |entity: usize| {
            zones_at(&mut layout.access.get(entity).into_iter().flatten().map(|it| it.area))
        };
        let zones_before = |own: usize| {
            zones_at(
                &mut (0..zones.len())
                    .filter(|it| layout.areas[*it].exits.iter().any(|exit| exit.0 == own)),
            )
        };
        let gates: Vec<usize> = layout.areas.iter().flat_map(|area| &area.gates).copied().collect();
        let latch = |gate: usize| {
            knowledge.latch_of(scene, gate).map(|(flag, open)| (&knowledge.flags[flag], open))
        };

        let mut model = Model {
            version: VERSION,
            game: scene.branch.description().name.to_string(),
            complete: is_complete,
            start: start(scene).and_then(|area| zones[area]).map_or_else(|| name(0), name),
            ..Model::default()
        };
        for (zone, first) in firsts.into_iter().enumerate() {
            let spots =
                (0..zones.len()).filter(|it| zones[*it] == Some(zone)).map(|it| &layout.areas[it]);
            let safest = spots.min_by_key(|area| area.danger).unwrap_or(&layout.areas[first]);
            let at = safest.spots[0];
            model.zones.push(Zone { id: name(zone), at: [at.x, at.y, at.z], entities: Vec::new() });
        }
        for entity in
            (0..layout.access.len()).filter(|it| !scene.kind(*it).moves && !gates.contains(it))
        {
            let home = layout.access[entity].iter().find_map(|access| zones[access.area]);
            home.into_iter().for_each(|zone| model.zones[zone].entities.push(id(entity)));
        }
        for (from, to, gates) in passages(layout, &zones) {
            model.passages.push(Passage {
                from: name(from),
                to: name(to),
                blockers: gates.into_iter().map(id).collect(),
            });
        }
        for (place, area) in layout.areas.iter().enumerate() {
            model
                .endings
                .extend(area.ending.map(|it| Ending { id: id(it), zones: zones_before(place) }));
            model.blockers.extend(area.gates.iter().map(|&gate| {
                Blocker {
                    id: id(gate),
                    field: latch(gate)
                        .map(|(flag, _)| scene.kind(gate).fields[flag.field].name.to_string()),
                    open_when: latch(gate).is_none_or(|(_, open)| open),
                    starts_open: latch(gate)
                        .is_some_and(|(flag, open)| flag.guess.has(FIRST_VALUE) == open),
                    zones: zones_before(place),
                }
            }));
        }
        for (place, switch) in knowledge.switches.iter().enumerate() {
            let flips = |gate: &usize| {
                latch(*gate).is_some_and(|(flag, _)| !flag.is_erratic && flag.guess.has(place + 1))
            };
            let flips = gates.iter().copied().filter(flips).map(id).collect();
            model.switches.push(Switch {
                id: id(switch.entity),
                zones: zones_by(switch.entity),
                flips,
            });
        }
        model
    }
}
