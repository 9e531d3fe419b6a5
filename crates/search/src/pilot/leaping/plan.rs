//! Choosing a run-up and a jump, by where they might land.

use std::sync::Arc;

use playproof_core::random::Random;
use rustc_hash::FxHashMap;

use super::chart::{Chart, Square};
use super::flights::Flight;
use super::{Beat, Leaping};
use crate::key::digest;
use crate::pilot::archive::World;
use crate::pilot::dice::Dice;
use crate::pilot::motion::{Motion, Physics};
use crate::pilot::vector::Vector;

const LONGEST_RUN_UP: f64 = 0.8;
/// Getting nearer by so many grains makes a landing e times as good.
const STRIDE: f64 = 8.0;

/// What a plan is judged by.
#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    pub leaping: &'a Leaping,
    pub level: u64,
    pub physics: &'a Physics,
    pub world: &'a World,
    /// The regions that the player has been in, and whether it has stood there.
    pub places: &'a FxHashMap<[i64; 3], (Vector, bool)>,
    pub target: Option<Vector>,
    pub heading: Vector,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub worth: f64,
    /// 1 for right, and -1 for left.
    pub way: f64,
    /// The x that the player runs to, and about how many frames that takes.
    pub until: f64,
    pub frames: u64,
    /// The jump from there, if there is one.
    pub beats: Option<Arc<[Beat]>>,
    /// Stands for that jump from that place.
    pub key: u64,
    /// The landing that most of its worth comes from.
    pub hope: Vector,
}

