// A story's result: the scenario, who broke it, and what they believed and planned at the time.

import { address } from "./address.js";
import { beliefText, grid, showAgent } from "./agent.js";
import { card, copyable, el, embedded, fill } from "./dom.js";

const tally = (number) => number.toLocaleString("en");

/** The log's entry with its place, if `playproof report --serve` has it. */
function servedLog(subject) {
  const logs = document.getElementById("served") ? embedded("served") : [];
  return logs.map((log, place) => ({ ...log, place })).find((log) => log.subject === subject);
}

function scenarioCard(result) {
  const { feature, scenario } = result;
  const line = (text) => [text === result.check ? el("mark", {}, text) : text, "\n"];
  const example = Object.entries(scenario.example).map(([column, value]) => `${column} = ${value}`);
  const notes = [scenario.rule && `Rule: ${scenario.rule}`, ...scenario.tags, ...example, scenario.description].filter(Boolean);
  const counts = [["triggered instances", "triggered"], ["triggerable steps", "triggerable_steps"], ["event steps", "event_steps"], ["triggered steps", "triggered_steps"]];
  return card(
    null,
    el(
      "div",
      { class: "halves" },
      el("div", {}, el("h3", {}, "Feature"), el("b", {}, feature.name), el("p", { class: "prose faint" }, feature.description)),
      el("div", {}, el("h3", {}, "Scenario"), el("pre", { class: "prose" }, scenario.steps.map(line)), el("p", { class: "prose faint" }, notes.join(" · "))),
      el("div", { class: "row whole" }, counts.map(([label, key]) => el("span", { class: "field" }, el("b", {}, tally(result[key])), ` ${label}`))),
    ),
  );
}

/** Shows one agent at a time: from the cases in the report, or from the server. */
class AgentBrowser {
  constructor(result) {
    [this.result, this.log, this.asked] = [result, servedLog(result.subject), 0];
    [this.tabs, this.pane] = [el("div", { class: "row" }), el("div", { class: "halves" })];
    this.element = card(null, this.log && this.form(), this.tabs, this.pane);
    this.element.classList.add("stack");
  }

  form() {
    this.agent = el("input", { type: "search", "aria-label": "Agent", required: "" });
    this.step = el("input", { type: "search", "aria-label": "Step", placeholder: "first" });
    const open = (event) => {
      event.preventDefault();
      this.choose({ agent: this.agent.value }, { step: this.step.value });
    };
    const label = (text, input) => el("label", { class: "faint" }, `${text} `, input);
    const hint = el("span", { class: "faint" }, `any of ${tally(this.log.agents)} agents`);
    return el("form", { class: "row", onsubmit: open }, label("Agent", this.agent), label("Step", this.step), el("button", {}, "Open"), hint);
  }

  /** The views of `instance` that this file holds, if it does. */
  caseOf({ agent, step }) {
    return this.result.cases?.find(({ trigger }) => trigger?.agent === agent && trigger.step === step);
  }

  canOpen(instance) {
    return Boolean(this.log || this.caseOf(instance));
  }

  /** Opens the agent and the step that the address names, or else `first`. */
  start(instances, first) {
    const [agent, step] = [address.get("agent"), address.whole("step")];
    const listed = instances.find((it) => it.agent === agent && [it.step, it.decided_step].includes(step) && this.canOpen(it));
    if (listed) this.choose(listed, { line: step === listed.step ? listed.line : listed.decided_line });
    else if (this.log && agent !== null) this.choose({ agent }, { step: step ?? "" });
    else if (first && this.canOpen(first)) this.choose(first);
    else if (this.log) this.choose({ agent: this.log.first_agent }, {});
  }

  /** `instance` is a failure, a blocked instance, or just an agent. */
  choose(instance, place = { line: instance.line }) {
    const { line, step, reason, decided_line: decidedLine, decided_step: decidedStep } = instance;
    const ending = reason === "violated" ? "Decided" : "Last record";
    const marks = { [decidedLine]: ending.toLowerCase(), [line]: reason ? "trigger" : "blocked" };
    this.case = this.caseOf(instance);
    this.shown = { agent: instance.agent, watched: Object.keys(instance.values ?? {}), marks };
    const tab = (text, value) => el("button", { value, onclick: () => this.open({ line: value }) }, text);
    fill(this.tabs, reason && decidedStep !== step && [tab(`Trigger: step ${step}`, line), tab(`${ending}: step ${decidedStep}`, decidedLine)]);
    this.open(place);
  }

