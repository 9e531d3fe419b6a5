//! Saying in goals what commands did, so that a test survives a redrawn level.

use std::time::Duration;

use playproof_core::finding::Verdict;
use playproof_core::goal::needs_release;
use playproof_protocol::{Command, Description, GameError, Point, Text};

use super::bench::Bench;
use super::identity::is_same;
use super::log::Stance;
use super::{Case, Line, Log, Statement};

/// How long [`in_goals`] may try.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// Some steps of one agent, and the ways to say them. The best comes first, the commands last.
struct Leg(Vec<Vec<Line>>);

/// Statements that end as `log` did: with the same failure, or else with each agent in the same
/// place and state. They are goals wherever goals do.
pub fn in_goals(case: Case<'_>, log: &Log) -> Result<Vec<Line>, GameError> {
    let mut bench = Bench::new(case, TIME_LIMIT)?;
    let (legs, walk) = (legs(&bench, log), bench.description.movement.action().cloned());
    let mut ends_alike = |lines: &[Line]| {
        !bench.is_out_of_time() && same_ending(&bench.follow(lines, log.commands.len()), log)
    };
    let mut lines = best_wording(&legs, &mut ends_alike);
    // Walking that changed nothing says nothing about what the player was after.
    for place in (0..lines.len()).rev() {
        let is_walking = match &lines[place].statement {
            Statement::Do(command) => Some(&command.action) == walk.as_ref(),
            other => matches!(other, Statement::Reach(_) | Statement::ReachPoint(_)),
        };
        if is_walking {
            let fewer = [&lines[..place], &lines[place + 1..]].concat();
            lines = if ends_alike(&fewer) { fewer } else { lines };
        }
    }
    Ok(lines)
}

fn same_ending(a: &Log, b: &Log) -> bool {
    let [first, second] =
        [a, b].map(|log| log.finding.as_deref().filter(|it| it.reason.verdict() >= Verdict::Fail));
    let stances = |log: &Log| -> Vec<_> {
        let last = log.steps.last().into_iter().flat_map(|step| &step.stances);
        last.map(|stance| (stance.position.cell(), stance.standing)).collect()
    };
    match (first, second) {
        (None, None) => stances(a) == stances(b),
        (first, second) => first.zip(second).is_some_and(|(a, b)| is_same(a, b)),
    }
}

/// The commands of `log`, as statements.
pub(super) fn literally(bench: &Bench<'_>, log: &Log) -> Vec<Line> {
    legs(bench, log).into_iter().filter_map(|mut leg| leg.0.pop()).flatten().collect()
}

/// The fewest statements found that fail as `log` does, in goals wherever goals do.
pub(super) fn shortest(bench: &mut Bench<'_>, log: &Log) -> Vec<Line> {
    let (legs, steps) = (legs(bench, log), log.commands.len());
    let lines = best_wording(&legs, &mut |lines| bench.try_lines(lines, steps).is_some());
    if lines == literally(bench, log) { lines } else { pruned(bench, lines, steps) }
}

/// The play of the fewest goals that fail as `log` does, if goals do.
pub(super) fn shortcut(bench: &mut Bench<'_>, log: &Log) -> Option<Log> {
    let steps = log.commands.len();
    let lines: Vec<_> = legs(bench, log).into_iter().flat_map(|mut leg| leg.0.remove(0)).collect();
    if lines == literally(bench, log) {
        return None;
    }
    bench.try_lines(&lines, steps)?;
    let lines = pruned(bench, lines, steps);
    bench.try_lines(&lines, steps)
}

fn pruned(bench: &mut Bench<'_>, mut lines: Vec<Line>, steps: usize) -> Vec<Line> {
    let mut size = lines.len();
    while size > 0 {
        let mut start = 0;
        while start < lines.len() && !bench.is_out_of_time() {
            let fewer = [&lines[..start], &lines[(start + size).min(lines.len())..]].concat();
            if bench.try_lines(&fewer, steps).is_some() { lines = fewer } else { start += size }
        }
        size /= 2;
    }
    lines
}

