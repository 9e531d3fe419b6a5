// One agent at one step: its beliefs before and after, the plans it weighed, and its timeline.

import { el, fill } from "./dom.js";

export function grid(label, headings, rows) {
  const head = el("tr", { class: "faint" }, headings.map((text) => el("th", {}, text)));
  return el("table", { "aria-label": label }, head, rows);
}

export function beliefText(text) {
  return text === null || text === "" ? el("span", { class: "faint" }, text === null ? "unset" : "empty") : text;
}

function beliefTable(beliefs, watched) {
  const rank = ({ name, before, after }) => 2 * (before === after) + !watched.includes(name);
  const row = ({ name, before, after }) => {
    const now = before === after ? beliefText(after) : el("mark", {}, beliefText(after));
    return el("tr", {}, el("th", {}, watched.includes(name) ? el("b", {}, name) : name), el("td", {}, beliefText(before)), el("td", {}, now));
  };
  return grid("Beliefs", ["Belief", "Before", "After"], beliefs.toSorted((a, b) => rank(a) - rank(b)).map(row));
}

function planTable(plans) {
  const row = ({ goal, plan, applicable, chosen }) => {
    const found = applicable === null ? "" : applicable ? "applicable" : "not applicable";
    const cells = [goal, plan, chosen ? el("mark", {}, "chosen") : found];
    return el("tr", { class: applicable === false ? "faint" : undefined }, cells.map((cell) => el("td", {}, cell)));
  };
  return plans.length ? grid("Plans", ["Goal", "Plan", ""], plans.map(row)) : el("p", { class: "faint" }, "It weighed no plans in this step.");
}

function recordList(view, marks, go) {
  const row = ({ line, step, text }, place) => {
    const isFirst = view.timeline[place - 1]?.step !== step;
    const number = isFirst && (go ? el("button", { class: "link", onclick: () => go({ line }) }, String(step)) : String(step));
    const note = marks[line] && el("span", { class: "verdict fail" }, ` ◀ ${marks[line]}`);
    const options = { class: `${step === view.step ? "here" : ""} ${isFirst ? "first" : ""}`, title: `line ${line}` };
    return el("tr", options, el("th", {}, number), el("td", {}, text, note));
  };
  return el(
    "div",
    { class: "scroll records" },
    view.earlier_records > 0 && el("p", { class: "faint" }, `${view.earlier_records} earlier records`),
    el("table", { "aria-label": "Timeline" }, view.timeline.map(row)),
    view.has_later_records && el("p", { class: "faint" }, "and later records"),
  );
}

/** `watched` names the beliefs at fault, `marks` has notes by line, and `go` opens another step. */
export function showAgent(pane, view, { watched = [], marks = {}, go = null }) {
  const facts = [view.type !== view.agent && view.type, `step ${view.step}`, view.time].filter(Boolean).join(" · ");
  const move = (text, step) => go && el("button", { disabled: step === null ? "" : undefined, onclick: () => go({ step }) }, text);
  const records = recordList(view, marks, go);
  fill(
    pane,
    el("div", { class: "row whole" }, el("b", {}, `Agent ${view.agent}`), el("output", {}, facts), move("← Previous step", view.previous_step), move("Next step →", view.next_step)),
    el("div", {}, el("h3", {}, "Beliefs"), el("div", { class: "scroll" }, beliefTable(view.beliefs, watched))),
    el("div", {}, el("h3", {}, "Timeline"), records),
    el("div", { class: "whole" }, el("h3", {}, "Plans"), planTable(view.plans)),
  );
  requestAnimationFrame(() => (records.scrollTop = (records.querySelector(".here")?.offsetTop ?? 0) - 80));
}
