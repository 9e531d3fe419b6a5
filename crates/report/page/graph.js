// One value over the steps.

import { Setting } from "./address.js";
import { el, fill, prepare, precise } from "./dom.js";
import { range } from "./track.js";

const MARGIN = { right: 14, top: 14, bottom: 20 };

export class Graph {
  /** It starts with a value that the failed check read, or else with one that changes. */
  constructor({ view, timeline, failure, result }, draw, go) {
    Object.assign(this, { series: view.series, last: timeline.last, failure });
    const names = view.series.map(([name]) => name);
    const isTelling = ([name, track]) => track.steps.length > 1 && !view.axes?.includes(track) && !/^(step|t|time)$/.test(name);
    const first = [names.findIndex((name) => Object.hasOwn(result.values ?? {}, name)), view.series.findIndex(isTelling), 0].find((it) => it >= 0);
    this.chosen = new Setting("Graph", names, draw, first);
    this.canvas = el("canvas", { class: "graph", role: "img", "aria-label": "Graph", onclick: (it) => go(this.stepAt(it.offsetX)) });
    this.legend = el("figcaption", { class: "legend" });
    this.element = el("figure", {}, el("div", { class: "row" }, el("h3", {}, "A value over the steps"), this.chosen.element), this.canvas, this.legend);
  }

  stepAt(offsetX) {
    return Math.round(((offsetX - this.left) / (this.canvas.clientWidth - this.left - MARGIN.right)) * this.last);
  }

  show(step) {
    const [{ last, failure }, [name, track]] = [this, this.series[this.chosen.place]];
    const { pen, width, height, colours } = prepare(this.canvas);
    const [least, most] = range(track.values);
    const text = precise([least, most]);
    const left = (this.left = 14 + Math.max(...[least, most].map((it) => pen.measureText(text(it)).width)));
    const [bottom, right] = [height - MARGIN.bottom, width - MARGIN.right];
    const xOf = (at) => left + (at / (last || 1)) * (right - left);
    const yOf = (value) => bottom - (most > least ? (value - least) / (most - least) : 0.5) * (bottom - MARGIN.top);
    const line = (points, strokeStyle, lineWidth) => {
      pen.beginPath();
      points.forEach((point) => pen.lineTo(...point));
      Object.assign(pen, { strokeStyle, lineWidth });
      pen.stroke();
    };
    Object.assign(pen, { fillStyle: colours.faint, textAlign: "right" });
    for (const value of new Set([least, most])) {
      line([[left, yOf(value)], [right, yOf(value)]], colours.line, 1);
      pen.fillText(text(value), left - 6, yOf(value) + 4);
    }
    pen.fillText(`step ${last}`, right, height - 5);
    pen.textAlign = "left";
    pen.fillText("step 0", left, height - 5);

    // A value holds until it changes, and a missing one leaves a gap.
    pen.beginPath();
    track.values.forEach((value, place) => {
      if (value === null) return;
      const isJoined = place > 0 && track.values[place - 1] !== null;
      pen[isJoined ? "lineTo" : "moveTo"](xOf(track.steps[place]), yOf(value));
      pen.lineTo(xOf(track.steps[place + 1] ?? last), yOf(value));
    });
    Object.assign(pen, { strokeStyle: colours.accent, lineWidth: track.values.length > 2000 ? 1 : 2 });
    pen.stroke();

    line([[xOf(step), MARGIN.top - 4], [xOf(step), bottom]], colours.ink, 1);
    if (failure !== null) {
      pen.setLineDash([4, 3]);
      line([[xOf(failure), MARGIN.top], [xOf(failure), bottom]], colours.fail, 2);
      Object.assign(pen, { fillStyle: colours.fail, textAlign: "center" });
      pen.fillText("✗", xOf(failure), MARGIN.top - 3);
    }
    const limits = most > least ? `from ${text(least)} to ${text(most)}` : `always ${text(least)}`;
    const span = track.values.some((it) => typeof it === "boolean") ? "1 for true and 0 for false" : limits;
    fill(this.legend, el("code", {}, name), `, ${span}. The upright line is this step${failure === null ? "" : ", and ✗ the failure"}.`);
  }
}
