//! Exploring an XR world: trying everything that can be selected, grabbed or put somewhere, under
//! the default checks that only XR has.

use std::collections::BTreeMap;

use playproof_core::episode::Pursuit;
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{Goal, seq};
use playproof_core::random::Random;
use playproof_search::xr::{self, Cause, Interaction, Memory, Miss, Offer, Tour, Warrant};

use crate::harness::Harness;
use playproof_search::moves::{Move, script};

const STEPS_BETWEEN_INSIGHTS: u64 = 15;
/// How many things may fail one check, each with a result of its own.
const MOST_OF_ONE_CHECK: usize = 4;
const MOST_SPLASH_SCREENS: usize = 4;
/// Why an interaction was left undone when the budget ran out.
pub const UNTRIED: &str = "exploring ended first";

/// What came of each interaction that is known to be on offer: nothing, or why it wasn't done.
pub type Interactions = BTreeMap<Interaction, Option<String>>;

/// A scene that play has got to.
#[derive(Clone, Default)]
struct Scene {
    name: String,
    /// The moves from the reset to it, and the statements that they came from.
    way: Vec<Move>,
    statements: Vec<String>,
}

/// A default check of XR that broke.
#[derive(Clone, Debug)]
pub struct Mishap {
    /// How it broke.
    pub finding: Box<Finding>,
    /// Goals that should break it again from a reset, shortest first, each with its statements.
    pub ways: Vec<(Goal, Vec<String>)>,
}

/// Goes through one scene after another. It gives what keeps the world from passing even if nothing broke.
pub fn run(harness: &mut Harness<'_>) -> Option<Box<Finding>> {
    let mut visit = Visit {
        harness,
        tour: Tour::default(),
        memory: Memory::default(),
        history: Vec::new(),
        is_spoilt: false,
        has_answered: false,
        suspects: BTreeMap::new(),
        interactions: Interactions::new(),
        unchecked: None,
        scenes: vec![Scene::default()],
        scene: 0,
    };
    while visit.scene < visit.scenes.len() && (visit.scene == 0 || !visit.harness.is_finished()) {
        visit.go_through_scene();
        visit.scene += 1;
    }
    let unentered = visit.scenes.drain(visit.scene..).map(|it| it.name);
    visit.harness.ledger.surveyor.coverage.unfinished_scenes.extend(unentered);
    visit.doubt()
}

struct Visit<'a, 'b> {
    harness: &'a mut Harness<'b>,
    tour: Tour,
    memory: Memory,
    /// What has been tried since the reset, as statements.
    history: Vec<String>,
    /// Whether nothing more can be learnt without a reset.
    is_spoilt: bool,
    has_answered: bool,
    /// The things that should be grabbed and haven't been yet, which other play may still change.
    suspects: BTreeMap<Interaction, (Warrant, Cause, Mishap)>,
    /// Those of this scene.
    interactions: Interactions,
    /// Why the first thing that couldn't be got to wasn't.
    unchecked: Option<String>,
    /// All that have been seen, and the place among them of the one that is being gone through.
    scenes: Vec<Scene>,
    scene: usize,
}

impl Visit<'_, '_> {
    /// Tries each interaction in turn, and then each that wasn't done again from the start.
    fn go_through_scene(&mut self) {
        self.tour = Tour::default();
        self.begin();
        while !self.harness.is_finished() {
            if self.is_spoilt {
                self.begin_again();
            }
            let Some(offer) = self.tour.next(self.harness.play.belief()) else { break };
            self.attempt(&offer);
        }
        let is_cut_short = self.harness.is_finished();
        // An earlier interaction may have moved a thing.
        let mut retried = Vec::new();
        while let Some(offer) = self.undone(&retried).filter(|_| !self.harness.is_finished()) {
            self.begin_again();
            self.attempt(&offer);
            retried.push(offer.interaction);
        }
        self.harness.end_branch();
        for (_, cause, mishap) in std::mem::take(&mut self.suspects).into_values() {
            if cause == Cause::NoWayThere {
                self.unchecked.get_or_insert(mishap.finding.message.clone());
            }
            self.report(cause, mishap);
        }
        let name = if self.scene == 0 { "" } else { &self.scenes[self.scene].name };
        let coverage = &mut self.harness.ledger.surveyor.coverage;
        if is_cut_short && self.interactions.values().flatten().all(|why| why != UNTRIED) {
            coverage.unfinished_scenes.push(name.to_owned());
        }
        coverage.interactions.push((name.to_owned(), std::mem::take(&mut self.interactions)));
    }

