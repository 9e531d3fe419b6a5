//! Leaving the map. A jump, a link or a fall that ends in a respawn leaves it only for a while.

use playproof_core::belief::Belief;
use playproof_core::navigate::{known_grid, known_mesh};
use playproof_nav::mesh::apart;
use playproof_protocol::Point;

use super::{Since, Stride, rounded};

/// How long an agent may be off the map at rest, and in all, in steps and seconds.
const AT_REST: (u64, f64) = (20, 3.0);
const IN_ALL: (u64, f64) = (200, 10.0);

#[derive(Clone, Default)]
pub struct Footing {
    /// Where it last stood. Until it has stood somewhere, it may be in a menu.
    last_ground: Option<Point>,
    /// When it left the ground, and when it last moved since.
    adrift: Option<(Since, Since)>,
}

impl Footing {
    pub fn step(&mut self, &Stride { belief, from, to, .. }: &Stride<'_>) -> Option<String> {
        if has_ground(belief, to)? {
            (self.last_ground, self.adrift) = (Some(to), None);
            return None;
        }
        let (ground, now) = (self.last_ground?, Since::now(belief));
        let (left, moved) = self.adrift.get_or_insert((now, now));
        if rounded(from) != rounded(to) {
            *moved = now;
        }
        let is_lost = moved.has_lasted(belief, AT_REST.0, AT_REST.1)
            || left.has_lasted(belief, IN_ALL.0, IN_ALL.1);
        (is_lost && !belief.over()).then(|| {
            let (ground, step, to) = (rounded(ground), left.0, rounded(to));
            format!(
                "left the ground at {ground} at step {step}, and is still at {to}, where the \
                 game's map has nothing to stand on"
            )
        })
    }

    pub fn is_adrift(&self) -> bool {
        self.adrift.is_some()
    }

    pub fn is_grounded(&self) -> bool {
        self.last_ground.is_some() && !self.is_adrift()
    }
}

/// There is no answer in a game without a map.
fn has_ground(belief: &Belief, at: Point) -> Option<bool> {
    if let Some(grid) = known_grid(belief) {
        return Some(grid.ground(at.cell()).is_some_and(|tile| tile.walkable));
    }
    let mesh = known_mesh(belief)?;
    // An agent can lean over a ledge by its radius, and a baked mesh stops short of the ledge.
    let leeway = mesh.settings().girth() * if mesh.settings().shrunk { 3.5 } else { 1.5 };
    Some(mesh.locate(at).is_some_and(|ground| apart(ground, at) <= leeway))
}
