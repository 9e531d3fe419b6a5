//! One search, from stage to stage.

use playproof_core::belief::Recollection;
use playproof_core::episode::Checkpoint;
use playproof_core::goal::{Attempt, Choice, Notes, Turn};
use playproof_search::claim::{Gap, Gaps};

use crate::exhaustive::Exhaustive;
use crate::guided::{Ending, Guided};
use crate::stepwise::Stepwise;
use crate::survey::{Scene, Survey};
use crate::tasks::Pace;
use crate::verdict;

/// Where there is nothing to walk on, neither later stage is the better bet, so they take turns of
/// about this many steps.
const TURN: u64 = 2000;

/// The last stage that a search comes to: the guided, the exhaustive or the stepwise one.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Learning,
    Brief,
    Thorough,
}

#[derive(Clone)]
pub struct Search {
    pub survey: Survey,
    pub decisions: u64,
    guided: Guided,
    later: Option<Later>,
}

/// The stages after the guided one.
#[derive(Clone)]
struct Later {
    exhaustive: Exhaustive,
    is_exhausted: bool,
    stepwise: Option<Stepwise>,
    is_stepping: bool,
    turn_ends_at: u64,
    /// Where the stage that is waiting its turn wants to go on.
    paused_at: Option<Checkpoint>,
}

fn scene<'a>(turn: &'a mut Turn<'_>, survey: &'a mut Survey) -> (Scene<'a>, &'a mut Notes) {
    let Turn { belief, random, lasting } = turn;
    let allowance = lasting.allowance;
    let recalled = lasting.recollection.get_or_insert_with(|| Recollection::new(belief));
    (Scene { branch: belief, recalled, random, survey, allowance }, &mut lasting.notes)
}

impl Search {
    pub fn new(survey: Survey, guided: Guided) -> Self {
        Self { survey, decisions: 0, guided, later: None }
    }

    /// Writes the model down, unless the guided stage has already done so for good.
    pub fn take_notes(&mut self, turn: &mut Turn<'_>) {
        let (mut scene, notes) = scene(turn, &mut self.survey);
        if self.later.is_none() {
            *notes = Notes::new(self.guided.take_stock(&mut scene, false));
        }
    }

    /// The next choice, or how the search has ended.
    pub fn decide(
        &mut self,
        turn: &mut Turn<'_>,
        pace: &mut Pace,
        extent: Extent,
    ) -> Result<Choice, Attempt> {
        // The stepwise stage may take all the budget, so other agents get their play first.
        let is_brief = extent == Extent::Brief || turn.lasting.has_company;
        let (mut scene, notes) = scene(turn, &mut self.survey);
        let scene = &mut scene;
        let later = match &mut self.later {
            Some(later) => later,
            None => {
                let ending = match self.guided.decide(scene, pace) {
                    Ok(choice) => return Ok(choice),
                    Err(ending) => ending,
                };
                let is_wired = scene.branch.description().wired;
                let is_complete = is_wired && ending == Ending::Exhausted;
                *notes = Notes::new(self.guided.take_stock(scene, is_complete));
                match ending {
                    _ if extent == Extent::Learning => return Err(Ok(())),
                    Ending::Exhausted if is_wired => {
                        return Err(Err(verdict::by_wiring(scene, &self.guided)));
                    }
                    Ending::TooLarge if is_wired => return Err(Err(verdict::too_large(scene))),
                    _ => self.later.insert(Later::new(scene)),
                }
            }
        };
        later.decide(scene, pace, is_brief).map_err(|gaps| {
            let stepped = later.stepwise.as_ref().map(Stepwise::states);
            let states = stepped.unwrap_or(later.exhaustive.states());
            Err(verdict::by_play(scene, &self.guided, &later.exhaustive.operated, states, gaps))
        })
    }
}

impl Later {
    fn new(scene: &Scene<'_>) -> Self {
        Self {
            exhaustive: Exhaustive::new(scene),
            is_exhausted: false,
            stepwise: None,
            is_stepping: false,
            turn_ends_at: scene.allowance.cost.total() + TURN,
            paused_at: None,
        }
    }

    /// The next choice, or once there is none, what keeps the search from being a proof.
    fn decide(
        &mut self,
        scene: &mut Scene<'_>,
        pace: &mut Pace,
        is_brief: bool,
    ) -> Result<Choice, Gaps> {
        let choice = match &mut self.stepwise {
            Some(stepwise) if self.is_stepping => match stepwise.decide(scene, pace) {
                Some(choice) => choice,
                None => {
                    let gaps = stepwise.gaps(scene);
                    let paused_at = self.paused_at.take().filter(|_| !gaps.is_empty());
                    (self.is_stepping, self.turn_ends_at) = (false, u64::MAX);
                    return paused_at.map(|it| pace.restore(it)).ok_or(gaps);
                }
            },
            _ => match self.exhaustive.decide(scene, pace) {
                Some(choice) => choice,
                None => {
                    let gaps = self.exhaustive_gaps(scene);
                    if gaps.is_empty() || is_brief {
                        return Err(gaps);
                    }
                    self.is_exhausted = true;
                    return self.begin_stepping(scene, pace);
                }
            },
        };
        let cost = scene.allowance.cost.total();
        let takes_turns = scene.branch.description().movement.action().is_none() && !is_brief;
        match choice {
            Choice::Restore(at)
                if takes_turns && !self.is_exhausted && cost >= self.turn_ends_at =>
            {
                self.turn_ends_at = cost + TURN;
                if self.is_stepping {
                    self.is_stepping = false;
                    let other = self.paused_at.replace(at.clone());
                    return Ok(pace.restore(other.unwrap_or(at)));
                }
                let choice = self.begin_stepping(scene, pace);
                self.paused_at = Some(at.clone());
                // The stepwise stage may have run out at once, and the exhaustive one hasn't.
                choice.or_else(|gaps| {
                    (self.is_stepping, self.turn_ends_at, self.paused_at) = (false, u64::MAX, None);
                    if gaps.is_empty() { Err(gaps) } else { Ok(pace.restore(at)) }
                })
            }
            choice => Ok(choice),
        }
    }

    fn begin_stepping(&mut self, scene: &mut Scene<'_>, pace: &mut Pace) -> Result<Choice, Gaps> {
        let stepwise = self.stepwise.get_or_insert_with(|| Stepwise::new(scene));
        self.exhaustive.latest.drain(..).for_each(|it| stepwise.start_from(&it, scene));
        stepwise.resume(scene.allowance);
        (self.is_stepping, pace.unnoticed) = (true, None);
        match self.paused_at.take() {
            Some(at) => Ok(pace.restore(at)),
            None => stepwise.decide(scene, pace).ok_or_else(|| stepwise.gaps(scene)),
        }
    }

    /// That stage's key is a zone and the switches, which is all that there is to plain wiring.
    fn exhaustive_gaps(&self, scene: &Scene<'_>) -> Gaps {
        let (game, survey) = (scene.branch.description(), &scene.survey);
        let mut gaps = Gaps::of_game(&scene.recalled.belief);
        gaps.merge(&survey.condition.gaps(game));
        let reads_switches =
            survey.condition.outline().is_some() || !survey.subjects.reads_beyond_entities;
        if !(game.wired && survey.layout.is_exact && reads_switches)
            || survey.subjects.reads_position
        {
            gaps.add(Gap::RoughKey);
        }
        if let Some(most) = self.exhaustive.overflowed_at() {
            gaps.add(Gap::TooManyStates(most));
        }
        gaps
    }
}
