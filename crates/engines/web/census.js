// The objects that the game's variables lead to, nearest first. It is taken at every step, so it is written for speed.

import { attempt, cached } from "./patch.js";
import { isPhaserObject, phaserKeys } from "./phaser.js";
import { STAGE_KEYS, stageOf } from "./stages.js";

const MOST_OBJECTS = 2000;
const MOST_ITEMS = 400;
const MOST_KEYS = 120;
const DEEPEST = 6;
const NONE = [];
const OF_THREE = ["position", "visible", "userData"];
const isFramework = cached((name) => /^(Phaser|THREE|AFRAME|PIXI|BABYLON|Matter|CANNON|createjs|jQuery|\$|_)$/.test(name));
/** What leads to a level as it was drawn up, as opposed to what is in play. */
const isOfPlans = cached((name) => /^(start|initial|original|default|spawn)[A-Z_]\w*s$|^(templates?|prototypes|prefabs)$|sprite(Def|Pos)|[sS]pawn_?[pP]oints/.test(name));
const isNumeral = cached((key) => /^\d+$/.test(key));
const stepTo = cached((key) => (isNumeral(key) ? `[${key}]` : /^[a-z_$][\w$]*$/i.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`));

const isObject = (value) => (typeof value === "object" && value !== null) || typeof value === "function";
const isNamespace = (object) => Boolean(object.Scene || object.Sprite);
const forms = new WeakMap();
const LIST = { tag: "Array" };
const BARE = { tag: "Object", isOwn: true, isPlain: true };
const UNKNOWN = { tag: "" };

/** What all objects of one class have in common. A proxy of the game's may throw at any read. */
function formOf(object, facts) {
  if (Array.isArray(object)) return LIST;
  const prototype = Object.getPrototypeOf(object);
  if (prototype === null) return BARE;
  let form = forms.get(prototype);
  if (!form) forms.set(prototype, (form = attempt(() => newForm(object, prototype, facts)) ?? UNKNOWN));
  return form;
}

function newForm(object, prototype, facts) {
  const { constructor: maker } = prototype;
  const name = facts.renamed.get(maker) ?? maker?.name;
  const [kind, isPlain] = [facts.classes.has(name) ? name : undefined, !maker || name === "Object"];
  const tag = typeof object === "function" ? "Function" : isPlain ? "Object" : Object.prototype.toString.call(object).slice(8, -1);
  return { tag, kind, isPlain, isOwn: isPlain || tag === "Function" || Boolean(kind), isCollection: tag === "Map" || tag === "Set", stage: isPlain ? undefined : stageOf(object) };
}

/** The name of the game's own class that made an object, if one did. */
export const classOf = (object, facts) => formOf(object, facts).kind;

/** The keys worth following. Of a library's object, those are the ones that the game's own code uses. */
function keysOf(node, { facts: { settledWords: words }, hasUnseenCode }) {
  const { value: object } = node;
  const keys = Object.keys(object);
  if (keys.length > 5) {
    if (object.matrixWorld) return OF_THREE.concat(keys.slice(keys.indexOf("userData") + 1).filter((it) => words.has(it) && !isObject(object[it])));
    if (object.isMaterial || object.isBufferGeometry || object.isTexture || object.domElement || (object.VERSION && isNamespace(object))) return NONE;
    if (!node.form.isPlain && isPhaserObject(object) && !node.form.stage) return phaserKeys(object, keys, words);
    if (node.form.isPlain && stageOf(object)) node.form = { tag: "Object", stage: stageOf(object) };
  }
  const { isOwn, stage } = node.form;
  if (stage) return keys.filter((key) => words.has(key) && !STAGE_KEYS.has(key));
  if (node.isPart) return keys.filter((key) => words.has(key));
  if (isOwn && object.game && object.load && object.world) return keys.filter((key) => !STAGE_KEYS.has(key) && words.has(key));
  if (isOwn) return keys.length > MOST_KEYS ? keys.slice(0, MOST_KEYS) : keys;
  const used = keys.filter((key) => words.has(key) || (hasUnseenCode && keys.length < 20 && key[0] !== "_")).slice(0, MOST_KEYS);
  return typeof object.x === "number" && !keys.includes("x") ? ["x", "y", ...used] : used;
}

/** The expression for a part of what `node` stands for. */
export function pathTo(node, key) {
  const path = (node.path ??= pathTo(node.parent, node.key));
  if (node.form.tag === "Map") return `${path}.get(${JSON.stringify(key)})`;
  if (node.form.tag === "Set") return `[...${path}][${key}]`;
  return typeof key === "number" ? `${path}[${key}]` : path + stepTo(key);
}

/**
 * Maps each object to `{value, name, form, keys, depth}`. `name` is that of its variable, property or list.
 * `isListed` says that some list holds it, `isItem` that it was first found in one, and `isPart` that a framework's object has it.
 */
export function takeCensus(roots, sources) {
  const [found, queue] = [new Map(), []];
  const add = (value, name, parent, key, isItem) => {
    const [depth, isPart] = parent ? [parent.depth + 1, parent.isPart || Boolean(parent.form.stage)] : [0, false];
    const node = { value, name, parent, key, depth, isItem, isListed: isItem, isPart, isLoose: false, isSummed: false, form: UNKNOWN, keys: NONE, path: undefined };
    found.set(value, node);
    queue.push(node);
    return node;
  };
  const meet = (value, parent, key, isItem) => {
    if (typeof value !== "object" || value === null) return;
    const known = found.get(value);
    if (known) known.isListed ||= isItem;
    else if ((isItem || !isOfPlans(key)) && parent.depth < DEEPEST && queue.length < MOST_OBJECTS) add(value, isItem || isNumeral(key) ? parent.name : String(key), parent, key, isItem);
  };
  const open = (node) => {
    const { value } = node;
    switch ((node.form = formOf(value, sources.facts)).tag) {
      case "Array":
        for (let at = 0, end = Math.min(value.length, MOST_ITEMS); at < end; at++) {
          if (value[at] && !isObject(value[at])) break;
          meet(value[at], node, at, true);
        }
        break;
      case "Object": case "Function":
        for (const key of (node.keys = keysOf(node, sources))) meet(value[key], node, key, false);
        break;
      case "Map":
        for (const key of (node.keys = [...value.keys()].slice(0, MOST_ITEMS).filter((it) => !isObject(it) && typeof it !== "symbol"))) meet(value.get(key), node, key, false);
        break;
      case "Set": [...value].slice(0, MOST_ITEMS).forEach((it, at) => meet(it, node, at, true));
    }
  };
  for (const areLoose of [false, true]) {
    for (const { value, name, path, isLoose = false } of roots) {
      if (isLoose !== areLoose || !isObject(value) || isFramework(name) || isOfPlans(name) || found.has(value)) continue;
      if (typeof value === "object" || Object.keys(value).length > 0) Object.assign(add(value, name, undefined, undefined, false), { path, isLoose });
    }
    for (let at = 0; at < queue.length; at++) attempt(open, queue[at]);
    queue.length = 0;
  }
  return found;
}
