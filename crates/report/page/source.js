// The game's source, with the lines that exploring never reached.

import { card, el, embedded, fill } from "./dom.js";

const CONTEXT_LINES = 3;

/** The stretches, each with a few lines around it, or else the whole text. */
function sourceLines(text, unreached, isWhole) {
  const isNear = (number, reach) => unreached.some(([first, last]) => first - reach <= number && number <= last + reach);
  const line = (code, place) => {
    const [number, isMissed] = [place + 1, isNear(place + 1, 0)];
    if (!isWhole && !isNear(number, CONTEXT_LINES)) return isNear(number - 1, CONTEXT_LINES) && el("div", { class: "faint" }, el("span", {}, "⋯"));
    return el("div", { class: isMissed ? "unreached" : undefined }, el("span", { class: "faint" }, `${isMissed ? "✗ " : ""}${number}`), el("span", {}, code));
  };
  return text.split(/\r\n?|\n/).map(line);
}

function sourceFile({ path, lines, of, unreached }, text, isOpen) {
  const listing = el("div", { class: "listing scroll", role: "group", "aria-label": path });
  const whole = el("input", { type: "checkbox", onchange: () => draw() });
  const draw = () => text && fill(listing, sourceLines(text, unreached, whole.checked));
  const stretches = unreached.map(([first, last]) => (first === last ? first : `${first}–${last}`)).join(", ");
  const body = text ? [el("label", { class: "faint" }, whole, " Show the whole file"), listing] : el("p", { class: "faint" }, `Its text is not in this report. Never reached: ${stretches}`);
  const summary = el("summary", {}, el("code", {}, path), el("span", { class: "faint" }, ` ${of - lines} of ${of} lines never reached`));
  return el("details", { open: isOpen ? "" : undefined, ontoggle: draw }, summary, body);
}

export function unreachedSource({ coverage }) {
  if (!coverage?.files) return null;
  const texts = new Map(Object.entries(embedded("source")));
  const missed = coverage.files.filter(({ lines, of }) => lines < of).sort((a, b) => b.of - b.lines - (a.of - a.lines));
  const key = el("p", { class: "legend" }, missed.length > 0 ? "✗ marks the lines that never ran with this seed." : "Every line ran.");
  return card(`Source: ${coverage.code.lines} of ${coverage.code.of} lines reached`, missed.map((file, place) => sourceFile(file, texts.get(file.path), place === 0)), key);
}
