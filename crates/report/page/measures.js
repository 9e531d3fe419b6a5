// A result's measures, their spread over seeds, and the pictures that go with them.

import { affectCard, tracedAffect } from "./affect.js";
import { brief, card, el, embedded, shape } from "./dom.js";
import { excerptCard } from "./excerpt.js";
import { fittedCards } from "./fitted.js";
import { chartFrame, figure, mapFrame, pathEnds, polyline, SERIES_COLOURS, swatch } from "./plot.js";
import { range, readView } from "./track.js";

const seriesColour = (place) => SERIES_COLOURS[place % SERIES_COLOURS.length];

function loadCard({ who, window, times, windowed, kinds }) {
  const size = [900, 200];
  const { at, parts } = chartFrame(size, [[0, times.at(-1)], "seconds"], [[0, 1], "share of time"]);
  const floors = times.map(() => 0);
  const bars = ({ attention }, place) => {
    const pieces = times.map((time, index) => {
      const share = index > 0 && (attention[index] - attention[index - 1]) / (time - times[index - 1]);
      if (!(share > 0)) return "";
      const [low, high] = [floors[index], (floors[index] = Math.min(1, floors[index] + share))];
      return `M${[at(times[index - 1], low), at(time, low), at(time, high), at(times[index - 1], high)].join(" ")}z`;
    });
    return shape("path", { d: pieces.join(""), fill: seriesColour(place), opacity: 0.6, "shape-rendering": "crispEdges" });
  };
  const line = polyline(times.map((time, index) => at(time, windowed[index])), { stroke: "var(--ink)", "stroke-width": 2 });
  const key = kinds.map(({ name, events, attention }, place) => swatch(seriesColour(place), `${name}: ${brief(attention.at(-1))} s, ${events}×`));
  const chart = figure("Attention over time", size, [parts, kinds.map(bars), line], [key, `— the load over the last ${brief(window)} s`]);
  return card(who ? `Cognitive load of ${who}` : "Cognitive load", chart);
}

/** One bar for each row, with its interval. */
function barChart(measure, rows, chosen) {
  const shownRows = rows.slice(0, 60);
  const size = [620, 46 + 22 * shownRows.length];
  const limits = range([0, ...shownRows.flatMap(({ value, interval }) => [value, ...(interval ?? [])])]);
  const { at, parts } = chartFrame(size, [limits, measure], [[0, shownRows.length], null], 190);
  const bar = ({ name, value, interval }, index) => {
    const row = shownRows.length - index - 0.5;
    const colour = (chosen ?? name) === name ? "var(--accent)" : "var(--wall)";
    return [
      shape("text", { x: 182, y: at(0, row)[1] + 4, "text-anchor": "end", class: name === chosen ? "strong" : "" }, name.length > 28 ? `…${name.slice(-27)}` : name),
      polyline([at(0, row), at(value, row)], { stroke: colour, "stroke-width": 13, "stroke-linecap": "butt" }),
      interval && polyline(interval.map((end) => at(end, row)), { stroke: "var(--ink)", "stroke-width": 2 }),
    ];
  };
  return figure(measure, size, [parts, shownRows.map(bar)], rows.some((row) => row.interval) && "The lines are 95% intervals.");
}

function pathsFigure({ side, places, paths, marks }) {
  const { size, scale, at } = mapFrame(places, side ? 900 : 440, 340);
  const ground = places.map((place) => `M${at(place)}h0`).join("");
  const spot = side ? { "stroke-width": 3, "stroke-linecap": "round" } : { "stroke-width": scale + 0.5, "stroke-linecap": "square" };
  const path = ({ points }, place) => {
    // Two players on one cell would hide each other.
    const apart = points.map((point) => at(point).map((it) => it + (paths.length > 1 ? (place - 0.5) * 5 : 0)));
    return [polyline(apart, { stroke: seriesColour(place), "stroke-width": 3 }), pathEnds(apart, seriesColour(place))];
  };
  const signs = { lost: ["✗", "fail"], target: ["◆", "pass"] };
  const mark = ([name, point]) => shape("text", { x: at(point)[0], y: at(point)[1] + 6, "text-anchor": "middle", class: `sign ${signs[name][1]}` }, signs[name][0]);
  const key = [...new Set(marks.map(([name]) => name))].map((name) => `${signs[name][0]} ${name}   `);
  const caption = [paths.map(({ name }, place) => swatch(seriesColour(place), name)), key, "Grey: where a player can be."];
  return figure("Learnt play", size, [shape("path", { d: ground, stroke: "var(--line)", ...spot }), marks.map(mark), paths.map(path)], caption);
}

