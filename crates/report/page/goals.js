// What a test drew from its seed, and how much of the goal model the whole run has covered.

import { grid } from "./agent.js";
import { card, el, embedded, shown, SIGNS } from "./dom.js";

const GOAL_STATES = { met: ["✓ met", "pass"], failed: ["✗ failed", "fail"], open: ["? open", "inconclusive"], untested: ["– untested", "faint"] };

export function runsCard({ statistics, search, notes = [] }) {
  const run = (statistics ?? search)?.run;
  if (!run) return null;
  const settings = Object.entries(run.settings).map(([key, value]) => el("code", { class: "field" }, `${key} = ${shown(value)}`));
  const which = el("p", { class: "prose faint" }, `The result is that of run ${run.number}, with the seed ${run.seed}. `, settings);
  const counts = statistics && `${statistics.successes} succeeded and ${statistics.failures} failed. Of ${statistics.most_runs} runs, ${statistics.tolerated} may fail.`;
  return card(statistics ? "Rate of success" : "Generated runs", [counts, ...notes].filter(Boolean).map((note) => el("div", {}, note)), which);
}

/** Each goal once, under the first goal that it is part of, with its depth. */
function goalsInOrder(goals) {
  const [byName, parts, order] = [new Map(goals.map((goal) => [goal.name, goal])), new Set(goals.flatMap((goal) => goal.parts)), []];
  const visit = (name, depth) => {
    const goal = byName.get(name);
    if (!byName.delete(name)) return;
    order.push([goal, depth]);
    for (const part of goal.parts) visit(part, depth + 1);
  };
  for (const { name } of goals) if (!parts.has(name)) visit(name, 0);
  return order;
}

function modelGoalRow([{ name, actor, soft, any_of: isAny, parts, status, tests }, depth], own) {
  const [text, colour] = GOAL_STATES[status];
  const title = el("th", { style: `padding-left: ${6 + 18 * depth}px` }, name === own ? el("mark", {}, name) : name, soft && el("span", { class: "faint" }, " (soft)"));
  const inferred = parts.length > 0 && el("span", { class: "field faint" }, `inferred from ${isAny ? "any" : "all"} of its ${parts.length} parts`);
  const test = (it) => el("div", {}, el("span", { class: `verdict ${it.verdict}` }, SIGNS[it.verdict]), ` ${it.name} `, el("span", { class: "faint" }, it.level));
  const passed = tests.filter(({ verdict }) => verdict === "pass").length;
  const evidence = tests.length > 0 && el("details", {}, el("summary", {}, `${passed} of ${tests.length} tests pass`), tests.map(test));
  return el("tr", {}, title, el("td", {}, actor), el("td", {}, el("span", { class: `verdict ${colour}` }, text)), el("td", {}, inferred, evidence));
}

function exercisedList(kind, all) {
  const item = ({ name, covered }) => el("div", { class: covered ? undefined : "inconclusive" }, `${covered ? "✓" : "–"} ${name}`);
  return el("div", { role: "group", "aria-label": kind }, el("h3", {}, `${all.filter(({ covered }) => covered).length} of ${all.length} ${kind}`), all.map(item));
}

function modelCard(model, own) {
  const { file, goals, levels, manual } = model;
  const counts = levels.map(([level, tests, passed]) => el("span", { class: "field" }, el("b", {}, `${passed} of ${tests}`), ` ${level}`));
  const waiting = ({ name, steps }) => el("details", {}, el("summary", {}, name), el("ol", {}, steps.map((step) => el("li", {}, step))));
  const tree = el("div", { class: "goal-tree" }, grid("Goals", ["Goal", "Actor", "State", "Evidence"], goalsInOrder(goals).map((it) => modelGoalRow(it, own))));
  const element = card(
    `${goals.filter(({ covered }) => covered).length} of ${goals.length} goals covered in the whole run`,
    el("div", {}, el("span", { class: "field faint" }, `${file}. Tests that pass: `), counts),
    tree,
    el("div", { class: "thirds" }, ["plans", "events", "beliefs"].map((kind) => exercisedList(kind, model[kind]))),
    manual.length > 0 && el("div", {}, el("h3", {}, "For a person to run"), manual.map(waiting)),
  );
  element.classList.add("stack");
  return element;
}

export function goalCoverage(result) {
  return embedded("about").goal_models?.map((model) => modelCard(model, result.covers?.goal));
}