  async open(place) {
    const asked = ++this.asked;
    const view = await (this.log ? this.fetched(place) : this.kept(place));
    if (asked !== this.asked || !this.element.isConnected) return;
    for (const tab of this.tabs.children) tab.setAttribute("aria-pressed", tab.value === String(place.line));
    if (view.error) return fill(this.pane, el("p", { class: "faint whole", role: "status" }, view.error));
    address.set({ agent: view.agent, step: view.step });
    if (this.log) [this.agent.value, this.step.value] = [view.agent, view.step];
    showAgent(this.pane, view, { ...this.shown, go: this.log && ((next) => this.open(next)) });
  }

  fetched(place) {
    const query = new URLSearchParams({ log: this.log.place, agent: this.shown.agent, ...place });
    return fetch(`step?${query}`).then((response) => response.json(), () => ({ error: "The server has stopped." }));
  }

  kept({ line }) {
    const { trigger, decided } = this.case;
    return this.shown.marks[line] === "trigger" ? trigger : (decided ?? trigger);
  }
}

function agentTable(label, instances, total, columns, browser) {
  const row = (instance) => {
    const values = Object.entries(instance.values).map(([name, value]) => el("span", { class: "field" }, `${name} = `, beliefText(value)));
    const open = () => {
      browser.choose(instance);
      browser.element.scrollIntoView({ block: "nearest" });
    };
    const name = browser.canOpen(instance) ? el("button", { class: "link", onclick: open }, instance.agent) : instance.agent;
    const cells = [name, instance.type, String(instance.step), ...Object.values(columns).map((key) => String(instance[key])), values];
    return el("tr", {}, cells.map((cell) => el("td", {}, cell)));
  };
  return [
    el("div", { class: "scroll short" }, grid(label, ["Agent", "Type", "Step", ...Object.keys(columns), "Believed"], instances.map(row))),
    total > instances.length && el("p", { class: "faint" }, `These are the first ${tally(instances.length)}. --json lists more.`),
    !instances.every((it) => browser.canOpen(it)) && [
      el("p", { class: "faint" }, "This file holds only the underlined agents in full. This command, with the check's own --out, opens any agent at any step:"),
      copyable("playproof report --serve"),
    ],
  ];
}

function blockedCard(result, browser) {
  const blockers = result.blocked_by.map(({ given, instances }) => el("div", {}, el("code", {}, given), ` blocked ${tally(instances)}`));
  const table = agentTable("Blocked agents", result.blocked, result.blocked_agents, { "Unmet": "given", "Times": "instances" }, browser);
  return card(`Triggered, but given not met: ${tally(result.blocked_agents)} agents`, blockers, table);
}

function uncoveredCard(stories, subject) {
  const kind = (plural) => {
    const names = stories.uncovered[plural];
    const rows = names.map(({ name, count }) => el("tr", {}, el("td", {}, name), el("td", { class: "number" }, tally(count))));
    return el("div", { class: "scroll short" }, grid(`Uncovered ${plural}`, [names.length ? plural : `no ${plural}`, ""], rows));
  };
  const warnings = stories.logs.find((log) => log.subject === subject)?.warnings ?? [];
  return [
    card("In the logs, and in no scenario", el("div", { class: "thirds" }, ["percepts", "goals", "plans"].map(kind))),
    warnings.length > 0 && card("About this log", el("pre", {}, warnings.join("\n"))),
  ];
}

export function story(result) {
  const browser = (result.scenario || servedLog(result.subject)) && new AgentBrowser(result);
  if (!browser) return null;
  const { failures = [], blocked = [] } = result;
  const first = failures[0] ?? (result.reason === "given_not_met" ? blocked[0] : null);
  browser.start([...failures, ...blocked], first);
  if (!result.scenario) return browser.element;
  const failing = failures.length > 0 && agentTable("Failing agents", failures, result.failing_agents, { "Why": "reason", "Broken": "then" }, browser);
  return [
    scenarioCard(result),
    failing && card(`Failing agents: ${tally(result.failing_agents)}`, failing),
    browser.element,
    blocked.length > 0 && blockedCard(result, browser),
    uncoveredCard(embedded("about").stories, result.subject),
  ];
}
