// Places and boxes of three.js objects. Nothing here calls three.js, whose methods update the
// matrices that the game reads, and so would make a run depend on when it was observed.

import { remember } from "./patch.js";

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
export const AXES = [0, 1, 2];
const extents = new WeakMap();

/** Matrices are 16 numbers, column by column, and affine. */
export function compose({ x, y, z }, { x: i, y: j, z: k, w }, scale = { x: 1, y: 1, z: 1 }) {
  return [
    (1 - 2 * (j * j + k * k)) * scale.x, 2 * (i * j + k * w) * scale.x, 2 * (i * k - j * w) * scale.x, 0,
    2 * (i * j - k * w) * scale.y, (1 - 2 * (i * i + k * k)) * scale.y, 2 * (j * k + i * w) * scale.y, 0,
    2 * (i * k + j * w) * scale.z, 2 * (j * k - i * w) * scale.z, (1 - 2 * (i * i + j * j)) * scale.z, 0,
    x, y, z, 1,
  ];
}

export function multiply(a, b) {
  const product = new Array(16);
  for (let column = 0; column < 16; column += 4) {
    for (let row = 0; row < 4; row++) {
      product[column + row] = a[row] * b[column] + a[4 + row] * b[column + 1] + a[8 + row] * b[column + 2] + a[12 + row] * b[column + 3];
    }
  }
  return product;
}

export function inverse([a, b, c, , d, e, f, , g, h, i, , x, y, z]) {
  const scale = 1 / (a * (e * i - f * h) - d * (b * i - c * h) + g * (b * f - c * e));
  const turn = [e * i - f * h, c * h - b * i, b * f - c * e, 0, f * g - d * i, a * i - c * g, c * d - a * f, 0, d * h - e * g, b * g - a * h, a * e - b * d, 0]
    .map((value) => value * scale);
  return [...turn, ...transform([...turn, 0, 0, 0, 1], [-x, -y, -z]), 1];
}

/** A point through a matrix, or a direction if `weight` is 0. */
export function transform(m, [x, y, z], weight = 1) {
  return AXES.map((row) => m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row] * weight);
}

/** An object's matrix in the world. `known` keeps those of one moment. */
export function worldMatrix(object, known) {
  if (!object) return IDENTITY;
  return remember(known, object, () => {
    const local = object.matrixAutoUpdate ? compose(object.position, object.quaternion, object.scale) : object.matrix.elements;
    return multiply(worldMatrix(object.parent, known), local);
  });
}

/** The least and the greatest corner of a mesh's geometry. */
export function extentOf(mesh) {
  const points = mesh.isMesh || mesh.isSprite ? mesh.geometry?.attributes?.position : undefined;
  if (!points?.count) return undefined;
  if (extents.get(points)?.version !== (points.version ?? 0)) {
    const [least, greatest] = [AXES.map(() => Infinity), AXES.map(() => -Infinity)];
    for (let at = 0; at < points.count; at++) {
      for (const [axis, value] of [points.getX(at), points.getY(at), points.getZ(at)].entries()) {
        least[axis] = Math.min(least[axis], value);
        greatest[axis] = Math.max(greatest[axis], value);
      }
    }
    extents.set(points, { version: points.version ?? 0, least, greatest });
  }
  return extents.get(points);
}

/** The centre and the size of the axis-aligned box round these meshes, or the origin of `object`. */
export function boxAround(object, meshes, known) {
  const [least, greatest] = [AXES.map(() => Infinity), AXES.map(() => -Infinity)];
  for (const mesh of meshes) {
    const [extent, m] = [extentOf(mesh), worldMatrix(mesh, known)];
    const centre = transform(m, AXES.map((axis) => (extent.least[axis] + extent.greatest[axis]) / 2));
    for (const row of AXES) {
      const half = AXES.reduce((sum, axis) => sum + Math.abs(m[4 * axis + row]) * (extent.greatest[axis] - extent.least[axis]), 0) / 2;
      least[row] = Math.min(least[row], centre[row] - half);
      greatest[row] = Math.max(greatest[row], centre[row] + half);
    }
  }
  const box = meshes.length
    ? [...AXES.map((axis) => (least[axis] + greatest[axis]) / 2), ...AXES.map((axis) => greatest[axis] - least[axis])]
    : [...worldMatrix(object, known).slice(12, 15), 0, 0, 0];
  return box.map(rounded);
}

/** Vertices are single-precision, so a cube of 0.1 would measure 0.10000000149. */
export const rounded = (value) => Math.round(value * 1e6) / 1e6 + 0;
