//! When an agent on a mesh is at a place.

use playproof_nav::mesh::apart;
use playproof_protocol::Point;

use crate::belief::Belief;
use crate::belief::terrain::{MeshChart, unnamed};
use crate::navigate::navigator::{Closeness, Place};

impl MeshChart {
    /// How far around a place the ground that belongs to it may be.
    pub(super) fn range(&self, belief: &Belief) -> f64 {
        belief.description.reach.max(self.scene.settings.height())
    }

    /// A test of whether an agent would be at `place`, if it is on the place's side of any wall. The
    /// nearer to 0 `share` is, the less slack it allows.
    pub(super) fn arrival<'a>(
        &'a self,
        belief: &'a Belief,
        place: &'a Place,
        share: f64,
    ) -> impl Fn(Point) -> bool + 'a {
        let closest = std::cell::LazyCell::new(move || {
            let mesh =
                self.mesh.supposing(unnamed(self.scene.in_the_way(belief, Some(place), None)));
            mesh.closest_approach(self.scene.box_of(place), self.range(belief))
        });
        // What is on a wall, or in a hole in the mesh, is reached by coming as close as can be.
        let is_closest = move |position: Point| {
            let leeway =
                if place.closeness == Closeness::On { 0.0 } else { self.scene.settings.girth() };
            self.scene.touches(
                belief,
                position,
                &Place { closeness: Closeness::InReach, ..*place },
                share,
            ) && closest.is_some_and(|it| {
                apart(position, place.point) <= it + leeway + self.scene.slack() * share
            })
        };
        move |position| self.scene.touches(belief, position, place, share) || is_closest(position)
    }
}
