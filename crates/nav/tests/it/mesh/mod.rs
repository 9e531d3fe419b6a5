mod iron_harvest;
mod joins;
mod routes;
mod sight;

use playproof_nav::mesh::{Mesh, Route, Settings};
use playproof_protocol::Point;

const POINT_AGENT: Settings = Settings { radius: 0.0, shrunk: false, sight: 1e6, knows_all: true };

fn at(x: f64, z: f64) -> Point {
    Point::new(x, 0.0, z)
}

fn floor(y: f64, [x0, z0, x1, z1]: [f64; 4]) -> Vec<Point> {
    [(x0, z0), (x1, z0), (x1, z1), (x0, z1)].map(|(x, z)| Point::new(x, y, z)).to_vec()
}

fn mesh_of(settings: Settings, polygons: &[Vec<Point>]) -> Mesh {
    let mut mesh = Mesh::new(settings);
    polygons.iter().for_each(|polygon| mesh.add_polygon(polygon).unwrap());
    mesh
}

/// Points every hundredth of each leg.
fn samples(route: &Route) -> impl Iterator<Item = Point> + '_ {
    route.waypoints.windows(2).flat_map(|leg| {
        let (a, b) = (leg[0].point, leg[1].point);
        (0..=100)
            .map(move |n| f64::from(n) / 100.0)
            .map(move |t| at(a.x + (b.x - a.x) * t, a.z + (b.z - a.z) * t))
    })
}

fn distance_to_box(point: Point, [x0, z0, x1, z1]: [f64; 4]) -> f64 {
    (point.x - point.x.clamp(x0, x1)).hypot(point.z - point.z.clamp(z0, z1))
}
