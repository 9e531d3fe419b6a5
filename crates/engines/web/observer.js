// Makes frames of what the game is doing.

import { takeCensus } from "./census.js";
import { FRAMES_A_SECOND } from "./clock.js";
import { insightOf } from "./insight.js";
import { attempt } from "./patch.js";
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
    if (step % STEPS_TO_SETTLE_IDS === 0) this.#view = this.#look(true);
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
    return frame;
  }

  /** Only what has changed, where that leaves the entities in the order of a whole frame. */
  #entities(things) {
    const [before, { kinds }] = [this.#shown, this.#episode.game];
    const all = things.map(({ id, kind, box, read, roles }) => {
      const fields = {};
      for (const name of kinds.get(kind)) {
        const value = plain(roles?.[name] ?? attempt(read, name));
        if (value !== undefined) fields[name] = value;
      }
      const entity = { id, kind, at: box.slice(0, 3), size: box.slice(3), fields };
      return { entity, spelling: JSON.stringify(entity) };
    });
    const now = (this.#shown = new Map(all.map((it) => [it.entity.id, it])));
    const destroyed = [...(before?.keys() ?? [])].filter((id) => !now.has(id));
    const keepsPlace = ({ entity: old }, place) => {
      const { id, kind, fields } = all[place].entity;
      return old.id === id && old.kind === kind && Object.keys(old.fields).every((name) => name in fields);
    };
    const changes = Boolean(before) && [...before.values()].filter((it) => now.has(it.entity.id)).every(keepsPlace);
    const listed = changes ? all.filter((it) => before.get(it.entity.id)?.spelling !== it.spelling) : all;
    return { changes, destroyed, entities: listed.map((it) => it.entity) };
  }
}
