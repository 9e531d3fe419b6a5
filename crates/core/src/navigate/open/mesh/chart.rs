use playproof_nav::mesh::{Mesh, Settings, apart};
use playproof_protocol::{Observation, Point, Text};

use crate::belief::Belief;
use crate::navigate::navigator::{Closeness, Place, kind_of};
use crate::navigate::open::scene::{Scene, news, unnamed};

/// The mesh that an agent has seen, with the entities that stay put standing on it.
#[derive(Clone, Debug)]
pub(crate) struct MeshChart {
    pub(super) scene: Scene,
    pub(in crate::navigate) mesh: Mesh,
    /// The last step at which something that routes avoid changed: one that stays put, one that moves.
    pub(super) changed_at: (u64, u64),
    looked_from: Option<Point>,
}

impl MeshChart {
    pub fn new(action: &Text, speed: f64, settings: Settings) -> Self {
        let (scene, mesh) = (Scene::new(action, speed, settings), Mesh::new(settings));
        Self { scene, mesh, changed_at: (0, 0), looked_from: None }
    }

    pub(super) fn of(belief: &Belief) -> &Self {
        belief.terrain.mesh().expect("a mesh navigator is made only for a mesh")
    }

    pub(super) fn mesh_of(belief: &mut Belief) -> &mut Mesh {
        &mut belief.terrain.mesh_mut().expect("a mesh navigator is made only for a mesh").mesh
    }

    pub fn adopt(&mut self, other: Self) {
        (self.mesh, self.looked_from) = (other.mesh, None);
    }

    pub fn observe(&mut self, belief: &Belief, seen: &Observation) -> Result<(), String> {
        if seen.new_map {
            (self.mesh, self.looked_from) = (Mesh::new(self.scene.settings), None);
        }
        for polygon in &seen.polygons {
            self.mesh.add_polygon(&polygon.corners).map_err(|why| {
                let corners: Vec<String> =
                    polygon.corners.iter().take(8).map(Point::to_string).collect();
                format!("the polygon {} {why}", corners.join(" "))
            })?;
        }
        seen.links.iter().for_each(|link| self.mesh.add_link(link));
        let was_resized = self.scene.observe(belief, seen)?;
        let (fixed, moving) = news(belief);
        if fixed || was_resized || seen.new_map {
            let fixtures = self.scene.obstacles(belief, |_, known| !kind_of(belief, known).moves);
            if self.mesh.set_obstacles(unnamed(fixtures)) {
                (self.changed_at.0, self.looked_from) = (belief.step(), None);
            }
        }
        if moving {
            self.changed_at.1 = belief.step();
        }
        let stride = self.scene.settings.girth() / 2.0;
        if !seen.polygons.is_empty()
            || self.looked_from.is_none_or(|it| it.distance(seen.position) > stride)
        {
            self.mesh.look_from(seen.position);
            self.looked_from = Some(seen.position);
        }
        Ok(())
    }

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
