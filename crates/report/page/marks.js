// What is drawn on the ground in every view: agents, entities, a search's extent and the failure.
// A scene gives `place` for a point on the canvas, `box` to add a box to the path, and `isShown`.

import { el } from "./dom.js";
import { cornersOf, groundState } from "./layout.js";
import { isPosed, posesAt } from "./poses.js";
import { positionAt } from "./track.js";

const TRAIL_STEPS = 300;
const LONGEST_NAME = 24;
export const GROUND_ALPHA = { known: 1, ahead: 0.16 };
/** The shape tells what an entity does, so colour is never the only sign. */
const ROLES = {
  hurts: { key: "▲", text: "hurts", colour: "fail", corners: [[0, -1], [1, 0.8], [-1, 0.8]] },
  wall: { key: "■", text: "blocks", colour: "faint" },
  door: { key: "■ □", text: "shut, open", colour: "inconclusive" },
  operable: { key: "● ○", text: "can be operated: on, off", colour: "inconclusive" },
  other: { key: "◆", text: "another entity", colour: "pass", corners: [[0, -1], [1, 0], [0, 1], [-1, 0]] },
};

function roleOf({ hurts, blocks, operable }) {
  if (hurts) return ROLES.hurts;
  if (blocks) return blocks === true ? ROLES.wall : ROLES.door;
  return operable ? ROLES.operable : ROLES.other;
}

export function outline({ pen, place }, points) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...place(point));
  pen.closePath();
}

function dashed(scene, ends, strokeStyle, lineWidth) {
  const { pen, place } = scene;
  pen.beginPath();
  for (const point of ends) pen.lineTo(...place(point));
  Object.assign(pen, { strokeStyle, lineWidth });
  pen.setLineDash([3, 3]);
  pen.stroke();
  pen.setLineDash([]);
}

function ring({ pen, place }, point, radius, options) {
  pen.beginPath();
  pen.arc(...place(point), radius, 0, 2 * Math.PI);
  Object.assign(pen, options);
  pen.stroke();
}

export function drawLinks(scene) {
  const stateOf = groundState(scene.view, scene.step);
  const known = scene.view.links.filter(([found]) => stateOf(found) === "known").map(cornersOf);
  known.filter(([from]) => scene.isShown(from)).forEach((ends) => dashed(scene, ends, scene.colours.faint, 1));
}

export function drawMarks(ground, { timeline, views, view, failure, extent }, hasTrail) {
  const scene = { ...ground, labels: [], unit: Math.min(Math.max(ground.scale * ground.plan.size, 12), 26) };
  const largestFirst = view.entities.toSorted((a, b) => Math.max(...b.size) - Math.max(...a.size));
  largestFirst.filter(({ id }) => !views.some((it) => it.agent === id)).forEach((entity) => drawEntity(scene, entity));
  if (extent) drawExtent(scene, extent);
  if (hasTrail) drawTrail(scene);
  const broke = failure === null ? null : positionAt(view, failure);
  if (broke && scene.isShown(broke)) drawCross(scene, broke);
  views.forEach((other) => (isPosed(other) ? drawPoses(scene, other) : drawAgent(scene, other, timeline.sight)));
  drawLabels(scene);
}

function drawTrail({ pen, place, step, view, colours, isShown }) {
  pen.beginPath();
  let isJoined = false;
  for (let past = Math.max(0, step - TRAIL_STEPS); past <= step; past++) {
    const position = positionAt(view, past);
    const isOnIt = position !== null && isShown(position);
    if (isOnIt) pen[isJoined ? "lineTo" : "moveTo"](...place(position));
    isJoined = isOnIt;
  }
  Object.assign(pen, { strokeStyle: colours.accent, lineWidth: 2, lineJoin: "round", globalAlpha: 0.6 });
  pen.stroke();
  pen.globalAlpha = 1;
}

function drawEntity(scene, { id, kind, size, sight, axes, fields }) {
  const { pen, colours, step, unit, scale } = scene;
  const [seen, point, at] = [sight.at(step), positionAt({ axes }, step), (name) => fields.get(name)?.at(step)];
  if (seen === null || seen < 0 || !point || !scene.isShown(point)) return;
  const [role, look, [x, y], radius] = [roleOf(kind), scene.plan.looks.get(kind), scene.place(point), unit * 0.36];
  let isFilled = true;
  pen.beginPath();
  const hasSize = size.some((it) => it > 0);
  if (hasSize && (look.isPlain || role === ROLES.wall || role === ROLES.door)) scene.box(point, size);
  else if (role.corners) role.corners.forEach(([dx, dy]) => pen.lineTo(x + dx * radius, y + dy * radius));
  else if (role === ROLES.operable) pen.arc(x, y, radius * 0.85, 0, 2 * Math.PI);
  else pen.rect(x - radius, y - radius, 2 * radius, 2 * radius);
  pen.closePath();
  if (role === ROLES.door) isFilled = (at(kind.blocks[0]) === true) === kind.blocks[1];
  if (role === ROLES.operable) isFilled = [...fields.keys()].some((name) => at(name) === true);
  const [colour, alpha] = [look.colour ?? colours[role.colour], seen ? 1 : 0.4];
  // A box may hold others, which must show through, and one that fills the picture is only a backdrop.
  const opacity = !hasSize ? 1 : Math.max(...size) * scale > scene.width ? 0.08 : 0.55;
  Object.assign(pen, { globalAlpha: alpha * opacity, fillStyle: colour, strokeStyle: colour, lineWidth: look.isPlain ? 1 : 2 });
  if (isFilled) pen.fill();
  pen.globalAlpha = alpha;
  pen.stroke();
  pen.globalAlpha = 1;
  const isOneOfMany = look.isPlain && look.isScenery && (id === kind.name || /\d$/.test(id));
  const isNamed = kind.operable || ((unit > 12 || hasSize) && !id.includes("#") && !isOneOfMany);
  if (isNamed) scene.labels.push({ text: id, x, y, gap: Math.max(radius, Math.min((size[1] * scale) / 2, 30)), rank: 2 * seen + kind.operable, alpha });
}

