// The game's variables by name: globals, and those of its modules and closures.

import { undisguised } from "./disguise.js";
import { ADDITIONS } from "./instrument.js";
import { attempt, remember, wrap } from "./patch.js";

/** A function or a class with more uses than this in one frame makes the many, and is not the game. */
const MOST_USES = 2;

/** A parameter is often only a copy, from a call that has long returned. */
const rankOf = ({ depth, isParameter, isBorrowed }) => depth + (isParameter ? 100 : isBorrowed ? 0.5 : 0);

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
  #found = [];

  constructor(win, { game, clock, loading }) {
    [this.#win, this.#sources, this.#clock] = [win, game.sources, clock];
    this.hooks = {
      ran: game.sources.coverage.ran,
      loop: -1,
      scope: (id, read) => void (this.#use(this.#entered, id).read = read),
      kind: (made, name) => game.sources.facts.renamed.set(made, name),
      made: (object, name) => (this.#use(this.#made, name).object = object),
      wait: (promise) => loading.track(promise, true),
    };
    Object.defineProperty(win, "$pp", { value: this.hooks });
    wrap(win.Function.prototype, "toString", (real) => function () {
      return undisguised(real.call(this).replace(ADDITIONS, ""));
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
    const entered = [...this.#entered].filter(([, use]) => !use.isMany);
    const all = entered.flatMap(([id, use]) => scopes[id].variables.map((it, place) => ({ ...it, depth: scopes[id].depth, read: () => use.read(place) })));
    for (const variable of all.sort((a, b) => rankOf(a) - rankOf(b))) {
      const { name, isBorrowed } = variable;
      const count = remember(counts, name, () => 0) + 1;
      if (isBorrowed && count > 1) continue;
      counts.set(name, count);
      table.set(count > 1 ? `${name}$${count}` : name, variable);
      if (count === 2 && rankOf(variable) === rankOf(table.get(name))) table.get(name).rival = variable;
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
    const variable = this.#variables.get(name.replace(/\$1$/, ""));
    if (variable) return variable.depth === 0 || !this.#isGlobal(name);
    // Until the game's own `status` or `door` is in scope, the window's text or the element with that id must not stand in.
    const isWindows = this.#builtIn.has(name) ? Object(this.#win[name]) !== this.#win[name] : name in this.#win && !(name in Object.prototype) && !Object.hasOwn(this.#win, name);
    return isWindows && this.#sources.facts.declared.has(name) && name !== "undefined";
  }

  /** With `isStrict`, it won't guess between two variables of one name. */
  get(name, isStrict) {
    const variable = this.#variables.get(name.replace(/\$1$/, ""));
    if (!variable) throw new ReferenceError(`the game's \`${name}\` is not in scope yet`);
    const [value, { rival }] = [variable.read(), variable];
    if (isStrict && rival && name === variable.name && !Object.is(value, attempt(rival.read))) {
      throw new ReferenceError(`\`${name}\` may be that of ${variable.place()} or of ${rival.place()}: write \`${name}$1\` or \`${name}$2\``);
    }
    return value;
  }

  /** Listing a window's properties is slow, so that is done at fixed frames. In between, the game's source says what to expect. */
  findGlobals() {
    const { hasUnseenCode, facts: { assigned, words, undeclared } } = this.#sources;
    const isOwn = (name) => /^(?!__)[a-z_$][\w$]*$/i.test(name) && (hasUnseenCode || assigned.has(name) || words.has(name));
    this.#found = [...new Set([...Object.keys(this.#win).filter(isOwn), ...undeclared])].filter((name) => !this.#builtIn.has(name) && this.#variables.get(name)?.depth !== 0);
  }

  /** Every variable that has a value: `{path, name, value}`, and whether it may ever change. */
  roots() {
    const [roots, { assigned }] = [[], this.#sources.facts];
    const globals = this.#found.filter((name) => this.#isGlobal(name));
    for (const [path, { name, spelling, depth, read, isLoose }] of this.#variables) {
      if (depth === 0 || !globals.includes(path)) roots.push({ path, name, value: attempt(read), isFixed: !assigned.has(spelling), isLoose });
    }
    for (const name of globals) roots.push({ path: name, name, value: attempt(() => this.#win[name]), isFixed: false, isLoose: false });
    return roots;
  }
}
