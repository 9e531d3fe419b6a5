// The ground of all floors, seen from any direction and with no perspective.

import { cornersOf, groundState, TILE, tilesOf } from "./layout.js";
import { drawLinks, GROUND_ALPHA, outline } from "./marks.js";

const AROUND = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
const SPACE_MARGIN = 28;
const LEVEL_LINES = 8;

/** The six faces of a box. */
function facesOf(middle, size) {
  const face = (axis, side) => AROUND.map((signs) => signs.toSpliced(axis, 0, side).map((sign, it) => middle[it] + (sign * size[it]) / 2));
  return [0, 1, 2].flatMap((axis) => [face(axis, -1), face(axis, 1)]);
}

/** From a direction in the world to how far it goes right, down and towards the eye. */
function projection({ yaw, pitch }) {
  const [[sinYaw, cosYaw], [sinPitch, cosPitch]] = [yaw, pitch].map((it) => (it * Math.PI) / 180).map((it) => [Math.sin(it), Math.cos(it)]);
  return ([x, z, y]) => {
    const near = x * sinYaw + z * cosYaw;
    return [x * cosYaw - z * sinYaw, near * sinPitch - y * cosPitch, near * cosPitch + y * sinPitch];
  };
}

/** Draws the ground, and gives the scene that marks are drawn in. */
export function spaceScene(frame, turn) {
  const { pen, width, height, plan, middle, zoom } = frame;
  const project = projection(turn);
  const corners = facesOf([0, 0, 0], plan.limits.map(([least, most]) => most - least + plan.size)).flat().map(project);
  const [right, down] = [0, 1].map((axis) => Math.max(...corners.map((it) => it[axis])));
  const scale = Math.min((width / 2 - SPACE_MARGIN / 2) / right, (height / 2 - SPACE_MARGIN / 2) / down, 96 / plan.size) * zoom;
  const place = (point) => {
    const [x, y] = project(point.map((it, axis) => it - middle[axis]));
    return [width / 2 + x * scale, height / 2 + y * scale];
  };
  const box = (point, size) => {
    // Only the faces that are turned to the eye, which never overlap.
    for (const face of facesOf(point, size).filter((it) => project(it[0])[2] + project(it[2])[2] >= 2 * project(point)[2])) {
      face.forEach((corner, at) => pen[at ? "lineTo" : "moveTo"](...place(corner)));
      pen.closePath();
    }
  };
  const scene = { ...frame, scale, place, box, isShown: () => true };
  if (turn.pitch > 0) drawLevel(scene);
  drawSurfaces(scene, project);
  drawLinks(scene);
  drawCompass(scene, project);
  return scene;
}

/** A grid under everything, by which the eye judges depth. Seen edge on, it would pass for ground. */
function drawLevel(scene) {
  const { pen, colours, plan } = scene;
  const [[left, right], [far, near], [bottom]] = plan.limits;
  pen.strokeStyle = colours.line;
  for (let line = 0; line <= LEVEL_LINES; line++) {
    const [x, z] = [left + ((right - left) * line) / LEVEL_LINES, far + ((near - far) * line) / LEVEL_LINES];
    for (const ends of [[[x, far, bottom], [x, near, bottom]], [[left, z, bottom], [right, z, bottom]]]) {
      outline(scene, ends);
      pen.stroke();
    }
  }
}

/** The furthest come first, so that nearer ones cover them. */
function drawSurfaces(scene, project) {
  const { pen, colours, view, step } = scene;
  const [stateOf, fills] = [groundState(view, step), [null, colours.floor, colours.line, colours.wall]];
  const tile = ({ found, point: [x, z, y], look }) => ({ found, fill: fills[look], corners: AROUND.map(([dx, dz]) => [x + dx / 2, z + dz / 2, y]) });
  const polygon = (flat) => ({ found: flat[0], fill: colours.floor, corners: cornersOf(flat) });
  const all = [...[...tilesOf(view)].filter(({ look }) => look !== TILE.air).map(tile), ...view.polygons.map(polygon)];
  const nearness = ({ corners }) => corners.reduce((sum, it) => sum + project(it)[2], 0) / corners.length;
  const ordered = all.filter(({ found }) => stateOf(found)).map((it) => [nearness(it), it]).sort((a, b) => a[0] - b[0]);
  for (const [, { found, fill, corners }] of ordered) {
    outline(scene, corners);
    Object.assign(pen, { globalAlpha: 0.9 * GROUND_ALPHA[stateOf(found)], fillStyle: fill, strokeStyle: colours.wall });
    pen.fill();
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

function drawCompass({ pen, colours, height }, project) {
  const [left, top] = [SPACE_MARGIN + 4, height - SPACE_MARGIN - 4];
  Object.assign(pen, { strokeStyle: colours.faint, fillStyle: colours.faint, textAlign: "center" });
  for (const [name, direction] of Object.entries({ x: [1, 0, 0], z: [0, 1, 0], y: [0, 0, 1] })) {
    const [x, y] = project(direction);
    if (Math.hypot(x, y) < 0.1) continue;
    pen.beginPath();
    pen.moveTo(left, top);
    pen.lineTo(left + 18 * x, top + 18 * y);
    pen.stroke();
    pen.fillText(name, left + 26 * x, top + 26 * y + 3);
  }
}
