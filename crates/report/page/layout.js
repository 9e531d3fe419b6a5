// What all pictures of one agent's world share. A point is across, down the map, and up out of it.

import { SERIES_COLOURS } from "./plot.js";
import { isPosed } from "./poses.js";
import { range } from "./track.js";

const STOREY = 2.5;
/** A kind with more entities than this is scenery, whose numbered copies go without labels. */
const MOST_LABELLED = 12;
export const TILE = { air: 0, floor: 1, costly: 2, wall: 3 };

/** The points of a polygon or a link, which follow the step at which it was found. */
export function cornersOf(flat) {
  return Array.from({ length: (flat.length - 1) / 3 }, (_, at) => [flat[3 * at + 1], flat[3 * at + 3], flat[3 * at + 2]]);
}

export function* tilesOf({ tiles }) {
  for (let at = 0; at < tiles.length; at += 5) yield { found: tiles[at], point: [tiles[at + 1], tiles[at + 3], tiles[at + 2]], look: tiles[at + 4] };
}

/** Tells of ground found at some step whether it is known at `step`, is yet to be seen, or is of another map. */
export function groundState({ maps }, step) {
  const [began, ends] = [maps.findLast((it) => it <= step) ?? 0, maps.find((it) => it > step) ?? Infinity];
  return (found) => (found < began || found >= ends ? null : found <= step ? "known" : "ahead");
}

/** How to draw each kind. One that declares nothing, and has a size, is told by its colour. */
function kindLooks({ entities }, isGrid) {
  const looks = new Map();
  for (const { kind, size } of entities) {
    const look = looks.get(kind) ?? looks.set(kind, { count: 0, isPlain: false }).get(kind);
    look.isPlain ||= !(kind.blocks || kind.hurts || kind.operable || isGrid) && size.some((it) => it > 0);
    look.isScenery = ++look.count > MOST_LABELLED;
  }
  const plain = [...looks.values()].filter((it) => it.isPlain).sort((a, b) => b.count - a.count);
  // The first colour is too like the agent's, and the last is grey.
  const [hues, grey] = [SERIES_COLOURS.slice(1, -1), SERIES_COLOURS.at(-1)];
  plain.forEach((look, place) => (look.colour = place === 0 && look.isScenery ? grey : hues[place % hues.length]));
  return looks;
}

/** The limits of everything that is ever drawn, the floors, the size of a heat cell, and the kinds' looks. */
export function layout(view, { grid, flat }, extent) {
  const [xs, zs, ys] = [0, 1, 2].map((axis) => [...(view.axes[axis]?.values ?? [0])]);
  const heights = [];
  const add = ([x, z, y], isFloor) => (xs.push(x), zs.push(z), (isFloor ? ys : heights).push(y));
  for (const { point, look } of tilesOf(view)) if (look !== TILE.air) add(point, look !== TILE.wall);
  view.polygons.flatMap(cornersOf).forEach((point) => add(point, true));
  // An XR scene's floor or sky would dwarf what is within reach, so only the middles count there.
  const sides = grid || isPosed(view) ? [0] : [-0.5, 0.5];
  for (const { axes, size } of view.entities) {
    for (const side of sides) add(axes.map((track, axis) => track.values[0] + side * size[axis]), false);
  }
  for (const height of view.own.get("me.head.y")?.values ?? []) heights.push(height);
  [...(extent?.places ?? []), extent?.target].filter(Boolean).forEach((point) => add(point, false));
  const limits = [xs, zs, ys.concat(heights)].map(range).map(([least, most]) => (least <= most ? [least, most] : [0, 0]));
  const [lowest] = range(ys);
  const floorOf = (y) => (flat ? 0 : grid ? Math.round(y) : Math.max(0, Math.floor((y - lowest) / STOREY + 0.2)));
  const floors = [...new Set(ys.filter((y) => y !== null).map(floorOf))].sort((a, b) => a - b);
  const span = Math.max(...limits.slice(0, 2).map(([least, most]) => most - least)) || 1;
  const isWhole = [...xs, ...zs].every((it) => it === null || Number.isInteger(it));
  const size = grid ? 1 : Math.max(2 ** Math.round(Math.log2(span / 40)), isWhole ? 1 : 0);
  return { limits, size, floors, floorOf, looks: kindLooks(view, grid) };
}
