// Heat maps: the steps spent in each cell, or the mean of a value there.

import { brief, el, precise } from "./dom.js";
import { positionAt, range } from "./track.js";

// From light yellow to dark purple, so that it reads by lightness alone.
const RAMP = [[253, 231, 37], [94, 201, 98], [33, 145, 140], [59, 82, 139], [68, 1, 84]];

export function heatColour(share) {
  const along = Math.min(share * (RAMP.length - 1), RAMP.length - 1.001);
  const [from, to, part] = [RAMP[Math.floor(along)], RAMP[Math.floor(along) + 1], along % 1];
  return `rgb(${from.map((channel, index) => Math.round(channel + (to[index] - channel) * part)).join(" ")})`;
}

/** The cells of one floor over the whole timeline. With no series, a cell's value is its steps. */
export function heatMap(view, last, { size, floorOf }, floor, [name, track] = []) {
  const tracks = track ? [...view.axes, track] : view.axes;
  const changes = [...new Set(tracks.flatMap((it) => it.steps))].sort((a, b) => a - b);
  const cells = new Map();
  changes.forEach((step, index) => {
    const [position, value] = [positionAt(view, step), track ? track.at(step) : 1];
    if (!position || value === null || floorOf(position[2]) !== floor) return;
    const [x, z] = [Math.round(position[0] / size) * size, Math.round(position[1] / size) * size];
    const cell = cells.get(`${x} ${z}`) ?? { x, z, steps: 0, total: 0 };
    const steps = (changes[index + 1] ?? last + 1) - step;
    cells.set(`${x} ${z}`, { x, z, steps: cell.steps + steps, total: cell.total + steps * value });
  });
  const valued = [...cells.values()].map((it) => ({ ...it, value: track ? it.total / it.steps : it.steps }));
  return { name, size, cells: valued, limits: range(valued.map((cell) => cell.value)) };
}

export function heatLegend({ name, size, cells, limits }) {
  const title = [name ? ["The mean of ", el("code", {}, name)] : "Steps spent", ` in each cell of ${brief(size)} × ${brief(size)}, over all steps: `];
  const ramp = el("span", { class: "ramp", style: `background: linear-gradient(to right, ${RAMP.map((it) => `rgb(${it})`)})` });
  const [least, most] = limits.map(precise(limits));
  return el("div", { class: "heat" }, title, cells.length > 0 ? el("span", { class: "field" }, least, ramp, most, !name && " steps") : "none on this floor");
}
