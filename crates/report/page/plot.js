// Small charts in SVG. They scale with the page and take its colours, so they are drawn only once.

import { el, precise, shape } from "./dom.js";
import { range } from "./track.js";

/** Told apart with any colour vision, on light and on dark. */
export const SERIES_COLOURS = ["#2b8cd6", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#8f7ee6", "#9a9a2e", "#7f8a99"];

export function figure(label, [width, height], parts, caption) {
  const picture = shape("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, parts);
  return el("figure", { class: "plot", style: `width: ${width}px; max-width: min(100%, ${width * 1.1}px)` }, picture, el("figcaption", { class: "legend" }, caption));
}

export function swatch(colour, text) {
  return el("span", { class: "field" }, el("span", { style: `color: ${colour}` }, "■ "), text);
}

export function polyline(points, options) {
  return shape("polyline", { points: points.join(" "), fill: "none", "stroke-linejoin": "round", "stroke-linecap": "round", ...options });
}

/** Round numbers from `least` to `most`, about five of them. */
function tickValues([least, most]) {
  const power = 10 ** Math.floor(Math.log10((most - least) / 5));
  const gap = [1, 2, 5, 10].map((it) => it * power).find((it) => (most - least) / it <= 6);
  const first = Math.ceil(least / gap);
  return Array.from({ length: Math.floor(most / gap + 1e-9) - first + 1 }, (_, index) => (first + index) * gap);
}

/** A grid with titles, and the function from values to its coordinates. An axis is limits and a title. */
export function chartFrame([width, height], [across, acrossTitle], [up, upTitle], left = 52) {
  const [right, top, bottom] = [width - 14, 10, height - 36];
  const widened = ([least, most]) => (most > least ? [least, most] : [least, least + (Math.abs(least) || 1)]);
  const [xs, ys] = [widened(across), widened(up)];
  const at = (x, y) => [left + ((x - xs[0]) / (xs[1] - xs[0])) * (right - left), bottom - ((y - ys[0]) / (ys[1] - ys[0])) * (bottom - top)];
  const label = (x, y, anchor, text, more) => shape("text", { x, y, "text-anchor": anchor, ...more }, text);
  const rule = (value, ends) => polyline(ends, { class: value === 0 ? "zero" : "grid" });
  const parts = [
    tickValues(xs).map((x) => [rule(x, [at(x, ys[0]), at(x, ys[1])]), label(at(x, 0)[0], bottom + 14, "middle", precise(xs)(x))]),
    upTitle && tickValues(ys).map((y) => [rule(y, [at(xs[0], y), at(xs[1], y)]), label(left - 6, at(0, y)[1] + 4, "end", precise(ys)(y))]),
    label((left + right) / 2, height - 4, "middle", acrossTitle),
    upTitle && label(-(top + bottom) / 2, 12, "middle", upTitle, { transform: "rotate(-90)" }),
  ];
  return { at, parts };
}

/** The size, the scale and the coordinates of a map that holds `points`, with its proportions kept. */
export function mapFrame(points, width, mostHeight) {
  const [xs, ys] = [0, 1].map((axis) => range(points.map((point) => point[axis])));
  const margin = Math.max(1, (xs[1] - xs[0]) / 50, (ys[1] - ys[0]) / 50);
  const [wide, high] = [xs, ys].map(([least, most]) => most - least + 2 * margin);
  const scale = Math.min(width / wide, mostHeight / high);
  return { size: [wide * scale, high * scale], scale, at: ([x, y]) => [(x - xs[0] + margin) * scale, (y - ys[0] + margin) * scale] };
}

/** A ring at a path's first point, and a dot at its last. */
export function pathEnds(points, colour = "var(--ink)") {
  const mark = ([cx, cy], inside) => shape("circle", { cx, cy, r: 4.5, fill: inside, stroke: colour, "stroke-width": 2 });
  return [mark(points.at(-1), colour), mark(points[0], "var(--card)")];
}
