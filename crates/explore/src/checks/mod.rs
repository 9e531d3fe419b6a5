//! The checks that every game gets. They hold a game to its own description and map.

mod footing;
mod solids;
mod stuck;

use playproof_core::belief::Belief;
use playproof_core::episode::{ENGINE_CHECK, Inspector, Step};
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::Attempt;
use playproof_protocol::{Command, Description, Frame, Movement, Observation, Point};

use playproof_search::moves::push_of;

pub const NO_CRASH: &str = "no crash";
pub const NO_HANG: &str = "no hang";
const ON_THE_MAP: &str = "stays on the map";
const NO_CLIPPING: &str = "passes through nothing solid";
const NEVER_STUCK: &str = "never gets stuck";

/// Which of the checks on movement are on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Watched([bool; 3]);

impl Watched {
    /// The names of those checks.
    pub const NAMES: [&str; 3] = [NO_CLIPPING, ON_THE_MAP, NEVER_STUCK];

    /// Those with a `chosen` name that mean something in this game.
    pub fn new(game: &Description, chosen: impl Fn(&str) -> bool) -> Self {
        let has_map = matches!(game.movement, Movement::Grid { .. } | Movement::Mesh { .. });
        let applies = |name| has_map || (name != ON_THE_MAP && game.movement.action().is_some());
        Self(Self::NAMES.map(|name| applies(name) && chosen(name)))
    }

    fn names(self) -> impl Iterator<Item = &'static str> {
        Self::NAMES.into_iter().zip(self.0).filter_map(|(name, is_on)| is_on.then_some(name))
    }

    fn has(self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }
}

/// The names of the default checks that are on.
pub fn default_checks(watched: Watched) -> Vec<&'static str> {
    [NO_CRASH, NO_HANG, ENGINE_CHECK].into_iter().chain(watched.names()).collect()
}

/// The check on movement that `finding` is about, if it is about one.
pub fn inspector_for(finding: &Finding) -> Option<Box<dyn Inspector>> {
    let is_own = |name| finding.site.is_none() && finding.check.as_deref() == Some(name);
    let watched = Watched(Watched::NAMES.map(is_own));
    watched.names().next().map(|_| MovementChecks::new(watched).boxed())
}

/// Watches how one agent moves along one branch.
#[derive(Clone, Default)]
pub struct MovementChecks {
    watched: Watched,
    last_position: Option<Point>,
    footing: footing::Footing,
    solids: solids::Solids,
    stand: stuck::Stand,
}

/// What looks wrong, and takes more steps to confirm.
#[derive(Clone, Copy, PartialEq)]
pub enum Suspicion {
    /// Waiting will tell whether the agent lands.
    OffTheMap,
    /// Trying everything will tell whether it gets free.
    Stuck,
}

/// One step as the checks see it.
struct Stride<'a> {
    belief: &'a Belief,
    seen: &'a Observation,
    from: Point,
    to: Point,
    command: Option<&'a Command>,
    /// The direction asked for, if the command was a move.
    push: Option<(f64, f64)>,
}

/// The step and the time at which something began.
#[derive(Clone, Copy)]
struct Since(u64, Option<f64>);

impl Since {
    fn now(belief: &Belief) -> Self {
        Self(belief.step(), belief.time())
    }

    /// Whether both have passed, since a step may be a turn or a single frame. Ten times the steps
    /// will do in a game whose clock stands still.
    fn has_lasted(self, belief: &Belief, steps: u64, seconds: f64) -> bool {
        let is_long = belief.time().zip(self.1).is_none_or(|(now, then)| now - then >= seconds);
        self.steps(belief) >= if is_long { steps } else { steps * 10 }
    }

    fn steps(self, belief: &Belief) -> u64 {
        belief.step() - self.0
    }
}

impl Inspector for MovementChecks {
    fn inspect(&mut self, Step { frame, commands, agents, .. }: &Step<'_>) -> Attempt {
        let (place, belief) = (agents[0].place(), agents[0].belief());
        self.step(place, belief, frame, commands[place].as_ref())
    }

    fn boxed(&self) -> Box<dyn Inspector> {
        Box::new(self.clone())
    }
}

impl MovementChecks {
    pub fn new(watched: Watched) -> Self {
        Self { watched, ..Self::default() }
    }

    /// Takes in the step that `command` led to. `agent` is its place in the description.
    pub fn step(
        &mut self,
        agent: usize,
        belief: &Belief,
        frame: &Frame,
        command: Option<&Command>,
    ) -> Attempt {
        let (game, seen, to) =
            (belief.description(), &frame.observations[agent], belief.position());
        if game.movement.action().is_none() {
            return Ok(());
        }
        let push = push_of(game, command);
        let is_origin = to == Point::default();
        // A game that shows a menu puts the agent at the origin, whatever the map has there.
        let is_menu = is_origin && push.is_none() && self.last_position != Some(to);
        if seen.new_map || is_menu {
            *self = Self::new(self.watched);
        }
        let from = self.last_position.replace(to).unwrap_or(to);
        let stride = Stride { belief, seen, from, to, command, push };
        let outcomes = [
            (NO_CLIPPING, self.solids.step(&stride)),
            (ON_THE_MAP, self.footing.step(&stride)),
            (NEVER_STUCK, self.stand.step(&stride, self.footing.is_grounded())),
        ];
        let mut broken = outcomes.into_iter().filter_map(|(name, it)| Some((name, it?)));
        let Some((check, account)) = broken.find(|(name, _)| self.watched.has(name)) else {
            return Ok(());
        };
        let mut finding = Finding::new(Reason::Violated, format!("`{}` {account}", belief.id()));
        finding.check = Some(check.into());
        Err(finding)
    }

    pub fn suspicion(&self) -> Option<Suspicion> {
        let is_adrift = self.footing.is_adrift() && self.watched.has(ON_THE_MAP);
        let is_stuck = self.stand.is_suspect() && self.watched.has(NEVER_STUCK);
        is_adrift.then_some(Suspicion::OffTheMap).or(is_stuck.then_some(Suspicion::Stuck))
    }
}

/// A position, without the digits that only physics cares about.
fn rounded(point: Point) -> Point {
    let round = |axis: f64| (axis * 100.0).round() / 100.0 + 0.0;
    Point::new(round(point.x), round(point.y), round(point.z))
}
