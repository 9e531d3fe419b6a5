// Which of the game's own statements have run.

import { remember } from "./patch.js";
import { hash } from "./random.js";

const MOST_MARKS = 1 << 20;

/** A mark stands for statements that run one after another. */
export class Coverage {
  /** A flag for each mark, which the game's code sets. */
  ran = new Uint8Array(MOST_MARKS);
  #lines = [];
  #unrun = [];
  #unlisted = new Map();
  #untold = new Map();
  /** Scripts come in any order, so each mark also has a number that is the same in every process. */
  #numbers = [];

  mark(place) {
    const id = this.#lines.push([]) - 1;
    this.#unrun.push(id);
    this.#numbers.push(hash(place) >>> 2);
    return id;
  }

  add(mark, [file, line]) {
    this.#lines[mark].push([file, line]);
    remember(this.#unlisted, file, () => new Set()).add(line);
  }

  /** Forgets what ran while the page was only being looked at. */
  forget() {
    this.ran.fill(0);
  }

  #collect() {
    if (!this.#unrun.some((id) => this.ran[id])) return;
    for (const [file, line] of this.#unrun.flatMap((id) => (this.ran[id] ? this.#lines[id] : []))) remember(this.#untold, file, () => new Set()).add(line);
    this.#unrun = this.#unrun.filter((id) => !this.ran[id]);
  }

  /** Says that a step is about to be played whose own code will be asked for. */
  beginStep() {
    this.#collect();
    this.ran.fill(0, 0, this.#lines.length);
  }

  /** The lines that could run and those that have, less what has been told before, and what ran in this step. */
  take() {
    this.#collect();
    const listed = (files) => {
      const all = Object.fromEntries([...files].sort(([a], [b]) => (a < b ? -1 : 1)).map(([file, lines]) => [file, [...lines].sort((a, b) => a - b)]));
      files.clear();
      return all;
    };
    const running = this.#numbers.filter((_, id) => this.ran[id]).sort((a, b) => a - b);
    return { code: listed(this.#unlisted), lines: listed(this.#untold), running };
  }
}
