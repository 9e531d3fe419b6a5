// An emulated headset and two controllers, which the body moves. Meta's IWER is the WebXR runtime.

import { compose, inverse, multiply, rounded, transform, worldMatrix } from "../geometry.js";
import { Refusal } from "../input.js";
import { wrap } from "../patch.js";
import { Body, HANDS, anglesOf, distance, matrixOf, plus, quaternionOf, toward, unit } from "./body.js";
import { Comfort } from "./comfort.js";
import { STRAIGHT, devicesIn, pointerAt } from "./pointers.js";
import { firstHit } from "./rays.js";
import { rolesOf } from "./roles.js";
import { isInWall, roomToward, scenery } from "./scenery.js";

const PARTS = ["head", ...HANDS];
const BUTTONS = { trigger: "trigger", squeeze: "squeeze", stick: "thumbstick", a: ["x-button", "a-button"], b: ["y-button", "b-button"] };
const POSE = { x: "float", y: "float", z: "float", yaw: "float", pitch: "float", moving: "bool", target: "text", distance: "float" };
const BODY_WIDTH = 0.4;
/** How far the head keeps from a wall. */
const CLEARANCE = 0.15;
/** Controllers are found, and a scene reacts to them, in the first frames of a session. */
const FRAMES_TO_CONNECT = 12;
const FRAMES_TO_OFFER = 60;

const part = (choices) => ({ name: "part", type: "text", choices });
const numbers = (names, range) => names.map((name) => ({ name, type: "float", range }));

const within = (name, fields) => Object.fromEntries(Object.entries(fields).map(([field, value]) => [`${name}.${field}`, value]));

export const XR_FIELDS = Object.assign(
  within("head", { ...POSE, forced_turn: "float", forced_speed: "float", forced_acceleration: "float", in_wall: "bool" }),
  ...HANDS.map((hand) => within(hand, { ...POSE, range: "float", trigger: "bool", squeeze: "bool" })),
  within("area", { x: "float", z: "float", side: "float", scene: "text" }),
);

export const XR_ACTIONS = {
  move: [part(PARTS), ...numbers(["x", "y", "z"])],
  aim: [part(PARTS), ...numbers(["x", "y", "z"])],
  rest: [part(HANDS)],
  stick: [part(HANDS), ...numbers(["x", "y"], [-1, 1])],
};

export class Headset {
  #page;
  #episode;
  #device;
  #body;
  #down = new Set();
  #pushed = new Set();
  #comfort = new Comfort();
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
    if (!this.#isInVr && !this.isStarting) throw new Refusal("the page has not entered VR: first `do press` the button that does it");
    if (action === "rest") return this.#body.rest(name);
    if (action === "stick") {
      this.#pushed[values.some(Boolean) ? "add" : "delete"](name);
      return this.#device.controllers[name].updateAxes("thumbstick", ...values);
    }
    const known = new Map();
    const toWorld = this.#toWorld(known);
    const place = transform(inverse(toWorld), values);
    if (action === "aim") return this.#body.aim(name, place, this.#pointer(name, toWorld, devicesIn(this.#page.three.world), known));
    return this.#body.move(name, name === "head" ? this.#beforeWalls(place, toWorld, known) : place);
  }

  #pointer(name, toWorld, devices, known) {
    return name === "head" ? STRAIGHT : pointerAt(transform(toWorld, this.#body.parts[name].at), devices, known);
  }

  /** How far the head gets toward a place. Under a table, it goes on at the height that it has. */
  #beforeWalls(place, toWorld, known) {
    const [from, wanted, meshes] = [this.#body.parts.head.at, this.#body.withinBounds(place), scenery(this.#page.three.world)];
    const ends = [wanted, [wanted[0], from[1], wanted[2]]].filter((to) => distance(from, to) > 1e-6).map((to) => {
      const room = roomToward(meshes, transform(toWorld, from), transform(toWorld, to), known) - CLEARANCE;
      return toward(from, to, Math.max(room, 0) / Math.hypot(...toWorld.slice(0, 3)));
    });
    return [...ends, from].reduce((best, it) => (distance(it, wanted) < distance(best, wanted) ? it : best));
  }

  /** Moves the body by one frame. */
  advance() {
    this.#framesInVr += this.#isInVr;
    this.#body.advance();
    this.#pose();
  }

  /** Takes in what that frame did. */
  follow() {
    if (!this.isStarting) this.#comfort.follow(this.#toWorld(new Map()), this.#body.parts.head.at, this.#pushed.size > 0, this.#down.size > 0);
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
    const [toWorld, meshes, devices] = [this.#toWorld(known), scenery(this.#page.three.world), devicesIn(this.#page.three.world)];
    const ownerOf = (object) => (object ? owners.get(object)?.id ?? ownerOf(object.parent) : "");
    for (const [name, { at, angles, isMoving = false }] of Object.entries(this.#body.parts)) {
      const [pose, ray] = [multiply(toWorld, matrixOf(at, angles)), this.#pointer(name, toWorld, devices, known)];
      const [place, from, way] = [pose.slice(12, 15), transform(pose, ray.origin), unit(transform(pose, ray.way, 0))];
      const hit = isMoving ? {} : firstHit(meshes, from, way, known);
      const [x, y, z, yaw, pitch] = [...place, ...anglesOf(way)].map(rounded);
      const own = name === "head"
        ? { ...this.#comfort.read(), in_wall: isInWall(meshes, place, known) }
        : { range: ray.range ?? null, trigger: this.#down.has(`${name}_trigger`), squeeze: this.#down.has(`${name}_squeeze`) };
      const length = hit.mesh ? rounded(distance(place, plus(from, way, hit.distance))) : null;
      Object.assign(fields, within(name, { x, y, z, yaw, pitch, moving: isMoving, target: ownerOf(hit.mesh), distance: length, ...own }));
    }
    const scene = this.#episode.game.sources.nameOf(this.#page.win.location.href);
    const side = this.#episode.game.xr.playArea * Math.hypot(...toWorld.slice(0, 3));
    Object.assign(fields, within("area", { x: rounded(toWorld[12]), z: rounded(toWorld[14]), side: rounded(side), scene }));
    for (const thing of things) thing.roles = rolesOf(thing, owners, this.#episode.devices, known);
    const [x, height, z] = this.#body.parts.head.at;
    const [feet, eyes] = [0, height].map((y) => transform(toWorld, [x, y, z]));
    return { fields, body: [...plus(feet, plus(eyes, feet, -1), 0.5), BODY_WIDTH, distance(feet, eyes), BODY_WIDTH].map(rounded) };
  }
}
