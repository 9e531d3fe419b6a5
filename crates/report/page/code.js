// How far tests reach into a game's source: coverage, and mutants.

import { grid } from "./agent.js";
import { card, chooser, el, embedded, fill } from "./dom.js";

const MOST_CODE_ROWS = 2000;
const FATES = { survived: ["✗ survived", "fail"], timed_out: ["✓ timed out", "pass"], killed: ["✓ killed", "pass"], unviable: ["– didn't build", "faint"] };
const SPREAD_HEADINGS = ["Mean of a run", "SD", "Least", "Most"];

function percentText(percent) {
  return percent === null ? "–" : `${(percent < 100 ? Math.min(percent, 99.9) : percent).toFixed(1)}%`;
}

function shareBar({ percent, reached, of }) {
  const bar = el("meter", { max: 100, value: percent ?? 0, "aria-hidden": "true" });
  return el("span", { class: "share", title: `${reached} of ${of}` }, bar, percentText(percent));
}

function spreadCells({ mean, deviation, least, most }) {
  return [mean, deviation, least, most].map(percentText);
}

function codeTable(label, headings, rows) {
  const row = (cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell)));
  const more = rows.length > MOST_CODE_ROWS && el("p", { class: "faint" }, `These are the first ${MOST_CODE_ROWS}; results.json has all.`);
  return [el("div", { class: "scroll code" }, grid(label, headings, rows.slice(0, MOST_CODE_ROWS).map(row))), more];
}

/** The length of the folders that all paths start with. */
function sharedStart(paths) {
  let start = paths[0].slice(0, paths[0].lastIndexOf("/") + 1);
  while (!paths.every((path) => path.startsWith(start))) start = start.slice(0, start.slice(0, -1).lastIndexOf("/") + 1);
  return start.length;
}

function filesCard({ files, runs }) {
  const cut = sharedStart(files.map(({ path }) => path));
  const missedCount = ({ merged: { lines } }) => lines.of - lines.reached;
  const order = [...files.keys()].sort((a, b) => missedCount(files[b]) - missedCount(files[a]));
  const pane = el("div");
  const show = (run) => {
    const row = (place) => {
      const { path, merged: { lines }, per_run: spread, missed } = files[place];
      const stretches = missed.map(([first, last]) => (first === last ? first : `${first}–${last}`)).join(", ");
      const name = missed.length ? el("details", {}, el("summary", {}, path.slice(cut)), el("span", { class: "faint" }, `No run reached ${stretches}`)) : path.slice(cut);
      const reached = run?.lines_by_file[place];
      const own = run ? [shareBar({ reached, of: lines.of, percent: lines.of ? (100 * reached) / lines.of : null })] : spreadCells(spread);
      return [name, String(lines.of), String(missedCount(files[place])), shareBar(lines), ...own];
    };
    fill(pane, codeTable("Files", ["File", "Lines", "Missed", "Merged", ...(run ? ["This run"] : SPREAD_HEADINGS)], order.map(row)));
  };
  show();
  const names = ["all runs", ...runs.map(({ name }) => name)];
  return card("By file, most missed lines first", runs[0].lines_by_file && chooser("Run", names, 0, (place) => show(runs[place - 1])), pane);
}

export function codeCoverage() {
  const { coverage } = embedded("about");
  if (!coverage) return null;
  const others = ({ functions, branches }) => [functions.percent, branches.percent].map(percentText);
  const group = ({ name, merged, per_run: spread }) => [name, String(spread.runs), shareBar(merged.lines), ...others(merged), ...spreadCells(spread)];
  const groups = coverage.groups.length > 1 ? [...coverage.groups, { ...coverage, name: "all" }] : coverage.groups;
  const run = (it) => [it.name, it.group, shareBar(it.lines), ...others(it), String(it.own_lines)];
  return [
    card(`Coverage of ${coverage.merged.lines.of.toLocaleString("en")} lines`, codeTable("Folders", ["Folder", "Runs", "Merged lines", "Functions", "Branches", ...SPREAD_HEADINGS], groups.map(group))),
    filesCard(coverage),
    card("By run", codeTable("Runs", ["Run", "Folder", "Lines", "Functions", "Branches", "Lines that only it reached"], coverage.runs.map(run))),
  ];
}

export function codeMutants() {
  const { mutation } = embedded("about");
  if (!mutation) return null;
  const rank = ({ fate }) => Object.keys(FATES).indexOf(fate);
  const row = ({ fate, line, operator, from, to, context: [before, after] }) => {
    const change = [before, el("mark", {}, `${from} → ${to}`), after];
    return [el("span", { class: `verdict ${FATES[fate][1]}` }, FATES[fate][0]), String(line), operator, change];
  };
  const rows = mutation.mutants.toSorted((a, b) => rank(a) - rank(b)).map(row);
  const table = codeTable("Mutants", ["Fate", "Line", "Operator", "Change"], rows);
  return card(`${mutation.killed} of ${mutation.viable} mutants killed: ${percentText(mutation.percent)}`, table);
}