/// Tries the best wording of all legs at once. Failing that, it improves one leg at a time, from
/// the end: a goal may stop in another place, which only a goal after it can make up for.
fn best_wording(legs: &[Leg], is_right: &mut dyn FnMut(&[Line]) -> bool) -> Vec<Line> {
    let worded = |choices: &[usize]| -> Vec<Line> {
        legs.iter().zip(choices).flat_map(|(leg, choice)| leg.0[*choice].clone()).collect()
    };
    let best = worded(&vec![0; legs.len()]);
    if is_right(&best) {
        return best;
    }
    let mut choices: Vec<usize> = legs.iter().map(|leg| leg.0.len() - 1).collect();
    for leg in (0..legs.len()).rev() {
        let literal = choices[leg];
        let is_better = |choice: &usize| {
            choices[leg] = *choice;
            is_right(&worded(&choices))
        };
        choices[leg] = (0..literal).find(is_better).unwrap_or(literal);
    }
    worded(&choices)
}

/// A leg is a walk up to where something happens, or one other command.
fn legs(bench: &Bench<'_>, log: &Log) -> Vec<Leg> {
    let (game, mut legs) = (&bench.description, Vec::new());
    for (place, agent) in bench.case.plan.parts.iter().map(|part| part.agent).enumerate() {
        let command = |step: usize| log.commands.get(step).and_then(|it| it[agent].as_ref());
        let stance = |step: usize| log.steps.get(step).map(|it| &it.stances[place]);
        let arrival = |step: usize| {
            let is_move =
                command(step).is_some_and(|it| Some(&it.action) == game.movement.action());
            let (before, after) = (stance(step)?, stance(step + 1)?);
            (is_move && before.position != after.position).then_some((before, after))
        };
        let mut start = 0;
        for step in 0..log.commands.len() {
            let before = step.checked_sub(1).and_then(command);
            if command(step).is_none() && before.is_some_and(|it| needs_release(it, game)) {
                start = step + 1;
                continue;
            }
            let last = || Statement::from(command(step).cloned());
            let mut wordings: Vec<Vec<Statement>> = Vec::new();
            if let Some((before, after)) = arrival(step) {
                let goes_on =
                    arrival(step + 1).is_some() || operated(game, command(step + 1)).is_some();
                if goes_on && !after.has_news && before.standing == after.standing {
                    continue;
                }
                wordings.extend(destinations(after).map(|it| vec![it]));
                // The last step may be one that no agent would take, such as through a wall.
                wordings.extend(
                    destinations(before).filter(|_| step > start).map(|it| vec![it, last()]),
                );
            } else if let Some(id) = operated(game, command(step)) {
                wordings.push(vec![Statement::Interact(id)]);
                let there =
                    stance(step).filter(|_| step > start).into_iter().flat_map(destinations);
                wordings.extend(there.map(|it| vec![it, last()]));
            }
            wordings.push((start..=step).map(|step| command(step).cloned().into()).collect());
            let lines =
                |all: Vec<_>| all.into_iter().map(|statement| Line { agent, statement }).collect();
            legs.push(Leg(wordings.into_iter().map(lines).collect()));
            start = step + 1;
        }
    }
    legs
}

fn operated(game: &Description, command: Option<&Command>) -> Option<Text> {
    let operates =
        |it: &&Command| game.kinds.iter().any(|kind| kind.operated_by.as_ref() == Some(&it.action));
    command.filter(operates)?.args.first()?.as_str().map(Text::from)
}

fn destinations(Stance { position, landmark, .. }: &Stance) -> impl Iterator<Item = Statement> {
    let [x, y, z] = [position.x, position.y, position.z].map(|it| (it * 100.0).round() / 100.0);
    let point = Statement::ReachPoint(Point::new(x, y, z));
    landmark.clone().map(Statement::Reach).into_iter().chain([point])
}
