// Virtual time: animation frames, timers and dates.

import { define, remember } from "./patch.js";

export const FRAMES_A_SECOND = 60;
const EPOCH = Date.UTC(2025, 0, 1, 12);
const DAY = 86_400_000;
/** Browsers hold a timer to this delay once it is nested this deep. */
const LEAST_DELAY = 4;
const DEEP = 5;
/** A game that reads the time this often in one frame is waiting for it to pass. */
const SPINNING = 50_000;

export class Clock {
  frame = 0;
  /** Milliseconds since the page began to load. */
  now = 0;
  /** Whether an animation frame's callback is running. */
  isDrawing = false;
  #epoch;
  #timers = new Map();
  #drawers = new Map();
  #lastId = 0;
  #depth = 0;
  #reads = 0;

  constructor(random) {
    // Many games seed their own generator with the date.
    this.#epoch = EPOCH + (random.next() % DAY);
  }

  /** Calls back after so many virtual milliseconds, and gives the timer's id. */
  after(delay, callback, repeats = false) {
    const timer = { callback, delay: Math.max(delay | 0, 0), repeats, depth: this.#depth };
    this.#schedule(timer);
    this.#timers.set(++this.#lastId, timer);
    return this.#lastId;
  }

  cancel(id) {
    this.#timers.delete(Number(id));
  }

  #schedule(timer) {
    timer.due = this.now + Math.max(timer.delay, ++timer.depth > DEEP ? LEAST_DELAY : 0);
  }

  #read() {
    if (++this.#reads > SPINNING) this.now += 0.01;
    return this.now;
  }

  /** The callbacks of the next frame, in order. Each has to run before the next is asked for. */
  *advance() {
    const end = (++this.frame * 1000) / FRAMES_A_SECOND;
    this.#reads = 0;
    for (let next; (next = this.#firstDue(end)); ) {
      const [id, timer] = next;
      this.now = Math.max(this.now, timer.due);
      this.#depth = timer.depth;
      if (timer.repeats) this.#schedule(timer);
      else this.#timers.delete(id);
      yield timer.callback;
    }
    this.#depth = 0;
    const now = (this.now = Math.max(this.now, end));
    for (const [id, draw] of [...this.#drawers]) {
      if (this.#drawers.delete(id)) yield () => this.#draw(draw, now);
    }
  }

  #draw(draw, now) {
    this.isDrawing = true;
    try {
      draw(now);
    } finally {
      this.isDrawing = false;
    }
  }

  #firstDue(end) {
    let first;
    for (const entry of this.#timers) {
      if (entry[1].due <= end + 1e-6 && !(first?.[1].due <= entry[1].due)) first = entry;
    }
    return first;
  }

  install(win) {
    this.#timers.clear();
    this.#drawers.clear();
    const timer = (repeats) => (handler, delay, ...args) => {
      const isCode = typeof handler !== "function";
      return this.after(delay, () => (isCode ? win.eval(String(handler)) : handler.apply(win, args)), repeats);
    };
    win.setTimeout = timer(false);
    win.setInterval = timer(true);
    win.clearTimeout = win.clearInterval = win.cancelIdleCallback = (id) => this.cancel(id);
    win.requestIdleCallback = (callback) => {
      let left = 10;
      return this.after(LEAST_DELAY, () => callback({ didTimeout: false, timeRemaining: () => Math.max((left -= 0.1), 0) }));
    };
    win.requestAnimationFrame = win.webkitRequestAnimationFrame = (draw) => {
      if (typeof draw !== "function") throw new win.TypeError("requestAnimationFrame needs a function");
      this.#drawers.set(++this.#lastId, draw);
      return this.#lastId;
    };
    win.cancelAnimationFrame = win.webkitCancelAnimationFrame = (id) => void this.#drawers.delete(id);
    win.Performance.prototype.now = () => this.#read();
    define(win.Performance.prototype, "timeOrigin", () => this.#epoch);
    define(win.PerformanceTiming.prototype, "navigationStart", () => this.#epoch);
    define(win.AnimationTimeline.prototype, "currentTime", () => this.now);
    const [stamps, clock] = [new WeakMap(), this];
    define(win.Event.prototype, "timeStamp", function () {
      return remember(stamps, this, () => clock.now);
    });
    this.#installDate(win);
  }

  #installDate(win) {
    const Real = win.Date;
    const now = (Real.now = () => this.#epoch + Math.floor(this.#read()));
    win.Date = Real.prototype.constructor = new Proxy(Real, {
      apply: () => new Real(now()).toString(),
      construct: (_, args, kind) => Reflect.construct(Real, args.length ? args : [now()], kind),
    });
  }
}
