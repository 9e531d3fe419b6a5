// Phaser 3 and 4: finding the game, and reading its scenes.

import { onPage } from "./canvas.js";
import { keyNamed, keyWithCode } from "./keys.js";
import { attempt, cached, isTellingClass, wrap } from "./patch.js";

export const PHASER_KINDS = ["Sprite", "Image", "Text", "BitmapText", "Rectangle", "Arc", "Ellipse", "Triangle", "Star", "Polygon",
  "Zone", "Container", "TileSprite", "GameObject"];
export const PHASER_FIELDS = ["visible", "text", "alpha", "angle"];
/** Phaser's own, on a scene and on a game object. The rest are the game's. */
const OF_SCENES = new Set(("sys game anims cache plugins registry scale sound textures renderer events cameras add make scene children "
  + "lights data input load time tweens physics matter facebook").split(" "));
const OF_OBJECTS = new RegExp("^(_|scene$|displayList|type$|parentContainer|tabIndex|data$|render|cameraFilter|input$|body$|ignoreDestroy|"
  + "anims|texture$|frame$|(default)?[pP]ipeline|post|preFX|hasPost|origin|scrollFactor|tint|filter|vertexRound|default|custom|isDestroyed|"
  + "style$|canvas$|context$|padding|geom$|path|mask$|width$|height$|[zw]$|list$|splitRegExp|dirty|isCropped|name$|lighting|selfShadow)");
const RUNNING = 5;
const SCENERY = ["Graphics", "TilemapLayer", "ParticleEmitter", "ParticleEmitterManager", "Layer"];

const isGame = (it) => "isBooted" in it && "scene" in it && "loop" in it;
const isScene = (it) => Boolean(it.sys?.settings);
const isGameObject = (it) => "parentContainer" in it && "renderFlags" in it;
const isGroup = (it) => it.isParent === true && "children" in it;
const isPart = (it) => "_eventsCount" in it || "gameObject" in it || "tileset" in it || "tilesets" in it;

export const isPhaserObject = (it) => isScene(it) || isPart(it);

const isGames = cached((key) => !OF_OBJECTS.test(key));

/** `words` are those that the game's own code uses. */
export function phaserKeys(object, keys, words) {
  if (isScene(object)) return keys.filter((key) => !OF_SCENES.has(key));
  return isGameObject(object) ? keys.filter((key) => words.has(key) && isGames(key)) : [];
}

export class Phaser {
  game;
  #render;

  /** A game is often in no variable, and a bundle has no global `Phaser`. But each binds its own methods. */
  constructor(win) {
    const phaser = this;
    wrap(win.Function.prototype, "bind", (bind) => function (...args) {
      if (typeof args[0] === "object" && args[0] !== null && isGame(args[0])) phaser.game = args[0];
      return bind.apply(this, args);
    });
  }

  /** Drawing is most of a frame, and a frame that is only played again has been drawn without fault before. */
  hurry(isHurried) {
    const renderer = this.game?.renderer;
    if (!renderer || isHurried === Boolean(this.#render)) return;
    [renderer.render, this.#render] = isHurried ? [() => {}, renderer.render] : [this.#render, undefined];
  }

  get #scenes() {
    const isShown = ({ sys: { settings } }) => settings.visible && settings.status >= RUNNING && settings.status <= RUNNING + 1;
    return this.game?.scene?.scenes?.filter(isShown) ?? [];
  }

  get isStarting() {
    return Boolean(this.game) && this.#scenes.length === 0;
  }

  /** Phaser itself always listens, so this asks its scenes. */
  get readsMouse() {
    const listens = ({ sys: { input } }) => input?.eventNames().some((it) => /^pointer(down|up)/.test(String(it))) || input?._list?.length;
    return this.#scenes.some(listens);
  }

  /** Names for watches: `$scene("Level")`, and `$phaser` for the game. */
  get helpers() {
    return { $scene: (key) => this.game.scene.getScene(key), $phaser: () => this.game };
  }

  roots() {
    const scenes = this.#scenes.map((scene) => [`$scene(${JSON.stringify(scene.sys.settings.key)})`, scene]);
    const data = scenes.map(([path, scene]) => [`${path}.data.list`, scene.data?.list]);
    const all = this.game ? [...scenes, ...data, ["$phaser().registry.list", this.game.registry?.list]] : [];
    return all.map(([path, value]) => ({ path, name: "scene", value }));
  }

  values() {
    const keys = this.#scenes.map((it) => it.sys.settings.key).join();
    return this.game ? [["$phaser().scene.getScenes().map((it) => it.sys.settings.key).join()", keys]] : [];
  }

  #objects(list = this.#scenes.flatMap((it) => it.sys.displayList?.list ?? [])) {
    return list.filter((it) => it.active !== false).flatMap((it) => [it, ...(Array.isArray(it.list) && it.visible ? this.#objects(it.list) : [])]);
  }

  /** `named(object)` is its class or its variable, if the game has either for it. */
  things(named) {
    return this.#objects().flatMap((object) => {
      const [{ kind, name }, box] = [named(object), boxOf(object)];
      const texture = object.type === "Text" || /^__|^[\da-f-]{36}$/.test(object.texture?.key) ? undefined : object.texture?.key;
      if (!box || (SCENERY.includes(object.type) && !object.name && !object.body)) return [];
      const read = object.data ? (field) => object[field] ?? object.data.list?.[field] : undefined;
      const type = PHASER_KINDS.includes(object.type) ? object.type : "GameObject";
      return [{ object, name: object.name || (isTellingClass(kind) && kind) || name || texture || kind || type, kind: kind ?? type, box, read }];
    });
  }

  keys() {
    const keyboards = this.#scenes.map((it) => it.sys.input?.keyboard).filter(Boolean);
    const polled = keyboards.flatMap((it) => it.keys.filter(Boolean).map((key) => keyWithCode(key.keyCode)));
    const heard = keyboards.flatMap((it) => it.eventNames().map((name) => keyNamed(String(name).replace(/^key(down|up)[-_]/, ""))));
    return [...polled, ...heard].filter(Boolean).map((key) => key.name);
  }

  /** What can be clicked, and the texts that may label it, with their middles in the page's pixels. */
  buttons() {
    return this.#objects().filter((it) => it.visible && (it.input?.enabled || typeof it.text === "string")).flatMap((object) => {
      const [box, camera, { canvas, scale }] = [boxOf(object), object.scene.cameras.main, this.game];
      if (!box || !camera) return [];
      const shown = (place, scroll, factor, side, start) => (place - scroll * factor - side / 2) * camera.zoom + side / 2 + start;
      const x = shown(box[0], camera.scrollX, object.scrollFactorX ?? 1, camera.width, camera.x);
      const y = shown(box[1], camera.scrollY, object.scrollFactorY ?? 1, camera.height, camera.y);
      const label = String(object.text ?? (object.name || object.texture?.key || "")).trim();
      return [{ label, at: onPage(canvas, x / scale.width, y / scale.height), element: canvas }];
    });
  }
}

export function boxOf(object) {
  if (!isGameObject(object) || isGroup(object)) return undefined;
  const { body } = object;
  const bounds = body?.enable && body.halfWidth ? body : attempt(() => object.getBounds());
  const { x, y, width = 0, height = 0 } = bounds?.width ? bounds : { x: object.x, y: object.y };
  return Number.isFinite(x + y) ? [x + width / 2, y + height / 2, 0, width, height, 0] : undefined;
}