function scatterFigure({ across, up, r, points }) {
  const size = [290, 220];
  const { at, parts } = chartFrame(size, [range(points.map(([x]) => x)), across], [[0, 100], up]);
  const dots = points.map((point) => at(...point)).map(([cx, cy]) => shape("circle", { cx, cy, r: 3.5, fill: "var(--accent)", opacity: 0.75 }));
  return figure(`${up} against ${across}`, size, [parts, dots], `r = ${r}`);
}

function numberTable(label, header, rows) {
  const cells = (row) => row.map((cell, place) => el(place === 0 ? "th" : "td", {}, cell));
  return el("table", { "aria-label": label, class: "numbers" }, el("tr", { class: "faint" }, header.map((it) => el("th", {}, it))), rows.map((row) => el("tr", {}, cells(row))));
}

function withInterval(value, interval) {
  return interval && interval[0] < interval[1] ? `${brief(value)} [${interval.map(brief).join(", ")}]` : brief(value);
}

/** This result's values, beside their means for its test and for the same test's other personas. */
export function measures({ name, file, subject, measures: own, intervals }) {
  if (!own) return null;
  const plain = (text) => text.replace(/ \[[^\]]*\]$/, "");
  const spreads = (embedded("about").measures ?? []).filter((it) => plain(it.name) === plain(name) && (it.file ?? undefined) === file);
  const names = [...new Set(spreads.map((it) => it.name))];
  const tests = names.length > 1 || spreads.some((it) => it.count > 1) ? names.slice(0, 6) : [];
  const mean = (measure) => (test) => {
    const spread = spreads.find((it) => it.name === test && it.measure === measure);
    return spread ? withInterval(spread.mean, spread.interval) : "none";
  };
  const title = (test) => `${test.slice(plain(test).length + 2, -1) || "all"}: mean of ${spreads.find((it) => it.name === test).count}`;
  const rows = Object.entries(own).map(([measure, value]) => [measure, withInterval(value, intervals?.[measure]), ...tests.map(mean(measure))]);
  const note = el("p", { class: "legend" }, "Brackets hold 95% intervals. These are models of a player; the manual says how far each was validated.");
  return card("Measures", numberTable("Measures", ["", subject, ...tests.map(title)], rows), note);
}

function similarityTable({ wanted_policy: wanted, unwanted_policy: unwanted }) {
  const row = (name, it) => [name, brief(it.wanted_play), brief(it.unwanted_play)];
  return numberTable("Similarity", ["", "wanted play", "unwanted play"], [row("wanted policy", wanted), row("unwanted policy", unwanted)]);
}

function whyNoPictures({ subject }) {
  const seed = subject.match(/^seed (\d+)$/)?.[1];
  const remedy = seed ? `run the test with \`--seeds ${seed}..${seed}\`` : "give the command this file alone";
  return `To stay small, the report has pictures only for the first results. For this one's, ${remedy}.`;
}

export function pictures(result) {
  const all = result.pictures ?? [];
  const of = (type) => all.filter((picture) => picture.type === type);
  const timeline = !of("affect").some((it) => it.path) && !result.recording && Number.isInteger(result.timeline) && embedded(`timeline-${result.timeline}`);
  const view = timeline?.views?.length ? readView(timeline.views[0], timeline) : null;
  const affect = of("affect").length > 0 ? of("affect") : [view && tracedAffect(view, timeline.last)].filter(Boolean);
  const gallery = (title, figures) => figures.length > 0 && card(title, el("div", { class: "plots" }, figures));
  const cards = [
    affect.map((picture) => affectCard(picture, affect.length === 1 || picture.who === view?.agent ? view : null)),
    gallery("How well a rise is predicted, for players left out", of("fitted").map(({ scores }) => barChart("balanced accuracy", scores, scores[0].name))),
    ...of("fitted").map(fittedCards),
    of("excerpt").map(excerptCard),
    of("load").map(loadCard),
    gallery("Levels, in the order given", of("ranking").map(({ measure, rows, chosen }) => barChart(measure, rows, chosen))),
    result.similarity && card("Similarity", similarityTable(result.similarity)),
    gallery("Learnt play", of("paths").map(pathsFigure)),
    gallery("Reported workload against each measure, for all participants", of("scatter").map(scatterFigure)),
  ].flat().filter(Boolean);
  const isPictured = Object.keys(result.measures ?? {}).some((name) => /^(affect|load)\./.test(name));
  return cards.length > 0 ? cards : isPictured && el("p", { class: "faint" }, whyNoPictures(result));
}
