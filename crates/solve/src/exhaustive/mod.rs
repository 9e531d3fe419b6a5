//! The exhaustive stage: play everything that can be tried, in every state that can be told apart.
//!
//! After each try the agent saves, and then looks round on a branch of its own to see what state it
//! has come to. So looking costs the state itself no time and no health.

mod agenda;
mod options;
mod state;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use playproof_core::episode::Checkpoint;
use playproof_core::goal::Choice;
use playproof_core::navigate::Aim;
use playproof_protocol::{Command, Point};
use playproof_search::key::digest;

use crate::bits::Bits;
use crate::survey::{Scene, latch};
use crate::tasks::{Next, Pace, Purpose, Taken, Task, Tasks};
use agenda::{Agenda, Identity, Node};
use options::{Try, is_believed_open, landmark, reachable};
use state::{Drift, changes, is_remote};

/// Once all is tried, the search dwells in the first state and the latest few, and then in new ones
/// that this leads to.
const KEPT_TO_DWELL_IN: usize = 4;
const MOST_DWELLINGS: u32 = 8;

#[derive(Clone)]
enum Cue {
    /// Play is at this state, where this is to be tried.
    Begin(Arc<Node>, Try),
    /// The same, to dwell on all of these.
    Dwell(Arc<Node>, Vec<Try>),
    /// The try is over.
    Tried,
    Saved,
    LookedRound,
}

/// A state that has been saved, and is being looked round.
#[derive(Clone)]
struct Arrival {
    checkpoint: Checkpoint,
    position: Point,
    changes: BTreeMap<usize, u64>,
    /// Whether each gate was open, as far as that has been seen.
    gates: BTreeMap<usize, bool>,
    /// Whether a gate has moved during the look round.
    is_upset: bool,
}

#[derive(Clone)]
pub struct Exhaustive {
    agenda: Agenda,
    tasks: Tasks<Cue>,
    drift: Drift,
    commands: Vec<Command>,
    /// The latest new states, for the next stage to go on from.
    pub latest: VecDeque<Checkpoint>,
    /// The entities that have been operated.
    pub operated: Bits,
    /// What is being tried, the step at which that began, and the changes that there were then.
    trying: Option<(Try, u64, BTreeMap<usize, u64>)>,
    blind: Bits,
    arrival: Option<Arrival>,
    has_lost: bool,
    to_dwell_in: VecDeque<(Arc<Node>, Vec<Try>)>,
    dwellings: u32,
}

impl Exhaustive {
    pub fn new(scene: &Scene<'_>) -> Self {
        let commands = options::own_commands(scene.branch.description());
        let mut tasks = Tasks::new();
        tasks.replace([Task::Restore(scene.survey.root.clone()), Task::Cue(Cue::Tried)]);
        Self {
            agenda: Agenda::default(),
            tasks,
            drift: Drift::default(),
            commands,
            latest: VecDeque::new(),
            operated: Bits::default(),
            trying: None,
            blind: Bits::default(),
            arrival: None,
            has_lost: false,
            to_dwell_in: VecDeque::new(),
            dwellings: 0,
        }
    }

    pub fn states(&self) -> usize {
        self.agenda.states()
    }

    pub fn overflowed_at(&self) -> Option<usize> {
        self.agenda.overflowed_at
    }

