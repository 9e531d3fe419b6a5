// The game's variables as a search gets them: each under an expression that works as a watch.

import { pathTo } from "./census.js";
import { keyNamed } from "./keys.js";
import { attempt } from "./patch.js";
import { hash } from "./random.js";

const MOST_VALUES = 400;
const MOST_SPELT_OUT = 16;
const MOST_ITEMS = 40;
const LONGEST_TEXT = 60;
const OF_DEVICES = /^(keys?\w*|\w*keys|pressed|held|down|inputs?|controls|cursors|mouse|pointer)$/i;
const LIKELY = /player|hero|score|level|won|win|state|key|door|lives|health/i;

const isPrimitive = (value) => ["number", "boolean", "string"].includes(typeof value);

/** Stands for a long list or a grid, such as a level's tiles. */
export const digest = (list) => hash([...list].join()).toString(36);

function* valuesIn(node) {
  const { value: object } = node;
  const path = () => (node.path ??= pathTo(node.parent, node.key));
  const isList = Array.isArray(object) || (ArrayBuffer.isView(object) && object.length < 20_000);
  if (isList) {
    const isGrid = Array.isArray(object[0]) && isPrimitive(object[0][0]) && object.length * object[0].length > MOST_SPELT_OUT;
    node.isSummed = isGrid;
    yield [`${path()}.length`, object.length];
    if (isGrid || (isPrimitive(object[0]) && object.length > MOST_SPELT_OUT)) yield [`$digest(${path()})`, digest(object)];
    else if (isPrimitive(object[0])) yield* Array.from(object, (item, at) => [pathTo(node, at), item]);
    return;
  }
  if (typeof object.size === "number" && object.has && !OF_DEVICES.test(node.name)) yield [`${path()}.size`, object.size];
  for (const [key, value] of node.parts) {
    // Which keys are down says nothing about the world.
    const isInput = isPrimitive(value) && OF_DEVICES.test(node.name) && (keyNamed(String(key)) || /^(\d+|jump|fire)$/.test(key));
    if (isPrimitive(value) && !isInput) yield [pathTo(node, key), value];
  }
}

/** Chooses a few hundred. Where there are more, those that have been seen to change come first. */
export class Values {
  #first = new Map();
  #changing = new Set();

  of(roots, census, further) {
    const all = roots.filter((it) => isPrimitive(it.value) && !it.isFixed).map((it) => [it.path, it.value, it.isOfBundle]);
    all.push(...further);
    for (const node of census.values()) {
      node.isSummed = node.parent && (node.parent.isSummed || (node.isItem && node.key >= MOST_ITEMS));
      if (node.isSummed) continue;
      for (const [path, value] of attempt(() => [...valuesIn(node)]) ?? []) all.push([path, value, node.isOfBundle]);
    }
    const fit = all.filter(([, value]) => (typeof value === "string" ? value.length <= LONGEST_TEXT && value.isWellFormed() : isPrimitive(value) && Number.isFinite(Number(value))));
    if (fit.length <= MOST_VALUES) return Object.fromEntries(fit);
    for (const [path, value] of fit) {
      if (!this.#first.has(path) && this.#first.size < 50_000) this.#first.set(path, value);
      else if (this.#first.get(path) !== value) this.#changing.add(path);
    }
    const rank = ([path, , isOfBundle]) => (this.#changing.has(path) ? 0 : 2) + (LIKELY.test(path) && !path.includes("[") ? 0 : 1.5 + Number(Boolean(isOfBundle)));
    const ranked = fit.map((it) => [rank(it), it]).sort(([a], [b]) => a - b);
    return Object.fromEntries(ranked.slice(0, MOST_VALUES).map(([, it]) => it));
  }
}
