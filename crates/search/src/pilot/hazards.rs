//! Where walking on has ended in a fall or a death, so that the next try can jump there.

use super::vector::Vector;

const MOST_KEPT: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Hazard {
    pub at: Vector,
    /// The way that the player was walking.
    pub heading: Vector,
    /// Whether the ground ended there. If not, something on it was deadly.
    pub is_edge: bool,
    pub is_deadly: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Hazards(Vec<Hazard>);

impl Hazards {
    pub fn add(&mut self, hazard: Hazard, grain: f64) {
        let is_same = |it: &&mut Hazard| {
            (it.at - hazard.at).length() < grain / 2.0 && it.heading.dot(hazard.heading) > 0.7
        };
        if let Some(known) = self.0.iter_mut().find(is_same) {
            known.is_deadly |= hazard.is_deadly;
        } else if self.0.len() < MOST_KEPT {
            self.0.push(hazard);
        }
    }

    /// The next one in the way, and in how many frames it is reached.
    pub fn ahead(&self, at: Vector, velocity: Vector, grain: f64) -> Option<(&Hazard, f64)> {
        let (heading, speed) = (velocity.level().unit(), velocity.level().length());
        let in_the_way =
            self.0.iter().filter(|it| it.heading.dot(heading) > 0.7).filter_map(|it| {
                let distance = (it.at - at).dot(heading);
                let is_on_course = (it.at - at - heading * distance).length() < grain;
                (is_on_course && distance >= -speed).then(|| (it, distance / speed))
            });
        in_the_way.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
