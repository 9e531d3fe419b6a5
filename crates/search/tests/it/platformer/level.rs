//! Generated levels, and their rules of movement.

use std::collections::BinaryHeap;

use playproof_core::random::Random;
use rustc_hash::FxHashSet;

pub const TILE: f64 = 32.0;
pub const SIZE: [f64; 2] = [22.0, 28.0];
const ROWS: usize = 18;

#[derive(Clone, Copy, Debug)]
pub struct Physics {
    speed: f64,
    /// The share of the wanted speed that is gained in a frame, on the ground and in the air.
    grip: [f64; 2],
    gravity: f64,
    jump: f64,
    /// Whether letting go cuts a jump short.
    is_variable: bool,
    air_jumps: u8,
    widest_pit: usize,
}

pub const FAMILIES: [Physics; 4] = [
    Physics {
        speed: 4.0,
        grip: [1.0, 1.0],
        gravity: 0.6,
        jump: 11.0,
        is_variable: false,
        air_jumps: 0,
        widest_pit: 4,
    },
    Physics {
        speed: 5.0,
        grip: [0.06, 0.04],
        gravity: 0.5,
        jump: 10.0,
        is_variable: true,
        air_jumps: 0,
        widest_pit: 5,
    },
    Physics {
        speed: 3.5,
        grip: [0.4, 0.3],
        gravity: 0.7,
        jump: 9.0,
        is_variable: false,
        air_jumps: 1,
        widest_pit: 4,
    },
    Physics {
        speed: 3.0,
        grip: [1.0, 0.0],
        gravity: 0.45,
        jump: 8.5,
        is_variable: false,
        air_jumps: 0,
        widest_pit: 3,
    },
];

#[derive(Clone)]
pub struct Level {
    pub physics: Physics,
    /// Columns of `#` for ground, `^` for spikes and ` ` for air.
    tiles: Vec<[u8; ROWS]>,
    pub start: [f64; 2],
    pub key: [f64; 2],
    pub door: [f64; 2],
    pub coins: Vec<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Hero {
    pub at: [f64; 2],
    pub velocity: [f64; 2],
    pub on_ground: bool,
    pub jumps_left: u8,
    was_jumping: bool,
}

fn centre(column: usize, row: usize) -> [f64; 2] {
    [(column as f64 + 0.5) * TILE, (row as f64 + 0.5) * TILE]
}

impl Level {
    /// With `chasm`, one pit before the door is wider than any jump.
    pub fn new(seed: u64, chasm: bool) -> Self {
        let (physics, mut random) =
            (FAMILIES[seed as usize % FAMILIES.len()], Random::new(seed, 0));
        let (mut tiles, mut coins, mut top) = (Vec::new(), Vec::new(), 14);
        let column = |top: usize| std::array::from_fn(|row| if row >= top { b'#' } else { b' ' });
        let (key_after, mut key) = (15 + random.below(55), None);
        tiles.extend([column(top); 7]);
        while tiles.len() < 85 {
            match random.below(5) {
                _ if key.is_none() && tiles.len() >= key_after => {
                    // Three ledges lead up and back to the key.
                    let first = tiles.len();
                    tiles.extend([column(top); 10]);
                    for (step, left) in [7, 4, 1].into_iter().enumerate() {
                        (0..2).for_each(|it| tiles[first + left + it][top - 2 * step - 2] = b'#');
                    }
                    key = Some(centre(first + 1, top - 7));
                }
                0 | 1 => tiles.extend(vec![column(ROWS); 2 + random.below(physics.widest_pit - 1)]),
                2 => {
                    let mut spikes = column(top);
                    spikes[top - 1] = b'^';
                    tiles.extend(vec![spikes; 1 + random.below(2)]);
                }
                3 => {
                    let gap = [column(ROWS); 2];
                    tiles.extend([&gap[..], &[column(top)], &gap[..]].concat());
                }
                _ => top = (top + random.below(5)).saturating_sub(2).clamp(10, 15),
            }
            coins.push(centre(tiles.len() + 1, top - 1));
            tiles.extend(vec![column(top); 2 + random.below(4)]);
        }
        tiles.extend(vec![column(ROWS); if chasm { 14 } else { 0 }]);
        tiles.extend([column(top); 4]);
        // Every third door is back at the start.
        let door =
            if seed % 3 == 2 && !chasm { centre(0, 13) } else { centre(tiles.len() - 2, top - 1) };
        Self { physics, tiles, start: centre(3, 13), key: key.unwrap(), door, coins }
    }

