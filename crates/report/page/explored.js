// What `explore` covered with a seed, and the way to what it found.

import { card, el, shape } from "./dom.js";

const LONGEST_SIDE = 260;

function coverageRow(name, done, all, left = []) {
  const rest = left.length > 0 && el("span", { class: "faint" }, ` not ${left.join(", ")}`);
  return el("tr", {}, el("th", {}, name), el("td", {}, all === null ? String(done) : `${done} of ${all}`, rest));
}

function countedRow(name, counts) {
  const names = Object.keys(counts);
  const unused = names.filter((it) => counts[it] === 0);
  return names.length > 0 && coverageRow(name, names.length - unused.length, names.length, unused);
}

function goalRow({ condition, cleared, left, set_aside: ending, proven }) {
  const extent = proven ? `proven in all ${cleared} states` : `met from ${cleared} sampled states, with ${left} untried and ${ending} where the game soon ends`;
  return cleared !== undefined && el("tr", {}, el("th", {}, "No softlock"), el("td", {}, `${condition}: ${extent}`));
}

/** One floor, drawn in SVG so that it takes the page's colours. */
function floorPlan({ corner, rows }) {
  const [width, depth] = [rows[0].length, rows.length];
  const scale = Math.min(14, Math.max(1, Math.floor(LONGEST_SIDE / Math.max(width, depth))));
  const svg = shape("svg", { role: "img", "aria-label": "Coverage of a floor", viewBox: `0 0 ${width} ${depth}`, width: width * scale, height: depth * scale, "shape-rendering": "crispEdges" });
  for (const [runs, colour] of [[/o+/g, "accent"], [/\.+/g, "inconclusive"]]) {
    const boxes = rows.flatMap((row, z) => [...row.matchAll(runs)].map((run) => `M${run.index} ${z}h${run[0].length}v1H${run.index}z`));
    svg.append(shape("path", { d: boxes.join(""), fill: `var(--${colour})` }));
  }
  return el("div", {}, svg, el("div", { class: "faint" }, `y = ${corner[1]}, from x = ${corner[0]}, z = ${corner[2]}`));
}

export function witness(result) {
  return result.witness?.length > 0 && card("The way there", el("pre", { class: "scroll short" }, result.witness.join("\n")));
}

export function explored(result) {
  if (!result.coverage) return null;
  const { area, entities, actions, events, states, won } = result.coverage;
  const rows = [
    area.visited > 0 && coverageRow("Cells stood on", area.visited, area.seen),
    entities.seen > 0 && coverageRow("Entities reached", entities.reached, entities.seen, entities.unreached),
    entities.operable > 0 && coverageRow("Entities operated", entities.operated, entities.operable, entities.unoperated),
    countedRow("Actions", actions),
    countedRow("Events", events),
    coverageRow("States", states, null),
    coverageRow("Won", won ? "yes" : "no", null),
    result.goal && goalRow(result.goal),
    coverageRow("Checks", result.checks.join("; "), null),
  ];
  const key = (colour, text) => [el("span", { style: `color: var(--${colour})` }, "■ "), text];
  return card(
    `Covered with ${result.subject}`,
    el("table", { class: "coverage", "aria-label": "Coverage" }, rows),
    el("div", { class: "row spaced" }, area.floors.map(floorPlan)),
    area.floors.length > 0 && el("p", { class: "legend" }, key("accent", "stood on   "), key("inconclusive", "seen, and never stood on")),
  );
}
