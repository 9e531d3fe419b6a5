//! Where the player has jumped from, and which way. A ledge is found by a jump that nobody has tried.

use rustc_hash::FxHashMap;

use super::motion::Physics;
use super::vector::Vector;

#[derive(Clone, Debug, Default)]
pub struct Takeoffs(FxHashMap<([i64; 3], [i64; 3]), u32>);

impl Takeoffs {
    pub fn add(&mut self, at: Vector, heading: Vector, physics: &Physics) {
        *self.0.entry((physics.region(at), heading.level().unit().cube(1.0))).or_default() += 1;
    }

    pub fn count(&self, at: Vector, heading: Vector, physics: &Physics) -> u32 {
        let key = (physics.region(at), heading.level().unit().cube(1.0));
        self.0.get(&key).copied().unwrap_or(0)
    }

    /// How often the least tried way from there has been taken.
    pub fn fewest(&self, at: Vector, is_flat: bool, physics: &Physics) -> u32 {
        let axes = [Vector::RIGHT, Vector::BACK].into_iter().take(if is_flat { 1 } else { 2 });
        let ways = axes.flat_map(|axis| [axis, axis * -1.0]);
        ways.map(|way| self.count(at, way, physics)).min().unwrap_or(0)
    }
}
