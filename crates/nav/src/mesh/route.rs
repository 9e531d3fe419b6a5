use playproof_protocol::{Link, Point};

/// A way across a mesh, as straight legs.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// The first is where the agent stands, or the nearest place where it has room to.
    pub waypoints: Vec<Waypoint>,
}

/// The end of one leg.
#[derive(Clone, Debug, PartialEq)]
pub struct Waypoint {
    /// Where it is, on the ground.
    pub point: Point,
    /// The link that leads here from the waypoint before, if the leg isn't a plain walk.
    pub link: Option<Link>,
}

impl Route {
    /// The sum of its legs.
    pub fn length(&self) -> f64 {
        self.waypoints.windows(2).map(|leg| leg[0].point.distance(leg[1].point)).sum()
    }

    /// Where it ends.
    pub fn end(&self) -> Point {
        self.waypoints.last().map_or_else(Point::default, |it| it.point)
    }
}
