// The sequence diagram: every agent's messages and events, in the order in which they happened.

import { Setting } from "./address.js";
import { el, fill, shape } from "./dom.js";

const [ROW, GUTTER, MOST_LANES] = [24, 84, 16];
const LANE = { least: 130, most: 380 };
const SEQUENCE_LEGEND = "Dashed: sent by the test. An arrow that ends in a cross was dropped. Click a row to go to its step, or point at it for the whole message.";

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

function labelOf(row) {
  return `${fateText(row)}${row.act} ${contentText(row.content)}`.trim();
}

function messageText(row) {
  return `${row.from} → ${row.to}: ${labelOf(row)}${row.conversation && ` in ${row.conversation}`}`;
}

/** Marks the message that the failure's account quotes. If it quotes none, the failure gets a row of its own. */
function withFailure(rows, failure) {
  if (failure === null) return rows;
  const quoted = rows.findLastIndex((row) => row.quoted);
  if (quoted >= 0) return rows.with(quoted, { ...rows[quoted], isFailure: true });
  return rows.toSpliced(rows.findLastIndex((row) => row.step <= failure) + 1, 0, { step: failure, event: "The failure came at this step.", isFailure: true });
}

function arrowOf(row, from, to) {
  const [y, way] = [ROW - 5, to > from ? 1 : -1];
  const isDropped = row.arrivals.length === 0;
  const end = from === to ? from : isDropped ? to - way * 24 : to;
  const shaft = from === to ? `M${from} ${y - 8} h14 v8 h-14` : `M${from} ${y} H${end}`;
  const head = isDropped ? `M${end - 4} ${y - 4} l8 8 m0 -8 l-8 8` : `M${end - way * 7} ${y - 4} L${end} ${y} l${-way * 7} 4`;
  const [left, width] = from === to ? [from + 20, LANE.least - 24] : [Math.min(from, to) + 9, Math.abs(to - from) - 16];
  return [
    shape("title", {}, messageText(row)),
    shape("path", { class: "shaft", d: shaft }),
    shape("path", { d: head }),
    shape("text", { x: left, y: y - 5 }, clipped(labelOf(row), width)),
  ];
}

export class SequenceDiagram {
  constructor({ rows, leftOut }, failure, go) {
    Object.assign(this, { rows: withFailure(rows, failure), go });
    this.pane = el("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": "Sequence diagram" });
    const redraw = () => (this.draw(), this.show(this.step));
    const choice = (label, names) => new Setting(label, ["all", ...new Set(names.filter(Boolean))], redraw);
    this.agent = choice("Of agent", rows.flatMap((row) => [row.from, row.to]));
    this.conversation = choice("Conversation", rows.map((row) => row.conversation));
    const note = leftOut > 0 && el("span", { class: "faint" }, `The first ${leftOut} are left out.`);
    const head = el("div", { class: "row" }, el("h3", {}, "Messages"), this.agent.element, this.conversation.element, note);
    const blamed = this.rows.find((row) => row.isFailure && !row.event);
    const blame = blamed && el("p", { class: "prose" }, el("b", { class: "fail" }, "✗ This message broke the rule: "), el("code", {}, messageText(blamed)));
    this.crowded = el("span");
    this.element = el("div", { class: "sequence whole" }, head, this.pane, blame, el("p", { class: "legend" }, SEQUENCE_LEGEND, this.crowded));
  }

  /** The latest rows that pass the filters and need no more lanes than there is room for. */
  chosen() {
    const admits = ({ place, text }, ...names) => place === 0 || names.includes(text);
    const [rows, seen] = [this.rows.filter((row) => admits(this.agent, row.from, row.to) && admits(this.conversation, row.conversation)), new Set()];
    const cut = rows.findLastIndex((row) => [row.from, row.to].filter(Boolean).some((name) => seen.add(name).size > MOST_LANES));
    fill(this.crowded, cut >= 0 && ` Earlier rows need more than ${MOST_LANES} agents: choose one to see them.`);
    return rows.slice(cut + 1);
  }

  /** The lanes share the pane's width, for as long as they stay wide enough to read. */
  draw() {
    const rows = this.chosen();
    const lanes = [...new Set(rows.flatMap((row) => [row.from, row.to]).filter(Boolean))];
    this.room = this.pane.offsetWidth;
    const lane = Math.max(LANE.least, Math.min(LANE.most, (this.room - GUTTER - LANE.least - 20) / Math.max(1, lanes.length - 1)));
    const x = (name) => GUTTER + lane * Math.max(0, lanes.indexOf(name));
    const [width, height] = [x(lanes.at(-1)) + LANE.least, ROW * rows.length + 4];
    this.drawn = rows.map((row, place) => {
      const event = () => shape("text", { x: x(row.from) - 4, y: ROW - 8, class: "faint" }, clipped(row.isFailure ? row.event : `● ${row.event}`, width - x(row.from)));
      const isNumbered = row.isFailure || rows[place - 1]?.step !== row.step;
      const number = isNumbered && shape("text", { x: 4, y: ROW - 8, class: "faint" }, `${row.isFailure ? "✗ " : ""}${row.step}`);
      const options = { transform: `translate(0 ${ROW * place})`, class: `${row.injected ? "injected" : ""} ${row.isFailure ? "failure" : ""}` };
      const group = shape("g", options, shape("rect", { width, height: ROW }), number, row.event ? event() : arrowOf(row, x(row.from), x(row.to)));
      group.addEventListener("click", () => this.go(row.step));
      return { ...row, group, left: Math.min(x(row.from), x(row.to ?? row.from)) };
    });
    const heads = lanes.map((name) => shape("text", { x: x(name), y: 16, "text-anchor": "middle" }, clipped(name, Math.min(lane, 160))));
    const lines = lanes.map((name) => shape("path", { class: "lifeline", d: `M${x(name)} 0 V${height}` }));
    fill(this.pane, shape("svg", { class: "heads", width, height: ROW }, heads), shape("svg", { width, height }, lines, this.drawn.map(({ group }) => group)));
  }

  /** Marks the rows of `step`, and scrolls to its failure or else to the last row up to it. */
  show(step) {
    const { pane } = this;
    if (this.room !== pane.offsetWidth) this.draw();
    this.step = step;
    for (const row of this.drawn) row.group.classList.toggle("now", row.step === step);
    const failed = this.drawn.findIndex((row) => row.isFailure && row.step === step);
    const place = failed >= 0 ? failed : this.drawn.findLastIndex((row) => row.step <= step);
    const bottom = ROW * (place + 2) + 4;
    if (bottom > pane.scrollTop + pane.clientHeight || bottom < pane.scrollTop + 2 * ROW) pane.scrollTop = bottom - pane.clientHeight;
    if (place >= 0) pane.scrollLeft = this.drawn[place].left - GUTTER;
  }
}
