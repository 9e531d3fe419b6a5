// The sequence diagram: every agent's messages and events, in the order in which they happened.

import { chooser, el, fill, shape } from "./dom.js";

const [ROW, LANE, GUTTER, MOST_LANES] = [24, 190, 44, 16];
const SEQUENCE_LEGEND = "Dashed: sent by the test   ✗ dropped   Click a row to go to its step, or point at it for the whole message.";

function clipped(text, width) {
  const room = Math.floor(width / 7);
  return text.length > room ? `${text.slice(0, room - 1)}…` : text;
}

/** `Move(x = 3)` for content that names its concept, and else the JSON as it is. */
function contentText(content) {
  try {
    const { type, ...fields } = JSON.parse(content);
    const pairs = Object.entries(fields).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
    return typeof type === "string" ? `${type}(${pairs.join(", ")})` : content;
  } catch {
    return content;
  }
}

function fateText({ step, arrivals, injected, reordered }) {
  const late = arrivals[0] - step - (injected ? 0 : 1);
  const notes = [arrivals.length === 0 && "dropped", reordered ? "reordered" : late > 0 && `${late} late`, arrivals.length > 1 && "twice"];
  return notes.filter(Boolean).map((note) => `[${note}] `).join("");
}

function arrowOf(row, from, to) {
  const [y, way] = [ROW - 5, to > from ? 1 : -1];
  const label = `${fateText(row)}${row.act} ${contentText(row.content)}`.trim();
  const isDropped = row.arrivals.length === 0;
  const end = from === to ? from : isDropped ? to - way * 24 : to;
  const shaft = from === to ? `M${from} ${y - 8} h14 v8 h-14` : `M${from} ${y} H${end}`;
  const head = isDropped ? `M${end - 4} ${y - 4} l8 8 m0 -8 l-8 8` : `M${end - way * 7} ${y - 4} L${end} ${y} l${-way * 7} 4`;
  const [left, width] = from === to ? [from + 20, LANE - 24] : [Math.min(from, to) + 9, Math.abs(to - from) - 16];
  return [
    shape("title", {}, `${row.from} → ${row.to}: ${label}${row.conversation && ` in ${row.conversation}`}`),
    shape("path", { class: "shaft", d: shaft }),
    shape("path", { d: head }),
    shape("text", { x: left, y: y - 5 }, clipped(label, width)),
  ];
}

export class SequenceDiagram {
  constructor({ rows, leftOut }, failure, go) {
    Object.assign(this, { rows, failure, go, step: null });
    this.pane = el("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": "Sequence diagram" });
    const distinct = (names) => [...new Set(names.filter(Boolean))];
    const [agents, conversations] = [distinct(rows.flatMap((row) => [row.from, row.to])), distinct(rows.map((row) => row.conversation))];
    const filter = (label, key, names) => chooser(label, ["all", ...names], 0, (place) => this.draw((this[key] = names[place - 1])));
    const note = leftOut > 0 && el("span", { class: "faint" }, `The first ${leftOut} are left out.`);
    const head = el("div", { class: "row" }, el("h3", {}, "Messages"), filter("Of agent", "agent", agents), filter("Conversation", "conversation", conversations), note);
    this.crowded = el("span");
    this.element = el("div", { class: "sequence whole" }, head, this.pane, el("p", { class: "legend" }, SEQUENCE_LEGEND, this.crowded));
    this.draw();
  }

  /** The latest rows that pass the filters and need no more lanes than there is room for. */
  chosen() {
    const isOf = (row) => (!this.agent || [row.from, row.to].includes(this.agent)) && (!this.conversation || row.conversation === this.conversation);
    const [rows, seen] = [this.rows.filter(isOf), new Set()];
    const cut = rows.findLastIndex((row) => [row.from, row.to].filter(Boolean).some((name) => seen.add(name).size > MOST_LANES));
    fill(this.crowded, cut >= 0 && ` Earlier rows need more than ${MOST_LANES} agents: choose one to see them.`);
    return rows.slice(cut + 1);
  }

  draw() {
    const rows = this.chosen();
    const lanes = [...new Set(rows.flatMap((row) => [row.from, row.to]).filter(Boolean))];
    const lane = Math.max(LANE, Math.min(2 * LANE, 860 / Math.max(1, lanes.length - 1)));
    const x = (name) => GUTTER + 40 + lane * Math.max(0, lanes.indexOf(name));
    const [width, height] = [x(lanes.at(-1)) + 110, ROW * rows.length + 4];
    this.drawn = rows.map((row, place) => {
      const parts = row.event ? shape("text", { x: x(row.from) - 4, y: ROW - 8, class: "faint" }, clipped(`● ${row.event}`, LANE)) : arrowOf(row, x(row.from), x(row.to));
      const isFailure = row.step === this.failure;
      const number = rows[place - 1]?.step !== row.step && shape("text", { x: 4, y: ROW - 8, class: isFailure ? "fail" : "faint" }, `${isFailure ? "✗" : ""}${row.step}`);
      const group = shape("g", { transform: `translate(0 ${ROW * place})`, class: row.injected ? "injected" : "" }, shape("rect", { width, height: ROW }), number, parts);
      group.addEventListener("click", () => this.go(row.step));
      return [row.step, group];
    });
    const heads = lanes.map((name) => shape("text", { x: x(name), y: 16, "text-anchor": "middle" }, clipped(name, 160)));
    const lines = lanes.map((name) => shape("path", { class: "lifeline", d: `M${x(name)} 0 V${height}` }));
    fill(this.pane, shape("svg", { class: "heads", width, height: ROW }, heads), shape("svg", { width, height }, this.drawn.map(([, group]) => group), lines));
    if (this.step !== null) this.show(this.step);
  }

  /** Marks the rows of `step`, and scrolls to the last one up to it. */
  show(step) {
    this.step = step;
    for (const [own, group] of this.drawn) group.classList.toggle("now", own === step);
    const bottom = ROW * (this.drawn.findLastIndex(([own]) => own <= step) + 2) + 4;
    if (bottom > this.pane.scrollTop + this.pane.clientHeight || bottom < this.pane.scrollTop + 2 * ROW) this.pane.scrollTop = bottom - this.pane.clientHeight;
  }
}
