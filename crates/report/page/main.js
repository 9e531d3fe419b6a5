// The list of results, which is sorted with failures first, and what ties the page together.

import { showResult } from "./detail.js";
import { el, embedded, fill, SIGNS } from "./dom.js";

const PAGE_LENGTH = 200;
const [about, results] = [embedded("about"), embedded("results")];
const [counts, search, list, pane] = ["counts", "search", "list", "detail"].map((id) => document.getElementById(id));
const state = { verdict: null, length: PAGE_LENGTH, chosen: 0, viewer: null };

function matches({ verdict, name, subject, reason, message }) {
  const text = `${name} ${subject} ${reason ?? ""} ${message ?? ""}`.toLowerCase();
  return (state.verdict ?? verdict) === verdict && text.includes(search.value.trim().toLowerCase());
}

function entry(result, place) {
  const { verdict, name, subject, reason } = result;
  const options = { "data-place": place, "aria-current": place === state.chosen, title: name, onclick: () => choose(place) };
  return el(
    "button",
    options,
    el("span", { class: `verdict ${verdict}`, role: "img", "aria-label": verdict }, about.unjudged ? "" : SIGNS[verdict]),
    el("span", {}, name),
    el("span", { class: "faint" }, reason ? `${subject} · ${reason}` : subject),
  );
}

function drawList() {
  const places = [...results.keys()].filter((place) => matches(results[place]));
  const hidden = places.length - state.length;
  const leftOut = Object.values(about.counts).reduce((sum, count) => sum + count) - results.length;
  const lengthen = () => update({ length: state.length + 5 * PAGE_LENGTH });
  fill(
    list,
    places.slice(0, state.length).map((place) => entry(results[place], place)),
    hidden > 0 && el("button", { onclick: lengthen }, el("span"), el("span", {}, `Show more (${hidden} left)`)),
    places.length === 0 && el("p", { class: "faint" }, "No results."),
    leftOut > 0 && el("p", { class: "faint" }, `${leftOut} more results didn't fit. They are in the counts, and --json lists them.`),
  );
}

function update(change) {
  Object.assign(state, change);
  for (const button of counts.children) button.setAttribute("aria-pressed", button.value === state.verdict);
  drawList();
}

function choose(place) {
  state.viewer?.stop();
  state.chosen = place;
  state.viewer = showResult(pane, results[place], !about.unjudged);
  for (const button of list.children) button.setAttribute("aria-current", button.dataset.place === String(place));
}

function countButton(verdict) {
  const filter = () => update({ verdict: state.verdict === verdict ? null : verdict, length: PAGE_LENGTH });
  const text = `${SIGNS[verdict]} ${about.counts[verdict]} ${verdict}`;
  return el("button", { class: `verdict ${verdict}`, value: verdict, onclick: filter }, text);
}

document.addEventListener("keydown", (event) => {
  const isTaken = event.target.matches("select, input[type=search]") || (event.key === " " && event.target.matches("main button"));
  if (!isTaken && !event.ctrlKey && !event.metaKey && !event.altKey && state.viewer?.press(event)) event.preventDefault();
});
search.addEventListener("input", () => update({ length: PAGE_LENGTH }));
window.addEventListener("resize", () => state.viewer?.draw());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => state.viewer?.draw());

if (!about.unjudged) fill(counts, Object.keys(SIGNS).filter((verdict) => about.counts[verdict] > 0).map(countButton));
update({});
if (results.length > 0) choose(0);
else fill(pane, el("h2", {}, "Nothing was checked"));
