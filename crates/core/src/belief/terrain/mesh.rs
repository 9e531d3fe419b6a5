use playproof_nav::mesh::{Mesh, Settings};
use playproof_protocol::{Observation, Point, Text};

use super::scene::{Scene, news, unnamed};
use crate::belief::{Belief, kind_of};

/// The mesh that an agent has seen, with the entities that stay put standing on it.
#[derive(Clone, Debug)]
pub(crate) struct MeshChart {
    pub(crate) scene: Scene,
    pub(crate) mesh: Mesh,
    /// The last step at which something that routes avoid changed: one that stays put, one that moves.
    pub(crate) changed_at: (u64, u64),
    looked_from: Option<Point>,
}

impl MeshChart {
    pub fn new(action: &Text, speed: f64, settings: Settings) -> Self {
        let (scene, mesh) = (Scene::new(action, speed, settings), Mesh::new(settings));
        Self { scene, mesh, changed_at: (0, 0), looked_from: None }
    }

    pub(crate) fn of(belief: &Belief) -> &Self {
        belief.terrain.mesh().expect("a mesh navigator is made only for a mesh")
    }

    pub(crate) fn mesh_of(belief: &mut Belief) -> &mut Mesh {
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
}
