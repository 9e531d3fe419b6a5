// The game's variables by name: globals, and those of its modules and closures.

import { ADDITIONS } from "./instrument.js";
import { attempt, remember, wrap } from "./patch.js";

/** A function or a class with more uses than this in one frame makes the many, and is not the game. */
const MOST_USES = 2;

export class Scopes {
  /** What the instrumented code calls. */
  hooks;
  #win;
  #sources;
  #clock;
  #builtIn;
  /** For each scope that has been entered, its latest reader. */
  #entered = new Map();
  #made = new Map();
  #table;

  constructor(win, { game, clock, loading, devices }) {
    [this.#win, this.#sources, this.#clock] = [win, game.sources, clock];
    this.hooks = {
      ran: game.sources.ran,
      loop: -1,
      scope: (id, read) => void (this.#use(this.#entered, id).read = read),
      made: (object, name) => (this.#use(this.#made, name).object = object),
      wait: (promise) => loading.track(promise, true),
      isTrusted: (event) => devices.sent.has(event),
    };
    Object.defineProperty(win, "$pp", { value: this.hooks });
    wrap(win.Function.prototype, "toString", (real) => function () {
      return real.call(this).replace(ADDITIONS, "");
    });
    this.#builtIn = new Set(Object.keys(win));
  }

  #use(uses, key) {
    let use = uses.get(key);
    if (!use) {
      uses.set(key, (use = { frame: -1, count: 0, isMany: false }));
      this.#table = undefined;
    }
    use.count = use.frame === this.#clock.frame ? use.count + 1 : 1;
    use.frame = this.#clock.frame;
    if (use.count > MOST_USES && !use.isMany) [use.isMany, this.#table] = [true, undefined];
    return use;
  }

  /** Outer scopes get the plain names, and a later `score` is `score$2`. The latest `new Game` is `$Game`. */
  get #variables() {
    if (this.#table) return this.#table;
    const [table, counts, { scopes }] = [new Map(), new Map(), this.#sources];
    const entered = [...this.#entered].filter(([, use]) => !use.isMany).sort(([a], [b]) => scopes[a].depth - scopes[b].depth);
    for (const [id, use] of entered) {
      const { variables, depth, isOfBundle } = scopes[id];
      for (const [place, { name, isBorrowed }] of variables.entries()) {
        const count = remember(counts, name, () => 0) + 1;
        if (isBorrowed && count > 1) continue;
        counts.set(name, count);
        table.set(count > 1 ? `${name}$${count}` : name, { name, depth, isOfBundle, read: () => use.read(place) });
      }
    }
    for (const [name, use] of this.#made) {
      if (!use.isMany) table.set(`$${name}`, { name, isLoose: true, depth: 9, read: () => use.object });
    }
    return (this.#table = table);
  }

  #isGlobal(name) {
    return Object.hasOwn(this.#win, name) && !this.#builtIn.has(name) && Object.prototype.propertyIsEnumerable.call(this.#win, name);
  }

  /** Whether a watch finds this name here, as opposed to among the page's globals. */
  has(name) {
    const variable = this.#variables.get(name);
    return variable !== undefined && (variable.depth === 0 || !this.#isGlobal(name));
  }

  get(name) {
    return this.#variables.get(name).read();
  }

  /** Every variable that has a value: `{path, name, value}`, and whether it may ever change. */
  roots() {
    const [roots, { assigned }] = [[], this.#sources.facts];
    const globals = Object.keys(this.#win).filter((name) => !this.#builtIn.has(name));
    for (const [path, { name, depth, read, isLoose, isOfBundle }] of this.#variables) {
      if (depth > 0 && globals.includes(path)) continue;
      const isFixed = !isOfBundle && !assigned.has(name);
      roots.push({ path, name, value: attempt(read), isFixed, isLoose, isOfBundle });
    }
    for (const name of globals) {
      if (this.#variables.get(name)?.depth === 0 || !/^[a-z_$][\w$]*$/i.test(name) || name.startsWith("__")) continue;
      const isOwn = this.#sources.hasBundle || assigned.has(name) || this.#sources.facts.words.has(name);
      if (isOwn) roots.push({ path: name, name, value: attempt(() => this.#win[name]) });
    }
    return roots;
  }
}
