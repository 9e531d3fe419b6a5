// Why a result didn't pass, as the terminal tells it, at any width.

import { card, copyable, el, shown } from "./dom.js";

/** A line that only points at parts of the source above it. */
const POINTERS = /^\s*\|/;
const QUOTED_SOURCE = /^\s*\d+ \|/;

function accountLine(text) {
  const kind = POINTERS.test(text) ? "pointers" : QUOTED_SOURCE.test(text) ? "quoted" : undefined;
  return el("div", { class: kind }, text || " ");
}

export function accountCard(result) {
  const text = result.account ?? result.message;
  // The card of a rate or of generated runs has its own notes.
  const notes = result.statistics || result.search ? [] : (result.notes ?? []);
  const untold = Object.entries(result.values ?? {}).map(([name, it]) => `${name} = ${shown(it)}`).filter((it) => !text?.includes(it));
  const values = el("div", { class: "values" }, untold.map((it) => el("code", { class: "field" }, it)));
  const parts = [
    text && el("div", { class: "account" }, text.split("\n").map(accountLine), values),
    notes.map((note) => el("p", { class: "prose faint" }, `Note: ${note}`)),
    result.replay && copyable(result.replay),
  ].flat().filter(Boolean);
  return parts.length > 0 && card(null, parts);
}

/** Pointers are useless once their line wraps, so a list of the values then takes their place. */
export function fitAccount(pane) {
  const account = pane.querySelector(".account");
  account?.classList.remove("narrow");
  account?.classList.toggle("narrow", account.scrollWidth > account.clientWidth);
}