    /// The next choice, or none once there is nothing left to try.
    pub fn decide(&mut self, scene: &mut Scene<'_>, pace: &mut Pace) -> Option<Choice> {
        if let Some(taken) = pace.unnoticed.take() {
            self.drift.notice(scene, taken == Taken::Idly);
            self.watch_gates(scene);
            if scene.branch.over() && !matches!(self.tasks.queue.front(), Some(Task::Restore(_))) {
                let is_by_touch =
                    matches!(self.trying, Some((Try::Touch(it), ..)) if scene.is_ending(it));
                self.has_lost |= !scene.branch.won() && !is_by_touch;
                scene.survey.dead_ends += 1;
                self.trying = None;
                self.tasks.replace([Task::Cue(Cue::LookedRound)]);
            }
        }
        loop {
            match self.tasks.next(scene, pace) {
                Next::Choose(choice) => return Some(choice),
                Next::Cue(cue) => self.take_cue(cue, scene, pace),
                Next::Blocked(Purpose::Interact(_)) => self.tasks.skip(),
                Next::Blocked(_) => {}
                Next::Empty => {
                    let (node, cue) = match self.agenda.next(scene.branch.description()) {
                        Some((node, action)) => (Arc::clone(&node), Cue::Begin(node, action)),
                        None if self.dwellings == MOST_DWELLINGS => return None,
                        None => {
                            let (node, tries) = self.to_dwell_in.pop_front()?;
                            self.dwellings += 1;
                            (Arc::clone(&node), Cue::Dwell(node, tries))
                        }
                    };
                    self.tasks.replace([Task::Restore(node.checkpoint.clone()), Task::Cue(cue)]);
                }
            }
        }
    }

    fn take_cue(&mut self, cue: Cue, scene: &mut Scene<'_>, pace: &mut Pace) {
        match cue {
            Cue::Begin(node, action) => {
                scene.recalled.suppose(node.latches.iter().copied());
                if matches!(action, Try::Sweep | Try::Visit(_)) {
                    scene.update_layout();
                }
                self.drift.start_from(scene.branch);
                self.blind.clone_from(&node.blind);
                self.trying = Some((action, scene.branch.step(), changes(scene)));
                let tasks = options::tasks(scene, action, &self.commands);
                self.tasks.replace(tasks.into_iter().chain([Task::Cue(Cue::Tried)]));
            }
            Cue::Dwell(node, tries) => {
                self.take_cue(Cue::Begin(node, Try::Wait), scene, pace);
                let tasks = options::dwelling(scene, &tries, &self.commands);
                self.tasks.replace(tasks.into_iter().chain([Task::Cue(Cue::Tried)]));
            }
            Cue::Tried => {
                if let Some((action, began, before)) = self.trying.take() {
                    if began == scene.branch.step() {
                        return;
                    }
                    if let (Try::Operate(entity), true) = (action, pace.acted_at > began) {
                        self.operated.set(entity, true);
                        if before == changes(scene) && !scene.branch.description().wired {
                            self.blind.flip(entity);
                        }
                    }
                }
                self.tasks.replace([Task::Save, Task::Cue(Cue::Saved)]);
            }
            Cue::Saved => {
                pace.saved.take().into_iter().for_each(|it| self.look_round(it, scene, pace))
            }
            Cue::LookedRound => {
                self.arrival.take().into_iter().for_each(|it| self.register(it, scene))
            }
        }
    }

    fn look_round(&mut self, checkpoint: Checkpoint, scene: &mut Scene<'_>, pace: &mut Pace) {
        // A walk may have set something off too, unless the game is wired.
        if !scene.branch.description().wired {
            pace.acted_at = scene.branch.step();
        }
        let (known, since) = (scene.recalled.known(), pace.acted_at);
        let doubted =
            (0..known.len()).filter(|it| is_remote(scene, *it) && known[*it].last_seen() < since);
        let shut: Vec<_> = doubted
            .filter_map(|it| latch(scene.kind(it)).map(|(field, open)| (it, field, !open)))
            .collect();
        scene.recalled.suppose(shut);
        self.drift.start_from(scene.branch);
        let (position, changes) = (scene.branch.position(), changes(scene));
        self.arrival = Some(Arrival {
            checkpoint,
            position,
            changes,
            gates: BTreeMap::new(),
            is_upset: false,
        });
        self.watch_gates(scene);
        let search = [Task::Go(Aim::Doubts(since), Purpose::Explore)];
        self.tasks.replace(
            search.into_iter().chain(options::looks(scene)).chain([Task::Cue(Cue::LookedRound)]),
        );
    }

