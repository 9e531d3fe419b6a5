//! What the players are after, and what each step earns them.

use std::collections::BTreeMap;
use std::str::FromStr;

use playproof_input::{Diagnostic, suggestion};
use playproof_protocol::{Description, Entities, Entity, Frame, Point, Text, Value};

use crate::Result;
use crate::learning::{End, Environment, Graph, Scorer};

const MOST_TARGETS: usize = 64;
const TARGET: &str = "target";
const ACTION: &str = "action";
const STEP: &str = "step";

/// A behaviour, given by who decides and what they are paid for: `team:target=100,action=-1`.
#[derive(Clone, Debug, PartialEq)]
pub struct Rewards {
    /// Whether one learner moves both players and gets both rewards.
    pub is_team: bool,
    amounts: BTreeMap<String, f64>,
}

impl FromStr for Rewards {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let (learners, terms) = text.split_once(':').unwrap_or((text, ""));
        let is_team =
            match learners.trim() {
                "team" => true,
                "solo" => false,
                _ => return Err(
                    "expected a recording, or `team` or `solo` and rewards, as in `team:hurt=-20`"
                        .into(),
                ),
            };
        let mut amounts = BTreeMap::from([(TARGET.to_owned(), 100.0), (ACTION.to_owned(), -1.0)]);
        for term in terms.split(',').filter(|term| !term.trim().is_empty()) {
            let (name, amount) = term.split_once('=').unwrap_or((term, ""));
            let amount = amount.trim().parse().ok().filter(|it: &f64| it.abs() <= 1e6);
            amounts.insert(
                name.trim().into(),
                amount.ok_or(format!("`{term}` is not NAME=NUMBER, up to a million"))?,
            );
        }
        Ok(Self { is_team, amounts })
    }
}

impl Rewards {
    pub(super) fn amount(&self, name: &str) -> f64 {
        self.amounts.get(name).copied().unwrap_or(0.0)
    }

    /// Values closer than this are tied: a quarter of the smallest reward.
    pub(super) fn tie(&self) -> f32 {
        self.amounts
            .values()
            .map(|it| it.abs())
            .filter(|it| *it > 0.0)
            .reduce(f64::min)
            .unwrap_or(0.0) as f32
            / 4.0
    }
}

/// Something that a player can be paid for, besides acting.
#[derive(Clone, Debug)]
enum Source {
    Target,
    Event(Text),
    /// The rise in one of its own fields.
    Field(usize),
}

#[derive(Clone, Debug)]
pub struct Target {
    pub id: Text,
    pub at: Point,
    fields: Vec<Value>,
}

/// Counts what each step yields to each player.
pub struct Earnings {
    pub targets: Vec<Target>,
    sources: Vec<(String, Source)>,
    /// Each distinct yield: for each source, what each player got. The first is nothing.
    yields: Vec<Vec<[f64; 2]>>,
    numbers: BTreeMap<Vec<[u64; 2]>, u32>,
    scratch: Vec<[f64; 2]>,
}

fn in_view(frame: &Frame) -> impl Iterator<Item = Entity<'_>> {
    let views =
        frame.observations.iter().map(|seen| &seen.entities).filter(|_| frame.truth.is_none());
    frame.truth.iter().chain(views).flat_map(Entities::iter)
}

/// The entities that have an id, a kind or a `field=value` among `selectors`.
fn targets(env: &Environment<'_>, selectors: &[String]) -> Result<Vec<Target>> {
    let mut targets: Vec<Target> = Vec::new();
    for selector in selectors {
        let is_selected = |entity: &Entity<'_>| {
            let Some(kind) = env.description.kinds.get(entity.kind.0) else { return false };
            let mut fields = kind.fields.iter().zip(entity.fields);
            let shown =
                |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            *entity.id == selector
                || kind.name == selector
                || fields.any(|(field, value)| {
                    format!("{}={}", field.name, shown(value)).eq_ignore_ascii_case(selector)
                })
        };
        let mut selected = in_view(&env.frame).filter(is_selected).peekable();
        if selected.peek().is_none() {
            return Err(Diagnostic::error(format!("the level has no target: nothing at its start is `{selector}`"))
                .help("name the targets with `--target`, by id, kind or `field=value`; `--target win` is for winning"));
        }
        for Entity { id, position, fields, .. } in selected {
            if targets.iter().all(|target| target.id != *id) {
                targets.push(Target { id: id.clone(), at: position, fields: fields.to_vec() });
            }
            if targets.len() > MOST_TARGETS {
                return Err(Diagnostic::error(format!(
                    "the state space is too large to learn: over {MOST_TARGETS} targets"
                )));
            }
        }
    }
    Ok(targets)
}

fn source(name: &str, game: &Description) -> Result<Source> {
    let field = game.agent_fields.iter().position(|field| field.name == name).map(Source::Field);
    let event = game.events.iter().find(|event| *event == name).cloned().map(Source::Event);
    field.or(event).ok_or_else(|| {
        let names = game.events.iter().chain(game.agent_fields.iter().map(|field| &field.name));
        Diagnostic::error(format!("the game has no event or field `{name}` to reward")).help(
            suggestion(name, [TARGET, ACTION, STEP].into_iter().chain(names.map(Text::as_str))),
        )
    })
}

