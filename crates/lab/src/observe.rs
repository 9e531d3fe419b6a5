//! Filling frames: what each player sees, and the truth.

use playproof_protocol::{Cell, Entities, Frame, KindId, Link, Observation, Still, Tile, Value};

use crate::bits::Bits;
use crate::level::World;
use crate::sight::{Eye, Sight};
use crate::state::{Player, State};
use crate::terrain::{BLOCK, SIDES, Terrain};
use crate::things::{Colour, Sort};

const SECONDS_PER_STEP: f64 = 0.5;
/// Views are kept for a square of this many cells a side, which wraps round.
const REMEMBERED: i32 = 32;

/// Fills frames, and remembers recent views so that standing or returning costs no rays.
pub(crate) struct Observer {
    pub sight: Sight,
    /// One set for each player, made when it is first needed.
    views: Vec<Vec<View>>,
    /// Counts the jumps in time, after which no view holds.
    era: u64,
    fresh: Vec<Cell>,
    /// The truth of the fixed things, and the `State::switched` that it holds for.
    fixed: Option<(Bits, Still)>,
}

#[derive(Clone, Default)]
struct View {
    /// The cell, `Observer::era` and `State::door_moves` that it holds for.
    key: Option<(Cell, u64, u64)>,
    /// The fixed things in sight.
    things: Vec<usize>,
}

impl Observer {
    pub fn new(sight: Sight) -> Self {
        Self { sight, views: Vec::new(), era: 0, fresh: Vec::new(), fixed: None }
    }

    pub fn forget(&mut self) {
        self.era += 1;
    }

    pub fn fill(&mut self, world: &World, state: &mut State, frame: &mut Frame) {
        frame.time = Some(state.now as f64 * SECONDS_PER_STEP);
        (frame.over, frame.won) = (state.is_over(), state.won);
        self.views.resize_with(state.players.len(), || {
            vec![View::default(); (REMEMBERED * REMEMBERED) as usize]
        });
        for (player, observation) in (0..state.players.len()).zip(&mut frame.observations) {
            self.observe(world, state, player, observation);
        }
        if let Some(truth) = &mut frame.truth {
            let things = &world.things;
            self.fixed.take_if(|(switched, _)| !switched.is_clone_of(&state.switched));
            let (_, fixed) = self.fixed.get_or_insert_with(|| {
                let mut all = Entities::default();
                let fixed = (0..things.all.len()).filter(|thing| !things.all[*thing].sort.moves());
                fixed.for_each(|thing| push_fixed(&mut all, world, state, thing));
                (state.switched.clone(), Still::new(all))
            });
            truth.begin_with(fixed);
            (0..things.agents.len()).for_each(|player| push_player(truth, world, state, player));
            (0..things.creatures.len()).for_each(|it| push_creature(truth, world, state, it));
        }
    }

    fn observe(&mut self, world: &World, state: &mut State, player: usize, out: &mut Observation) {
        let me = &state.players[player];
        let (cell, reach) = (me.cell, self.sight.reach);
        out.position = cell.into();
        out.fields.extend(player_fields(me));

        let eye = Eye { world, state, sight: self.sight, cell };
        let slot = cell.z % REMEMBERED * REMEMBERED + cell.x % REMEMBERED;
        let view = &mut self.views[player][slot as usize];
        let key = Some((cell, self.era, state.door_moves));
        if view.key != key {
            view.key = key;
            view.things.clear();
            for blocks in world.terrain.blocks_near(cell, reach) {
                let near = world.things.in_blocks(blocks).iter();
                view.things.extend(near.filter(|thing| {
                    let thing = &world.things.all[**thing];
                    eye.sees(thing.cell)
                        || (thing.sort == Sort::Button && sees_past_corner(&eye, thing.cell))
                }));
            }
            find_fresh_ground(&eye, &me.shown, &mut self.fresh);
        }

        view.things.iter().for_each(|thing| push_fixed(&mut out.entities, world, state, *thing));
        for (other, Player { cell, .. }) in state.players.iter().enumerate() {
            if other != player && eye.sees(*cell) {
                push_player(&mut out.entities, world, state, other);
            }
        }
        for creature in state.crowd.near(world, cell, reach) {
            if eye.sees(state.crowd.get(creature).cell) {
                push_creature(&mut out.entities, world, state, creature);
            }
        }
        for cell in self.fresh.drain(..) {
            show_ground(&world.terrain, cell, &mut state.players[player].shown, out);
        }
    }
}

