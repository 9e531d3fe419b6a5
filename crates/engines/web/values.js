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
export const digest = (list) => (sumOf(list, 1) >>> 0).toString(36);

function sumOf(list, start, depth = 0) {
  let sum = start;
  for (let at = 0; at < list.length; at++) {
    const item = list[at];
    if (typeof item === "string") sum = hash(item, sum ^ 0x2c);
    else if (Array.isArray(item) && depth < 3) sum = sumOf(item, sum, depth + 1);
    else sum = Math.imul(sum ^ (typeof item === "number" ? item * 1024 : Number(Boolean(item))), 0x01000193) + (sum >>> 15) + 1;
  }
  return sum;
}

function addValues(node, all) {
  const { value: object } = node;
  const path = () => (node.path ??= pathTo(node.parent, node.key));
  const isList = Array.isArray(object) || (ArrayBuffer.isView(object) && object.length < 20_000);
  if (isList) {
    const isGrid = Array.isArray(object[0]) && isPrimitive(object[0][0]) && object.length * object[0].length > MOST_SPELT_OUT;
    node.isSummed = isGrid;
    all.push([`${path()}.length`, object.length]);
    if (isGrid || (isPrimitive(object[0]) && object.length > MOST_SPELT_OUT)) all.push([`$digest(${path()})`, digest(object)]);
    else if (isPrimitive(object[0])) for (let at = 0; at < object.length; at++) all.push([pathTo(node, at), object[at]]);
    return;
  }
  const isOfDevices = OF_DEVICES.test(node.name);
  if (node.form.isCollection && !isOfDevices) all.push([`${path()}.size`, object.size]);
  for (const key of node.keys) {
    const value = node.form.tag === "Map" ? object.get(key) : object[key];
    // Which keys are down says nothing about the world.
    if (isPrimitive(value) && !(isOfDevices && (keyNamed(String(key)) || /^(\d+|jump|fire)$/.test(key)))) all.push([pathTo(node, key), value]);
  }
}

/** Chooses a few hundred. Where there are more, those that have been seen to change come first. */
export class Values {
  #first = new Map();
  #changing = new Set();

  of(roots, census, further) {
    const all = roots.filter((it) => isPrimitive(it.value) && !it.isFixed).map((it) => [it.path, it.value]);
    all.push(...further);
    for (const node of census.values()) {
      node.isSummed = node.parent && (node.parent.isSummed || (node.isItem && node.key >= MOST_ITEMS));
      if (node.isSummed) continue;
      attempt(() => addValues(node, all));
    }
    const fit = all.filter(([, value]) => (typeof value === "string" ? value.length <= LONGEST_TEXT && value.isWellFormed() : isPrimitive(value) && Number.isFinite(Number(value))));
    if (fit.length <= MOST_VALUES) return Object.fromEntries(fit);
    for (const [path, value] of fit) {
      if (!this.#first.has(path) && this.#first.size < 50_000) this.#first.set(path, value);
      else if (this.#first.get(path) !== value) this.#changing.add(path);
    }
    const rank = ([path]) => (this.#changing.has(path) ? 0 : 2) + (LIKELY.test(path) && !path.includes("[") ? 0 : 1.5);
    const ranked = fit.map((it) => [rank(it), it]).sort(([a], [b]) => a - b);
    return Object.fromEntries(ranked.slice(0, MOST_VALUES).map(([, it]) => it));
  }
}
