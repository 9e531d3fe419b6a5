// The top-down map of one floor, as one agent knew it at one step.

import { brief, prepare } from "./dom.js";
import { heatColour } from "./heat.js";
import { positionAt, range } from "./track.js";

const STOREY = 2.5;
const TRAIL_STEPS = 300;

function* corners(flat) {
  for (let at = 1; at < flat.length; at += 3) yield [flat[at], flat[at + 2], flat[at + 1]];
}

/** The extent of everything that is ever drawn, the floors, and the size of a heat cell. */
export function layout(view, isGrid) {
  const [xs, zs, ys] = [0, 1, 2].map((axis) => [...(view.axes[axis]?.values ?? [0])]);
  const add = ([x, z, y]) => (xs.push(x), zs.push(z), ys.push(y));
  for (let at = 0; at < view.tiles.length; at += 5) {
    const [, x, y, z, look] = view.tiles.slice(at, at + 5);
    if (look !== 0) add([x, z, look === 3 ? null : y]);
  }
  view.polygons.forEach((polygon) => [...corners(polygon)].forEach(add));
  view.entities.forEach(({ fields }) => add([fields.get("x").values[0], fields.get("z").values[0], null]));
  const [x, z, [lowest]] = [range(xs), range(zs), range(ys)];
  const floorOf = (y) => (isGrid ? Math.round(y) : Math.max(0, Math.floor((y - lowest) / STOREY + 0.2)));
  const floors = [...new Set(ys.filter((y) => y !== null).map(floorOf))].sort((a, b) => a - b);
  const span = Math.max(x[1] - x[0], z[1] - z[0]) || 1;
  const isWhole = [...xs, ...zs].every((it) => it === null || Number.isInteger(it));
  const size = isGrid ? 1 : Math.max(2 ** Math.round(Math.log2(span / 40)), isWhole ? 1 : 0);
  return { x, z, size, floors, floorOf };
}

export function drawMap(canvas, { timeline, views, view, plan, step, floor, zoom, heat, failure }) {
  const { pen, width, height, colours } = prepare(canvas);
  const here = positionAt(view, step);
  const [across, down] = [plan.x, plan.z].map(([least, most]) => most - least + 2 * plan.size);
  const scale = Math.min(width / across, height / down, 48 / plan.size) * zoom;
  const middle = zoom > 1 && here ? here : [plan.x, plan.z].map(([least, most]) => (least + most) / 2);
  const scene = {
    pen, colours, scale, step,
    place: (x, z) => [width / 2 + (x - middle[0]) * scale, height / 2 + (z - middle[1]) * scale],
    isHere: (y) => plan.floorOf(y) === floor,
    unit: Math.min(Math.max(scale * plan.size, 12), 26),
  };
  drawGround(scene, view);
  if (heat) drawHeat(scene, heat, plan.size, height);
  else drawTrail(scene, view);
  view.entities.forEach((entity) => drawEntity(scene, entity, views));
  const broke = failure === null ? null : positionAt(view, failure);
  if (broke && scene.isHere(broke[2])) drawCross(scene, broke);
  views.forEach((other) => drawAgent(scene, other, other === view, timeline.sight));
}

function square({ pen, place, scale }, x, z, size, gap = 0) {
  const [left, top] = place(x - size / 2, z - size / 2);
  pen.fillRect(left, top, Math.max(size * scale - gap, 1), Math.max(size * scale - gap, 1));
}

function path({ pen, place }, points) {
  pen.beginPath();
  for (const [x, z] of points) pen.lineTo(...place(x, z));
}

/** What the agent has yet to see is only hinted at. */
function drawGround(scene, { tiles, polygons, links, maps }) {
  const { pen, colours, step } = scene;
  const [began, ends] = [maps.findLast((it) => it <= step) ?? 0, maps.find((it) => it > step) ?? Infinity];
  const isDrawn = (found, isSeen) => (isSeen ? began <= found && found <= step : step < found && found < ends);
  const fills = [colours.page, colours.floor, colours.line, colours.wall];
  for (const isSeen of [false, true]) {
    pen.globalAlpha = isSeen ? 1 : 0.16;
    for (let at = 0; at < tiles.length; at += 5) {
      if (!isDrawn(tiles[at], isSeen) || !scene.isHere(tiles[at + 2])) continue;
      pen.fillStyle = fills[tiles[at + 4]];
      square(scene, tiles[at + 1], tiles[at + 3], 1, scene.scale > 8 ? 1 : 0);
    }
    [pen.fillStyle, pen.strokeStyle] = [colours.floor, colours.line];
    for (const polygon of polygons) {
      if (!isDrawn(polygon[0], isSeen) || ![...corners(polygon)].some((it) => scene.isHere(it[2]))) continue;
      path(scene, corners(polygon));
      pen.closePath();
      pen.fill();
      pen.stroke();
    }
  }
  pen.strokeStyle = colours.faint;
  pen.setLineDash([2, 3]);
  for (const link of links.filter((it) => isDrawn(it[0], true) && scene.isHere(it[2]))) {
    path(scene, corners(link));
    pen.stroke();
  }
  pen.setLineDash([]);
}

