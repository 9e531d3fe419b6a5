// Measures how the game moves the view when the player hasn't asked it to.

import { FRAMES_A_SECOND } from "../clock.js";
import { transform } from "../geometry.js";
import { DEGREE, distance, plus, unit } from "./body.js";

/** For how many frames after an input the view's movement is still put down to it. */
const AFTERMATH = 60;
/** Speeds are means over this many frames, since physics may tick at another rate. */
const WINDOW = 6;
const STILL = [0, 0, 0];

/** The angle between two rotations. The columns of their matrices differ by 2√2 sin(angle / 2). */
function turnBetween(a, b) {
  const gaps = [0, 4, 8].map((at) => distance(unit(a.slice(at, at + 3)), unit(b.slice(at, at + 3))));
  return (2 * Math.asin(Math.min(Math.hypot(...gaps) / Math.sqrt(8), 1))) / DEGREE;
}

export class Comfort {
  #last;
  #wasCarried = false;
  #sinceStick = Infinity;
  #sinceButton = Infinity;
  /** How far the view was shifted in each of the last frames, or nothing where the player asked for it. */
  #shifts = [];
  #turns = [];

  /** `toWorld` places the play area now, and `head` is in it. */
  follow(toWorld, head, isPushing, isPressing) {
    const last = this.#last ?? toWorld;
    this.#last = toWorld;
    this.#sinceStick = isPushing ? 0 : this.#sinceStick + 1;
    this.#sinceButton = isPressing ? 0 : this.#sinceButton + 1;
    const [shift, turn] = [plus(transform(toWorld, head), transform(last, head), -1), turnBetween(toWorld, last)];
    const isCarried = Math.hypot(...shift) > 1e-4 || turn > 1e-2;
    const isTeleport = isCarried && !this.#wasCarried && this.#sinceButton <= AFTERMATH;
    const isAsked = isTeleport || this.#sinceStick <= AFTERMATH;
    this.#wasCarried = isCarried;
    this.#shifts = [...this.#shifts, isAsked || isPressing ? undefined : isCarried ? shift : STILL].slice(-2 * WINDOW);
    this.#turns = [...this.#turns, isCarried && !isAsked ? turn : 0].slice(-WINDOW);
  }

  read() {
    const rate = FRAMES_A_SECOND / WINDOW;
    const velocityIn = (shifts) => shifts.reduce((sum, it = STILL) => plus(sum, it, rate), STILL);
    const [velocity, isWhole] = [velocityIn(this.#shifts.slice(-WINDOW)), this.#shifts.filter(Boolean).length === 2 * WINDOW];
    const hundredths = (value) => Math.round(value * 100) / 100;
    return {
      forced_turn: hundredths(this.#turns.reduce((sum, it) => sum + it, 0) * rate),
      forced_speed: hundredths(Math.hypot(...velocity)),
      forced_acceleration: isWhole ? hundredths(distance(velocity, velocityIn(this.#shifts.slice(0, WINDOW))) * rate) : 0,
    };
  }
}
