//! Finding which of a game's things is the player: the one that follows the inputs.

use std::collections::{BTreeMap, BTreeSet};

use playproof_core::episode::Checkpoint;
use playproof_core::goal::{Choice, Goal, Notes, Skill, Turn, by_skill};
use playproof_protocol::{Command, Description, Insight, KEYS_ACTION, Text, Value};

use super::motion::common_step;
use super::names;
use super::trials::{FIELD, Reading, Trial, Trials};
use super::vector::Vector;
use crate::moves::{Hold, Move};

/// How many moments are experimented at, and with how many inputs each.
const MOST_MOMENTS: usize = 14;
const MOST_INPUTS: usize = 14;
/// How many of those come before the confirming keys are tried in a row, and how often that is taken.
const LEADING: usize = 3;
const MOST_SHORTCUTS: usize = 6;
const MOST_WAITS: usize = 5;
const MOST_STEPS: u64 = 6_000;
/// An input is held for twice this many frames, and then let go for as many.
const FRAMES: u64 = 6;

/// What is `me`.
#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// The entity with this id.
    Entity(Text),
    /// The variables that hold its coordinates.
    Variables(Vec<Text>),
}

impl Body {
    /// The `player` watch that names it, in any engine's language.
    pub fn watch(&self) -> String {
        match self {
            Self::Entity(id) => Value::Text(id.clone()).to_string(),
            Self::Variables(names) => format!("[{}]", names.join(", ")),
        }
    }
}

/// Plays through the menus until something follows the inputs. The [`Body`], if there is one, is in
/// the outcome's notes.
pub fn find_body() -> Goal {
    by_skill(Finder::default()).named("find the player")
}

#[derive(Clone, Default)]
struct Finder {
    /// The experiments at the present moment. The first gives no input.
    trials: Option<Trials>,
    /// Whether the moment at which a trial ended has been offered for more of them.
    has_offered: bool,
    /// The moments to experiment at, each with how much was new there.
    moments: Vec<(f64, Checkpoint)>,
    news: f64,
    known: BTreeSet<(Text, u32)>,
    visited: usize,
    shortcuts: usize,
    waits: usize,
    best: Option<(f64, Body)>,
}

/// A score above which nothing better is looked for: it goes along for as long as a key is held.
const SURE: f64 = 10.0;

fn trial_of(command: Move, is_held: bool) -> Vec<Hold> {
    let (first, rest) = if is_held { (FRAMES, command.clone()) } else { (1, None) };
    let release = Hold { command: None, steps: 2 * FRAMES - first };
    vec![Hold { command, steps: first }, Hold { command: rest, steps: FRAMES }, release]
}

/// The inputs to try, the likeliest first.
fn inputs(insight: &Insight) -> Vec<Vec<Hold>> {
    let rank = |name: &str| {
        (
            names::interrupts(name),
            names::direction(name, true).level().length() == 0.0,
            !names::confirms(name),
        )
    };
    let keys = insight
        .keys
        .iter()
        .map(|key| (rank(key), Command::new(KEYS_ACTION).arg(key.clone()), true));
    let buttons =
        insight.buttons.iter().map(|it| (rank(it), Command::new("press").arg(it.clone()), false));
    let middle = insight.screen.map(|size| size.map(|side| (side / 2.0).floor()));
    let spots = insight.spots.iter().copied().take(6).chain(middle);
    let clicks = spots.map(|[x, y]| {
        ((false, true, true), Command::new("click").arg(x.round()).arg(y.round()), false)
    });
    let mut all: Vec<_> = buttons.chain(keys).chain(clicks).collect();
    all.sort_by_key(|(rank, ..)| *rank);
    all.into_iter()
        .take(MOST_INPUTS)
        .map(|(_, command, is_held)| trial_of(Some(command), is_held))
        .collect()
}

