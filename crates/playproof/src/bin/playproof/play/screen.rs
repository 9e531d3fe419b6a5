//! Drawing what the agent knows, as text.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard};

use console::Term;
use playproof_core::belief::{Belief, Known, holds};
use playproof_core::episode::{Observer, Step};
use playproof_input::printable;
use playproof_protocol::{Cell, Description, Field, Tile, Value};

use super::keys::{HELP, is_by_hand};
use super::player::operable;

const ENTER_OWN_SCREEN: &str = "\x1b[?1049h";
const LEAVE_OWN_SCREEN: &str = "\x1b[?1049l";
const HOME: &str = "\x1b[H";
const CLEAR_LINE_END: &str = "\x1b[K";
const CLEAR_BELOW: &str = "\x1b[J";

/// Observes play and shows it. Clones share one screen.
#[derive(Clone)]
pub struct Screen(Arc<Mutex<Shown>>);

struct Shown {
    agent: usize,
    properties: usize,
    tiles: BTreeMap<Cell, Tile>,
    /// The last picture, without the keys.
    picture: Vec<String>,
    is_won: bool,
}

impl Screen {
    pub fn open(agent: usize, properties: usize) -> Self {
        if is_by_hand() {
            _ = write!(io::stderr(), "{ENTER_OWN_SCREEN}");
        }
        let shown =
            Shown { agent, properties, tiles: BTreeMap::new(), picture: Vec::new(), is_won: false };
        Self(Arc::new(Mutex::new(shown)))
    }

    /// Gives the terminal back, and leaves the last picture on it.
    pub fn close(&self) {
        let leave = if is_by_hand() { LEAVE_OWN_SCREEN } else { "" };
        _ = writeln!(io::stderr(), "{leave}{}\n", self.shown().picture.join("\n"));
    }

    pub fn is_won(&self) -> bool {
        self.shown().is_won
    }

    fn shown(&self) -> MutexGuard<'_, Shown> {
        playproof_runner::parallel::locked(&self.0)
    }

    pub fn draw(&self, belief: &Belief, message: &str) {
        let (rows, columns) = Term::stderr().size();
        let mut shown = self.shown();
        let (heading, panel) = (heading(belief), panel(belief));
        // The map keeps its size whatever the panel holds, so that it doesn't jump.
        let height = i32::from(rows).saturating_sub(11).max(5);
        let map = shown.map(belief, i32::from(columns / 2).max(5), height);
        let text = |line: &String| printable(line).chars().take(columns.into()).collect();
        shown.picture =
            [vec![heading, String::new()], map, panel].concat().iter().map(text).collect();
        if is_by_hand() {
            let checking = format!("properties being checked: {}", shown.properties);
            let status = if message.is_empty() { checking } else { message.into() };
            let lines = shown
                .picture
                .iter()
                .cloned()
                .chain([status, HELP.into()].iter().map(text).collect::<Vec<_>>());
            let page: String = lines.map(|line| format!("{line}{CLEAR_LINE_END}\n")).collect();
            _ = write!(io::stderr(), "{HOME}{page}{CLEAR_BELOW}");
        } else if !message.is_empty() {
            _ = writeln!(io::stderr(), "step {}: {}", belief.step(), printable(message));
        }
    }
}

impl Observer for Screen {
    fn step(&mut self, step: &Step<'_>) {
        let mut shown = self.shown();
        let seen = &step.frame.observations[shown.agent];
        if seen.new_map {
            shown.tiles.clear();
        }
        shown.tiles.extend(seen.tiles.iter().copied());
        shown.is_won = step.frame.won;
        drop(shown);
        self.draw(step.agents[0].belief(), "");
    }
}