impl Outlook<'_> {
    /// The best of all plans, give or take some chance.
    pub fn plan(&self, motion: &Motion, random: &mut Random) -> Option<Plan> {
        let (chart, start) = (self.leaping.charts.get(&self.level)?, motion.at?);
        let flights: Vec<&Flight> = self.leaping.flights.reliable().collect();
        let grain = self.physics.grain();
        let slack = flights.iter().map(|it| it.speed).fold(grain * 0.1, f64::max) * 0.13;
        let moods: Vec<f64> = flights.iter().map(|_| random.between(0.8, 1.0)).collect();
        let mut best: Option<Plan> = None;
        for way in [1.0, -1.0] {
            let (mut at, mut speed, mut odds) = (start, motion.velocity.x * way, 1.0);
            let (mut weighed, mut prize) = (f64::MAX, 0.0_f64);
            for frames in 0..=motion.frames(LONGEST_RUN_UP) {
                let faster = self.leaping.run_up.next(speed, grain);
                let ahead = at + Vector::RIGHT * (faster * way);
                let footing = self.footing(chart, at, ahead);
                let mut offer = |(worth, hope): (f64, Vector),
                                 until: f64,
                                 beats: Option<&Arc<[Beat]>>,
                                 key: u64| {
                    if best.as_ref().is_none_or(|it| worth > it.worth) {
                        best = Some(Plan {
                            worth,
                            way,
                            until,
                            frames,
                            beats: beats.cloned(),
                            key,
                            hope,
                        });
                    }
                };
                if (at.x - weighed).abs() >= chart.side * 0.7 || footing < 0.5 || frames == 1 {
                    weighed = at.x;
                    let odds = odds * random.between(0.9, 1.0);
                    let place = digest((chart.square(at), way > 0.0, footing < 0.5));
                    for (flight, mood) in flights.iter().zip(&moods) {
                        if (flight.speed - speed).abs() <= slack {
                            let from = at - Vector::RIGHT * (flight.lag * way);
                            let key = place ^ flight.shape;
                            let (worth, hope) = match chart.outcomes.get(&key) {
                                Some(end) => {
                                    end.map_or((0.0, at), |it| (self.worth(start, it), it))
                                }
                                None => self.land(chart, flight, way, [start, from]),
                            };
                            offer(
                                (odds * mood * (prize + worth), hope),
                                from.x,
                                Some(&flight.beats),
                                key,
                            );
                        }
                    }
                    prize = prize.max(self.prize(at));
                    if (at.x - start.x) * way > grain {
                        offer((odds * (prize + 0.8 * self.worth(start, at)), at), at.x, None, 0);
                    }
                }
                odds *= footing * 0.994;
                if odds < 0.15 {
                    break;
                }
                (at, speed) = (ahead, faster);
            }
        }
        best
    }

    /// The chance that the player can walk on from `at` to `ahead`.
    fn footing(&self, chart: &Chart, at: Vector, ahead: Vector) -> f64 {
        let (here, there) = (chart.square(at), chart.square(ahead));
        let cell = chart.cell(there);
        let is_trodden = cell.ground.is_some_and(|[left, right]| {
            (f64::from(left) - 0.01..=f64::from(right) + 0.01).contains(&ahead.x)
        });
        match () {
            () if chart.cell(here).walls[usize::from(ahead.x > at.x)] => 0.0,
            () if cell.is_open && !is_trodden => 0.0,
            () if here == there => 1.0,
            () if cell.ground.is_some() || cell.is_on_top => cell.safety(),
            () => 0.94 * cell.safety(),
        }
    }

    /// What a flight `from` there may be expected to be worth, and its best landing.
    fn land(
        &self,
        chart: &Chart,
        flight: &Flight,
        way: f64,
        [start, from]: [Vector; 2],
    ) -> (f64, Vector) {
        let mut hope = (0.0, from);
        let (mut at, mut odds, mut worth, mut prize) = (from, 1.0, 0.0, 0.0_f64);
        let (first_row, mut square) = (chart.square(from)[1], chart.square(from));
        let mut cell = chart.cell(square);
        for pair in flight.path.windows(2) {
            let mut step = Vector { x: (pair[1].x - pair[0].x) * way, ..pair[1] - pair[0] };
            if cell.walls[usize::from(step.x > 0.0)] {
                step.x = 0.0;
            }
            if cell.has_ceiling && step.y > 0.0 {
                break;
            }
            at = at + step;
            let before = std::mem::replace(&mut square, chart.square(at));
            prize = prize.max(self.prize(at) * odds);
            for row in (square[1].saturating_add(1)..=before[1]).rev().take(8) {
                odds *= chart.cell([square[0], row]).safety().powi((row != before[1]).into());
                let chance = self.chance_of_ground(chart, [square[0], row], first_row);
                if odds * chance > 0.001 {
                    let y = chart.floors.get(&row).copied();
                    let landing = Vector { y: y.unwrap_or(f64::from(row) * chart.side), ..at };
                    let share = odds * chance * self.worth(start, landing);
                    (worth, hope) =
                        (worth + share, if share > hope.0 { (share, landing) } else { hope });
                    odds *= 1.0 - chance;
                }
            }
            if before != square {
                cell = chart.cell(square);
                odds *= cell.safety();
            }
            if odds < 0.02 || square[1] < chart.lowest.min(first_row).saturating_sub(12) {
                break;
            }
        }
        (worth + prize, hope.1)
    }

    fn chance_of_ground(&self, chart: &Chart, [column, row]: Square, first_row: i32) -> f64 {
        let cell = chart.cell([column, row]);
        match (cell.ground.is_some(), cell.is_open) {
            (true, false) => return 1.0,
            (true, true) => return 0.3,
            (false, true) => return 0.0,
            (false, false) => {}
        }
        let beside = |offset: i32| chart.cell([column.saturating_add(offset), row]);
        // A ledge has some width, and the player can stand on its very ends.
        let [left, right] =
            [-1, 1].map(|way| (1..=3).take_while(|it| !beside(way * it).is_open).count());
        let chance = match () {
            () if cell.is_on_top => 0.85,
            () if beside(-1).ground.or(beside(1).ground).is_some() => return 0.8,
            () if row == first_row => 0.45,
            () if row < chart.lowest => 0.01,
            () if chart.floors.contains_key(&row) => 0.06,
            () => 0.025,
        };
        chance * [0.0, 0.02, 0.1, 0.4, 0.6, 0.8, 1.0][left + right]
    }

    /// What standing `there` is worth to a player that is at `start`.
    fn worth(&self, start: Vector, there: Vector) -> f64 {
        let region = self.physics.region(there);
        let has_stood = self.places.get(&region).is_some_and(|it| it.1);
        let tries = self.world.history.hopes.get(&region).copied().unwrap_or(0);
        let novelty = match () {
            () if !has_stood => 1.0,
            () if !self.world.has_entered(there, self.physics) => 0.6,
            () => 0.004,
        };
        // Height is much harder to gain than ground.
        let effort = |way: Vector| Vector { y: way.y.max(way.y * 3.0), ..way }.length();
        let gain = match self.target {
            Some(target) => effort(target - start) - effort(target - there),
            None => (there - start).dot(Vector { y: self.heading.y * 3.0, ..self.heading }),
        };
        let gain = gain.min(gain * 2.0);
        novelty / (1.0 + 0.5 * f64::from(tries)).powi(2)
            * (gain / (self.physics.grain() * STRIDE)).clamp(-4.0, 4.0).exp()
    }

    /// What passing `at` is worth.
    fn prize(&self, at: Vector) -> f64 {
        let is_on = |target: Vector| (target - at).length() < self.physics.grain() * 0.7;
        let tries = |target| self.world.history.hopes.get(&self.physics.region(target)).copied();
        let target = self.target.filter(|it| is_on(*it));
        target.map_or(0.0, |it| 3.0 / f64::from(1 + tries(it).unwrap_or(0)))
    }
}
