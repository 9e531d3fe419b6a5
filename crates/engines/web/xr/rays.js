// What a ray meets first in a three.js scene.

import { AXES, extentOf, inverse, transform, worldMatrix } from "../geometry.js";

const [FRONT_SIDE, BACK_SIDE] = [0, 1];
/** A mesh with more is taken to fill its box, unless the ray starts inside that. */
const MOST_TRIANGLES = 20_000;
const CORNERS_IN_A_RUN = 3 * 48;

const runsByGeometry = new WeakMap();
const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** How far along the ray it enters a box. That is negative if it starts inside. */
function entry(from, way, { least, greatest }) {
  let [near, far] = [-Infinity, Infinity];
  for (const axis of AXES) {
    const low = (least[axis] - 1e-6 - from[axis]) / way[axis];
    const high = (greatest[axis] + 1e-6 - from[axis]) / way[axis];
    near = Math.max(near, Math.min(low, high));
    far = Math.min(far, Math.max(low, high));
  }
  return near <= far && far >= 0 ? near : Infinity;
}

/** A geometry's triangles in runs, each with the box around it. Those that are listed together mostly lie together. */
function runsOf(geometry) {
  const { index, attributes: { position } } = geometry;
  const stamp = [index, index?.version, position, position.version ?? position.data?.version];
  const kept = runsByGeometry.get(geometry);
  if (kept?.stamp.every((it, at) => it === stamp[at])) return kept.runs;
  const corners = Array.from({ length: (index ?? position).count }, (_, at) => {
    const vertex = index ? index.getX(at) : at;
    return [position.getX(vertex), position.getY(vertex), position.getZ(vertex)];
  });
  const runs = Array.from({ length: Math.ceil(corners.length / CORNERS_IN_A_RUN) }, (_, at) => {
    const own = corners.slice(at * CORNERS_IN_A_RUN, (at + 1) * CORNERS_IN_A_RUN);
    const [least, greatest] = [Math.min, Math.max].map((pick) => AXES.map((axis) => pick(...own.map((it) => it[axis]))));
    return { corners: own, least, greatest };
  });
  runsByGeometry.set(geometry, { stamp, runs });
  return runs;
}

/** Möller and Trumbore's test, on each triangle that faces the ray. */
function nearestTriangle(from, way, geometry, side) {
  let nearest = Infinity;
  for (const run of runsOf(geometry)) {
    const corners = entry(from, way, run) < nearest ? run.corners : [];
    for (let at = 0; at + 2 < corners.length; at += 3) {
      const [along, across] = [minus(corners[at + 1], corners[at]), minus(corners[at + 2], corners[at])];
      const normal = cross(way, across);
      const facing = dot(along, normal);
      if (facing === 0 || (side === FRONT_SIDE && facing < 0) || (side === BACK_SIDE && facing > 0)) continue;
      const offset = minus(from, corners[at]);
      const lifted = cross(offset, along);
      const [u, v, length] = [dot(offset, normal) / facing, dot(way, lifted) / facing, dot(across, lifted) / facing];
      if (u >= -1e-9 && v >= -1e-9 && u + v <= 1 + 1e-9 && length >= 0) nearest = Math.min(nearest, length);
    }
  }
  return nearest;
}

/** The first of `meshes` on a ray in the world, and its distance. `way` has the length 1. */
export function firstHit(meshes, from, way, known) {
  const entered = meshes.flatMap((mesh) => {
    const inward = inverse(worldMatrix(mesh, known));
    const ray = [transform(inward, from), transform(inward, way, 0)];
    const near = entry(...ray, extentOf(mesh));
    return near < Infinity ? [{ mesh, ray, near }] : [];
  });
  let first = { distance: Infinity };
  for (const { mesh, ray, near } of entered.sort((a, b) => a.near - b.near)) {
    if (near >= first.distance) break;
    const isFine = (mesh.geometry.index ?? mesh.geometry.attributes.position).count > 3 * MOST_TRIANGLES;
    const distance = isFine ? (near >= 0 ? near : Infinity) : nearestTriangle(...ray, mesh.geometry, mesh.material.side);
    if (distance < first.distance) first = { mesh, distance };
  }
  return first;
}

/** Whether the point is within a mesh whose faces show outward. A room's and a sky's show inward. */
export function isInside(mesh, point, known) {
  const [from, { geometry, material }] = [transform(inverse(worldMatrix(mesh, known)), point), mesh];
  const { least, greatest } = extentOf(mesh);
  const isFine = (geometry.index ?? geometry.attributes.position).count > 3 * MOST_TRIANGLES;
  if (isFine || material.side !== FRONT_SIDE || !AXES.every((axis) => from[axis] > least[axis] && from[axis] < greatest[axis])) return false;
  const [back, front] = [BACK_SIDE, FRONT_SIDE].map((side) => nearestTriangle(from, [0.01, 1, 0.02], geometry, side));
  return back < front;
}
