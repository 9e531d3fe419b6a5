// What the game points with in a hand, as a person would see by its laser.

import { inverse, multiply, transform, worldMatrix } from "../geometry.js";
import { distance, unit } from "./body.js";
import { isDevice } from "./roles.js";

export const STRAIGHT = { origin: [0, 0, 0], way: [0, 0, -1] };
const LONGEST = 1000;

export const devicesIn = (object) => (!object ? [] : isDevice(object) ? [object] : object.children.flatMap(devicesIn));

const castersIn = (object) =>
  [...(object.el?.object3D === object && object.el.components.raycaster?.data?.enabled ? [object] : []), ...object.children.flatMap(castersIn)];

/** The `origin` and the `way` of the ray in the axes of the hand that is at `at`, and its `range` if it is known to have one. */
export function pointerAt(at, devices, known) {
  const own = devices.filter((it) => !it.isCamera && distance(worldMatrix(it, known).slice(12, 15), at) < 0.02);
  for (const device of own) {
    for (const caster of castersIn(device)) {
      const { origin, direction, far, useWorldCoordinates } = caster.el.components.raycaster.data;
      if (useWorldCoordinates) continue;
      const toHand = multiply(inverse(worldMatrix(device, known)), worldMatrix(caster, known));
      const [from, way] = [origin, direction].map(({ x, y, z }, isWay) => transform(toHand, [x, y, z], 1 - isWay));
      if (Math.hypot(...way) > 0) return { origin: from, way: unit(way), range: Math.min(far, LONGEST) };
    }
  }
  const listens = ({ _listeners = {} }) => ["select", "selectstart", "selectend"].some((type) => _listeners[type]?.length);
  return { ...STRAIGHT, range: own.some(listens) ? LONGEST : undefined };
}
