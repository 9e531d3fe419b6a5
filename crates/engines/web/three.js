// three.js and A-Frame: finding the scene, and reading its objects.

import { boxAround, extentOf } from "./geometry.js";
import { attempt, wrap } from "./patch.js";

export const THREE_KINDS = ["Mesh", "Group", "Camera", "Object3D", "entity"];
export const THREE_FIELDS = ["visible", "color", "text"];
const NOT_COMPONENTS_OF_NOTE = /^(el|data|attrValue|oldData|schema|system|id|attrName|initialized|isPlaying|is[A-Z]\w*Propert\w+|isObjectBased|events|sceneOnly|\w+AttrValue|parsingAttrValue|objectPool|throttled\w+|deferUnknown\w+|silenceUnknown\w+|nextData|previousOldData|schemaChangeRequired|dataChanged|evtDetail|updateSchemaCache)$/;

/** The A-Frame entity that this object is, as opposed to being a part of. */
const entityOf = (object) => (object.el?.object3D === object ? object.el : undefined);

export function meshesIn(object, stopsAt = () => false) {
  const inner = object.children.filter((it) => !stopsAt(it)).flatMap((it) => meshesIn(it, stopsAt));
  return extentOf(object) ? [object, ...inner] : inner;
}

const holdsCamera = (object) => object.isCamera || object.children.some(holdsCamera);

/** The meshes that give an object its size: its own, or else those of its parts. A rig is just a point. */
function bodyOf(object) {
  const own = entityOf(object) ? meshesIn(object, entityOf) : extentOf(object) ? [object] : [];
  return own.length || holdsCamera(object) ? own : meshesIn(object);
}

export class Three {
  /** What was last drawn with a camera that looks at a world, as opposed to a screen's overlay. */
  scene;
  camera;
  #win;

  /** three.js tells this hook of every renderer, also from inside a bundle. */
  constructor(win) {
    this.#win = win;
    const [three, hook] = [this, new win.EventTarget()];
    Object.defineProperty(win, "__THREE_DEVTOOLS__", { value: hook, configurable: true, writable: true });
    EventTarget.prototype.addEventListener.call(hook, "observe", ({ detail }) => {
      if (detail.isScene) this.scene ??= detail;
      if (!detail.domElement) return;
      wrap(detail, "render", (render) => function (scene, camera, ...rest) {
        if (scene?.isScene && (camera?.isPerspectiveCamera || !three.camera?.isPerspectiveCamera)) Object.assign(three, { scene, camera });
        return render.call(this, scene, camera, ...rest);
      });
    });
  }

  /** For a three.js so old that it has no such hook. */
  findScene(objects) {
    this.scene = [...objects].find((it) => attempt(() => it.type === "Scene" && it.matrixWorld));
  }

  get aframe() {
    return this.#win.AFRAME?.scenes?.[0];
  }

  get world() {
    return this.aframe?.object3D ?? this.scene;
  }

  get isStarting() {
    return Boolean(this.#win.AFRAME && this.#win.document.querySelector("a-scene")) && !this.aframe?.renderStarted;
  }

  /** The state of the components and systems that the game has written itself. */
  roots({ texts }) {
    const [roots, scene] = [[], this.aframe];
    const add = (path, parts) => {
      for (const [name, part] of Object.entries(parts ?? {}).filter(([it]) => texts.has(it) && !/^(position|rotation|scale|visible|material|geometry|text)$/.test(it))) {
        for (const key of Object.keys(part).filter((it) => it === "data" || !NOT_COMPONENTS_OF_NOTE.test(it))) {
          roots.push({ path: `${path}[${JSON.stringify(name)}][${JSON.stringify(key)}]`, name: key, value: part[key] });
        }
      }
    };
    add("AFRAME.scenes[0].systems", scene?.systems);
    add("AFRAME.scenes[0].components", scene?.components);
    for (const it of scene?.querySelectorAll("[id]") ?? []) add(`document.getElementById(${JSON.stringify(it.id)}).components`, it.components);
    return roots;
  }

  /** `named(object)` is its class or its variable, if the game has either for it. */
  things(named, states) {
    const [things, known] = [[], new Map()];
    const visit = (object, isInside) => {
      const thing = !object.isBone && !object.isLight && describe(object, named, isInside);
      if (thing) {
        const meshes = bodyOf(object);
        things.push({ ...thing, object, meshes, box: boxAround(object, meshes, known), read: (field) => (states.has(field) ? thing.element?.is(field) : fieldOf(object, field)) });
      }
      for (const child of object.children) visit(child, isInside || Boolean(thing && (thing.kind === "entity" || extentOf(object) || !thing.isGroup)));
    };
    for (const child of this.world?.children ?? []) visit(child, false);
    if (this.camera && !this.camera.parent && !this.aframe) visit(this.camera, false);
    return things;
  }

  boxOf(value) {
    const object = value.object3D ?? value;
    return object.matrixWorld ? boxAround(object, bodyOf(object), new Map()) : undefined;
  }
}

function describe(object, named, isInside) {
  const element = entityOf(object);
  if (element) {
    if (!element.id && element.components.light) return undefined;
    const usual = element.components.camera ? "camera" : element.classList[0] ?? element.getAttribute("mixin")?.split(" ")[0] ?? element.localName;
    return { name: element.id || usual, kind: "entity", isNamed: Boolean(element.id), element };
  }
  if (object.el) return undefined;
  const { kind, name } = named(object);
  if (!(object.name || kind || name || (!isInside && (object.isMesh || object.isCamera)))) return undefined;
  const type = object.isCamera ? "Camera" : THREE_KINDS.includes(object.type) ? object.type : "Object3D";
  return { name: object.name || kind || name || type, kind: kind ?? type, isNamed: Boolean(object.name), isGroup: !object.name && !kind };
}

export const isShown = (object) => !object || (object.visible && isShown(object.parent));

function fieldOf(object, field) {
  const element = entityOf(object);
  if (field === "visible") return isShown(object);
  if (field === "color") return attempt(() => `#${(element?.getObject3D("mesh") ?? object).material.color.getHexString()}`);
  if (field === "text") return element?.components.text?.data?.value;
  if (element) return element.dataset[field] ?? (Object.hasOwn(element, field) ? element[field] : object.userData[field]);
  return object.userData[field] ?? object[field];
}