    fn begin(&mut self) {
        self.harness.restart(|_, _| {});
        let Scene { way, statements, .. } = self.scenes[self.scene].clone();
        let rest = way.get(self.harness.play.now.route.moves().len()..).unwrap_or_default();
        _ = self.play(script(rest), false);
        self.history.clone_from(&statements);
        // A splash screen gives way by itself.
        for _ in 0..MOST_SPLASH_SCREENS {
            self.tour.begin(self.harness.play.belief());
            if let Err((miss, mut mishap)) = self.pursue(xr::opening(), "wait 600".into()) {
                mishap.ways.truncate(1);
                self.report(miss.cause, mishap);
            }
            if !self.tour.has_left(self.harness.play.belief()) {
                break;
            }
        }
        self.scenes[self.scene].name = xr::scene(self.harness.play.belief()).into();
        self.history = statements;
        self.tour.settled(self.harness.play.belief());
        self.is_spoilt = false;
        self.list_offers();
    }

    fn begin_again(&mut self) {
        self.harness.end_branch();
        self.begin();
    }

    fn list_offers(&mut self) {
        let offers = self.tour.offers(self.harness.play.belief());
        for offer in offers.into_iter().filter(|it| it.warrant == Warrant::Marked) {
            self.interactions.entry(offer.interaction).or_insert(Some(UNTRIED.into()));
        }
    }

    fn undone(&self, retried: &[Interaction]) -> Option<Offer> {
        let alike = self.suspects.iter().map(|(it, (warrant, ..))| (it, *warrant));
        let marked =
            self.interactions.iter().filter(|it| it.1.is_some()).map(|it| (it.0, Warrant::Marked));
        let (interaction, warrant) = alike.chain(marked).find(|it| !retried.contains(it.0))?;
        Some(Offer { interaction: interaction.clone(), warrant })
    }

    /// One that the game doesn't mark counts only if something comes of it.
    fn attempt(&mut self, offer: &Offer) {
        let Offer { interaction, warrant } = offer;
        let goal = self.tour.goal(self.harness.play.belief(), offer);
        let outcome = self.pursue(goal, interaction.statement());
        if self.tour.has_left(self.harness.play.belief()) {
            return self.note_way_out(interaction);
        }
        let (belief, is_marked) = (self.harness.play.belief(), *warrant == Warrant::Marked);
        let has_effect = self.tour.note(belief, &self.memory, offer, outcome.is_ok());
        self.is_spoilt |= self.tour.is_lost(belief) || !self.harness.play.can_step();
        let Err((miss, mishap)) = outcome else {
            self.has_answered |= has_effect || is_marked;
            self.suspects.remove(interaction);
            if has_effect || is_marked {
                self.interactions.insert(interaction.clone(), None);
            }
            return self.list_offers();
        };
        let is_done = self.interactions.get(interaction) == Some(&None);
        if is_marked && !is_done {
            let why = self.interactions.entry(interaction.clone()).or_default();
            // The first reason is the one that later play hasn't disturbed.
            why.take_if(|it| it == UNTRIED);
            why.get_or_insert_with(|| miss.message.clone());
        }
        let is_grab = matches!(interaction, Interaction::Grab(_));
        let is_suspect = match miss.cause {
            Cause::Sticks => {
                self.is_spoilt = true;
                return self.report(miss.cause, mishap);
            }
            // A mere guess at a target may hang over nothing.
            Cause::FellOut if is_marked || !matches!(interaction, Interaction::Place(..)) => {
                return self.report(miss.cause, mishap);
            }
            Cause::OutOfReach => *warrant != Warrant::Guessed,
            Cause::DoesNotFollow | Cause::NoWayThere => is_marked,
            _ => false,
        };
        if is_suspect && is_grab && !is_done && !self.is_spoilt {
            self.suspects.insert(interaction.clone(), (*warrant, miss.cause, mishap));
        }
    }