    fn touches(&self, [x, y]: [f64; 2], [width, height]: [f64; 2], tile: u8) -> bool {
        let span = |at: f64, side: f64| {
            ((at - side / 2.0) / TILE).floor() as i64
                ..=((at + side / 2.0 - 0.01) / TILE).floor() as i64
        };
        span(x, width).any(|column| {
            match usize::try_from(column).ok().and_then(|it| self.tiles.get(it)) {
                None => tile == b'#',
                Some(tiles) => span(y, height).any(|row| tiles.get(row as usize) == Some(&tile)),
            }
        })
    }

    pub fn hero(&self) -> Hero {
        Hero { at: self.start, ..Hero::default() }
    }

    /// Plays a frame, and tells whether the hero lives.
    pub fn advance(&self, hero: &mut Hero, steer: f64, jumps: bool) -> bool {
        let Physics { speed, grip, gravity, jump, is_variable, air_jumps, .. } = self.physics;
        let [vx, vy] = &mut hero.velocity;
        *vx += (steer * speed - *vx) * grip[usize::from(!hero.on_ground)];
        *vx *= f64::from(vx.abs() > 0.05);
        if jumps && !hero.was_jumping && (hero.on_ground || hero.jumps_left > 0) {
            (*vy, hero.jumps_left) =
                (-jump, if hero.on_ground { air_jumps } else { hero.jumps_left - 1 });
        }
        *vy = (*vy + gravity).clamp(if is_variable && !jumps { -3.0 } else { -jump }, 14.0);
        (hero.was_jumping, hero.on_ground) = (jumps, false);
        for (axis, side) in SIZE.into_iter().enumerate() {
            let step = hero.velocity[axis];
            hero.at[axis] += step;
            if self.touches(hero.at, SIZE, b'#') {
                let edge = (hero.at[axis] + step.signum() * side / 2.0) / TILE;
                let edge = if step > 0.0 { edge.floor() } else { edge.ceil() } * TILE;
                (hero.at[axis], hero.velocity[axis]) = (edge - step.signum() * side / 2.0, 0.0);
                hero.on_ground = axis == 1 && step > 0.0;
            }
        }
        let feet = [hero.at[0], hero.at[1] - 14.0];
        hero.at[1] < (ROWS + 2) as f64 * TILE && !self.touches(feet, [12.0, 24.0], b'^')
    }

    /// Whether a best-first search of the rules themselves finds a way to the key and then the door.
    pub fn can_be_won(&self) -> bool {
        let (mut states, mut seen) = (vec![(self.hero(), false)], FxHashSet::default());
        let mut queue = BinaryHeap::from([(0, 0)]);
        while let Some((_, index)) = queue.pop() {
            for (steer, jumps) in
                [-1.0, 0.0, 1.0].into_iter().flat_map(|it| [(it, false), (it, true)])
            {
                let (mut hero, mut has_key) = states[index];
                let lives = (0..3).all(|_| self.advance(&mut hero, steer, jumps));
                has_key |= is_on(hero.at, self.key);
                if lives && has_key && is_on(hero.at, self.door) {
                    return true;
                }
                let rough = [
                    hero.at[0] / 6.0,
                    hero.at[1] / 8.0,
                    hero.velocity[0] / 2.0,
                    hero.velocity[1] / 3.0,
                ];
                if lives
                    && seen.insert((
                        rough.map(|it| it.round() as i64),
                        (hero.jumps_left, hero.on_ground),
                        jumps,
                        has_key,
                    ))
                {
                    let [x, y] = if has_key { self.door } else { self.key };
                    let distance = (hero.at[0] - x).abs() + (hero.at[1] - y).abs();
                    queue.push((i64::from(has_key) * 100_000 - distance as i64, states.len()));
                    states.push((hero, has_key));
                }
            }
        }
        false
    }
}

pub fn is_on(hero: [f64; 2], thing: [f64; 2]) -> bool {
    (hero[0] - thing[0]).abs() < 18.0 && (hero[1] - thing[1]).abs() < 22.0
}
