// The picture of where things are, with its choices and its legend.

import { address, Setting } from "./address.js";
import { brief, el, fill, prepare } from "./dom.js";
import { heatLegend, heatMap } from "./heat.js";
import { layout } from "./layout.js";
import { mapScene } from "./map.js";
import { drawMarks, marksLegend } from "./marks.js";
import { spaceScene } from "./space.js";
import { positionAt } from "./track.js";

const ZOOMS = [1, 2, 4, 8, 16];
const [ABOVE, SIDE, TURNED] = ["from above", "from the side", "3D"];
/** In degrees: around the upright axis, and up from the level. */
const FIRST_TURN = { yaw: 30, pitch: 30 };
const TURNS = { ArrowLeft: [-15, 0], ArrowRight: [15, 0], ArrowUp: [0, 10], ArrowDown: [0, -10] };

/** The views that tell something, with the most telling first. */
function viewsOf({ limits }, { flat, spatial, grid }, { polygons }) {
  const [, isDeep, isTall] = limits.map(([least, most]) => most > least);
  if (flat) return [ABOVE];
  if (spatial) return [TURNED, ABOVE, SIDE];
  if (isTall && !isDeep && !grid) return [SIDE, ABOVE];
  return isTall || polygons.length > 0 ? [ABOVE, SIDE, TURNED] : [ABOVE];
}

function extentText({ places, nearest, target }, isFlat) {
  const point = (at) => `(${at.slice(0, isFlat ? 2 : 3).map((it) => Number(it.toFixed(1))).join(", ")})`;
  const start = `The search got to ${places.length} places.`;
  if (!nearest) return start;
  if (!target) return `${start} It got furthest at ${point(nearest)}.`;
  const gap = brief(Math.hypot(...nearest.map((it, axis) => it - target[axis])));
  return `${start} It came nearest at ${point(nearest)}, ${gap} from its goal at ${point(target)}.`;
}

/** A game with no positions leaves its agent at one point, with nothing around it. */
export function hasWorld({ axes, entities, tiles, polygons }) {
  return axes && (axes.some((track) => track.steps.length > 1) || [entities, tiles, polygons].some((it) => it.length > 0));
}

export class World {
  constructor({ timeline, views, view, failure, result: { extent } }, draw) {
    Object.assign(this, { timeline, views, view, draw, failure: extent ? null : failure });
    this.extent = extent && { places: extent.places.map(view.onMap), nearest: extent.nearest && view.onMap(extent.nearest), target: extent.target && view.onMap(extent.target) };
    this.plan = layout(view, timeline, this.extent);
    this.angle = new Setting("View", viewsOf(this.plan, timeline, view), draw);
    this.floor = new Setting("Floor", ["the agent's", ...this.plan.floors.map(String)], draw);
    this.zoom = new Setting("Zoom", ZOOMS.map((it) => (it === 1 ? "whole map" : `${it}×`)), draw);
    this.heated = new Setting("Heat map", ["none", "steps spent", ...view.series.map(([name]) => `mean ${name}`)], draw);
    this.turn = { yaw: address.whole("yaw") ?? FIRST_TURN.yaw, pitch: address.whole("pitch") ?? FIRST_TURN.pitch };
    this.canvas = el("canvas", { class: "map", role: "img", onkeydown: (it) => this.press(it), onpointerdown: (it) => this.grab(it), onpointermove: (it) => this.drag(it) });
    [this.title, this.legend] = [el("h3"), el("figcaption", { class: "legend" })];
    const choices = [this.angle.texts.length > 1 && this.angle, this.plan.floors.length > 1 && this.floor, this.zoom, this.heated];
    const searched = extent && el("p", { class: "prose" }, extentText(extent, timeline.flat));
    this.element = el("figure", {}, el("div", { class: "row" }, this.title, choices.map((it) => it.element)), this.canvas, this.legend, searched);
  }

  followAgent() {
    this.floor.choose(0);
  }

  press(event) {
    if (this.angle.text !== TURNED || !Object.hasOwn(TURNS, event.key)) return;
    event.preventDefault();
    this.turnBy(...TURNS[event.key]);
  }

  grab({ pointerId, clientX, clientY }) {
    if (this.angle.text === TURNED) this.canvas.setPointerCapture(pointerId);
    this.pointer = [clientX, clientY];
  }

  drag({ pointerId, clientX, clientY }) {
    if (!this.canvas.hasPointerCapture(pointerId)) return;
    this.turnBy(this.pointer[0] - clientX, clientY - this.pointer[1]);
    this.pointer = [clientX, clientY];
  }

  turnBy(yaw, pitch) {
    this.turn = { yaw: Math.round(this.turn.yaw + yaw) % 360, pitch: Math.max(0, Math.min(Math.round(this.turn.pitch + pitch), 90)) };
    address.set(this.turn);
    this.draw();
  }

  heatOn(floor) {
    const [{ view, timeline, plan }, { place }] = [this, this.heated];
    const key = `${place} ${floor}`;
    if (this.heat?.key !== key) this.heat = place ? { key, ...heatMap(view, timeline.last, plan, floor, view.series[place - 2]) } : null;
    return this.heat;
  }

  /** Fits the frame and the choices to the view. */
  arrange(angle) {
    const { canvas, plan, timeline } = this;
    const name = timeline.flat ? "The game's world" : { [ABOVE]: "Map from above", [SIDE]: "Side view", [TURNED]: "3D view" }[angle];
    const [across, down] = [0, angle === SIDE ? 2 : 1].map((axis) => plan.limits[axis][1] - plan.limits[axis][0] + 3 * plan.size);
    fill(this.title, name);
    canvas.setAttribute("aria-label", name);
    canvas.classList.toggle("turned", angle === TURNED);
    canvas.tabIndex = angle === TURNED ? 0 : -1;
    canvas.style.aspectRatio = angle === TURNED ? 1.6 : across / down;
    this.floor.element.hidden = this.heated.element.hidden = angle !== ABOVE;
  }

  show(step) {
    const [{ view, plan }, angle] = [this, this.angle.text];
    this.arrange(angle);
    const [here, zoom] = [positionAt(view, step), ZOOMS[this.zoom.place]];
    const focus = this.extent?.nearest ?? here;
    const middle = zoom > 1 && focus ? focus : plan.limits.map(([least, most]) => (least + most) / 2);
    const floor = plan.floors[this.floor.place - 1] ?? plan.floorOf(here?.[2] ?? 0);
    const heat = angle === ABOVE ? this.heatOn(floor) : null;
    const frame = { ...prepare(this.canvas), view, plan, step, middle, zoom };
    const scene = angle === ABOVE ? mapScene(frame, floor, heat) : spaceScene(frame, angle === SIDE ? { yaw: 0, pitch: 0 } : this.turn);
    drawMarks(scene, this, !heat);
    const hint = angle === TURNED && el("div", {}, "Drag the picture to turn it, or give it the focus and use the arrow keys.");
    fill(this.legend, heat && heatLegend(heat), marksLegend(this, !heat), hint);
  }
}
