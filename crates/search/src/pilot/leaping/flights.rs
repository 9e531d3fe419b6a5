//! The jumps that have been made, all as if they went right, and how the player gathers speed.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::key::digest;
use crate::pilot::inputs::Chord;
use crate::pilot::vector::Vector;

const MOST_FLIGHTS: usize = 80;

/// The input for one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Beat {
    /// 1 for ahead, -1 for back, and 0 for neither.
    pub steering: f64,
    /// The keys that don't steer.
    pub others: Chord,
}

#[derive(Clone, Debug)]
pub struct Flight {
    /// The speed along the ground as the key was pressed, in a frame.
    pub speed: f64,
    /// How far the player went on before it left the ground.
    pub lag: f64,
    pub beats: Arc<[Beat]>,
    /// Its arc from there, carried on to well below its start.
    pub path: Vec<Vector>,
    /// Flights that share this are as good as the same.
    pub shape: u64,
    repeats: u32,
    /// How often it rises.
    lifts: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Flights {
    all: Vec<Flight>,
    /// For each further press in the air, how often it did nothing and how often it lifted the player.
    presses: [[u32; 2]; 4],
}

impl Flights {
    /// Those that work anywhere. A jump at the very moment of landing looks like one in the air.
    pub fn reliable(&self) -> impl Iterator<Item = &Flight> {
        let extra = self.presses.iter().take_while(|[missed, worked]| worked > missed).count();
        self.all.iter().filter(move |it| it.lifts <= 1 + extra || extra == self.presses.len())
    }

    pub fn count_press(&mut self, earlier_lifts: usize, has_worked: bool) {
        if let Some(counts) = self.presses.get_mut(earlier_lifts.wrapping_sub(1)) {
            counts[usize::from(has_worked)] += 1;
        }
    }

    /// `places` has where the player was after each beat.
    pub fn add(
        &mut self,
        (speed, lifts): (f64, usize),
        beats: &[Beat],
        places: &[Vector],
        grain: f64,
    ) {
        let Some((seen, places)) = carried_on(places, grain) else { return };
        let beats = &beats[..seen];
        let top = places.iter().copied().reduce(|a, b| if b.y > a.y { b } else { a });
        let (top, lag) = (top.unwrap_or_default(), places.iter().rfind(|it| it.y == 0.0));
        let lag = lag.filter(|_| places[0].y == 0.0).map_or(0.0, |it| it.x).min(speed * 3.0);
        let range = places.iter().rfind(|it| it.y >= 0.0).map_or(0.0, |it| it.x);
        let shape = [speed * 12.0, top.y * 0.8, top.x * 0.6, range * 1.2];
        let shape = digest((lifts, shape.map(|it| (it / grain).round() as i64)));
        let mut path = vec![Vector::ZERO];
        for place in &places {
            let is_apart = |last: &Vector| (*place - *last).length() >= grain * 0.4;
            if *place == top || path.last().is_some_and(is_apart) {
                path.push(*place);
            }
        }
        let flight = Flight { speed, lag, beats: beats.into(), path, shape, repeats: 0, lifts };
        match self.all.iter_mut().find(|it| it.shape == shape) {
            Some(old) if beats.len() > old.beats.len() => {
                *old = Flight { repeats: old.repeats + 1, ..flight };
            }
            Some(old) => old.repeats += 1,
            None => {
                if self.all.len() >= MOST_FLIGHTS {
                    let rarest = (0..self.all.len()).min_by_key(|it| self.all[*it].repeats);
                    self.all.remove(rarest.unwrap_or(0));
                }
                self.all.push(flight);
            }
        }
    }
}

/// How many of the places are in free flight, and the arc as it would have gone on from there, if
/// enough of the fall was seen to tell.
fn carried_on(places: &[Vector], grain: f64) -> Option<(usize, Vec<Vector>)> {
    let steps: Vec<Vector> = places.windows(2).map(|it| it[1] - it[0]).collect();
    let top = steps.iter().rposition(|it| it.y > 0.0)? + 1;
    let fastest = steps[top..].iter().map(|it| it.y).fold(0.0, f64::min);
    let frames = steps[top..].iter().position(|it| it.y == fastest).filter(|it| *it >= 3)? + 1;
    let last = steps.iter().rposition(|it| it.y == fastest)?;
    let (mut step, mut places) = (steps[last], places[..last + 2].to_vec());
    // A fall that has stopped gathering speed goes on at that speed.
    let gravity = if last + 1 > top + frames + 2 { 0.0 } else { fastest / frames as f64 };
    let seen = places.len();
    let height = places.iter().map(|it| it.y).fold(0.0, f64::max);
    for _ in 0..120 {
        let last = *places.last()?;
        if last.y < -height - grain * 2.0 {
            break;
        }
        step.y += gravity;
        places.push(last + step);
    }
    (height > grain * 0.5).then_some((seen, places))
}

/// By speed along the way that the player is steered, how much that grows in a frame on the ground.
#[derive(Clone, Debug, Default)]
pub struct RunUp(BTreeMap<i64, (f64, f64)>);

impl RunUp {
    fn band(speed: f64, grain: f64) -> i64 {
        (speed * 40.0 / grain).round() as i64
    }

    pub fn add(&mut self, before: f64, after: f64, grain: f64) {
        let (mean, count) = self.0.entry(Self::band(before, grain)).or_default();
        *count = (*count + 1.0).min(20.0);
        *mean += (after - before - *mean) / *count;
    }

    pub fn next(&self, speed: f64, grain: f64) -> f64 {
        let band = Self::band(speed, grain);
        let around =
            self.0.range(..=band).next_back().into_iter().chain(self.0.range(band..).next());
        let nearest = around.min_by_key(|(own, _)| own.abs_diff(band));
        speed + nearest.map_or(0.0, |(_, (gain, _))| *gain)
    }
}
