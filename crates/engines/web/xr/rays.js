// What a ray meets first in a three.js scene.

import { AXES, extentOf, inverse, transform, worldMatrix } from "../geometry.js";

const [FRONT_SIDE, BACK_SIDE] = [0, 1];
/** A mesh with more is taken to fill its box, unless the ray starts inside that. */
const MOST_TRIANGLES = 20_000;

const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** How far along the ray it enters a box. That is negative if it starts inside. */
function entry(from, way, { least, greatest }) {
  let [near, far] = [-Infinity, Infinity];
  for (const axis of AXES) {
    const ends = [least[axis] - 1e-6, greatest[axis] + 1e-6].map((side) => (side - from[axis]) / way[axis]);
    [near, far] = [Math.max(near, Math.min(...ends)), Math.min(far, Math.max(...ends))];
  }
  return near <= far && far >= 0 ? near : Infinity;
}

/** Möller and Trumbore's test, on each triangle that faces the ray. */
function nearestTriangle(from, way, { index, attributes: { position } }, side) {
  const corner = (at) => {
    const vertex = index ? index.getX(at) : at;
    return [position.getX(vertex), position.getY(vertex), position.getZ(vertex)];
  };
  let nearest = Infinity;
  for (let at = 0; at + 2 < (index ?? position).count; at += 3) {
    const first = corner(at);
    const [along, across] = [minus(corner(at + 1), first), minus(corner(at + 2), first)];
    const normal = cross(way, across);
    const facing = dot(along, normal);
    if (facing === 0 || (side === FRONT_SIDE && facing < 0) || (side === BACK_SIDE && facing > 0)) continue;
    const offset = minus(from, first);
    const lifted = cross(offset, along);
    const [u, v, length] = [dot(offset, normal) / facing, dot(way, lifted) / facing, dot(across, lifted) / facing];
    if (u >= -1e-9 && v >= -1e-9 && u + v <= 1 + 1e-9 && length >= 0) nearest = Math.min(nearest, length);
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
