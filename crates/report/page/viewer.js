// The replay viewer: a scrubber that drives the map, the graph and the inspector.

import { chooser, el, fill } from "./dom.js";
import { drawGraph, stepAt } from "./graph.js";
import { heatMap } from "./heat.js";
import { inspect } from "./inspector.js";
import { drawMap, layout } from "./map.js";
import { SequenceDiagram } from "./sequence.js";
import { positionAt, readView } from "./track.js";

const ZOOMS = [1, 2, 4, 8, 16];
const STEPS_A_SECOND = 10;
const KEYS = "Keys: ← → one step, with Shift ten; Page Up and Page Down a tenth; Home, End; Space plays; V goes to the failure.";
const LEGEND = "■ blocks   □ open   ● can be operated   ▲ hurts   ◆ other   ✗ failure   Faded: not in sight";

export class Viewer {
  constructor(timeline, result) {
    this.timeline = timeline;
    this.views = timeline.views.map((view) => readView(view, timeline));
    this.failure = Number.isInteger(result.step) ? Math.min(result.step, timeline.last) : null;
    this.read = Object.keys(result.values ?? {});
    this.step = this.failure ?? timeline.last;
    this.zoom = 1;
    this.slider = el("input", {
      type: "range", min: 0, max: timeline.last, "aria-label": "Step", oninput: () => this.go(Number(this.slider.value)),
    });
    this.clock = el("output");
    this.play = el("button", { onclick: () => this.toggle() }, "Play");
    this.map = el("canvas", { class: "map", role: "img", "aria-label": "Map" });
    this.graph = el("canvas", {
      class: "graph", role: "img", "aria-label": "Graph", onclick: (it) => this.go(stepAt(this.graph, it.offsetX, timeline.last)),
    });
    this.pictures = el("div");
    this.inspector = el("div", { class: "inspector", tabindex: 0 });
    this.sequence = timeline.exchange && new SequenceDiagram(timeline.exchange, this.failure, (step) => this.go(step));
    this.element = el("section", { class: "card viewer" }, this.controls(), this.sequence?.element, this.pictures, this.inspector, this.notes());
    this.show(this.views.find((view) => view.agent === result.agent) ?? this.views[0]);
  }

  controls() {
    const move = (label, sign, by) => el("button", { "aria-label": label, onclick: () => this.go(this.step + by) }, sign);
    const jump = el("button", { class: "fail", onclick: () => this.go(this.failure) }, "✗ Go to the failure");
    const steps = [move("Previous step", "←", -1), move("Next step", "→", 1)];
    return el("div", { class: "row whole" }, this.play, steps, this.slider, this.clock, this.failure !== null && jump);
  }

  notes() {
    const { stride, exact, cutShort } = this.timeline;
    const sampled = `To stay small, this shows one step in ${stride}${exact ? `, and all from ${exact[0]} to ${exact[1]}` : ""}. `;
    const cut = "The recording was cut short; it ends at its last whole step. ";
    return el("p", { class: "legend whole" }, cutShort && el("b", {}, cut), stride > 1 && el("b", {}, sampled), KEYS);
  }

  show(view) {
    const names = view.series.map(([name]) => name);
    const isTelling = ([name, track]) => track.steps.length > 1 && !view.axes?.includes(track) && !/^(step|t|time)$/.test(name);
    const graphed = [names.findIndex((name) => this.read.includes(name)), view.series.findIndex(isTelling), 0].find((it) => it >= 0);
    Object.assign(this, { view, graphed, heated: 0, heat: null, pinned: null });
    this.plan = view.axes && layout(view, this.timeline.grid);
    const agents = this.views.map((it) => it.agent);
    fill(
      this.pictures,
      agents.length > 1 && chooser("Agent", agents, this.views.indexOf(view), (it) => (this.show(this.views[it]), this.draw())),
      this.plan && this.mapControls(names),
      names.length > 0 && [chooser("Graph", names, graphed, this.setter("graphed")), this.graph],
    );
  }

  mapControls(names) {
    const { floors } = this.plan;
    const pin = (place) => this.setter("pinned")(floors[place - 1] ?? null);
    const choosers = [
      floors.length > 1 && chooser("Floor", ["the agent's", ...floors.map(String)], 0, pin),
      chooser("Zoom", ZOOMS.map((it) => (it === 1 ? "whole map" : `${it}×`)), ZOOMS.indexOf(this.zoom), (it) => this.setter("zoom")(ZOOMS[it])),
      chooser("Heat map", ["none", "visits", ...names.map((name) => `mean ${name}`)], 0, this.setter("heated")),
    ];
    const legend = this.view.entities.length > 0 ? LEGEND : "Without a heat map, the line is the path over the last 300 steps.";
    return [el("div", { class: "row" }, choosers), this.map, el("p", { class: "legend" }, legend)];
  }

  setter(name) {
    return (value) => {
      this[name] = value;
      this.draw();
    };
  }

  go(step) {
    this.step = Math.max(0, Math.min(step, this.timeline.last));
    this.draw();
  }

  toggle() {
    if (this.timer) return this.stop();
    if (this.step === this.timeline.last) this.go(0);
    this.timer = setInterval(() => (this.step < this.timeline.last ? this.go(this.step + 1) : this.stop()), 1000 / STEPS_A_SECOND);
    fill(this.play, "Pause");
  }

  stop() {
    clearInterval(this.timer);
    this.timer = null;
    fill(this.play, "Play");
  }

  /** Acts on a key, and tells whether it was one of the viewer's. */
  press({ key, shiftKey }) {
    const [{ last }, stride] = [this.timeline, shiftKey ? 10 : 1];
    const page = Math.ceil(last / 10);
    const targets = {
      ArrowLeft: this.step - stride, ArrowRight: this.step + stride, PageUp: this.step - page, PageDown: this.step + page,
      Home: 0, End: last, v: this.failure ?? this.step, V: this.failure ?? this.step,
    };
    if (key === " ") this.toggle();
    else if (Object.hasOwn(targets, key)) this.go(targets[key]);
    else return false;
    return true;
  }

  draw() {
    const { timeline, view, plan, step, failure } = this;
    const time = view.mind.get("time")?.at(step) ?? null;
    this.slider.value = step;
    fill(this.clock, `step ${step} of ${timeline.last}`, time !== null && ` · ${Number(time.toFixed(3))} s`);
    inspect(this.inspector, view, step);
    this.sequence?.show(step);
    if (view.series.length > 0) drawGraph(this.graph, view.series[this.graphed][1], { last: timeline.last, step, failure });
    if (!plan) return;
    const floor = this.pinned ?? plan.floorOf(positionAt(view, step)?.[2] ?? 0);
    const key = `${this.heated} ${floor}`;
    if (this.heat?.key !== key) {
      this.heat = this.heated ? { key, ...heatMap(view, timeline.last, plan, floor, view.series[this.heated - 2]?.[1]) } : null;
    }
    drawMap(this.map, { ...this, floor });
  }
}