/// Taps the keys that usually go on, over and over.
fn confirming(insight: &Insight) -> Vec<Hold> {
    let keys = insight.keys.iter().filter(|key| names::confirms(key) || names::operates(key));
    let keys = keys.map(|key| Command::new(KEYS_ACTION).arg(key.clone()));
    let button = insight.buttons.iter().find(|label| names::confirms(label));
    let button = button.map(|label| Command::new("press").arg(label.clone()));
    let taps = button.into_iter().chain(keys.cycle().take(40));
    let rest = Hold { command: None, steps: 2 };
    let taps = taps.flat_map(|it| [Hold { command: Some(it), steps: 1 }, rest.clone()]);
    taps.chain([Hold { command: None, steps: 5 * FRAMES }]).collect()
}

/// Picks each of the first few items of a menu, since the one that starts play may be any.
fn picking(insight: &Insight) -> Vec<Vec<Hold>> {
    let find = |is_it: &dyn Fn(&str) -> bool| insight.keys.iter().find(|it| is_it(it));
    let confirming = find(&|it| it == "return").or_else(|| find(&names::confirms));
    let tap = |key: &Text| {
        let command = Some(Command::new(KEYS_ACTION).arg(key.clone()));
        [Hold { command, steps: 1 }, Hold { command: None, steps: 3 }]
    };
    let picks = [("down", 1), ("down", 2), ("right", 1), ("up", 1), ("down", 3)];
    let picks = picks.into_iter().filter_map(|(way, presses)| {
        let moving = find(&|it| names::is_arrow(it, way))?;
        let taps = std::iter::repeat_n(moving, presses).chain([confirming?]).flat_map(tap);
        Some(taps.chain([Hold { command: None, steps: 3 * FRAMES }]).collect())
    });
    picks.collect()
}

impl Finder {
    /// Whether to look further for a class that is named like a player. A cursor on a map of the
    /// levels follows the inputs too.
    fn awaits_a_player(&self, best: &Body, game: &Description) -> bool {
        self.visited < MOST_MOMENTS / 2
            && !names::is_player(&best.watch())
            && game.kinds.iter().any(|it| names::is_player(&it.name))
    }

    /// How many lines, variables and entities a trial was the first to show.
    fn count_news(&mut self, trial: &Trial) -> usize {
        let lines = trial.insights.iter().flat_map(|insight| &insight.lines);
        let lines = lines.flat_map(|(file, lines)| lines.iter().map(|line| (file.clone(), *line)));
        let things = trial
            .last()
            .into_iter()
            .flat_map(|it| it.places.keys())
            .map(|id| (Text::from(names::class_of(id)), 0));
        let texts = trial
            .last()
            .into_iter()
            .flat_map(|it| &it.values)
            .filter(|(_, value)| value.as_f64().is_none());
        let texts =
            texts.map(|(name, value)| (name.clone(), crate::key::digest(value.to_string()) as u32));
        lines.chain(things).chain(texts).filter(|fact| self.known.insert(fact.clone())).count()
    }
}

