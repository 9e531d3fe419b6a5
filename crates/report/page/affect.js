// Affect: the path on the map in its colours, the trajectory in the plane, and each dimension over the steps.

import { card, el, shape } from "./dom.js";
import { chartFrame, figure, mapFrame, pathEnds, polyline, SERIES_COLOURS, swatch } from "./plot.js";
import { positionAt } from "./track.js";

const AFFECT_RANGE = [-5, 5];
const DIMENSIONS = ["pleasure", "arousal", "dominance"];
const TRACED_SAMPLES = 600;
const FLOOR_HEIGHT = 2.5;
const NEUTRAL_COLOUR = [150, 150, 150];
// By pleasure and then arousal, low before high.
const QUADRANTS = [
  [{ name: "bored", colour: [40, 80, 220] }, { name: "tense", colour: [225, 40, 70] }],
  [{ name: "calm", colour: [0, 175, 130] }, { name: "excited", colour: [250, 190, 0] }],
];

/** Grey when neutral. The direction gives the hue, and the distance its strength. */
function affectColour(pleasure, arousal) {
  const longer = Math.max(Math.abs(pleasure), Math.abs(arousal));
  const [x, y] = [pleasure, arousal].map((it) => (longer ? it / longer / 2 + 0.5 : 0.5));
  const blend = (from, to, share) => from.map((channel, index) => channel + (to[index] - channel) * share);
  const [low, high] = QUADRANTS.map(([below, above]) => blend(below.colour, above.colour, y));
  return `rgb(${blend(NEUTRAL_COLOUR, blend(low, high, x), Math.min(1, Math.sqrt(longer / 3))).map(Math.round).join(" ")})`;
}

function affectPlane({ pleasure, arousal }) {
  const size = [320, 300];
  const { at, parts } = chartFrame(size, [AFFECT_RANGE, "pleasure"], [AFFECT_RANGE, "arousal"]);
  const corners = Array.from({ length: 400 }, (_, index) => [(index % 20) / 2 - 5, Math.floor(index / 20) / 2 - 5]);
  const square = ([x, y]) => {
    const points = [at(x, y), at(x + 0.5, y), at(x + 0.5, y + 0.5), at(x, y + 0.5)].join(" ");
    return shape("polygon", { points, fill: affectColour(x + 0.25, y + 0.25), "shape-rendering": "crispEdges" });
  };
  const word = ({ name }, pleased, aroused) => {
    const [x, y] = at(pleased ? 4.8 : -4.8, aroused ? 4.3 : -4.7);
    return shape("text", { x, y, "text-anchor": pleased ? "end" : "start", class: "strong" }, name);
  };
  const points = pleasure.map((value, index) => at(value, arousal[index]));
  const drawn = [
    shape("g", { opacity: 0.55 }, corners.map(square)),
    parts,
    QUADRANTS.map((pair, pleased) => pair.map((quadrant, aroused) => word(quadrant, pleased, aroused))),
    polyline(points, { stroke: "var(--ink)", "stroke-width": 2 }),
    pathEnds(points),
  ];
  return figure("Pleasure and arousal", size, drawn, "○ start   ● end   The colours are those of the path.");
}

function groundShapes({ tiles, polygons, things }, isShown, { at, scale }) {
  const tile = ([column, row, , length, isFloor]) => {
    const [x, y] = at([column - 0.5, row - 0.5]);
    return shape("rect", { x, y, width: length * scale, height: scale, class: isFloor ? "floor" : "wall" });
  };
  const thing = ([id, kind, point]) => {
    const [[x, y], side] = [at(point), Math.max(4, Math.min(scale * 0.7, 11))];
    return shape("rect", { x: x - side / 2, y: y - side / 2, width: side, height: side, class: "thing" }, shape("title", {}, `${id} (${kind})`));
  };
  return [
    tiles.filter((run) => isShown(run) && !run[4]).map(tile),
    tiles.filter((run) => isShown(run) && run[4]).map(tile),
    polygons.filter((corners) => corners.some(isShown)).map((corners) => shape("polygon", { points: corners.map(at).join(" "), class: "floor" })),
    things.filter((it) => isShown(it[2])).map(thing),
  ];
}

