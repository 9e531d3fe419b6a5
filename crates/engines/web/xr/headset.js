// An emulated headset and two controllers, which the body moves. Meta's IWER is the WebXR runtime.

import { compose, extentOf, inverse, multiply, rounded, transform, worldMatrix } from "../geometry.js";
import { Refusal } from "../input.js";
import { wrap } from "../patch.js";
import { Body, HANDS, anglesOf, directionOf, distance, plus, quaternionOf } from "./body.js";
import { firstHit } from "./rays.js";
import { isDevice, rolesOf } from "./roles.js";

const PARTS = ["head", ...HANDS];
const BUTTONS = { trigger: "trigger", squeeze: "squeeze", stick: "thumbstick", a: ["x-button", "a-button"], b: ["y-button", "b-button"] };
const POSE = { x: "float", y: "float", z: "float", yaw: "float", pitch: "float", moving: "bool", target: "text", distance: "float" };
const BODY_WIDTH = 0.4;
/** A person steps round a smaller thing, and keeps this far from a larger one. */
const SMALLEST_WALL = 0.8;
const CLEARANCE = 0.15;
/** Controllers are found, and a scene reacts to them, in the first frames of a session. */
const FRAMES_TO_CONNECT = 12;
const FRAMES_TO_OFFER = 60;

const part = (choices) => ({ name: "part", type: "text", choices });
const numbers = (names, range) => names.map((name) => ({ name, type: "float", range }));

export const XR_FIELDS = Object.fromEntries([
  ...PARTS.flatMap((name) => Object.entries(POSE).map(([field, type]) => [`${name}.${field}`, type])),
  ...HANDS.flatMap((hand) => [[`${hand}.trigger`, "bool"], [`${hand}.squeeze`, "bool"]]),
]);

export const XR_ACTIONS = {
  move: [part(PARTS), ...numbers(["x", "y", "z"])],
  aim: [part(PARTS), ...numbers(["x", "y", "z"])],
  rest: [part(HANDS)],
  stick: [part(HANDS), ...numbers(["x", "y"], [-1, 1])],
};

/** The meshes that can be seen, less those that the player wears or holds. */
function scenery(object) {
  if (!object?.visible || isDevice(object)) return [];
  const { material } = object;
  const isSeen = object.isMesh && !object.isInstancedMesh && extentOf(object) && material.visible !== false;
  const inner = object.children.flatMap(scenery);
  return isSeen ? [object, ...inner] : inner;
}

export class Headset {
  #page;
  #episode;
  #device;
  #body;
  #down = new Set();
  #framesInVr = 0;
  #framesOutside = 0;
  /** Takes a place in the play area to the space in which the game asks for poses. */
  #offset = compose({ x: 0, y: 0, z: 0 }, { x: 0, y: 0, z: 0, w: 1 });