function drawHeat(scene, { cells, limits: [least, most] }, size, height) {
  const { pen, colours } = scene;
  for (const { x, z, value } of cells) {
    pen.fillStyle = heatColour((value - least) / (most - least || 1));
    square(scene, x, z, size);
  }
  if (cells.length === 0) return;
  const [low, high] = [brief(least), brief(most)];
  const start = 16 + pen.measureText(low).width;
  pen.fillStyle = colours.page;
  pen.fillRect(4, height - 26, start + 112 + pen.measureText(high).width, 22);
  for (let along = 0; along < 100; along++) {
    pen.fillStyle = heatColour(along / 99);
    pen.fillRect(start + along, height - 20, 1.5, 10);
  }
  pen.fillStyle = colours.ink;
  pen.fillText(low, 10, height - 11);
  pen.fillText(high, start + 106, height - 11);
}

function drawTrail(scene, view) {
  const { pen, place, step } = scene;
  pen.beginPath();
  let isJoined = false;
  for (let past = Math.max(0, step - TRAIL_STEPS); past <= step; past++) {
    const position = positionAt(view, past);
    const isShown = position !== null && scene.isHere(position[2]);
    if (isShown) pen[isJoined ? "lineTo" : "moveTo"](...place(position[0], position[1]));
    isJoined = isShown;
  }
  Object.assign(pen, { strokeStyle: scene.colours.accent, lineWidth: 2, lineJoin: "round", globalAlpha: 0.55 });
  pen.stroke();
  pen.globalAlpha = 1;
}

function label({ pen, colours }, text, x, y) {
  Object.assign(pen, { textAlign: "center", fillStyle: colours.ink, strokeStyle: colours.page, lineWidth: 3 });
  pen.strokeText(text.slice(0, 18), x, y);
  pen.fillText(text.slice(0, 18), x, y);
}

/** The shape tells what an entity does, so colour is never the only sign. */
function drawEntity(scene, { id, kind, size, sight, fields }, views) {
  const { pen, colours, step, unit } = scene;
  const [seen, at] = [sight.at(step), (name) => fields.get(name)?.at(step)];
  if (seen === null || seen < 0 || !scene.isHere(at("y")) || views.some((it) => it.agent === id)) return;
  const [x, y] = scene.place(at("x"), at("z"));
  const radius = unit * 0.36;
  const blocks = Array.isArray(kind.blocks) ? (at(kind.blocks[0]) === true) === kind.blocks[1] : kind.blocks;
  let [colour, isFilled] = [colours.pass, true];
  pen.beginPath();
  if (kind.hurts) {
    colour = colours.fail;
    [[0, -1], [1, 0.8], [-1, 0.8]].forEach(([dx, dy]) => pen.lineTo(x + dx * radius, y + dy * radius));
  } else if (kind.blocks) {
    [colour, isFilled] = [kind.blocks === true ? colours.faint : colours.inconclusive, blocks];
    const [wide, deep] = size.map((extent) => Math.max(extent * scene.scale, size[0] ? 4 : 2 * radius));
    pen.rect(x - wide / 2, y - deep / 2, wide, deep);
  } else if (kind.operable) {
    [colour, isFilled] = [colours.inconclusive, [...fields.keys()].some((name) => at(name) === true)];
    pen.arc(x, y, radius * 0.85, 0, 2 * Math.PI);
  } else {
    [[0, -1], [1, 0], [0, 1], [-1, 0]].forEach(([dx, dy]) => pen.lineTo(x + dx * radius, y + dy * radius));
  }
  pen.closePath();
  Object.assign(pen, { globalAlpha: seen ? 1 : 0.4, fillStyle: colour, strokeStyle: colour, lineWidth: 2 });
  if (isFilled) pen.fill();
  pen.stroke();
  if (unit > 12 || size[0] ? !id.includes("#") : kind.operable) label(scene, id, x, y - radius - 4);
  pen.globalAlpha = 1;
}

function drawCross(scene, [across, down]) {
  const { pen, unit } = scene;
  const [[x, y], arm] = [scene.place(across, down), unit * 0.45 + 5];
  pen.beginPath();
  for (const side of [-1, 1]) {
    pen.moveTo(x - arm, y - side * arm);
    pen.lineTo(x + arm, y + side * arm);
  }
  Object.assign(pen, { strokeStyle: scene.colours.fail, lineWidth: 3 });
  pen.stroke();
}

function drawAgent(scene, view, isChosen, sight) {
  const { pen, colours, unit } = scene;
  const position = view.axes && positionAt(view, scene.step);
  if (!position || !scene.isHere(position[2])) return;
  const [x, y] = scene.place(position[0], position[1]);
  const ring = (radius, options) => {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    Object.assign(pen, options);
    pen.stroke();
  };
  if (sight && isChosen) ring(sight * scene.scale, { strokeStyle: colours.faint, lineWidth: 0.5 });
  ring(unit * 0.4, { strokeStyle: colours.ink, lineWidth: 3, fillStyle: isChosen ? colours.accent : colours.page });
  pen.fill();
  label(scene, view.agent, x, y + unit * 0.4 + 13);
}