/** One map for each floor that the path is on. */
function affectMaps({ path, ground, pleasure, arousal }) {
  const level = ground ?? { tiles: [], polygons: [], things: [] };
  const floorOf = (point) => Math.round(point[2] / (level.tiles.length ? 1 : FLOOR_HEIGHT));
  const placed = [...path.keys()].filter((index) => path[index]);
  const floors = [...new Set(placed.map((index) => floorOf(path[index])))].sort((a, b) => a - b);
  const tileEnds = level.tiles.flatMap(([x, z, , length]) => [[x, z], [x + length - 1, z]]);
  const frame = mapFrame([...placed.map((index) => path[index]), ...tileEnds, ...level.polygons.flat()], 580, 300);
  const width = Math.max(3, Math.min(frame.scale * 0.45, 8));
  const stretch = (index) => {
    const points = [path[index - 1] ?? path[index], path[index]].map(frame.at);
    return polyline(points, { stroke: affectColour(pleasure[index], arousal[index]), "stroke-width": width });
  };
  const [end, start] = placed.length ? pathEnds(placed.map((index) => frame.at(path[index]))) : [];
  return floors.slice(0, 6).map((floor) => {
    const isShown = (point) => floorOf(point) === floor;
    const drawn = [
      groundShapes(level, isShown, frame),
      placed.filter((index) => isShown(path[index])).map(stretch),
      isShown(path[placed.at(-1)]) && end,
      isShown(path[placed[0]]) && start,
    ];
    const caption = `${floors.length > 1 ? `Floor ${floor}. ` : ""}The path, coloured by affect; later steps lie on top.${ground ? "   □ an entity" : ""}`;
    return figure("The path by affect", frame.size, drawn, caption);
  });
}

function affectLines(picture) {
  const { steps } = picture;
  const [size, names] = [[900, 170], DIMENSIONS.filter((name) => picture[name])];
  const { at, parts } = chartFrame(size, [[0, steps.at(-1)], "step"], [AFFECT_RANGE, "affect"]);
  const line = (name, place) => polyline(steps.map((step, index) => at(step, picture[name][index])), { stroke: SERIES_COLOURS[place], "stroke-width": 2 });
  return figure("Affect over the steps", size, [parts, names.map(line)], names.map((name, place) => swatch(SERIES_COLOURS[place], name)));
}

/** A picture with no path of its own takes that of the trace in `view`, if there is one. */
export function affectCard(picture, view) {
  const path = picture.path ?? (view?.axes ? picture.steps.map((step) => positionAt(view, step)) : null);
  const figures = [path && affectMaps({ ...picture, path }), affectPlane(picture), affectLines(picture)];
  const note = el("p", { class: "legend" }, "This is what a model's rules give, not what anyone felt. The default rules predict players' own reports little better than chance; `playproof fit affect` learns rules from a playtest.");
  return card(picture.who ? `Affect of ${picture.who}` : "Affect", el("div", { class: "plots" }, figures), note);
}

/** The picture of a trace that has affect among its columns. */
export function tracedAffect(view, last) {
  const tracks = DIMENSIONS.map((name) => view.own.get(`affect.${name}`)).map((it) => (it?.isNumeric ? it : null));
  if (!tracks[0] || !tracks[1]) return null;
  const count = Math.min(last, TRACED_SAMPLES);
  const sampled = Array.from({ length: count + 1 }, (_, index) => Math.round((index * last) / (count || 1)));
  const steps = sampled.filter((step) => tracks.every((track) => track?.at(step) !== null));
  const [pleasure, arousal, dominance] = tracks.map((track) => track && steps.map((step) => track.at(step)));
  return steps.length > 0 ? { type: "affect", who: view.agent, steps, pleasure, arousal, dominance } : null;
}
