// One result's page: what broke, what a bug ticket needs, and the viewer.

import { accountCard, fitAccount } from "./account.js";
import { card, copyable, el, embedded, fill, SIGNS } from "./dom.js";
import { SECTIONS } from "./sections.js";
import { Viewer } from "./viewer.js";

/** What tells apart the results of one scenario outline. */
export function exampleOf({ scenario }) {
  return Object.entries(scenario?.example ?? {}).map(([column, value]) => `${column} = ${value}`).join(", ");
}

/** A count of steps says what it counts, where that is not the number of the last. */
function stepCount({ steps, scenario, coverage }, timeline) {
  if (!Number.isInteger(steps)) return null;
  if (scenario) return `read ${steps} logged steps, over all agents`;
  return coverage || (timeline?.game && steps > timeline.last + 1) ? `${steps} steps tried, on all branches` : `${steps} steps`;
}

function heading(result, timeline, isJudged) {
  const [{ verdict, reason, subject, file, step }, game] = [result, timeline?.game];
  const badge = el("span", { class: `verdict ${verdict}` }, `${SIGNS[verdict]} ${verdict}`, reason && `: ${reason}`);
  const facts = [Number.isInteger(step) && `at step ${step}`, subject, file, stepCount(result, timeline), game && `${game.name} ${game.version}`];
  const line = el("span", { class: "faint" }, facts.filter(Boolean).join(" · "));
  return el("div", {}, el("h2", {}, result.name), el("div", { class: "row" }, isJudged && badge, line));
}

function whyNoViewer(result, timeline, hasSections) {
  const because = (text) => el("p", { class: "faint" }, text);
  if (timeline) return because(`The viewer can't show this. ${timeline.error ?? "It has no step."}`);
  if (result.show) return card(null, "To stay small and quick, this report doesn't hold these steps. This command shows them:", copyable(result.show));
  if (hasSections) return null;
  if (result.subject === "all") return because("This result speaks for all seeds or traces.");
  return result.subject.startsWith("seed ") && because("No recording of this episode was kept. `--record all` keeps each one.");
}

/** Fills `pane`, and gives its viewer if it has one. */
export function showResult(pane, result, isJudged) {
  const timeline = Number.isInteger(result.timeline) ? embedded(`timeline-${result.timeline}`) : null;
  const hasSteps = timeline?.views?.some(({ own }) => own.some(([, track]) => track.gaps.length > 0));
  const viewer = hasSteps ? new Viewer(timeline, result) : null;
  const sections = SECTIONS.map((section) => section(result)).filter(Boolean);
  const isEndFilmed = timeline?.film?.shots.at(-1)?.[0] >= timeline?.last;
  const picture = () => el("img", { class: "shot", alt: "The game at the end", src: `data:image/png;base64,${timeline.screenshot}` });
  const output = timeline?.output || result.output;
  fill(
    pane,
    heading(result, timeline, isJudged),
    accountCard(result),
    viewer?.element ?? whyNoViewer(result, timeline, sections.length > 0),
    sections,
    timeline?.screenshot && !isEndFilmed && card("The game at the end", picture()),
    output && card("The end of the game's output", el("pre", {}, output)),
  );
  pane.scrollTop = 0;
  fitAccount(pane);
  viewer?.draw();
  return viewer;
}
