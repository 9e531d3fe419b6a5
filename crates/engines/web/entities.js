// Which of the game's things are entities, and their ids.

import { classOf } from "./census.js";
import { ELEMENT_FIELDS, boxOfElement, elementThings } from "./elements.js";
import { attempt } from "./patch.js";
import { PHASER_FIELDS, PHASER_KINDS, boxOf as boxOfSprite } from "./phaser.js";
import { THREE_FIELDS, THREE_KINDS } from "./three.js";
import { ROLE_FIELDS } from "./xr/roles.js";

const MOST_ENTITIES = 500;
const MOST_FIELDS = 32;
const BUILT_IN = /^(x|y|z|id|kind|destroyed|in_sight|last_seen|w|h|width|height|pos|position|length|prototype|on[a-z]+|innerHTML|textContent)$/;
/** What has an `x` and a `y`, and is no thing. */
const NOT_THINGS = new RegExp("^_|^(pos|position|loc|location|vel|acc|accel|acceleration|dir|dirs|size|scale|anchor|pivot|origin|cam|camera|view|"
  + "viewport|scroll|offset|mouse|pointer|touch|prev|previous|last|old|delta|gravity|bounds|hitbox|rect|e|ev|event)(?![a-z])|"
  + "[vV]elocity|[sS]peed|[dD]irection|DIR|[pP]article|[tT]rail|[sS]parks");

const number = (...candidates) => candidates.find((it) => typeof it === "number" && Number.isFinite(it));

/** The kinds that the description declares, each with its fields. */
export function kindsOf({ sources: { facts }, is3d, xr }, dataNames, usesPhaser) {
  const fields = (...lists) => [...new Set(lists.flatMap((it) => [...it].sort()))]
    .filter((it) => typeof it === "string" && /^[a-z]\w*$/i.test(it) && !BUILT_IN.test(it)).slice(0, MOST_FIELDS);
  const usual = is3d ? [...THREE_FIELDS, ...(xr ? ROLE_FIELDS : [])] : usesPhaser ? PHASER_FIELDS : [];
  const kinds = new Map((is3d ? THREE_KINDS : usesPhaser ? PHASER_KINDS : []).map((name) => [name, fields(usual, facts.states, dataNames, facts.fields)]));
  if (!is3d) kinds.set("object", fields(facts.fields)).set("element", fields(ELEMENT_FIELDS, dataNames));
  for (const name of [...facts.classes.keys()].sort()) kinds.set(name, fields(usual, facts.classes.get(name), facts.fields));
  return kinds;
}

/** The box of a plain object with a place. One with a width is placed by its corner, as a canvas draws it. */
function boxOfObject(object, isCentred) {
  const place = [object, object.pos, object.position, object.rect, object.location, { x: object.xPos ?? object.posX, y: object.yPos ?? object.posY }]
    .find((it) => number(it?.x) !== undefined && number(it.y) !== undefined);
  if (!place) return undefined;
  const { size } = object;
  const width = number(object.w, object.width, place.w, place.width, size, size?.x, size?.w, size?.width);
  const height = number(object.h, object.height, place.h, place.height, size, size?.y, size?.h, size?.height) ?? width;
  const across = 2 * (number(object.r, object.radius) ?? 0);
  if (width === undefined) return [place.x, place.y, number(place.z) ?? 0, Math.abs(across), Math.abs(across), 0];
  const shift = isCentred ? 0 : 0.5 - (number(object.anchor?.x) ?? 0);
  return [place.x + width * shift, place.y + height * shift, 0, Math.abs(width), Math.abs(height), 0];
}

/**
 * An id depends on what was seen before, and skipped steps are not observed. So ids are settled only
 * at fixed frames, observed or not, and between those a new thing gets the first that is free.
 */
export class Entities {
  #page;
  #game;
  #settled = new Map();
  #wereListed = new WeakSet();

  constructor(page, game) {
    [this.#page, this.#game] = [page, game];
  }

  #things(survey) {
    const [{ win, phaser, three }, { sources, is3d }] = [this.#page, this.#game];
    const named = (object) => {
      const node = survey().census.get(object);
      return { kind: classOf(object, sources.facts), name: node && !node.isLoose && !node.isOfBundle ? node.name : undefined };
    };
    if (is3d && !three.world) three.findScene(survey().census.keys());
    if (is3d) return three.things(named, sources.facts.states);
    return [...(phaser.game ? phaser.things(named) : this.#objects(survey().census)), ...elementThings(win.document)];
  }

  #objects(census) {
    const [things, { facts, centresThings }] = [[], this.#game.sources];
    for (const [object, node] of census) {
      if (node.isLoose || Array.isArray(object) || typeof object === "function" || node.parts.length === 0) continue;
      // A variable may still hold what the game has taken out of play.
      if (this.#wereListed.has(object) && !node.isListed) continue;
      const [box, kind] = [attempt(() => boxOfObject(object, centresThings)), classOf(object, facts)];
      if (!box || NOT_THINGS.test(node.name) || /^(Vec|Point|Particle|Collision|Hitbox)/.test(kind) || (node.isOfBundle && !box[3] && node.depth > 1)) continue;
      const [own, type] = [[object.name, object.id], [object.type, object.kind]].map((all) => all.find((it) => typeof it === "string" && it));
      things.push({ object, name: own ?? kind ?? (node.isItem ? type : undefined) ?? node.name, kind: kind ?? "object", box, isListed: node.isListed, read: (field) => object[field] });
    }
    return things;
  }

  /** The entities now, each with its `id`. */
  list(survey, settles) {
    const all = this.#things(survey).filter((it) => it.box.every(Number.isFinite));
    const things = [...all.filter((it) => it.isNamed), ...all.filter((it) => !it.isNamed)].slice(0, MOST_ENTITIES);
    const [taken, counts] = [new Set(), new Map()];
    for (const thing of things) {
      const settled = this.#settled.get(thing.object);
      if (settled && (!thing.isNamed || settled.name === thing.name)) taken.add((thing.id = settled.id));
    }
    for (const thing of things.filter((it) => it.id === undefined)) {
      const name = String(thing.name).toWellFormed();
      let count = counts.get(name) ?? 1;
      while (taken.has((thing.id = count > 1 ? `${name}_${count}` : name))) count++;
      counts.set(name, count);
      taken.add(thing.id);
    }
    for (const thing of things) if (!this.#game.kinds.has(thing.kind)) thing.kind = this.#game.is3d ? "Object3D" : "object";
    if (settles) {
      this.#settled = new Map(things.map(({ object, id, name }) => [object, { id, name }]));
      for (const { object, isListed } of things) if (isListed) this.#wereListed.add(object);
    }
    return things;
  }

  /** The box of what the `player` watch gives, or a text that says why there is none. */
  bodyOf(player, things) {
    if (typeof player === "string") return things.find((it) => it.id === player)?.box ?? `there is no entity "${player}"`;
    const [x, y, z = 0] = Array.isArray(player) ? player : [];
    const box = Array.isArray(player) ? [x, y, z, 0, 0, 0] : attempt(() => this.#page.three.boxOf(player)
      ?? (player.nodeType ? boxOfElement(player) : boxOfSprite(player) ?? boxOfObject(player, this.#game.sources.centresThings)));
    return box?.every(Number.isFinite) ? box : "it has no position";
  }
}
