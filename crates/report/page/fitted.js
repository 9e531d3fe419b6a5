// Affect that was fitted to players' reports: what was predicted beside what was reported, over time and on the map.

import { card, el, shape } from "./dom.js";
import { chartFrame, figure, mapFrame, polyline, SERIES_COLOURS, swatch } from "./plot.js";
import { range } from "./track.js";

const FITTED_SERIES = ["reported", "predicted"];

/** Reports have no unit, so each line fills the height. */
function fittedLines(play) {
  const size = [440, 150];
  const { at, parts } = chartFrame(size, [range(play.seconds), "seconds"], [[0, 1], null], 14);
  const line = (name, place) => {
    const [least, most] = range(play[name]);
    const points = play.seconds.map((time, index) => at(time, (play[name][index] - least) / (most - least || 1)));
    return polyline(points, { stroke: SERIES_COLOURS[place], "stroke-width": 2 });
  };
  const key = FITTED_SERIES.map((name, place) => swatch(SERIES_COLOURS[place], name));
  return figure(`Predicted and reported: ${play.name}`, size, [parts, FITTED_SERIES.map(line)], [key, play.name]);
}

function fittedMap(level, squares, name) {
  const { size, scale, at } = mapFrame(squares.flatMap(({ x, y }) => [[x, y], [x + 1, y + 1]]), 440, 260);
  const mean = squares.reduce((sum, it) => sum + it[name], 0) / squares.length;
  const widest = Math.max(...squares.map((it) => Math.abs(it[name] - mean))) || 1;
  const square = (it) => {
    const [[x, y], share] = [at([it.x, it.y]), (it[name] - mean) / widest];
    return shape("rect", { x, y, width: scale, height: scale, fill: SERIES_COLOURS[share > 0 ? 4 : 0], "fill-opacity": Math.abs(share), stroke: "var(--line)" });
  };
  const title = `${level ? `${level}: ` : ""}${name} change`;
  return figure(title, size, squares.map(square), [`${title}   `, swatch(SERIES_COLOURS[4], "above the mean"), swatch(SERIES_COLOURS[0], "below it")]);
}

export function fittedCards({ plays, squares, rules }) {
  const levels = [...new Set(squares.map((it) => it.level))].slice(0, 6);
  const maps = levels.map((level) => FITTED_SERIES.map((name) => fittedMap(level, squares.filter((it) => it.level === level), name)));
  return [
    rules && card("Fitted rules", el("pre", {}, rules)),
    card("Over time, for the first plays", el("div", { class: "plots" }, plays.map(fittedLines))),
    maps.length > 0 && card("On the map", maps.map((pair) => el("div", { class: "plots" }, pair))),
  ];
}
