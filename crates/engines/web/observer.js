// Makes frames of what the game is doing.

import { takeCensus } from "./census.js";
import { FRAMES_A_SECOND } from "./clock.js";
import { insightOf } from "./insight.js";
import { plain } from "./watches.js";

export const AGENT = "player";
export const AGENT_FIELDS = { present: "bool", width: "float", height: "float", depth: "float" };
const STEPS_TO_SETTLE_IDS = 60;

export class Observer {
  #episode;
  /** The entities of the last frame, by id, or nothing if the next has to be whole. */
  #shown;
  #view;

  constructor(episode) {
    this.#episode = episode;
  }

  /** Says that a step has been played, whether or not it will be observed. */
  follow(step) {
    this.#view = undefined;
    if (step % STEPS_TO_SETTLE_IDS) return;
    this.#episode.page.scopes.findGlobals();
    this.#view = this.#look(true);
  }

  forgetLastFrame() {
    this.#shown = undefined;
  }

  /** The game's variables, its objects and its entities now. */
  get view() {
    return (this.#view ??= this.#look(false));
  }

  #look(settles) {
    const { page, game } = this.#episode;
    let taken;
    // An A-Frame scene names its own things, and needs no census.
    const survey = () => {
      if (taken) return taken;
      const roots = [...page.phaser.roots(), ...page.scopes.roots(), ...page.three.roots(game.sources.facts)];
      return (taken = { roots, census: takeCensus(roots, game.sources) });
    };
    return { survey, things: page.entities.list(survey, settles) };
  }

  frame(wantsInsight) {
    const { page, game, clock, hasQuit, failures } = this.#episode;
    const errors = failures.take();
    const [{ fields, unread, won, over, player }, { things }] = [page.watches.read(), this.view];
    const worn = page.headset?.observe(things);
    let body = worn?.body ?? (player === undefined ? undefined : page.entities.bodyOf(player, things));
    if (typeof body === "string") [unread.player, body] = [body, undefined];
    const [x, y, z, width, height, depth] = body ?? [0, 0, 0, null, null, null];
    const { changes, ...entities } = this.#entities(things);
    const seen = { at: [x, y, z], fields: { present: Boolean(body), width, height, depth, ...worn?.fields }, ...entities };
    const frame = { time: clock.frame / FRAMES_A_SECOND, changes, errors, fields, unread, won: Boolean(won), over: Boolean(over) || hasQuit, agents: { [AGENT]: seen } };
    if (wantsInsight) frame.insight = insightOf(page, game, this.view.survey());
    // No step follows an error, so these lines would never be told.
    else if (errors.length > 0) frame.insight = game.sources.coverage.take();
    return frame;
  }

  /** Only what has changed, where that leaves the entities in the order of a whole frame. */
  #entities(things) {
    const [before, { kinds }] = [this.#shown, this.#episode.game];
    const now = (this.#shown = new Map());
    for (const thing of things) {
      const names = kinds.get(thing.kind);
      now.set(thing.id, { id: thing.id, kind: thing.kind, box: thing.box, names, values: valuesOf(thing, names) });
    }
    const [all, destroyed, entities] = [[...now.values()], [], []];
    let [changes, place] = [Boolean(before), 0];
    for (const old of before?.values() ?? []) {
      if (!now.has(old.id)) destroyed.push(old.id);
      else if ((changes &&= all[place].id === old.id && all[place].kind === old.kind)) addChange(all[place++], old, entities);
    }
    return { changes, destroyed, entities: changes ? entities.concat(all.slice(place).map(whole)) : all.map(whole) };
  }
}

function valuesOf({ object, read, roles }, names) {
  const values = new Array(names.length);
  for (let at = 0; at < names.length; at++) {
    try {
      const value = roles?.[names[at]] ?? (read ? read(names[at]) : object[names[at]]);
      if (value !== undefined) values[at] = plain(value);
    } catch {
      // A getter of the game's may throw, and the field is then missing.
    }
  }
  return values;
}

function whole({ id, kind, box, names, values }) {
  const fields = {};
  for (let at = 0; at < names.length; at++) if (values[at] !== undefined) fields[names[at]] = values[at];
  return { id, kind, at: box.slice(0, 3), size: box.slice(3), fields };
}

function addChange({ id, box, names, values }, old, changes) {
  const differs = (first) => box[first] !== old.box[first] || box[first + 1] !== old.box[first + 1] || box[first + 2] !== old.box[first + 2];
  let fields;
  for (let at = 0; at < names.length; at++) if (values[at] !== old.values[at]) (fields ??= {})[names[at]] = values[at] ?? null;
  const [at, size] = [differs(0) ? box.slice(0, 3) : undefined, differs(3) ? box.slice(3) : undefined];
  if (at || size || fields) changes.push({ id, at, size, fields });
}
