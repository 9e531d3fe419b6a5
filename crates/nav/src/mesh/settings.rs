/// The agent that a mesh is for. Games differ in their units, so every allowance scales with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Half the agent's width.
    pub radius: f64,
    /// Whether the polygons already stop `radius` short of the walls.
    pub shrunk: bool,
    /// How far the agent sees.
    pub sight: f64,
    /// Whether the agent may plan across ground that it hasn't seen.
    pub knows_all: bool,
}

impl Settings {
    /// The radius, or that of a person in metres if the agent is a point.
    pub fn girth(&self) -> f64 {
        if self.radius > 0.0 { self.radius } else { 0.25 }
    }

    /// How tall the agent is taken to be.
    pub fn height(&self) -> f64 {
        self.girth() * 4.0
    }

    /// How far apart two edges may be and still be one.
    pub(super) fn tolerance(&self) -> f64 {
        self.girth() / 25.0
    }

    /// How much two edges may differ in height and still be one.
    pub(super) fn kerb(&self) -> f64 {
        self.girth() / 2.0
    }

    /// A little more than the radius, since some engines stop an agent that grazes a wall.
    pub(super) fn clearance(&self) -> f64 {
        self.radius * 1.02
    }

    pub(super) fn patch_width(&self) -> f64 {
        (self.sight / 2.0).max(self.tolerance() * 10.0)
    }
}
