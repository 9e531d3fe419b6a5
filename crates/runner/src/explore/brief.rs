//! What exploring takes from the file and the flags, checked against the game.

use std::sync::Arc;

use playproof_core::check::Probe;
use playproof_core::episode::Plan;
use playproof_core::goal::{Goal, success};
use playproof_explore::{Watched, XR_CHECKS};
use playproof_input::Source;
use playproof_lang::{Compiler, Script};
use playproof_protocol::Description;

use super::Options;
use super::softlock::NO_SOFTLOCK;
use crate::Result;

pub struct Brief {
    pub description: Arc<Description>,
    /// The agent and the properties, with no goal.
    pub plan: Plan,
    pub setup: Option<Goal>,
    pub hints: Vec<Probe>,
    pub goal: Option<Probe>,
    pub watched: Watched,
    pub xr_checks: Vec<&'static str>,
}

impl Brief {
    pub fn compile(script: &Script, game: &Description, options: &Options) -> Result<Self> {
        let mut compiler = Compiler::for_game(script, game);
        let agent = options.agent.as_ref().map(|id| compiler.agent(&Source::new("--agent", id)));
        let mut plan = Plan::solo(agent.transpose()?.unwrap_or(0), success());
        plan.properties = compiler.properties_named(|name| options.checks(name))?;
        let watched = Watched::new(game, |name| options.checks(name));
        let goal =
            options.goal.as_ref().map(|text| compiler.guide(&Source::new("--goal", text), true));
        let goal = goal.transpose()?.filter(|_| options.checks(&NO_SOFTLOCK));
        let hint = |text: &String| compiler.guide(&Source::new("--progress", text), false);
        let hints = options.progress.iter().map(hint).collect::<Result<_>>()?;
        let setup = compiler.setup()?;
        compiler.check_unused()?;
        (plan.trackers, plan.wants_truth) = (compiler.trackers(), compiler.wants_truth());
        let is_on = |name: &&str| game.is_xr() && !options.is_random && options.checks(name);
        let xr_checks = XR_CHECKS.into_iter().filter(is_on).collect();
        Ok(Self {
            description: Arc::new(game.clone()),
            plan,
            setup,
            hints,
            goal,
            watched,
            xr_checks,
        })
    }
}
