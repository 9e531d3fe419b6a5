// The list of results, which is sorted with failures first, and what ties the page together.

import { fitAccount } from "./account.js";
import { address } from "./address.js";
import { exampleOf, showResult } from "./detail.js";
import { el, embedded, fill, SIGNS } from "./dom.js";

const PAGE_LENGTH = 200;
const [about, results] = [embedded("about"), embedded("results")];
const [counts, search, list, pane] = ["counts", "search", "list", "detail"].map((id) => document.getElementById(id));
const state = { listed: [], length: PAGE_LENGTH, chosen: null, viewer: null };

/** The places of the results that have the chosen verdict, and every word or "quoted phrase" of the search. */
function matching() {
  const words = [...search.value.toLowerCase().matchAll(/"([^"]*)"?|\S+/g)].map(([word, phrase]) => phrase ?? word);
  const isMatch = (result) => {
    const { verdict, name, subject, file, reason, message, check, agent } = result;
    const text = [name, subject, file, reason, message, check, agent, exampleOf(result)].join("\n").toLowerCase();
    return (address.get("verdict") ?? verdict) === verdict && words.every((word) => text.includes(word));
  };
  return [...results.keys()].filter((place) => isMatch(results[place]));
}

function entry(result, place) {
  const { verdict, name, subject, reason } = result;
  return el(
    "button",
    { "data-place": place, onclick: () => choose(place, "visit") },
    el("span", { class: `verdict ${verdict}`, role: "img", "aria-label": verdict }, about.unjudged ? "" : SIGNS[verdict]),
    el("span", {}, name),
    el("span", { class: "faint" }, [subject, exampleOf(result), reason].filter(Boolean).join(" · ")),
  );
}

function drawList() {
  const hidden = state.listed.length - state.length;
  const leftOut = Object.values(about.counts).reduce((sum, count) => sum + count) - results.length;
  const lengthen = () => {
    const firstNew = state.length;
    state.length += 5 * PAGE_LENGTH;
    drawList();
    list.children[firstNew].focus();
  };
  fill(
    list,
    state.listed.slice(0, state.length).map((place) => entry(results[place], place)),
    hidden > 0 && el("button", { onclick: lengthen }, el("span"), el("span", {}, `Show more (${hidden} left)`)),
    state.listed.length === 0 && el("p", { class: "faint" }, "No results."),
    leftOut > 0 && el("p", { class: "faint" }, `${leftOut} more results didn't fit. They are in the counts, and --json lists them.`),
  );
  markChosen();
}

/** The list is one stop for Tab, at the open result. */
function markChosen() {
  for (const button of list.querySelectorAll("button")) {
    const isChosen = button.dataset.place === String(state.chosen);
    button.setAttribute("aria-current", isChosen);
    button.tabIndex = isChosen ? 0 : -1;
  }
}

function showChosen() {
  state.viewer?.stop();
  state.viewer = null;
  if (state.chosen !== null) state.viewer = showResult(pane, results[state.chosen], !about.unjudged);
  else fill(pane, el("h2", {}, results.length > 0 ? "No result matches" : "Nothing was checked"));
}

/** `how` is the address's way of changing: `visit` or `set`. */
function choose(place, how) {
  address[how]({ ...address.allBut("verdict", "search"), result: place === null ? null : place + 1 });
  state.chosen = place;
  showChosen();
  markChosen();
}

/** Lists what the filters let through, as far as the open result at least. */
function filter() {
  for (const button of counts.children) button.setAttribute("aria-pressed", button.value === address.get("verdict"));
  state.listed = matching();
  state.length = PAGE_LENGTH * (1 + Math.floor(Math.max(0, state.listed.indexOf(state.chosen)) / PAGE_LENGTH));
  drawList();
  const isExcluded = !state.listed.includes(state.chosen);
  if (isExcluded) choose(state.listed[0] ?? null, "set");
  return isExcluded;
}

function followAddress() {
  address.read();
  search.value = address.get("search") ?? "";
  state.chosen = (address.whole("result") ?? 1) - 1;
  if (!filter()) showChosen();
  const open = list.querySelector("[aria-current=true]");
  if (open) list.scrollTop = open.offsetTop - list.clientHeight / 3;
}

function countButton(verdict) {
  const toggle = () => {
    address.visit({ verdict: address.get("verdict") === verdict ? null : verdict });
    filter();
  };
  return el("button", { class: `verdict ${verdict}`, value: verdict, onclick: toggle }, `${SIGNS[verdict]} ${about.counts[verdict]} ${verdict}`);
}

/** Whether the key means something to what has the focus. */
function isOwnKey({ target, key }) {
  if (target.matches("select, input[type=search]")) return true;
  if (key === " " && target.matches("button, summary, input[type=checkbox]")) return true;
  const scrolls = target.scrollWidth > target.clientWidth || target.scrollHeight > target.clientHeight;
  return target.matches("main div, main section") && scrolls && key.toLowerCase() !== "v";
}

function redraw() {
  fitAccount(pane);
  state.viewer?.draw();
}

list.addEventListener("keydown", (event) => {
  const next = { ArrowUp: event.target.previousElementSibling, ArrowDown: event.target.nextElementSibling }[event.key];
  if (!next?.matches("button")) return;
  event.preventDefault();
  next.focus();
  if (next.dataset.place) choose(Number(next.dataset.place), "set");
});
document.addEventListener("keydown", (event) => {
  const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isOwnKey(event);
  if (!isTaken && state.viewer?.press(event)) event.preventDefault();
});
search.addEventListener("input", () => {
  address.set({ search: search.value });
  filter();
});
window.addEventListener("popstate", followAddress);
window.addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);

if (!about.unjudged) fill(counts, Object.keys(SIGNS).filter((verdict) => about.counts[verdict] > 0).map(countButton));
followAddress();