    fn watch_gates(&mut self, scene: &Scene<'_>) {
        let Some(arrival) = &mut self.arrival else { return };
        for &entity in
            scene.recalled.visible().iter().filter(|it| latch(scene.kind(**it)).is_some())
        {
            let is_open = is_believed_open(scene, entity);
            arrival.is_upset |= *arrival.gates.entry(entity).or_insert(is_open) != is_open;
        }
    }

    fn register(&mut self, arrival: Arrival, scene: &mut Scene<'_>) {
        scene.update_layout();
        let (layout, belief) = (&scene.survey.layout, arrival.checkpoint.belief());
        let area = layout.locate(&scene.recalled.belief, arrival.position);
        let now =
            scene.here().map(|here| reachable(scene, here, |gate| is_believed_open(scene, gate)));
        let is_cut_off = area.zip(now).is_some_and(|(area, now)| !now.has(area));
        let is_changed = arrival.is_upset || is_cut_off || changes(scene) != arrival.changes;
        // A look round that was cut short leaves gates unseen. Only walking can tell about those.
        let is_hopeful = is_changed || scene.branch.over();
        let is_open = |gate: usize| match arrival.gates.get(&gate) {
            Some(is_open) => *is_open,
            None => is_believed_open(scene, gate) || (is_hopeful && is_remote(scene, gate)),
        };
        let reached = area.map_or_else(Bits::default, |area| reachable(scene, area, is_open));
        let remote = (0..scene.recalled.known().len()).filter(|it| is_remote(scene, *it));
        let latches = remote.filter_map(|it| {
            latch(scene.kind(it)).map(|(field, open)| (it, field, is_open(it) == open))
        });

        let open_gates: Vec<usize> = match layout.is_exact {
            true => Bits::from_iter(reached.iter().flat_map(|it| layout.areas[it].gates.clone()))
                .iter()
                .collect(),
            false => arrival.gates.iter().filter(|it| *it.1).map(|it| *it.0).collect(),
        };
        let zone = area.filter(|_| layout.is_exact).map(|area| landmark(&layout.areas[area]));
        let mut features = vec![digest(("zone", zone))];
        features.extend(
            open_gates
                .into_iter()
                .filter(|it| is_remote(scene, *it))
                .map(|it| digest(("open", it))),
        );
        features.extend(arrival.changes.values());
        let shortfall = scene.survey.condition.shortfall(belief);
        let nearest = belief.nearest(|_| zone.is_none()).map(|known| known.id().clone());
        let blind: Vec<usize> = self.blind.iter().collect();
        let detail = digest((self.drift.steady(belief), blind, nearest, shortfall.to_bits()));

        let tries = options::tries(scene, area, &reached, self.commands.len());
        let has_walked = scene.branch.step() > belief.step();
        let node = Node {
            checkpoint: arrival.checkpoint.clone(),
            latches: latches.collect(),
            blind: self.blind.clone(),
        };
        let (states, identity) = (self.agenda.states(), Identity { features, detail, shortfall });
        let node = Arc::new(node);
        self.agenda.add(Arc::clone(&node), identity, tries.clone(), self.has_lost);
        if self.agenda.states() > states && !scene.branch.description().wired {
            if self.to_dwell_in.len() == KEPT_TO_DWELL_IN {
                self.to_dwell_in.remove(1);
            }
            self.latest.push_front(node.checkpoint.clone());
            self.latest.truncate(KEPT_TO_DWELL_IN);
            self.to_dwell_in.push_back((node, tries));
        }
        // Where the look round changed something, it has come to another state.
        if is_changed && has_walked && !scene.branch.over() && self.agenda.states() > states {
            self.tasks.replace([Task::Save, Task::Cue(Cue::Saved)]);
        }
    }
}
