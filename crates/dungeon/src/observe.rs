//! Filling frames: what each player sees, and the truth.

use std::sync::Arc;

use playproof_protocol::{
    Cell, Command, Entities, Frame, KindId, Link, Observation, Text, Tile, Value,
};

use crate::description::MOVE;
use crate::game::World;
use crate::options::Options;
use crate::players::landing_beyond;
use crate::state::{Player, State};
use crate::things::{BACK_SHRINE, ONWARD_SHRINE, Sort, Thing};

const PLAYER_KIND: KindId = KindId(Sort::Monster as usize + 1);

/// What one player has been told already.
#[derive(Clone, Default)]
pub(crate) struct Shown {
    tiles: Marks,
    /// The cells that it has looked round from. Walls never change, so once is enough.
    viewpoints: Marks,
    /// The things that it knows to be gone, and the shrines whose way it knows.
    news: Marks,
}

/// A set of small numbers that snapshots share until it is added to.
#[derive(Clone, Default)]
struct Marks(Arc<Vec<u64>>);

impl Marks {
    fn contains(&self, number: usize) -> bool {
        self.0.get(number / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    /// Tells whether the number is new.
    fn insert(&mut self, number: usize) -> bool {
        let is_new = !self.contains(number);
        if is_new {
            let words = Arc::make_mut(&mut self.0);
            words.resize(words.len().max(number / 64 + 1), 0);
            words[number / 64] |= 1 << (number % 64);
        }
        is_new
    }
}

impl Shown {
    pub fn nothing(options: &Options) -> Vec<Self> {
        vec![Self::default(); options.players]
    }
}

pub(crate) fn fill(world: &World, state: &State, shown: &mut [Shown], frame: &mut Frame) {
    let options = &world.options;
    (frame.over, frame.won) = (state.is_over(), state.is_won());
    frame.fields.extend([options.maze.size.into(), options.mazes.into(), state.cleansed.into()]);
    for ((me, shown), out) in state.players.iter().zip(shown).zip(&mut frame.observations) {
        out.position = me.cell.into();
        out.fields.extend(own_fields(me));
        show_ground(options, me.cell, shown, out);
        show_things(world, state, me.cell, shown, out);
        for other in state.players.iter().filter(|other| other.build.id != me.build.id) {
            match (options.maze.sees(me.cell, other.cell, options.sight), other.is_alive) {
                (true, true) => push_player(&mut out.entities, other, false),
                (true, false) => out.destroyed.push(other.build.id.into()),
                (false, _) => {}
            }
        }
    }
    if let Some(truth) = &mut frame.truth {
        // Players come first, since checks look them up most.
        state.players.iter().filter(|it| it.is_alive).for_each(|it| push_player(truth, it, true));
        for y in 0..options.mazes as i32 {
            let things = state.things(y).iter().zip(world.ids(y)).enumerate();
            for (index, (thing, id)) in things.filter(|(_, (thing, _))| thing.is_present) {
                push_thing(truth, id, index, thing, true);
            }
        }
    }
}

fn show_ground(options: &Options, eye: Cell, shown: &mut Shown, out: &mut Observation) {
    let (maze, sight) = (&options.maze, options.sight);
    let number = |cell: Cell| ((cell.y * maze.size + cell.z) * maze.size + cell.x) as usize;
    if maze.contains(eye) && shown.viewpoints.insert(number(eye)) {
        let span = |at: i32| (at - sight).max(0)..=(at + sight).min(maze.size - 1);
        for z in span(eye.z) {
            for cell in span(eye.x).map(|x| Cell::new(x, eye.y, z)) {
                if !shown.tiles.contains(number(cell)) && maze.sees(eye, cell, sight) {
                    shown.tiles.insert(number(cell));
                    out.tiles
                        .push((cell, if maze.is_wall(cell) { Tile::WALL } else { Tile::FLOOR }));
                }
            }
        }
    }
}

fn show_things(world: &World, state: &State, eye: Cell, shown: &mut Shown, out: &mut Observation) {
    let (maze, things) = (&world.options.maze, state.things(eye.y));
    for (index, (thing, id)) in things.iter().zip(world.ids(eye.y)).enumerate() {
        let never_existed = (eye.y, index) == (0, BACK_SHRINE);
        if never_existed || !maze.sees(eye, thing.cell, world.options.sight) {
            continue;
        }
        let mut is_news = || shown.news.insert(eye.y as usize * things.len() + index);
        if thing.is_present {
            push_thing(&mut out.entities, id, index, thing, false);
        } else if is_news() {
            out.destroyed.push(id.clone());
        }
        // The last shrine leads nowhere: cleansing it ends the game.
        if thing.sort == Sort::Shrine && thing.is_holy && !state.is_won() && is_news() {
            let here =
                if index == ONWARD_SHRINE { maze.far_end(eye.y) } else { maze.entrance(eye.y) };
            for from in [here.landing, here.flank] {
                let touch =
                    Command::new(MOVE).arg(thing.cell.x - from.x).arg(thing.cell.z - from.z);
                out.links.push(Link::new(from, landing_beyond(maze, eye.y, index)).by(touch));
            }
        }
    }
}

/// What is holy is a secret, which only the truth gives away.
fn push_thing(out: &mut Entities, id: &Text, index: usize, thing: &Thing, is_truth: bool) {
    let (id, kind, cell) = (id.clone(), KindId(thing.sort as usize), thing.cell);
    match thing.sort {
        Sort::Shrine => {
            out.push(id, kind, cell, [thing.is_holy.into(), (index == ONWARD_SHRINE).into()]);
        }
        Sort::Scroll => out.push(id, kind, cell, [is_truth.then_some(thing.is_holy).into()]),
        Sort::Monster => out.push(id, kind, cell, [thing.health.into()]),
        Sort::HealPotion | Sort::RagePotion => out.push(id, kind, cell, []),
    }
}

fn push_player(out: &mut Entities, player: &Player, is_truth: bool) {
    let holy_scrolls = is_truth.then(|| player.bag.iter().filter(|item| item.is_holy).count());
    let fields = [player.health.into(), holy_scrolls.into()];
    out.push(Text::new_static(player.build.id), PLAYER_KIND, player.cell, fields);
}

fn own_fields(me: &Player) -> [Value; 12] {
    [
        me.is_alive.into(),
        me.health.into(),
        me.build.health.into(),
        me.attack.into(),
        me.rage.into(),
        me.score.into(),
        me.kills.into(),
        me.bag.len().into(),
        me.build.bag_size.into(),
        me.carried(Sort::Scroll).into(),
        me.carried(Sort::HealPotion).into(),
        me.carried(Sort::RagePotion).into(),
    ]
}