impl Earnings {
    /// With no selectors, winning the game is the one target.
    pub fn new<'a>(
        env: &Environment<'_>,
        selectors: &[String],
        rewards: impl Iterator<Item = &'a Rewards>,
    ) -> Result<Self> {
        let mut sources = vec![(TARGET.to_owned(), Source::Target)];
        for name in rewards.flat_map(|rewards| rewards.amounts.keys()) {
            if ![ACTION, STEP].contains(&name.as_str()) && sources.iter().all(|it| it.0 != *name) {
                sources.push((name.clone(), source(name, &env.description)?));
            }
        }
        let nothing = vec![[0.0; 2]; sources.len()];
        let (targets, numbers) = (targets(env, selectors)?, BTreeMap::new());
        Ok(Self { targets, sources, yields: vec![nothing.clone()], numbers, scratch: nothing })
    }

    pub fn pays_for(&self, name: &str) -> bool {
        self.sources.iter().any(|it| it.0 == name)
    }

    pub fn wages(&self, rewards: &Rewards, graph: &Graph) -> Wages {
        let pay = |counts: &Vec<[f64; 2]>| {
            let paid = |player: usize| {
                self.sources
                    .iter()
                    .zip(counts)
                    .map(move |(it, count)| rewards.amount(&it.0) * count[player])
            };
            [0, 1].map(|player| paid(player).sum::<f64>() as f32)
        };
        let cost = |choice: usize| {
            (rewards.amount(STEP) + if choice > 0 { rewards.amount(ACTION) } else { 0.0 }) as f32
        };
        Wages {
            by_yield: self.yields.iter().map(pay).collect(),
            by_move: (0..graph.width).map(|it| graph.split(it).map(cost)).collect(),
        }
    }
}

/// The player who reached a target: who operated it, or else who an event names, or else the nearest.
fn achiever(env: &Environment<'_>, target: &Target) -> usize {
    let names_it = |agent: usize| {
        env.commands[agent]
            .iter()
            .flat_map(|it| &it.args)
            .any(|arg| arg.as_str() == Some(&target.id))
    };
    let is_told = |agent| {
        env.frame
            .events
            .iter()
            .any(|it| it.agent == Some(agent) && it.entity.as_ref() == Some(&target.id))
    };
    let [first, second] = [0, 1].map(|player| {
        let agent = env.players[player];
        (
            !names_it(agent),
            !is_told(agent),
            env.frame.observations[agent].position.distance(target.at),
        )
    });
    usize::from(second < first)
}

impl Scorer for Earnings {
    type Before = [Vec<Value>; 2];

    fn before(&self, env: &Environment<'_>) -> Self::Before {
        [0, 1].map(|player| env.frame.observations[env.players[player]].fields.clone())
    }

    fn judge(
        &mut self,
        env: &Environment<'_>,
        before: &Self::Before,
        mut reached: u64,
    ) -> (u32, u64) {
        let (frame, mut claims) = (&env.frame, [0.0; 2]);
        for (place, target) in self.targets.iter().enumerate() {
            let is_gone = || {
                frame.truth.is_some()
                    || frame.observations.iter().any(|it| it.destroyed.contains(&target.id))
            };
            let now = || in_view(frame).find(|entity| *entity.id == target.id);
            if reached >> place & 1 == 0
                && now().map_or_else(is_gone, |now| now.fields != target.fields)
            {
                reached |= 1 << place;
                claims[achiever(env, target)] += 1.0;
            }
        }
        if self.targets.is_empty() && frame.won {
            let winner = frame.events.iter().rev().find_map(|event| event.agent);
            claims =
                [0, 1].map(|player| winner.map_or(0.5, |it| f64::from(it == env.players[player])));
        }
        for ((_, source), counts) in self.sources.iter().zip(&mut self.scratch) {
            *counts = [0, 1].map(|player| {
                let agent = env.players[player];
                let number = |fields: &[Value], field: usize| {
                    fields.get(field).and_then(Value::as_f64).unwrap_or(0.0)
                };
                match source {
                    Source::Target => claims[player],
                    Source::Event(name) => frame
                        .events
                        .iter()
                        .filter(|it| it.name == *name && it.agent.is_none_or(|it| it == agent))
                        .count() as f64,
                    Source::Field(field) => {
                        number(&frame.observations[agent].fields, *field)
                            - number(&before[player], *field)
                    }
                }
            });
        }
        if self.scratch == self.yields[0] {
            return (0, reached);
        }
        let key = self.scratch.iter().map(|counts| counts.map(f64::to_bits)).collect();
        let number = self.numbers.entry(key).or_insert_with(|| {
            self.yields.push(self.scratch.clone());
            self.yields.len() as u32 - 1
        });
        (*number, reached)
    }

    fn end(&self, frame: &Frame, reached: u64) -> End {
        let is_done = if self.targets.is_empty() {
            frame.won
        } else {
            reached.count_ones() as usize == self.targets.len()
        };
        if is_done {
            End::Won
        } else if frame.over {
            End::Lost
        } else {
            End::Open
        }
    }
}

/// What each player is paid under one behaviour.
pub struct Wages {
    by_yield: Vec<[f32; 2]>,
    by_move: Vec<[f32; 2]>,
}

impl Wages {
    #[inline]
    pub fn of(&self, joint: usize, yielded: usize) -> [f32; 2] {
        let (earned, spent) = (self.by_yield[yielded], self.by_move[joint]);
        [earned[0] + spent[0], earned[1] + spent[1]]
    }
}
