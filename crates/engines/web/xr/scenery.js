// What can be seen in a scene, and which of that is a wall.

import { extentOf, transform, worldMatrix } from "../geometry.js";
import { distance, plus, unit } from "./body.js";
import { firstHit, isInside } from "./rays.js";
import { isDevice, isGrabbable, isOpaque } from "./roles.js";

/** The diagonal of the smallest wall. A person steps round a smaller thing. */
const SMALLEST_WALL = 1.4;

/** The meshes that can be seen, less those that the player wears or holds. */
export function scenery(object) {
  if (!object?.visible || isDevice(object)) return [];
  const { material } = object;
  const isSeen = object.isMesh && !object.isInstancedMesh && extentOf(object) && material.visible !== false;
  const inner = object.children.flatMap(scenery);
  return isSeen ? [object, ...inner] : inner;
}

function isWall(mesh, known) {
  const [{ least, greatest }, matrix] = [extentOf(mesh), worldMatrix(mesh, known)];
  const isLarge = distance(transform(matrix, least), transform(matrix, greatest)) > SMALLEST_WALL;
  return isLarge && !mesh.material.wireframe && !isGrabbable(mesh.el?.object3D ?? mesh);
}

/** How far the head can go toward a place. */
export const roomToward = (meshes, from, to, known) =>
  firstHit(meshes.filter((it) => isWall(it, known)), from, unit(plus(to, from, -1)), known).distance;

/** Whether the point is inside something large that can't be seen through. */
export const isInWall = (meshes, point, known) => meshes.some((it) => isOpaque(it) && isWall(it, known) && isInside(it, point, known));