  constructor(page, episode) {
    const [{ win }, { xr }] = [page, episode.game];
    [this.#page, this.#episode, this.#body] = [page, episode, new Body(xr.posture, xr.playArea)];
    win.eval(xr.runtime);
    const { XRDevice, metaQuest3 } = win.IWER;
    // A-Frame learns the angle between a grip and its ray from a model on another host, so there is none.
    for (const layout of Object.values(metaQuest3.controllerConfig.layout)) layout.gripOffsetMatrix = [...this.#offset];
    this.#device = new XRDevice(metaQuest3, { stereoEnabled: false });
    this.#device.installRuntime({ forceInstall: true });
    delete win.IWER;
    this.#pose();
    // IWER would only log what a frame's callback throws.
    wrap(win.XRSession.prototype, "requestAnimationFrame", (request) => function (draw) {
      return request.call(this, (time, frame) => page.run(() => draw(time, frame)));
    });
    // IWER takes a matrix here, where the standard has a transform.
    wrap(win.XRReferenceSpace.prototype, "getOffsetReferenceSpace", (real) => function (origin) {
      return real.call(this, origin.matrix);
    });
    const headset = this;
    wrap(win.XRFrame.prototype, "getViewerPose", (real) => function (space) {
      const [pose, { position, quaternion }] = [real.call(this, space), headset.#device];
      if (pose) headset.#offset = multiply(pose.transform.matrix, inverse(compose(position, quaternion))).map(rounded);
      return pose;
    });
    for (const [side, hand] of HANDS.entries()) {
      for (const [button, ids] of Object.entries(BUTTONS)) {
        const name = `${hand}_${button}`;
        episode.devices.buttons.set(name, (isDown) => {
          this.#down[isDown ? "add" : "delete"](name);
          this.#device.controllers[hand].updateButtonValue(Array.isArray(ids) ? ids[side] : ids, Number(isDown));
        });
      }
    }
  }

  get #isInVr() {
    return Boolean(this.#device.activeSession);
  }

  get isStarting() {
    return this.#isInVr ? this.#framesInVr < FRAMES_TO_CONNECT : this.#framesOutside < FRAMES_TO_OFFER;
  }

  /** Presses the page's "Enter VR", once that is on offer. */
  enter() {
    const { win: { document }, three } = this.#page;
    if (this.#isInVr || three.isStarting || this.#framesOutside++ % 10 !== 1) return;
    const says = (it) => /\b(vr|xr)\b/i.test(`${it.textContent} ${it.id}`) && !/not|exit/i.test(it.textContent);
    if (three.aframe) three.aframe.enterVR();
    else if (this.#device.sessionOffered) this.#device.grantOfferedSession();
    else [...document.querySelectorAll("button, [role=button]")].find(says)?.click();
  }

  /** Takes a place in the play area to the world. */
  #toWorld(known) {
    const { aframe, camera } = this.#page.three;
    const rig = aframe ? aframe.camera?.el?.object3D.parent : camera?.parent;
    return multiply(worldMatrix(rig, known), this.#offset);
  }

  /** Takes one of `XR_ACTIONS`. */
  command(action, [name, ...values]) {
    if (!this.#isInVr) throw new Refusal("the page has not entered VR: first `do press` the button that does it");
    if (action === "rest") return this.#body.rest(name);
    if (action === "stick") return this.#device.controllers[name].updateAxes("thumbstick", ...values);
    const known = new Map();
    const toWorld = this.#toWorld(known);
    const place = action === "move" && name === "head" ? this.#beforeWalls(values, toWorld, known) : values;
    return this.#body[action](name, transform(inverse(toWorld), place));
  }

  #beforeWalls([x, y, z], toWorld, known) {
    const { at } = this.#body.parts.head;
    const from = transform(toWorld, [at[0], this.#body.eyes, at[2]]);
    const length = distance(from, [x, from[1], z]);
    if (length < 1e-6) return [x, y, z];
    const isWall = (mesh) => {
      const [{ least, greatest }, matrix] = [extentOf(mesh), worldMatrix(mesh, known)];
      return distance(transform(matrix, least), transform(matrix, greatest)) > SMALLEST_WALL * Math.sqrt(3);
    };
    const way = [(x - from[0]) / length, 0, (z - from[2]) / length];
    const free = firstHit(scenery(this.#page.three.world).filter(isWall), from, way, known).distance - CLEARANCE;
    return plus([from[0], y, from[2]], way, Math.min(length, Math.max(free, 0)));
  }

  /** Moves the body by one frame. */
  advance() {
    this.#framesInVr += this.#isInVr;
    this.#body.advance();
    this.#pose();
  }

  #pose() {
    for (const [name, { at, angles }] of Object.entries(this.#body.parts)) {
      const device = name === "head" ? this.#device : this.#device.controllers[name];
      device.position.set(...at);
      device.quaternion.set(...quaternionOf(angles));
    }
  }

  /** The body's box and the agent's fields. It also gives each thing its roles. */
  observe(things) {
    const [known, fields, owners] = [new Map(), {}, new Map(things.map((it) => [it.object, it]))];
    const [toWorld, meshes] = [this.#toWorld(known), scenery(this.#page.three.world)];
    const ownerOf = (object) => (object ? owners.get(object)?.id ?? ownerOf(object.parent) : "");
    for (const [name, { at, angles, isMoving = false }] of Object.entries(this.#body.parts)) {
      const [from, scaled] = [transform(toWorld, at), transform(toWorld, directionOf(angles), 0)];
      const way = scaled.map((value) => value / Math.hypot(...scaled));
      const hit = isMoving ? {} : firstHit(meshes, from, way, known);
      const [x, y, z, yaw, pitch] = [...from, ...anglesOf(way)].map(rounded);
      const pose = { x, y, z, yaw, pitch, moving: isMoving, target: ownerOf(hit.mesh), distance: hit.mesh ? rounded(hit.distance) : null };
      for (const [field, value] of Object.entries(pose)) fields[`${name}.${field}`] = value;
    }
    for (const hand of HANDS) for (const button of ["trigger", "squeeze"]) fields[`${hand}.${button}`] = this.#down.has(`${hand}_${button}`);
    for (const thing of things) thing.roles = rolesOf(thing, owners, this.#episode.devices);
    const [x, height, z] = this.#body.parts.head.at;
    const [feet, eyes] = [0, height].map((y) => transform(toWorld, [x, y, z]));
    return { fields, body: [...plus(feet, plus(eyes, feet, -1), 0.5), BODY_WIDTH, distance(feet, eyes), BODY_WIDTH].map(rounded) };
  }
}
