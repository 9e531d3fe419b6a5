//! What the goals ask of each kind of movement.

use playproof_protocol::{Command, Kind, Point, When};

use crate::belief::{Belief, Known, holds};
pub(super) use crate::belief::{can_block, kind_of};
use crate::goal::{Choice, Turn};

/// One goal's way of getting about. It is made when the goal begins.
///
/// Within a step a goal may call `go_to` and then `search`, and takes the first move offered. Each
/// must run out of moves after finitely many steps toward a place that stays still.
pub(super) trait Navigator: CloneNavigator + Send + Sync {
    /// What reaching a point means: standing on it, or beside what fills it.
    fn place_at(&self, belief: &Belief, point: Point) -> Place;

    /// Whether the agent stands at `place`.
    fn is_at(&self, belief: &Belief, place: &Place) -> bool;

    /// The next move toward `place` over known ground, if there is a way.
    fn go_to(&mut self, turn: &mut Turn<'_>, place: &Place) -> Option<Move>;

    /// The next move toward the cheapest lead: a frontier, a blocker [in doubt](is_in_doubt), or
    /// what `quest` adds. There is none only when every reachable lead has been followed.
    fn search(&mut self, turn: &mut Turn<'_>, quest: &Quest) -> Option<Move>;

    /// What keeps the agent from `place`, or with none, from the ground it hasn't seen.
    fn obstruction(&self, belief: &Belief, place: Option<&Place>) -> Obstruction;
}

pub(super) trait CloneNavigator {
    fn clone_box(&self) -> Box<dyn Navigator>;
}

impl<T: Navigator + Clone + 'static> CloneNavigator for T {
    fn clone_box(&self) -> Box<dyn Navigator> {
        Box::new(self.clone())
    }
}

/// A goal's navigator, made when it is first needed, and again for each new map.
#[derive(Default)]
pub(super) struct Lazy(Option<Box<dyn Navigator>>, u64);

impl Lazy {
    /// For a goal that doubts the blockers last seen before step `began`.
    pub fn since(belief: &Belief, began: u64) -> Self {
        Self(Some(belief.terrain.navigator(began)), belief.map_began)
    }

    pub fn get(&mut self, belief: &Belief) -> &mut dyn Navigator {
        if std::mem::replace(&mut self.1, belief.map_began) != belief.map_began {
            self.0 = None;
        }
        &mut **self.0.get_or_insert_with(|| belief.terrain.navigator(belief.step()))
    }
}

impl Clone for Lazy {
    fn clone(&self) -> Self {
        Self(self.0.as_ref().map(|navigator| (**navigator).clone_box()), self.1)
    }
}

/// Where an agent wants to stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    pub point: Point,
    pub closeness: Closeness,
    /// The entity that is there, by its place in the belief.
    pub entity: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Closeness {
    /// On the point, even if that ends the game.
    On,
    /// Next to it, with nothing between.
    Beside,
    /// Anywhere within the game's reach.
    InReach,
}

/// What a search is for, besides frontiers and blockers in doubt.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Quest {
    /// A place to go to as soon as there is a way.
    pub wanted: Option<Place>,
    /// Leads in this direction are preferred.
    pub lure: Option<Point>,
    /// Whether to pass over known ground too. A new number starts that afresh.
    pub sweep: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Move {
    Send(Command),
    Wait,
}

impl From<Move> for Choice {
    fn from(step: Move) -> Self {
        match step {
            Move::Send(command) => Self::Act(command.action.clone(), Some(command)),
            Move::Wait => Self::Act("wait for the way to clear".into(), None),
        }
    }
}

/// Why a navigator has no move left.
#[derive(Clone, Debug, Default)]
pub(super) struct Obstruction {
    /// The entities in the way, by their places in the belief.
    pub blockers: Vec<usize>,
    /// A move that the game kept refusing, and that might have led on.
    pub refused: Option<(Point, Point)>,
    /// Whether the place is known to have no ground to stand on.
    pub is_groundless: bool,
    /// Why the navigator couldn't do its work at all.
    pub fault: Option<String>,
}

/// Whether an entity of this kind may stop blocking without moving.
pub(super) fn can_open(kind: &Kind) -> bool {
    can_block(kind) && (kind.blocks != When::Always || kind.operated_by.is_some())
}

/// Whether `known` blocked when last seen, but may have opened since, unseen after step `began`.
pub(super) fn is_in_doubt(belief: &Belief, known: &Known, began: u64) -> bool {
    let kind = kind_of(belief, known);
    known.last_seen() < began
        && can_open(kind)
        && holds(&kind.blocks, kind, known)
        && !holds(&kind.ends_game, kind, known)
}
