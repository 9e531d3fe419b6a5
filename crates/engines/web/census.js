// The objects that the game's variables lead to, nearest first.

import { attempt } from "./patch.js";
import { isPhaserObject, phaserKeys } from "./phaser.js";

const MOST_OBJECTS = 2000;
const MOST_ITEMS = 400;
const MOST_KEYS = 120;
const DEEPEST = 6;
const OF_THREE = ["position", "visible", "userData"];
const FRAMEWORKS = /^(Phaser|THREE|AFRAME|PIXI|BABYLON|Matter|CANNON|createjs|jQuery|\$|_)$/;

const isObject = (value) => (typeof value === "object" && value !== null) || typeof value === "function";
/** A proxy of the game's may throw at any read. */
const tagOf = (object) => attempt(() => Object.prototype.toString.call(object).slice(8, -1)) ?? "Object";

/** The name of the game's own class that made an object, if one did. */
export function classOf(object, facts) {
  const name = attempt(() => Object.getPrototypeOf(object).constructor.name);
  return facts.classes.has(name) ? name : undefined;
}

/** The keys worth following. Of a library's object, those are the ones that the game's own code uses. */
function keysOf(object, { facts, hasBundle }) {
  const keys = Object.keys(object);
  if (keys.includes("matrixWorld")) return [...OF_THREE, ...keys.slice(keys.indexOf("userData") + 1).filter((it) => facts.words.has(it) && !isObject(object[it]))];
  if (isPhaserObject(object)) return phaserKeys(object, keys);
  if (object.isMaterial || object.isBufferGeometry || object.isTexture || object.domElement || object.isMatrix4) return [];
  const prototype = Object.getPrototypeOf(object);
  const isPlain = prototype === null || Object.getPrototypeOf(prototype) === null && !Object.hasOwn(prototype, "constructor") || prototype.constructor?.name === "Object";
  if (isPlain || classOf(object, facts) || typeof object === "function") return keys.length > MOST_KEYS && hasBundle ? [] : keys.slice(0, MOST_KEYS);
  const used = keys.filter((key) => (hasBundle ? !key.startsWith("_") : facts.words.has(key))).slice(0, MOST_KEYS);
  return typeof object.x === "number" && !keys.includes("x") ? ["x", "y", ...used] : used;
}

/** An object's parts, each as its key, its value and how to spell the step to it. */
function partsOf(object, sources) {
  if (Array.isArray(object)) return isObject(object.find((it) => it !== null && it !== undefined)) ? Object.entries(object.slice(0, MOST_ITEMS)) : [];
  switch (tagOf(object)) {
    case "Object": case "Function": return keysOf(object, sources).map((key) => [key, object[key]]);
    case "Map": return [...object].slice(0, MOST_ITEMS).filter(([key]) => !isObject(key));
    case "Set": return Object.entries([...object].slice(0, MOST_ITEMS)).filter(([, it]) => isObject(it));
    default: return [];
  }
}

/** The expression for a part of what `node` stands for. */
export function pathTo(node, key) {
  const [path, tag] = [(node.path ??= pathTo(node.parent, node.key)), tagOf(node.value)];
  if (tag === "Map") return `${path}.get(${JSON.stringify(key)})`;
  if (tag === "Set") return `[...${path}][${key}]`;
  if (/^\d+$/.test(key)) return `${path}[${key}]`;
  return /^[a-z_$][\w$]*$/i.test(key) ? `${path}.${key}` : `${path}[${JSON.stringify(key)}]`;
}

/**
 * Maps each object to `{value, name, parts, depth}`. `name` is that of its variable, property or
 * list. `isListed` says that some list holds it, and `isItem` that it was first found in one.
 */
export function takeCensus(roots, sources) {
  const found = new Map();
  const follow = (start) => {
    const queue = start.filter(({ value, name }) => isObject(value) && !FRAMEWORKS.test(name) && !found.has(value) && found.set(value, null))
      .map((root) => ({ ...root, depth: 0 }));
    for (const node of queue) found.set(node.value, node);
    for (const node of queue) {
      node.parts = attempt(() => partsOf(node.value, sources)) ?? [];
      const isList = Array.isArray(node.value) || tagOf(node.value) === "Set";
      for (const [key, value] of node.parts) {
        if (typeof value !== "object" || value === null) continue;
        if (!found.has(value) && node.depth < DEEPEST && queue.length < MOST_OBJECTS) {
          const name = isList || /^\d+$/.test(key) ? node.name : String(key);
          const inner = { value, name, parent: node, key, depth: node.depth + 1, isItem: isList, isOfBundle: node.isOfBundle };
          found.set(value, inner);
          queue.push(inner);
        }
        if (isList && found.has(value)) found.get(value).isListed = true;
      }
    }
  };
  const isBare = ({ value }) => typeof value === "function" && Object.keys(value).length === 0;
  follow(roots.filter((it) => !it.isLoose && !isBare(it)));
  follow(roots.filter((it) => it.isLoose));
  return found;
}
