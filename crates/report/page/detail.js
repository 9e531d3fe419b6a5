// One result's page: what broke, what a bug ticket needs, and the viewer.

import { card, el, embedded, fill, SIGNS } from "./dom.js";
import { SECTIONS } from "./sections.js";
import { Viewer } from "./viewer.js";

function heading(result, game, isJudged) {
  const { verdict, reason, subject, file, steps } = result;
  const badge = el("span", { class: `verdict ${verdict}` }, `${SIGNS[verdict]} ${verdict}`, reason && `: ${reason}`);
  const facts = [subject, file, Number.isInteger(steps) && `${steps} steps`, game && `${game.name} ${game.version}`];
  const line = el("span", { class: "faint" }, facts.filter(Boolean).join(" · "));
  return el("div", {}, el("h2", {}, result.name), el("div", { class: "row" }, isJudged && badge, line));
}

function copyable(command) {
  const code = el("code", {}, command);
  const copy = ({ target }) => {
    const select = () => getSelection().selectAllChildren(code);
    (navigator.clipboard?.writeText(command) ?? Promise.reject()).then(() => fill(target, "Copied"), select);
  };
  return el("div", { class: "row spaced" }, code, el("button", { onclick: copy }, "Copy"));
}

function whyNoViewer(result, timeline) {
  if (timeline) return `The viewer can't show this. ${timeline.error}`;
  if (result.recording) return "To keep the report small, this recording is not in it. `playproof report RECORDING` shows it.";
  if (result.subject === "all") return "This result speaks for all seeds or traces.";
  if (result.subject.startsWith("seed ")) return "No recording of this episode was kept.";
  return "To stay quick, the report holds only a few small traces. `playproof report TRACE` shows any file.";
}

/** Fills `pane`, and gives its viewer if it has one. */
export function showResult(pane, result, isJudged) {
  const timeline = Number.isInteger(result.timeline) ? embedded(`timeline-${result.timeline}`) : null;
  const viewer = timeline?.views?.length ? new Viewer(timeline, result) : null;
  const account = result.account ?? result.message;
  const sections = SECTIONS.map((section) => section(result)).filter(Boolean);
  const picture = { class: "shot", alt: "The game at the end", src: `data:image/png;base64,${timeline?.screenshot}` };
  fill(
    pane,
    heading(result, timeline?.game, isJudged),
    (account || result.replay) && card(null, account && el("pre", {}, account), result.replay && copyable(result.replay)),
    viewer?.element,
    sections,
    !viewer && sections.length === 0 && el("p", { class: "faint" }, whyNoViewer(result, timeline)),
    timeline?.screenshot && card("The game at the end", el("img", picture)),
    timeline?.output && card("The end of the game's output", el("pre", {}, timeline.output)),
  );
  pane.scrollTop = 0;
  viewer?.draw();
  return viewer;
}
