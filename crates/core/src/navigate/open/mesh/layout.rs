//! Cutting a mesh into areas, by asking for routes with every gate shut.

use playproof_nav::mesh::{Mesh, Obstacle, gap};
use playproof_protocol::Point;

use super::steering::MeshNavigator;
use crate::belief::terrain::MeshChart;
use crate::belief::{Belief, holds};
use crate::navigate::aim::{Aim, place_of};
use crate::navigate::areas::{Access, Area, Layout, is_gate};
use crate::navigate::navigator::kind_of;

/// The mesh with every gate shut and every ending in the way, but for `except`.
fn barred(belief: &Belief, except: Option<usize>) -> Mesh {
    let chart = MeshChart::of(belief);
    let bars = belief.known.iter().enumerate().filter(|(place, known)| {
        let kind = kind_of(belief, known);
        let bars = holds(&kind.blocks, kind, known) || holds(&kind.ends_game, kind, known);
        let is_fixed = !kind.moves && !known.destroyed();
        except != Some(*place) && (is_gate(belief, known) || (bars && is_fixed))
    });
    let size_of = |place| chart.scene.size_of(Some(place));
    chart
        .mesh
        .supposing(bars.map(|(it, known)| Obstacle::solid(known.position(), size_of(it))).collect())
}

fn are_joined(mesh: &Mesh, a: Point, b: Point) -> bool {
    mesh.route(a, b).is_some() && mesh.route(b, a).is_some()
}

/// A point just clear of each side of a gate.
fn sides(belief: &Belief, gate: usize) -> [Point; 4] {
    let scene = &MeshChart::of(belief).scene;
    let (Point { x, y, z }, size) = (belief.known[gate].position(), scene.size_of(Some(gate)));
    let clear = scene.berth(size) + scene.slack();
    let (dx, dz, y) = (size.x / 2.0 + clear, size.z / 2.0 + clear, y - size.y / 2.0);
    [(dx, 0.0), (-dx, 0.0), (0.0, dz), (0.0, -dz)].map(|(dx, dz)| Point::new(x + dx, y, z + dz))
}

pub(in crate::navigate) fn layout(belief: &Belief, starts: &[Point]) -> Layout {
    let (shut, known) = (barred(belief, None), &belief.known);
    let gates: Vec<usize> = (0..known.len()).filter(|it| is_gate(belief, &known[*it])).collect();
    let stood = starts.iter().copied().chain(known.iter().map(|known| known.seen_from()));
    let mut spots: Vec<Point> = Vec::new();
    for point in stood.chain(gates.iter().flat_map(|gate| sides(belief, *gate))) {
        if let Some(spot) = shut.route(point, point).map(|route| route.end())
            && !spots.iter().any(|other| are_joined(&shut, *other, spot))
        {
            spots.push(spot);
        }
    }
    let mut layout = Layout::default();
    for (zone, from) in spots.iter().enumerate() {
        let leads_to = |to: &usize| *to != zone && shut.route(*from, spots[*to]).is_some();
        layout.areas.push(Area {
            spots: vec![*from],
            frontier: shut.route_to_frontier(*from, None).map(|route| route.end()),
            exits: (0..spots.len()).filter(leads_to).map(|to| (to, *from)).collect(),
            ..Area::default()
        });
    }
    for (entity, known) in known.iter().enumerate() {
        let ways =
            if known.destroyed() { Vec::new() } else { ways_to(belief, &shut, &spots, entity) };
        let aim = Aim::Entity(entity);
        let mut access: Vec<_> =
            ways.iter().map(|way| Access { area: way.0, aim, touches: true }).collect();
        let kind = kind_of(belief, known);
        let ending = (holds(&kind.ends_game, kind, known) && !kind.moves).then_some(entity);
        let (own, mut area) = (layout.areas.len(), Area { ending, ..Area::default() });
        if gates.contains(&entity) {
            let open = barred(belief, Some(entity));
            let leads_on = |way: &&(usize, Point)| open.route_to_frontier(way.1, None).is_some();
            area.frontier = ways.iter().find(leads_on).map(|way| way.1);
            area.exits = ways.iter().map(|way| (way.0, known.position())).collect();
            area.gates.push(entity);
        } else if ending.is_some() {
            access = vec![Access { area: own, aim, touches: true }];
        }
        if ending.is_some() || !area.gates.is_empty() {
            ways.iter().for_each(|(zone, spot)| layout.areas[*zone].exits.push((own, *spot)));
            area.spots.push(known.position());
            layout.areas.push(area);
        }
        layout.access.push(access);
    }
    layout
}

/// The zones from which an entity can be walked up to, each with the end of the walk.
fn ways_to(belief: &Belief, shut: &Mesh, zones: &[Point], entity: usize) -> Vec<(usize, Point)> {
    let (known, chart) = (&belief.known[entity], MeshChart::of(belief));
    let kind = kind_of(belief, known);
    let trodden = holds(&kind.ends_game, kind, known).then(|| barred(belief, Some(entity)));
    let (mesh, place) = (trodden.as_ref().unwrap_or(shut), place_of(belief, entity, false));
    let lift = chart.mesh.locate(belief.position()).map_or(0.0, |it| belief.position().y - it.y);
    let way = |(zone, from): (usize, &Point)| {
        let from = Point { y: from.y + lift, ..*from };
        Some((zone, MeshNavigator::approach_from(belief, mesh, from, &place)?.end()))
    };
    zones.iter().enumerate().filter_map(way).collect()
}

pub(in crate::navigate) fn locate(layout: &Layout, belief: &Belief, point: Point) -> Option<usize> {
    let (scene, shut) = (&MeshChart::of(belief).scene, barred(belief, None));
    let is_inside = |gate: &usize| {
        let (known, size) = (&belief.known[*gate], scene.size_of(Some(*gate)));
        gap(point, known.position(), size) <= 0.0
            && (point.y - known.position().y).abs() <= size.y / 2.0 + scene.settings.height() / 2.0
    };
    let is_around = |area: &Area| {
        area.gates.is_empty() && area.ending.is_none() && are_joined(&shut, point, area.spots[0])
    };
    let doorway = layout.areas.iter().position(|area| area.gates.iter().any(is_inside));
    doorway.or_else(|| layout.areas.iter().position(is_around))
}
