//! One unbroken game among an exploration's short tries. Much comes only late, with nothing new on
//! the way to it: a later wave, a time limit, the table of scores after the last life.

use playproof_core::belief::Belief;
use playproof_core::random::Random;
use playproof_protocol::Description;

use super::{Order, Pilot, cost_of_return};
use crate::pilot::aims::Aim;
use crate::pilot::dice::Dice;
use crate::pilot::knowledge::Knowledge;
use crate::pilot::objective::Objective;
use crate::pilot::rollout::Rollout;
use crate::pilot::style::Style;

/// Its share of the effort, once the short tries have had time to get through the menus.
const SHARE: f64 = 0.4;
const HEAD_START: u64 = 600;
const SECONDS_AT_A_TIME: f64 = 6.0;

#[derive(Clone, Default)]
pub(super) struct LongGame {
    /// The node that it has got to.
    pub tip: Option<usize>,
    effort: u64,
}

impl<C: Clone> Pilot<C> {
    /// Its next part, if that is due. A new game begins at `otherwise`.
    pub(super) fn resume_long_game(
        &mut self,
        otherwise: usize,
        game: &Description,
        random: &mut Random,
    ) -> Option<Rollout> {
        let Knowledge { archive, variables, objective, .. } = &self.knowledge;
        let allowance = SHARE * self.effort.saturating_sub(HEAD_START) as f64;
        if !matches!(objective, Objective::Novelty(_)) || self.long_game.effort as f64 >= allowance
        {
            return None;
        }
        let is_live = |node: usize| {
            let world = archive.find(&archive.nodes[node].values, variables);
            world.is_some_and(|world| archive.worlds[world].history.is_live)
        };
        let has_play = archive.worlds.iter().any(|world| world.history.is_live);
        let is_in_a_menu = |node: usize| has_play && !is_live(node);
        let tip = self.long_game.tip.filter(|tip| !is_in_a_menu(*tip) || random.chance(0.5));
        let start = tip.or(Some(otherwise).filter(|node| !is_in_a_menu(*node)));
        self.long_game.tip = start;
        let node = &archive.nodes[start?];
        let cost = cost_of_return(node, game);
        let frames = node.motion.frames(SECONDS_AT_A_TIME).max(2 * cost);
        let style =
            random.one_of(&[Style::Mash, if is_live(start?) { Style::Run } else { Style::Tap }]);
        self.long_game.effort += cost;
        let mut rollout = Rollout::new(start?, Aim::Anywhere, style, &mut self.knowledge);
        rollout.length = Some(frames);
        Some(rollout)
    }

    /// Keeps the moment at which a part of it has stopped.
    pub(super) fn pause_long_game(
        &mut self,
        rollout: &mut Rollout,
        belief: &Belief,
        random: &mut Random,
    ) -> Option<Order<C>> {
        self.long_game.effort += rollout.frames;
        if belief.over() {
            // The same part may go better next time, unless it was lost from its start.
            self.long_game.tip = self.long_game.tip.filter(|_| random.chance(0.6));
            return None;
        }
        let tip = rollout.mark(belief, &mut self.knowledge);
        self.long_game.tip = Some(tip);
        Some(self.save(tip))
    }

    /// Gives it up, after a crash.
    pub(super) fn end_long_game(&mut self, rollout: &Rollout) {
        self.long_game = LongGame { tip: None, effort: self.long_game.effort + rollout.frames };
    }
}