/// Whether ground is in sight from which `button` can be pressed past the corner of two walls. A
/// wired game must show all that can be operated.
fn sees_past_corner(eye: &Eye, button: Cell) -> bool {
    let (terrain, Cell { x, y, z }) = (&eye.world.terrain, button);
    [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().any(|(dx, dz)| {
        let stand = Cell::new(x + dx, y, z + dz);
        terrain.is_wall(Cell::new(x + dx, y, z))
            && terrain.is_wall(Cell::new(x, y, z + dz))
            && terrain.is_ground(stand)
            && eye.sees(stand)
    })
}

/// Finds the ground in sight that is not yet shown. Ground that is shown costs no ray.
fn find_fresh_ground(eye: &Eye, shown: &Bits, fresh: &mut Vec<Cell>) {
    let (terrain, reach) = (&eye.world.terrain, eye.sight.reach);
    for y in terrain.storeys().iter().copied().filter(|y| (y - eye.cell.y).abs() <= reach) {
        for block in terrain.blocks_near(eye.cell, reach).flatten() {
            let word = terrain.word(block, y);
            let mut unshown = terrain.ground_in(word) & !shown.word(word);
            if unshown == 0 {
                continue;
            }
            let corner = terrain.corner(block, y);
            while unshown != 0 {
                let bit = unshown.trailing_zeros() as i32;
                unshown &= unshown - 1;
                let cell = Cell::new(corner.x + bit % BLOCK, y, corner.z + bit / BLOCK);
                if eye.sees(cell) {
                    fresh.push(cell);
                }
            }
        }
    }
}

/// Reports a ground cell with its links and whatever bounds it, so that no wall looks unexplored.
fn show_ground(terrain: &Terrain, cell: Cell, shown: &mut Bits, out: &mut Observation) {
    shown.insert(terrain.bit(cell));
    out.tiles.push((cell, terrain.tile(cell)));
    for side in SIDES {
        let beside = cell.toward(side);
        if !terrain.is_ground(beside) && shown.insert(terrain.bit(beside)) {
            out.tiles
                .push((beside, if terrain.is_wall(beside) { Tile::WALL } else { Tile::BLOCKED }));
        }
        if let Some(end) = terrain.exit(cell, side).filter(|end| end.y != cell.y) {
            out.links.push(Link::new(cell, end));
        }
    }
}

fn push_fixed(out: &mut Entities, world: &World, state: &State, index: usize) {
    let all = &world.things.all;
    let thing = &all[index];
    let (id, kind, cell) = (thing.id.clone(), KindId(thing.sort as usize), thing.cell);
    let is_switched = state.switched.contains(index);
    match thing.sort {
        Sort::Door => out.push(id, kind, cell, [is_switched.into()]),
        Sort::Flag => out.push(id, kind, cell, [(!is_switched).into(), thing.is_finish.into()]),
        Sort::Button => {
            let [text, red, green, blue] = thing.colour.map(colour_fields).unwrap_or_default();
            out.push(id, kind, cell, [is_switched.into(), text, red, green, blue]);
        }
        Sort::Screen => {
            let lit = thing.inputs.iter().filter(|button| state.switched.contains(**button));
            let colour =
                lit.filter_map(|it| all[*it].colour).fold(Colour::default(), Colour::mixed);
            out.push(id, kind, cell, colour_fields(colour));
        }
        _ => out.push(id, kind, cell, []),
    }
}

fn push_player(out: &mut Entities, world: &World, state: &State, index: usize) {
    let (thing, player) = (&world.things.all[world.things.agents[index]], &state.players[index]);
    out.push(thing.id.clone(), KindId(thing.sort as usize), player.cell, player_fields(player));
}

fn push_creature(out: &mut Entities, world: &World, state: &State, index: usize) {
    let thing = &world.things.all[world.things.creatures[index]];
    out.push(thing.id.clone(), KindId(thing.sort as usize), state.crowd.get(index).cell, []);
}

fn player_fields(player: &Player) -> [Value; 2] {
    [player.health.into(), player.score.into()]
}

fn colour_fields(colour: Colour) -> [Value; 4] {
    let [red, green, blue] = colour.0.map(|channel| (f64::from(channel) / 255.0).into());
    [colour.text().into(), red, green, blue]
}
