//! What can be tried in a state.

use playproof_core::belief::holds;
use playproof_core::navigate::{Aim, Area};
use playproof_protocol::{Cell, Command, Description};
use playproof_search::moves::{all_commands, is_operation, other_actions};

use crate::bits::Bits;
use crate::survey::Scene;
use crate::tasks::{Purpose, Task};

/// An action of the game's own is tried only if its arguments have no more combinations than this.
const MOST_COMBINATIONS: usize = 64;
const WAIT_STEPS: u32 = 16;
/// How [`dwelling`] goes about it. The repeats are odd, so that a plain switch ends up flipped.
const DWELT_ON: usize = 8;
const REPEATS: usize = 5;
const LONG_WAIT: u32 = 100;

/// Something to try. Entities are given by their places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Try {
    Operate(usize),
    Touch(usize),
    /// Walk to the area around this cell: a gate may shut behind the agent.
    Visit(Cell),
    /// One of [`own_commands`].
    Send(usize),
    Wait,
    /// Pass over all the ground of the zone: there may be something that no entity shows.
    Sweep,
}

impl Try {
    /// How much less often it gets a turn than operating does.
    pub fn reluctance(self, game: &Description) -> u64 {
        match self {
            Self::Operate(_) | Self::Touch(_) => 1,
            Self::Send(_) if game.movement.action().is_none() => 1,
            Self::Visit(_) => 4,
            Self::Send(_) | Self::Wait | Self::Sweep => 16,
        }
    }
}

/// The commands of the actions that neither move nor operate, where they are few.
pub fn own_commands(game: &Description) -> Vec<Command> {
    let own = other_actions(game).filter(|action| !is_operation(action, game));
    let listed = own.filter_map(|action| all_commands(action, &[]));
    listed.filter(|commands| commands.len() <= MOST_COMBINATIONS).flatten().collect()
}

/// The areas that can be reached from `start`.
pub fn reachable(scene: &Scene<'_>, start: usize, is_open: impl Fn(usize) -> bool) -> Bits {
    let (areas, mut reached, mut stack) =
        (&scene.survey.layout.areas, Bits::only(start), vec![start]);
    while let Some(from) = stack.pop() {
        for &(to, _) in &areas[from].exits {
            if areas[to].gates.iter().all(|gate| is_open(*gate)) && reached.set(to, true) {
                stack.push(to);
            }
        }
    }
    reached
}

pub fn is_believed_open(scene: &Scene<'_>, gate: usize) -> bool {
    let (kind, known) = (scene.kind(gate), &scene.recalled.known()[gate]);
    known.destroyed() || !holds(&kind.blocks, kind, known)
}

/// A name for an area that outlasts the layout.
pub fn landmark(area: &Area) -> Cell {
    area.spots.iter().map(|spot| spot.cell()).min().unwrap_or_default()
}

/// All that can be tried from the area `here`, when the areas `reached` can be walked to.
pub fn tries(scene: &Scene<'_>, here: Option<usize>, reached: &Bits, commands: usize) -> Vec<Try> {
    let (layout, subjects) = (&scene.survey.layout, &scene.survey.subjects);
    let is_wired = scene.branch.description().wired;
    // A layout that isn't exact may miss a way, so there only walking can tell.
    let may_reach = |entity: usize, must_touch: bool| {
        let ways = &layout.access[entity];
        !layout.is_exact
            || here.is_none()
            || scene.kind(entity).moves
            || ways.iter().any(|way| reached.has(way.area) && (way.touches || !must_touch))
    };
    let mut tries = Vec::new();
    for (entity, known) in scene.recalled.known().iter().enumerate() {
        let kind = scene.kind(entity);
        if kind.operated_by.is_some() && may_reach(entity, false) {
            tries.push(Try::Operate(entity));
        }
        let may_hurt = kind.hazard.is_some() && subjects.reads_beyond_entities;
        let may_react = scene.is_touchable(entity) || scene.is_ending(entity) || may_hurt;
        if (may_react && may_reach(entity, true))
            || (subjects.wants_near(known) && may_reach(entity, false))
        {
            tries.push(Try::Touch(entity));
        }
    }
    for area in reached.iter().filter(|area| Some(*area) != here).map(|area| &layout.areas[area]) {
        if area.danger == 0 && area.ending.is_none() && (!is_wired || area.gates.is_empty()) {
            tries.push(Try::Visit(landmark(area)));
        }
    }
    tries.extend((0..commands).map(Try::Send).chain([Try::Wait]));
    tries.extend((!is_wired || subjects.reads_position).then_some(Try::Sweep));
    tries
}

/// A look at each entity that the condition names and there may be a way to.
pub fn looks<Cue>(scene: &Scene<'_>) -> Vec<Task<Cue>> {
    let named = scene
        .recalled
        .known()
        .iter()
        .enumerate()
        .filter(|(_, it)| !it.destroyed() && scene.survey.subjects.names(it));
    let may_end = |entity: &usize| scene.is_ending(*entity);
    named
        .map(|it| it.0)
        .filter(|it| !may_end(it))
        .map(|it| Task::Go(Aim::Entity(it), Purpose::Look(it)))
        .collect()
}

/// Doing things several times over, before and after a long wait. It stirs what no state shows: a
/// timer, a count of presses, or an income.
pub fn dwelling<Cue>(scene: &Scene<'_>, tries: &[Try], commands: &[Command]) -> Vec<Task<Cue>> {
    let deeds = tries.iter().filter(|it| matches!(it, Try::Operate(_) | Try::Send(_)));
    let repeated = deeds.take(DWELT_ON).flat_map(|it| [*it; REPEATS]);
    let round = || repeated.clone().flat_map(|it| tasks(scene, it, commands));
    round().chain([Task::Wait(LONG_WAIT)]).chain(round()).collect()
}

pub fn tasks<Cue>(scene: &Scene<'_>, action: Try, commands: &[Command]) -> Vec<Task<Cue>> {
    let layout = &scene.survey.layout;
    let walk = |spot| Task::Go(Aim::Spot(spot), Purpose::Explore);
    match action {
        Try::Operate(it) => {
            vec![Task::Go(Aim::Entity(it), Purpose::Interact(it)), Task::Operate(it)]
        }
        Try::Touch(entity) => {
            let mut tasks =
                if scene.branch.description().wired { looks(scene) } else { Vec::new() };
            tasks.push(Task::Go(Aim::Entity(entity), Purpose::Reach(entity)));
            tasks
        }
        Try::Visit(cell) => {
            let mut spots = layout.areas.iter().flat_map(|area| &area.spots);
            vec![walk(spots.find(|spot| spot.cell() == cell).copied().unwrap_or(cell.into()))]
        }
        Try::Send(command) => vec![Task::Send(commands[command].clone())],
        Try::Wait => vec![Task::Wait(WAIT_STEPS)],
        Try::Sweep => match scene.here().filter(|_| layout.is_exact) {
            Some(here) => layout.areas[here].spots.iter().copied().map(walk).collect(),
            None => vec![Task::Go(Aim::Sweep, Purpose::Explore)],
        },
    }
}
