// The replay viewer: a scrubber that drives the film, the world, the graph and the inspector.

import { address, Setting } from "./address.js";
import { el, fill } from "./dom.js";
import { Film, whyNoFilm } from "./film.js";
import { Graph } from "./graph.js";
import { inspect } from "./inspector.js";
import { SequenceDiagram } from "./sequence.js";
import { readView } from "./track.js";
import { hasWorld, World } from "./world.js";

const STEPS_A_SECOND = { least: 10, most: 60 };
const DRAWS_A_SECOND = 20;
const KEYS = "Keys: ← → one step, with Shift ten; Page Up and Page Down a tenth; Home, End; Space plays; V goes to the failure.";

export class Viewer {
  constructor(timeline, result) {
    const { last, exchange, film } = timeline;
    Object.assign(this, { timeline, result, views: timeline.views.map((view) => readView(view, timeline)) });
    this.failure = Number.isInteger(result.step) ? Math.min(result.step, last) : null;
    this.step = this.within(address.whole("step") ?? this.failure ?? last);
    const agents = this.views.map((view) => view.agent);
    this.agent = new Setting("Agent", agents, () => (this.showAgent(), this.draw()), Math.max(0, agents.indexOf(result.agent)));
    this.slider = el("input", { type: "range", min: 0, max: last, "aria-label": "Step", oninput: () => this.go(Number(this.slider.value)) });
    this.clock = el("output");
    this.play = el("button", { onclick: () => this.toggle() }, "Play");
    this.film = film?.shots.length > 0 ? new Film(film, result) : null;
    this.pictures = el("div", { class: "pictures" });
    this.inspector = el("div", { class: "inspector", tabindex: 0, role: "group", "aria-label": "At this step" });
    this.sequence = exchange && new SequenceDiagram(exchange, this.failure, (step) => this.go(step));
    this.element = el("section", { class: "card viewer" }, this.controls(), this.sequence?.element, this.pictures, this.inspector, this.notes());
    this.showAgent();
  }

  get view() {
    return this.views[this.agent.place];
  }

  within(step) {
    return Math.max(0, Math.min(step, this.timeline.last));
  }

  controls() {
    const move = (label, sign, by) => el("button", { "aria-label": label, onclick: () => this.go(this.step + by) }, sign);
    const jump = el("button", { class: "fail", onclick: () => this.goToFailure() }, "✗ Go to the failure");
    const steps = [move("Previous step", "←", -1), move("Next step", "→", 1)];
    const others = [this.failure !== null && jump, this.views.length > 1 && this.agent.element];
    return el("div", { class: "row whole controls" }, this.play, steps, this.slider, this.clock, others);
  }

  notes() {
    const { stride, exact, cutShort } = this.timeline;
    const sampled = `To stay small, this shows one step in ${stride}${exact ? `, and all from ${exact[0]} to ${exact[1]}` : ""}. `;
    const cut = "The recording was cut short; it ends at its last whole step. ";
    const warnings = [cutShort && cut, stride > 1 && sampled, !this.film && whyNoFilm(this.timeline)];
    return el("p", { class: "legend whole" }, el("b", {}, warnings), KEYS);
  }

  showAgent() {
    const [{ view }, draw] = [this, () => this.draw()];
    this.world = hasWorld(view) ? new World(this, draw) : null;
    this.graph = view.series.length > 0 ? new Graph(this, draw, (step) => this.go(step)) : null;
    // A failed search goes back to its start, so its film tells less than its extent.
    const parts = this.result.extent ? [this.world, this.film, this.graph] : [this.film, this.world, this.graph];
    fill(this.pictures, parts.map((part) => part?.element));
  }

  go(step) {
    this.step = this.within(step);
    address.set({ step: this.step });
    this.draw();
  }

  /** Shows it as it was at first: still, for the agent concerned, on that agent's floor. */
  goToFailure() {
    this.stop();
    if (this.agent.place !== this.agent.usual && this.result.agent) {
      this.agent.choose(this.agent.usual);
      this.showAgent();
    }
    this.world?.followAgent();
    this.go(this.failure ?? this.step);
  }

  /** A game with quick steps plays at its own speed. */
  toggle() {
    if (this.timer) return this.stop();
    const { last } = this.timeline;
    const own = last / this.view.mind.get("time")?.at(last);
    const rate = Math.max(STEPS_A_SECOND.least, Math.min(Number.isFinite(own) ? own : 0, STEPS_A_SECOND.most));
    const stride = Math.ceil(rate / DRAWS_A_SECOND);
    if (this.step === last) this.go(0);
    this.timer = setInterval(() => (this.step < last ? this.go(this.step + stride) : this.stop()), (1000 * stride) / rate);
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
      ArrowLeft: this.step - stride, ArrowRight: this.step + stride, PageUp: this.step - page, PageDown: this.step + page, Home: 0, End: last,
    };
    if (key === " ") this.toggle();
    else if (key.toLowerCase() === "v") this.goToFailure();
    else if (Object.hasOwn(targets, key)) this.go(targets[key]);
    else return false;
    return true;
  }

  draw() {
    const { timeline, view, step } = this;
    const time = view.mind.get("time")?.at(step) ?? null;
    this.slider.value = step;
    fill(this.clock, `step ${step} of ${timeline.last}`, time !== null && ` · ${Number(time.toFixed(3))} s`);
    inspect(this.inspector, view, step);
    this.film?.show(step, view);
    for (const part of [this.sequence, this.world, this.graph]) part?.show(step);
  }
}