function drawExtent(scene, { places, nearest, target }) {
  const { pen, colours, place } = scene;
  Object.assign(pen, { fillStyle: colours.accent, globalAlpha: 0.8 });
  for (const [x, y] of places.filter(scene.isShown).map(place)) pen.fillRect(x - 2, y - 2, 4, 4);
  pen.globalAlpha = 1;
  if (nearest && target) dashed(scene, [nearest, target], colours.fail, 2);
  for (const [point, text, colour] of [[nearest, target ? "nearest" : "furthest", colours.fail], [target, "goal", colours.pass]]) {
    if (!point || !scene.isShown(point)) continue;
    ring(scene, point, 7, { strokeStyle: colour, lineWidth: 3 });
    scene.labels.push({ text, x: place(point)[0], y: place(point)[1], gap: 9, rank: 5 });
  }
}

function drawCross({ pen, unit, place, colours }, point) {
  const [[x, y], arm] = [place(point), unit * 0.45 + 5];
  pen.beginPath();
  for (const side of [-1, 1]) {
    pen.moveTo(x - arm, y - side * arm);
    pen.lineTo(x + arm, y + side * arm);
  }
  Object.assign(pen, { strokeStyle: colours.fail, lineWidth: 3 });
  pen.stroke();
}

function drawAgent(scene, view, sight) {
  const { pen, colours, unit } = scene;
  const [position, isChosen] = [view.axes && positionAt(view, scene.step), view === scene.view];
  if (!position || !scene.isShown(position)) return;
  if (sight && isChosen) ring(scene, position, sight * scene.scale, { strokeStyle: colours.faint, lineWidth: 0.5 });
  ring(scene, position, unit * 0.4, { strokeStyle: colours.ink, lineWidth: 3, fillStyle: isChosen ? colours.accent : colours.page });
  pen.fill();
  const [x, y] = scene.place(position);
  scene.labels.push({ text: view.agent, x, y, gap: unit * 0.4 + 2, rank: 4 + isChosen });
}

function drawPoses(scene, view) {
  const { pen, colours, place } = scene;
  for (const { name, from, to, hits, isPressed } of posesAt(view, scene.step)) {
    const [isHead, [x, y]] = [name === "head", place(from)];
    const [radius, colour] = isHead ? [7, colours.faint] : [4.5, colours.accent];
    dashed(scene, [from, to], colour, 2);
    if (hits) ring(scene, to, 2, { strokeStyle: colour, lineWidth: 2 });
    ring(scene, from, radius, { strokeStyle: colours.ink, lineWidth: 3, fillStyle: isHead || isPressed ? colours.accent : colours.page });
    pen.fill();
    scene.labels.push({ text: name, x, y, gap: radius + 1, rank: 5 });
  }
}

/** A label goes above its mark or else below it. With neither place free it is left out, the least important first. */
function drawLabels({ pen, colours, labels, width, height }) {
  const taken = [];
  Object.assign(pen, { textAlign: "center", fillStyle: colours.ink, strokeStyle: colours.page, lineWidth: 3, lineJoin: "round" });
  for (const { text, x, y, gap, alpha = 1 } of labels.filter((it) => it.x >= 0 && it.x <= width).sort((a, b) => b.rank - a.rank)) {
    const words = text.length > LONGEST_NAME ? `…${text.slice(1 - LONGEST_NAME)}` : text;
    const half = pen.measureText(words).width / 2 + 2;
    const middle = Math.max(half, Math.min(x, width - half));
    const isFree = (line) => line > 10 && line < height && taken.every((it) => Math.abs(it.line - line) >= 12 || Math.abs(it.middle - middle) >= it.half + half);
    const line = [y - gap - 4, y + gap + 12].find(isFree);
    if (line === undefined) continue;
    taken.push({ middle, half, line });
    pen.globalAlpha = alpha;
    pen.strokeText(words, middle, line);
    pen.fillText(words, middle, line);
  }
  pen.globalAlpha = 1;
}

/** A key for each mark that the picture may have. */
export function marksLegend({ views, view, plan, failure, extent }, hasTrail) {
  const key = (sign, colour, text) => el("span", { class: "field" }, el("span", { style: `color: ${colour}` }, sign), ` ${text}`);
  const kinds = [...plan.looks];
  const roles = new Set(kinds.filter(([, look]) => !look.isPlain).map(([kind]) => roleOf(kind)));
  return [
    key("●", "var(--accent)", isPosed(view) ? "the agent's head" : "the agent"),
    isPosed(view) && [key("○", "var(--ink)", "a hand, filled while it presses"), key("╌", "var(--accent)", "its ray"), key("╌", "var(--faint)", "the gaze")],
    views.length > 1 && key("○", "var(--ink)", "another agent"),
    hasTrail && key("━", "var(--accent)", `its path, for the last ${TRAIL_STEPS} steps`),
    failure !== null && key("✗", "var(--fail)", "where it failed"),
    extent && [key("∷", "var(--accent)", "where the search got to"), key("○", "var(--fail)", extent.target ? "its nearest approach" : "its furthest place")],
    extent?.target && key("○", "var(--pass)", "its goal"),
    [...roles].map((role) => key(role.key, `var(--${role.colour})`, role.text)),
    kinds.filter(([, look]) => look.isPlain).map(([kind, look]) => key("■", look.colour, kind.name)),
    view.entities.length > 0 && el("span", { class: "field" }, "Faded: not in sight"),
  ];
}