impl Shown {
    /// The known part of the agent's floor, or as much around the agent as fits.
    fn map(&self, belief: &Belief, width: i32, height: i32) -> Vec<String> {
        let me = belief.position().cell();
        let known = || self.tiles.keys().filter(|cell| cell.y == me.y);
        let window = |along: fn(&Cell) -> i32, size: i32| {
            let all = || known().chain([&me]).map(|cell| i64::from(along(cell)));
            let (least, most) = (all().min().unwrap_or(0), all().max().unwrap_or(0));
            let size = i64::from(size);
            let first = (i64::from(along(&me)) - size / 2).min(most + 1 - size).max(least);
            first as i32..=most.min(first + size - 1) as i32
        };
        let letters = letters(belief.description());
        let mut things = BTreeMap::new();
        for thing in shown_entities(belief) {
            let (kind, letter) =
                (&belief.description().kinds[thing.kind().0], letters[thing.kind().0]);
            let blocks = holds(&kind.blocks, kind, thing);
            things.insert(
                thing.position().cell(),
                if blocks { letter.to_ascii_uppercase() } else { letter },
            );
        }
        let sign = |cell: Cell| match (things.get(&cell), self.tiles.get(&cell)) {
            _ if cell == me => '@',
            (Some(letter), _) => *letter,
            (None, Some(tile)) if tile.walkable => '.',
            (None, Some(tile)) if tile.solid => '#',
            (None, Some(_)) => '~',
            (None, None) => ' ',
        };
        let columns = window(|cell| cell.x, width);
        let row = |z| {
            columns.clone().flat_map(|x| [sign(Cell::new(x, me.y, z)), ' ']).collect::<String>()
        };
        window(|cell| cell.z, height).map(|z| row(z).trim_end().into()).collect()
    }
}

/// What is in sight, and what stays where it was seen.
fn shown_entities(belief: &Belief) -> impl Iterator<Item = &Known> {
    belief.entities().filter(|it| it.in_sight() || !belief.description().kinds[it.kind().0].moves)
}

/// A letter for each kind: the first of its name that is still free.
fn letters(game: &Description) -> Vec<char> {
    let mut letters = Vec::new();
    for kind in &game.kinds {
        let own =
            kind.name.chars().filter(char::is_ascii_alphabetic).map(|it| it.to_ascii_lowercase());
        letters.push(own.chain('a'..='z').find(|it| !letters.contains(it)).unwrap_or('?'));
    }
    letters
}

fn values(fields: &[Field], values: &[Value]) -> String {
    let known = fields.iter().zip(values).filter(|(_, value)| !value.is_missing());
    known.map(|(field, value)| format!("  {} {value}", field.name)).collect()
}

fn heading(belief: &Belief) -> String {
    let game = belief.description();
    let ending = match (belief.won(), belief.over()) {
        (true, _) => "  WON",
        (_, true) => "  GAME OVER",
        _ => "",
    };
    let own = values(&game.agent_fields, belief.me().fields());
    let shared = values(&game.game_fields, belief.game().fields());
    format!("step {}  {} at {}{own}{shared}{ending}", belief.step(), belief.id(), belief.position())
}

fn panel(belief: &Belief) -> Vec<String> {
    let (game, letters) = (belief.description(), letters(belief.description()));
    let kinds: BTreeMap<_, _> = shown_entities(belief)
        .map(|it| (letters[it.kind().0], &game.kinds[it.kind().0].name))
        .collect();
    let legend: String = kinds.iter().map(|(letter, name)| format!("  {letter} {name}")).collect();
    let thing = |(place, it): (usize, &Known)| {
        format!(
            "  [{}] {}{}",
            place + 1,
            it.id(),
            values(&game.kinds[it.kind().0].fields, it.state().fields())
        )
    };
    let near: String = operable(belief).into_iter().enumerate().map(thing).collect();
    let events = belief.events().iter().map(|event| {
        format!(
            "  {}{}",
            event.name,
            event.entity.as_ref().map_or(String::new(), |id| format!(" ({id})"))
        )
    });
    vec![
        String::new(),
        format!("@ you{legend}  (capitals block the way)"),
        format!("in reach:{near}"),
        format!("happened:{}", events.collect::<String>()),
    ]
}
