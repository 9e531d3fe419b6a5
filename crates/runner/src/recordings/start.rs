//! Starting a test where a recording has got to: `test "..." (from = "a.rec", at = 120)`.

use std::path::Path;
use std::sync::Arc;

use playproof_core::episode::Part;
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{Goal, assertion, seq, written_at};
use playproof_lang::{Start, Test, error_at};
use playproof_protocol::{Description, Frame};
use playproof_recording::{Commands, Recording};

use super::compare::Comparison;
use super::sending::{MOST_STEPS, send, taken_commands};
use crate::Result;

/// Puts the recorded steps before the test's own statements, if it starts from a recording.
pub fn apply(test: &mut Test, game: &Description, folder: &Path) -> Result<()> {
    let Some(start) = &test.start else { return Ok(()) };
    let refuse = |why: &str| error_at(&start.site, format!("{}: {why}", start.path));
    let recording =
        Recording::open(&folder.join(&*start.path)).map_err(|it| refuse(it.message()))?;
    let (header, recorded) = (&recording.header, &recording.header.setup.description);
    if let Some(difference) = Comparison::new(recorded, game, 0).agents() {
        return Err(refuse(&format!("it is of another game: {difference}")));
    }
    let (commands, arrival) = prefix(&recording, start).map_err(|it| refuse(it.message()))?;
    let mut sent = commands.iter().flatten().flatten();
    sent.try_for_each(|command| game.check_command(command)).map_err(|why| refuse(&why))?;

    let plan = &mut test.plan;
    for agent in header.agents.iter().copied() {
        if plan.parts.iter().all(|part| part.agent != agent) {
            plan.parts.push(Part { agent, role: None, goal: seq([]) });
        }
    }
    let arrived = arrival_check(recorded.clone(), header.agents[0], arrival);
    let name = format!("replay {:?}", start.path.as_str());
    for part in &mut plan.parts {
        let replay = seq([send(Arc::clone(&commands), part.agent), arrived.clone()]);
        part.goal = seq([written_at(start.site.clone(), &*name, replay), part.goal.clone()]);
    }
    plan.budget = plan.budget.saturating_add(commands.len() as u64);
    test.seeds = header.seed..=header.seed;
    Ok(())
}

/// The commands up to the starting step, and that step's frame.
fn prefix(recording: &Recording, start: &Start) -> Result<(Arc<[Commands]>, Frame)> {
    let last = recording.last_step()?.ok_or_else(|| recording.error("it has no step"))?;
    let at = start.step.unwrap_or(last);
    if at > last {
        return Err(recording.error(format!("it ends at step {last}, before step {at}")));
    }
    if at > MOST_STEPS as u64 {
        return Err(recording.error(format!("this passes the limit of {MOST_STEPS} steps")));
    }
    let (mut commands, mut steps) = (Vec::new(), recording.steps()?);
    while let Some(step) = steps.advance()? {
        commands.push(taken_commands(recording, step));
        if step.frame.step == at {
            return Ok((commands[1..].into(), step.frame.clone()));
        }
    }
    Err(recording.error("it changed while it was being read"))
}

/// The way there may differ, but the test must start from the state that its author saw.
fn arrival_check(recorded: Description, me: usize, arrival: Frame) -> Goal {
    assertion(move |belief, frame| {
        let mut comparison = Comparison::new(&recorded, belief.description(), me);
        // A frame holds only the ground that is new, which says nothing without those before it.
        comparison.ignored.extend(["ground", "time"].map(String::from));
        comparison.step(&arrival, frame).map_or(Ok(()), |difference| {
            let message = format!("the recording no longer leads to the same start: {difference}");
            Err(Finding::new(Reason::Diverged, message))
        })
    })
}
