// The 2D frameworks other than Phaser 3 that keep their things in a tree: Phaser 2, PixiJS, Kaboom and
// KAPLAY, Excalibur and melonJS. Any one of a framework's objects leads to its whole tree.

import { attempt, isTellingClass } from "./patch.js";

export const STAGE_FIELDS = ["visible", "text"];
/** These lead from a game's thing into its framework. */
export const STAGE_KEYS = new Set(["game", "parent", "children", "ancestor", "scene", "engine", "stage", "renderer", "texture", "transform",
  "cache", "load", "loader", "add", "make", "input", "sound", "physics", "time", "tweens", "camera", "world", "events", "animations", "graphics",
  "ticker", "screen", "scale", "anchor", "clock", "debug", "scenes", "currentScene", "canvas", "view"]);
const MOST_VISITS = 3000;

const rootOf = (object, key) => (object[key] ? rootOf(object[key], key) : object);
const centred = (x, y, width = 0, height = 0, anchor = { x: 0, y: 0 }) =>
  [x + width * (0.5 - anchor.x), y + height * (0.5 - anchor.y), 0, Math.abs(width), Math.abs(height), 0];
const stem = (address) => (typeof address === "string" && !/^(data:|blob:|__|pixiid)/.test(address) ? /([^/]+?)(\.\w+)?$/.exec(address)?.[1] : undefined);

/** Worked out here, since a framework's own sums change what it has cached. `outer` is left out, as it moves with the camera. */
function boxInTree(object, outer) {
  const isLeaf = Boolean(object.texture) || !object.children.length;
  const box = isLeaf ? centred(object.x, object.y, object.width, object.height, object.anchor) : centred(object.x, object.y);
  for (let it = object.parent; it && it !== outer; it = it.parent) {
    for (const [axis, side] of ["x", "y"].entries()) {
      box[axis] = it[side] + (box[axis] - it.pivot[side]) * it.scale[side];
      box[axis + 3] *= Math.abs(it.scale[side]);
    }
  }
  return box;
}

/** Each tells whether it `owns` an object, and gives the `root` that one leads to, and each thing's `children`, `box` and `name`. */
const STAGES = [
  { // Phaser 2
    owns: (it) => ("isBooted" in it && "world" in it && "state" in it) || ("game" in it && "exists" in it && "children" in it),
    root: (it) => (it.game ?? it).world,
    children: (it) => it.children.filter((child) => child.exists),
    isThing: (it) => it.cursorIndex === undefined && !it.layer,
    isGroup: (it) => it.cursorIndex !== undefined,
    box: (it) => boxInTree(it, it.game.world),
    name: (it) => it.name,
    look: (it) => (it.text === undefined ? stem(it.key) : "Text"),
  },
  { // PixiJS
    owns: (it) => ("stage" in it && "renderer" in it) || ("worldTransform" in it && "children" in it),
    root: (it) => it.stage ?? rootOf(it, "parent"),
    isOwner: (it) => "renderer" in it,
    children: (it) => (it.visible ? it.children : []),
    isThing: (it) => Boolean(it.texture) || !it.children.length,
    box: (it) => boxInTree(it),
    name: (it) => ("label" in it ? (/^(Sprite|Graphics|Container)$/.test(it.label) ? undefined : it.label) : it.name),
    look: (it) => (it.text === undefined ? stem(it.texture?.label ?? it.texture?.textureCacheIds?.[0]) : "Text"),
  },
  { // Kaboom and KAPLAY
    owns: (it) => typeof it.get === "function" && (typeof it.loadSprite === "function" || typeof it.unuse === "function"),
    root: (it) => (it.loadSprite ? it.getTreeRoot?.() ?? it.get("*")[0]?.parent : undefined),
    children: (it) => it.children,
    isThing: (it, { tags }) => it.pos && (it.isStatic === false || [...tags].some((tag) => it.is(tag))),
    box(it) {
      const { pos, width, height } = (it.worldArea && attempt(() => it.worldArea().bbox())) || { pos: it.worldPos() };
      return centred(pos.x, pos.y, width, height);
    },
    name: (it, { tags }) => [...tags].find((tag) => it.is(tag)),
    look: (it) => (it.text === undefined ? stem(it.sprite) : "Text"),
    isShown: (it) => !it.hidden,
  },
  { // Excalibur
    owns: (it) => ("currentScene" in it && "clock" in it) || ("actors" in it && "engine" in it) || ("scene" in it && "addComponent" in it),
    root: (it) => (it.scene?.engine ?? it.engine ?? it).currentScene,
    children: (it) => it.actors ?? [],
    isThing: () => true,
    box(it) {
      const { x, y } = it.parent ? it.getGlobalPos() : it.pos;
      return centred(x, y, it.width, it.height, it.anchor);
    },
    name: (it) => (/^(anonymous|\w+#\d+)$/.test(it.name) ? undefined : it.name),
    look: () => "Actor",
    isShown: ({ graphics }) => graphics.isVisible ?? graphics.visible,
  },
  { // melonJS
    owns: (it) => "inViewport" in it && "alwaysUpdate" in it,
    root: (it) => (it.ancestor || it.children ? rootOf(it, "ancestor") : undefined),
    children: (it) => it.children ?? [],
    isThing: (it) => Boolean(it.body),
    box: (it) => centred(it.pos.x, it.pos.y, it.width, it.height, it.renderable ? undefined : it.anchorPoint),
    name: (it) => it.name,
    look: (it) => it.type || "Entity",
  },
];

/** The framework whose object this is, if one's. */
export const stageOf = (object) => STAGES.find((it) => it.owns(object));

export function boxOnStage(object) {
  return Array.isArray(object) ? undefined : stageOf(object)?.box(object);
}

/** `named(object)` is its class or its variable, if the game has either for it. */
export function stageThings(census, win, named, facts) {
  const members = [];
  for (const { value, form } of census.values()) if (form.stage) members.push([value, form.stage]);
  // Kaboom may put all that it has among the globals, and melonJS keeps the world for the game.
  for (const it of [Object.hasOwn(win, "loadSprite") && win, Object.hasOwn(win, "me") && attempt(() => win.me.game.world)]) {
    if (it && stageOf(it)) members.push([it, stageOf(it)]);
  }
  const owners = members.filter(([it, stage]) => stage.isOwner?.(it));
  const roots = new Map((owners.length ? owners : members).map(([it, stage]) => [attempt(stage.root, it), stage]));
  const things = [];
  let visits = 0;
  const visit = (object, stage) => {
    const { kind, name } = named(object);
    if (name ? !stage.isGroup?.(object) : stage.isThing(object, facts)) {
      const read = (field) => (field === "visible" && stage.isShown ? stage.isShown(object) : object[field]);
      const id = stage.name(object, facts) || (isTellingClass(kind) && kind) || name || stage.look(object) || kind || "object";
      const box = attempt(stage.box, object);
      if (box) things.push({ object, name: id, kind: kind ?? "object", box, read });
    }
    enter(object, stage);
  };
  const enter = (object, stage) => {
    for (const child of stage.children(object)) if (visits++ < MOST_VISITS) visit(child, stage);
  };
  for (const [root, stage] of roots) if (root) attempt(() => enter(root, stage));
  return things;
}
