// Which of the game's things are entities, and their ids.

import { classOf } from "./census.js";
import { ELEMENT_FIELDS, boxOfElement } from "./elements.js";
import { attempt, cached, isTelling, isTellingClass } from "./patch.js";
import { PHASER_FIELDS, PHASER_KINDS, boxOf as boxOfSprite } from "./phaser.js";
import { STAGE_FIELDS, boxOnStage, stageThings } from "./stages.js";
import { THREE_FIELDS, THREE_KINDS } from "./three.js";
import { ROLE_FIELDS } from "./xr/roles.js";

const MOST_ENTITIES = 500;
const MOST_FIELDS = 32;
const BUILT_IN = /^(x|y|z|id|kind|destroyed|in_sight|last_seen|w|h|width|height|pos|position|length|prototype|on[a-z]+|innerHTML|textContent)$/;
/** What has an `x` and a `y`, and is no thing. */
const NOT_THINGS = new RegExp("^_|^(pos|position|loc|location|vel|acc|accel|acceleration|dir|dirs|size|scale|anchor|pivot|origin|cam|camera|view|"
  + "viewport|scroll|offset|mouse|pointer|touch|prev|previous|last|old|delta|gravity|bounds|hitbox|rect|friction|e|ev|event)(?![a-z])|"
  + "[vV]elocity|[sS]peed|[dD]irection|DIR|[pP]article|[tT]rail|[sS]parks");

const number = (it) => (typeof it === "number" && Number.isFinite(it) ? it : undefined);
const text = (it) => (typeof it === "string" && it ? it : undefined);
const isPlace = (it) => typeof it === "object" && it !== null && number(it.x) !== undefined && number(it.y) !== undefined;
const isThingName = cached((name) => !NOT_THINGS.test(name));
const isThingKind = cached((kind) => !/^(Vec|Point|Particle|Collision|Hitbox)/.test(kind));

/** The kinds that the description declares, each with its fields. */
export function kindsOf({ sources: { facts }, is3d, xr }, dataNames, usesPhaser) {
  const fields = (...lists) => [...new Set(lists.flatMap((it) => [...it].sort()))]
    .filter((it) => typeof it === "string" && /^[a-z]\w*$/i.test(it) && !BUILT_IN.test(it)).slice(0, MOST_FIELDS);
  const usual = is3d ? [...THREE_FIELDS, ...(xr ? ROLE_FIELDS : [])] : usesPhaser ? PHASER_FIELDS : STAGE_FIELDS;
  const kinds = new Map((is3d ? THREE_KINDS : usesPhaser ? PHASER_KINDS : []).map((name) => [name, fields(usual, facts.states, dataNames, facts.fields)]));
  if (!is3d) kinds.set("object", fields(STAGE_FIELDS, facts.fields)).set("element", fields(ELEMENT_FIELDS, dataNames));
  for (const name of [...facts.classes.keys()].sort()) kinds.set(name, fields(usual, facts.classes.get(name), facts.fields));
  return kinds;
}

const centredBox = (object) => boxOfObject(object, true);

function placeOf(object) {
  if (isPlace(object)) return object;
  for (const it of [object.pos, object.position, object.rect, object.location, object.loc]) if (isPlace(it)) return it;
  const x = object.xPos ?? object.posX;
  return x === undefined ? undefined : [{ x, y: object.yPos ?? object.posY }].find(isPlace);
}

/** The box of a plain object with a place. One with a width is placed by its corner, as a canvas draws it. */
function boxOfObject(object, isCentred) {
  const place = placeOf(object);
  if (!place) return undefined;
  const { size } = object;
  const width = number(object.w) ?? number(object.width) ?? number(place.w) ?? number(place.width)
    ?? (size ? number(size) ?? number(size.x) ?? number(size.w) ?? number(size.width) : undefined);
  if (width === undefined) {
    const across = Math.abs(2 * (number(object.r) ?? number(object.radius) ?? 0));
    return [place.x, place.y, number(place.z) ?? 0, across, across, 0];
  }
  const height = number(object.h) ?? number(object.height) ?? number(place.h) ?? number(place.height)
    ?? number(size?.y) ?? number(size?.h) ?? number(size?.height) ?? width;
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
  /** Whether the elements that it places only show the objects that it has. */
  #drawsWithElements = false;

  constructor(page, game) {
    [this.#page, this.#game] = [page, game];
  }

  #things(survey, settles) {
    const [{ win, phaser, three, elements }, { sources, is3d }] = [this.#page, this.#game];
    const named = (object) => {
      const node = survey().census.get(object);
      return { kind: classOf(object, sources.facts), name: node && !node.isLoose && isTelling(node.name) ? node.name : undefined };
    };
    if (is3d && !three.world) three.findScene(survey().census.keys());
    if (is3d) return three.things(named, sources.facts.states);
    const staged = phaser.game ? phaser.things(named) : stageThings(survey().census, win, named, sources.facts);
    // Beside a framework's things, a plain object with a place is a level's data.
    const own = phaser.game || staged.length ? staged : this.#objects(survey().census);
    if (settles) this.#drawsWithElements = own.length > 0 && own.length >= elements.things(true).filter((it) => !it.isNamed).length;
    return own.concat(elements.things(!this.#drawsWithElements));
  }

  #objects(census) {
    const [things, placed, { centresThings }] = [[], new Set(), this.#game.sources];
    for (const node of census.values()) {
      const { value: object, form: { tag, kind, stage } } = node;
      if (tag !== "Object" || stage || node.isLoose || node.keys.length === 0 || !isThingName(node.name) || !isThingKind(kind)) continue;
      const box = attempt(centresThings ? centredBox : boxOfObject, object);
      // A variable may still hold what the game has taken out of play.
      if (!box || node.isPart || (!node.isListed && this.#wereListed.has(object))) continue;
      // A bare pair on a thing is where it began, or its friction.
      if (node.keys.length === 2 && !node.isListed && placed.has(node.parent)) continue;
      placed.add(node);
      const type = node.isItem ? text(object.type) ?? text(object.kind) : undefined;
      const name = text(object.name) ?? text(object.id) ?? (isTellingClass(kind) ? kind : type) ?? (isTelling(node.name) ? node.name : kind ?? node.name);
      things.push({ object, name, kind: kind ?? "object", box, isListed: node.isListed });
    }
    return things;
  }

  /** The entities now, each with its `id`. */
  list(survey, settles) {
    const all = this.#things(survey, settles).filter((it) => it.box.every(Number.isFinite));
    const things = all.filter((it) => it.isNamed).concat(all.filter((it) => !it.isNamed)).slice(0, MOST_ENTITIES);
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
      ?? (player.nodeType ? boxOfElement(player) : boxOfSprite(player) ?? boxOnStage(player) ?? boxOfObject(player, this.#game.sources.centresThings)));
    return box?.every(Number.isFinite) ? box : "it has no position";
  }
}
