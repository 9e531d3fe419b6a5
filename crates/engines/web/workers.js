// A worker runs in real time. While the page may be waiting for one, play keeps to that pace, or the
// game would go hundreds of frames with no answer.

import { FRAMES_A_SECOND } from "./clock.js";
import { within, wrap } from "./patch.js";

/** For how many frames a message is awaited: when one is owed or comes unasked, and after some were. */
const FRAMES_FOR_ANY = 120;
const FRAMES_FOR_MORE = 10;
/** A worker that takes more messages than this in silence only draws or logs. */
const MOST_UNANSWERED = 8;

export class Workers {
  /** For each worker, how many more messages it has had than sent, and how many since its last. */
  #counts = new WeakMap();
  #framesLeft = 0;
  #onMessage = () => {};

  get isAwaited() {
    return this.#framesLeft > 0;
  }

  install(win) {
    const workers = this;
    wrap(win.Worker.prototype, "postMessage", (post) => function (...args) {
      const count = workers.#counts.get(this);
      if (count) count.owed = Math.max(count.owed, 0) + 1;
      if (count?.unanswered < MOST_UNANSWERED) [count.unanswered, workers.#framesLeft] = [count.unanswered + 1, FRAMES_FOR_ANY];
      return post.apply(this, args);
    });
  }

  follow(worker) {
    const count = { owed: 0, unanswered: 0 };
    this.#counts.set(worker, count);
    worker.addEventListener("message", () => {
      [count.owed, count.unanswered] = [count.owed - 1, 0];
      this.#framesLeft = count.owed < 0 ? FRAMES_FOR_ANY : count.owed > 0 ? FRAMES_FOR_MORE : 0;
      this.#onMessage();
    });
    return worker;
  }

  /** Lasts until the next message, or as long as a frame does. */
  async awaitFrame() {
    this.#framesLeft--;
    await within(1000 / FRAMES_A_SECOND, new Promise((resolve) => (this.#onMessage = resolve)));
  }
}
