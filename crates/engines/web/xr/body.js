// A person in the play area: a head and two hands that move toward their targets, as fast and as far
// as a person's do. Places are in the play area's own metres, and angles in degrees.

import { FRAMES_A_SECOND } from "../clock.js";
import { compose, transform } from "../geometry.js";

/** The eyes' usual height, and how low they can get. */
export const POSTURES = { standing: [1.6, 0.55], seated: [1.2, 0.75] };
export const HANDS = ["left", "right"];
const ARM = 0.65;
/** From the eyes, for the right side. */
const SHOULDER = [0.18, -0.22, 0];
/** No person is symmetrical, and games divide by the difference. */
const AT_REST = { left: [0.2, -0.41, -0.22], right: [0.2, -0.4, -0.25] };
/** Nor does a hand get to the very point, from which a thing would lie in no direction. */
const UNSTEADINESS = [0.0003, 0.0002, 0.0004];
/** Metres and degrees a second. */
const SPEEDS = { head: [1.4, 180], hand: [1.5, 360] };
const STEEPEST = { head: 85, hand: 150 };
export const DEGREE = Math.PI / 180;

export const plus = (a, b, times = 1) => a.map((value, axis) => value + b[axis] * times);
export const distance = (a, b) => Math.hypot(...plus(a, b, -1));
export const unit = (way) => way.map((value) => value / Math.hypot(...way));
const wrapped = (angle) => (((angle % 360) + 540) % 360) - 180;
const clamp = (value, least, greatest) => Math.min(Math.max(value, least), greatest);
export const toward = (from, to, most) => (distance(from, to) <= most ? to : plus(from, plus(to, from, -1), most / distance(from, to)));

/** Yaw is 0 toward -z and grows to the left. Pitch grows upward. */
export const anglesOf = ([x, y, z]) => [Math.atan2(-x, -z) / DEGREE, Math.atan2(y, Math.hypot(x, z)) / DEGREE];

function directionOf([yaw, pitch]) {
  const run = Math.cos(pitch * DEGREE);
  return [-Math.sin(yaw * DEGREE) * run, Math.sin(pitch * DEGREE), -Math.cos(yaw * DEGREE) * run];
}

export function quaternionOf([yaw, pitch]) {
  const [sy, cy, sp, cp] = [yaw, pitch].flatMap((angle) => [Math.sin((angle * DEGREE) / 2), Math.cos((angle * DEGREE) / 2)]);
  return [cy * sp, sy * cp, -sy * sp, cy * cp];
}

export function matrixOf([x, y, z], angles) {
  const [i, j, k, w] = quaternionOf(angles);
  return compose({ x, y, z }, { x: i, y: j, z: k, w });
}

/** The angles at which a part's ray goes through its mark. */
function aimed({ mark, ray, angles: [yaw] }, at) {
  const way = plus(mark, at, -1);
  let angles = plus(anglesOf(way), anglesOf(ray.way), -1);
  // Straight above or below, any yaw will do.
  if (Math.hypot(way[0], way[2]) < 0.02) return [yaw, angles[1]];
  for (let round = 0; round < 4; round++) {
    const pose = matrixOf(at, angles);
    const error = plus(anglesOf(plus(mark, transform(pose, ray.origin), -1)), anglesOf(transform(pose, ray.way, 0)), -1);
    angles = plus(angles, error.map(wrapped));
  }
  return angles;
}

export class Body {
  /** Each has `at` and `angles`, perhaps a `target` and a `mark` to aim its `ray` at, and `isMoving`. */
  parts;
  eyes;
  #lowest;
  #halfSide;

  constructor(posture, playArea) {
    [this.eyes, this.#lowest] = POSTURES[posture];
    this.#halfSide = playArea / 2;
    const at = [0, this.eyes, 0];
    this.parts = { head: { at, target: at, angles: [0, 0] } };
    for (const hand of HANDS) this.parts[hand] = { at: this.#beside(hand, AT_REST[hand]), angles: [0, 0] };
  }

  #beside(hand, [right, up, back]) {
    const { at, angles: [yaw] } = this.parts.head;
    const sideways = plus(at, directionOf([yaw - 90, 0]), hand === "right" ? right : -right);
    return plus(plus(sideways, [0, up, 0]), directionOf([yaw, 0]), -back);
  }

  /** The nearest place that the head can get to. */
  withinBounds([x, y, z]) {
    const inside = (value) => clamp(value, -this.#halfSide, this.#halfSide);
    return [inside(x), clamp(y, this.#lowest, this.eyes), inside(z)];
  }

  move(name, target) {
    Object.assign(this.parts[name], name === "head" ? { target } : { target: plus(target, UNSTEADINESS), mark: undefined });
  }

  aim(name, mark, ray) {
    Object.assign(this.parts[name], { mark, ray });
  }

  rest(hand) {
    Object.assign(this.parts[hand], { target: undefined, mark: undefined });
  }

  advance() {
    const { head } = this.parts;
    this.#advance(head, head.target, head.angles, SPEEDS.head, STEEPEST.head, (at) => at);
    for (const name of HANDS) {
      const [hand, shoulder] = [this.parts[name], this.#beside(name, SHOULDER)];
      const inReach = (at) => toward(shoulder, at, ARM);
      const [target, angles] = hand.target ? [hand.target, hand.angles] : [this.#beside(name, AT_REST[name]), [head.angles[0], 0]];
      this.#advance(hand, inReach(target), angles, SPEEDS.hand, STEEPEST.hand, inReach);
    }
  }

  #advance(part, target, usualAngles, speeds, steepest, limit) {
    const [stride, turn] = speeds.map((speed) => speed / FRAMES_A_SECOND);
    const at = limit(toward(part.at, target, stride));
    const [yaw, pitch] = part.mark ? aimed(part, at) : usualAngles;
    const swing = wrapped(yaw - part.angles[0]);
    const angles = toward(part.angles, [part.angles[0] + swing, clamp(pitch, -steepest, steepest)], turn);
    part.isMoving = distance(at, part.at) + distance(angles, part.angles) > 1e-7;
    Object.assign(part, { at, angles });
  }
}