impl Skill for Finder {
    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        loop {
            let Some(trials) = &mut self.trials else {
                return if turn.belief.over() { Choice::Done } else { Choice::Save };
            };
            let count = trials.done.len();
            if let Some(choice) = trials.next(turn) {
                return choice;
            }
            if trials.done.len() > count {
                let trial = trials.done[count].clone();
                if let Some(insight) = trial.insights.last().filter(|_| count == 0) {
                    let game = turn.belief.description();
                    let is_allowed = |moves: &Vec<Hold>| {
                        moves[0].command.iter().all(|it| game.check_command(it).is_ok())
                    };
                    let mut planned: Vec<_> =
                        inputs(insight).into_iter().filter(is_allowed).collect();
                    planned.insert(planned.len().min(LEADING), confirming(insight));
                    planned.extend(picking(insight));
                    planned.push(vec![Hold { command: None, steps: 20 * FRAMES }]);
                    planned.into_iter().for_each(|moves| trials.add(moves));
                }
                let found = judge(&trials.done)
                    .filter(|it| self.best.as_ref().is_none_or(|best| it.0 > best.0));
                let is_through = trials.done.len() > LEADING || trials.is_finished();
                let is_sure = found.as_ref().or(self.best.as_ref()).is_some_and(|(score, body)| {
                    *score >= SURE && !self.awaits_a_player(body, turn.belief.description())
                });
                let is_enough = is_sure && is_through;
                if let Some((_, body)) = &found {
                    // The game may crash at any trial.
                    turn.lasting.notes = Notes::new(body.clone());
                }
                self.best = found.or(self.best.take());
                if is_enough {
                    return Choice::Done;
                }
                // With nothing new anywhere, waiting is what is left: for a logo, a fade or a countdown.
                let is_wait = trial.moves.len() == 1;
                self.waits += usize::from(is_wait);
                let is_patient = is_wait && self.waits <= MOST_WAITS;
                self.news = self.count_news(&trial) as f64 + if is_patient { 0.5 } else { 0.0 };
                // Most menus and dialogues give way to that, which saves trying each input in each.
                let is_shortcut = trial.moves.len() > 3 && self.shortcuts < MOST_SHORTCUTS;
                if is_shortcut && self.news > 0.0 && !turn.belief.over() && !is_sure {
                    let from = self.trials.take().map(|trials| trials.from);
                    self.moments.extend(from.map(|moment| (1.0, moment)));
                    self.shortcuts += 1;
                    return Choice::Save;
                }
                if self.news > 0.0 && count > 0 && !turn.belief.over() {
                    self.has_offered = true;
                    return Choice::Save;
                }
                continue;
            }
            self.visited += 1;
            self.moments.sort_by(|a, b| a.0.total_cmp(&b.0));
            let has_time =
                self.visited < MOST_MOMENTS && turn.lasting.allowance.cost.played < MOST_STEPS;
            match self.moments.pop().filter(|_| has_time) {
                Some((_, moment)) => {
                    self.trials = Some(Trials::new(moment, [trial_of(None, true)]))
                }
                None => return Choice::Done,
            }
        }
    }

    fn saved(&mut self, checkpoint: Checkpoint) {
        match std::mem::take(&mut self.has_offered) {
            true => self.moments.push((self.news, checkpoint)),
            false => self.trials = Some(Trials::new(checkpoint, [trial_of(None, true)])),
        }
    }
}

/// How far a thing was from where it would have been, at each reading of one trial.
type Response = [Vector; 3];

/// The thing that follows the inputs best, and how well.
fn judge(trials: &[Trial]) -> Option<(f64, Body)> {
    let (idle, others) = trials.split_first().filter(|(idle, _)| idle.readings.len() == 3)?;
    let is_held = |it: &&Trial| it.readings.len() == 3 && it.moves[1].command.is_some();
    let (mut entities, mut variables) = (BTreeMap::new(), BTreeMap::new());
    for trial in others.iter().filter(is_held) {
        let moves = [0, 1, 2].map(|at| entity_moves(&idle.readings[at], &trial.readings[at]));
        for id in moves[2].keys() {
            let response = moves.each_ref().map(|it| it.get(id).copied().unwrap_or_default());
            entities.entry(*id).or_insert_with(Vec::new).push(response);
        }
        for name in idle.readings[2].values.keys().filter(|name| !name.starts_with(FIELD)) {
            let number = |trial: &Trial, at: usize| trial.readings[at].values.get(name)?.as_f64();
            let change = |at| {
                Vector::RIGHT * number(trial, at).zip(number(idle, at)).map_or(0.0, |(a, b)| a - b)
            };
            variables.entry(name).or_insert_with(Vec::new).push([0, 1, 2].map(change));
        }
    }
    let all = &idle.readings[2];
    let entities = entities.iter().filter_map(|(id, responses)| {
        let peers =
            all.places.keys().filter(|it| names::class_of(it) == names::class_of(id)).count();
        let rank = 3.0 + 2.0 * f64::from(names::is_player(id)) - f64::from(peers > 1);
        Some((score(responses)? + rank, Body::Entity((*id).clone())))
    });
    let variables = variables.iter().filter_map(|(name, responses)| {
        let rank =
            f64::from(names::is_player(name)) - 4.0 * f64::from(names::is_beside_position(name));
        let score = score(responses)?;
        let (coordinates, rank) = match coordinates(name, all) {
            Some(coordinates) => (coordinates, rank),
            // Only a place goes both ways for as long as a key is held.
            None if score >= SURE + 2.5 => (vec![(*name).clone(), "0".into()], rank - 2.4),
            None => return None,
        };
        Some((score + rank - name.len() as f64 * 1e-3, Body::Variables(coordinates)))
    });
    entities.chain(variables).reduce(|best, next| if next.0 > best.0 { next } else { best })
}

