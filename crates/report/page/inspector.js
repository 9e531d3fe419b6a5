// What one agent wanted, did and knew at one step.

import { el, fill, shown } from "./dom.js";

const MOST_ENTITIES = 150;

/** A value, marked with what it was if it changed at this step. */
function valueAt(track, step) {
  const [now, before] = [shown(track.at(step)), track.before(step)];
  return before === undefined ? now : el("mark", {}, `${shown(before)} → ${now}`);
}

function table(name, rows) {
  const row = ([head, cell, style]) => el("tr", { class: style }, el("th", { scope: "row" }, head), el("td", {}, cell));
  return [el("h3", {}, name), el("table", { "aria-label": name }, rows.map(row))];
}

function mindAt({ mind }, step) {
  if (mind.size === 0) return null;
  const at = (name) => mind.get(name).at(step);
  const goals = (at("goals") || "none").split("\n");
  const did = [["action", at("action") ?? "none"], ["sent", at("command")], ["events", at("events")]];
  return [
    el("h3", {}, "Goals"),
    el("ol", { "aria-label": "Goals" }, goals.map((goal, depth) => el("li", { style: `margin-left:${depth * 8}px` }, goal))),
    table("This step", did.filter(([, text]) => text)),
  ];
}

/** Those that just changed come first, then those in sight, then those with more than a position, then rare kinds. */
function entitiesAt({ entities }, step) {
  const known = entities.filter(({ sight }) => sight.at(step) !== null);
  if (known.length === 0) return null;
  const counts = new Map();
  known.forEach(({ kind }) => counts.set(kind, (counts.get(kind) ?? 0) + 1));
  const weight = ({ kind, sight, fields }) =>
    4 * [...fields.values()].some((it) => it.before(step) !== undefined) + 2 * (sight.at(step) > 0) + (fields.size > 3) + 1 / (1 + counts.get(kind));
  const ranked = known.map((entity) => [weight(entity), entity]).sort((a, b) => b[0] - a[0]);
  const rows = ranked.slice(0, MOST_ENTITIES).map(([, { id, kind, sight, fields }]) => {
    const state = ["destroyed", "out of sight", null][sight.at(step) + 1];
    const given = [...fields].filter(([, track]) => track.steps.length > 0);
    const values = given.map(([name, track]) => el("span", { class: "field" }, `${name} `, valueAt(track, step)));
    const about = el("div", { class: "faint" }, state ? `${kind.name}, ${state}` : kind.name);
    return [[id, about], [values.slice(3), values.slice(0, 3)], state ? "faint" : undefined];
  });
  const more = known.length - rows.length;
  return [table("Known entities", rows), more > 0 && el("p", { class: "faint" }, `and ${more} more`)];
}

export function inspect(panel, view, step) {
  const values = [...view.own].map(([name, track]) => [name, valueAt(track, step)]);
  fill(panel, mindAt(view, step), table("Values", values), entitiesAt(view, step));
}