    /// Keeps the scene that an interaction has led to for later.
    fn note_way_out(&mut self, interaction: &Interaction) {
        (self.is_spoilt, self.has_answered) = (true, true);
        self.suspects.remove(interaction);
        self.interactions.insert(interaction.clone(), None);
        let name = xr::scene(self.harness.play.belief()).to_owned();
        if self.harness.play.can_step() && self.scenes.iter().all(|it| it.name != name) {
            let way = self.harness.play.now.route.moves();
            self.scenes.push(Scene { name, way, statements: self.history.clone() });
        }
    }

    fn report(&mut self, cause: Cause, mishap: Mishap) {
        // A message begins with the thing that it is about.
        let subject = |it: &Mishap| it.finding.message.split('`').nth(1).map(String::from);
        let mishaps = &mut self.harness.ledger.surveyor.coverage.mishaps;
        let alike: Vec<_> =
            mishaps.iter().filter(|it| it.finding.check == mishap.finding.check).collect();
        let is_new = alike.iter().all(|it| subject(it) != subject(&mishap));
        if cause.check().is_some() && is_new && alike.len() < MOST_OF_ONE_CHECK {
            mishaps.push(mishap);
        }
    }

    fn doubt(self) -> Option<Box<Finding>> {
        let silence = "nothing answered to being selected or grabbed, so only idling was checked";
        match self.unchecked {
            Some(why) => Some(Finding::new(
                Reason::NothingChecked,
                format!("a thing that can be grabbed wasn't checked. {why}"),
            )),
            None => (!self.has_answered).then(|| Finding::new(Reason::NoResponse, silence)),
        }
    }

    fn pursue(&mut self, goal: Goal, statement: String) -> Result<(), (Miss, Mishap)> {
        let (route, habits) = (self.harness.play.now.route.clone(), self.memory.habits());
        self.history.push(statement.clone());
        let Err(miss) = self.play(self.memory.lend(goal.clone()), true) else { return Ok(()) };
        let last = habits.with(xr::as_check(goal));
        let alone = seq([script(self.harness.play.stage.opening), xr::opening(), last.clone()]
            .map(xr::as_check));
        let mut ways = Vec::from_iter((self.scene == 0).then(|| (alone, vec![statement])));
        if miss.cause.check().is_some() {
            ways.push((seq([script(&route.moves()), last]), self.history.clone()));
        }
        let finding = self.harness.play.now.session.sign(miss.violation());
        Err((miss, Mishap { finding, ways }))
    }

    /// A goal that `stays` in its scene ends when play leaves that.
    fn play(&mut self, goal: Goal, stays: bool) -> Result<(), Miss> {
        let (mut goal, mut random) = (Pursuit::new(goal), Random::new(0, 0));
        let scene = xr::scene(self.harness.play.belief()).to_owned();
        while self.harness.may_step() {
            if stays && xr::scene(self.harness.play.belief()) != scene {
                return Ok(());
            }
            let session = &mut self.harness.play.now.session;
            let Some(next) = session.pursue(&mut goal, &mut random).map_err(|it| Miss::of(&it))?
            else {
                return Ok(());
            };
            session.ask_for_insight(session.frame().step.is_multiple_of(STEPS_BETWEEN_INSIGHTS));
            self.harness.step(next);
        }
        let message = match self.harness.play.belief().over() {
            true => return Ok(()),
            false if self.harness.is_finished() => UNTRIED,
            false => "the game broke down",
        };
        Err(Miss { cause: Cause::Other, message: message.into() })
    }
}