/// Where each entity is against where it would have been, less what the whole level has shifted.
fn entity_moves<'a>(idle: &'a Reading, trial: &Reading) -> BTreeMap<&'a Text, Vector> {
    let vector = |at: &playproof_protocol::Point| Vector::new(at.x, at.y, at.z);
    let moves = idle
        .places
        .iter()
        .filter_map(|(id, at)| Some((id, vector(trial.places.get(id)?) - vector(at))));
    let moves: BTreeMap<_, _> = moves.collect();
    let steps: Vec<Vector> = moves.values().copied().collect();
    let shift = common_step(&steps, (steps.len() * 3).div_ceil(5)).unwrap_or_default();
    moves.into_iter().map(|(id, step)| (id, step - shift)).collect()
}

/// A place stays changed after the key is let go, unlike a speed. It changes more the longer the key
/// is held, unlike a menu's cursor. And two keys take it opposite ways.
fn score(responses: &[Response]) -> Option<f64> {
    let moved: Vec<&Response> = responses.iter().filter(|it| it[1].length() > 1e-6).collect();
    let lasts = |it: &&&Response| it[2].level().length() > 0.6 * it[1].level().length();
    let grows = |it: &&Response| it[1].level().length() > 1.3 * it[0].level().length();
    let lasting: Vec<&Response> = moved.iter().filter(lasts).copied().collect();
    let has_opposites = moved.iter().any(|a| moved.iter().any(|b| a[1].dot(b[1]) < 0.0));
    let travel = moved.iter().map(|it| it[1].length()).reduce(f64::max)?;
    let signs =
        [(lasting.iter().any(grows), 10.0), (has_opposites, 1.5), (!lasting.is_empty(), 1.0)];
    Some(
        signs.iter().map(|(holds, worth)| f64::from(*holds) * worth).sum::<f64>()
            + travel / (travel + 50.0),
    )
}

/// The variable as x, with its partners, if its name says that it has any.
fn coordinates(name: &str, reading: &Reading) -> Option<Vec<Text>> {
    const PARTNERS: [[&str; 3]; 7] = [
        ["x", "y", "z"],
        ["X", "Y", "Z"],
        ["[0]", "[1]", "[2]"],
        ["left", "top", "-"],
        ["col", "row", "-"],
        ["column", "row", "-"],
        ["c", "r", "-"],
    ];
    PARTNERS.iter().find_map(|[x, y, z]| {
        name.rmatch_indices(x).find_map(|(start, _)| {
            let partner =
                |axis: &str| Text::from([&name[..start], axis, &name[start + x.len()..]].concat());
            let is_number =
                |it: &Text| reading.values.get(it).is_some_and(|it| it.as_f64().is_some());
            let y = Some(partner(y)).filter(is_number)?;
            Some([name.into(), y].into_iter().chain(Some(partner(z)).filter(is_number)).collect())
        })
    })
}
