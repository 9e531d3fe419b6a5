// The ground of one floor, flat on the page, as one agent knew it at one step.

import { heatColour } from "./heat.js";
import { cornersOf, groundState, tilesOf } from "./layout.js";
import { drawLinks, GROUND_ALPHA, outline } from "./marks.js";

/** Draws the ground, and gives the scene that marks are drawn in. */
export function mapScene(frame, floor, heat) {
  const { pen, width, height, plan, middle, zoom } = frame;
  const [across, down] = plan.limits.map(([least, most]) => most - least + 2 * plan.size);
  const scale = Math.min(width / across, height / down, 48 / plan.size) * zoom;
  const place = ([x, z]) => [width / 2 + (x - middle[0]) * scale, height / 2 + (z - middle[1]) * scale];
  const box = (point, size) => {
    const [[x, y], [wide, deep]] = [place(point), size.map((it) => Math.max(it * scale, 4))];
    pen.rect(x - wide / 2, y - deep / 2, wide, deep);
  };
  const scene = { ...frame, scale, place, box, isShown: (point) => plan.floorOf(point[2]) === floor };
  drawFloor(scene);
  drawLinks(scene);
  if (heat) drawHeat(scene, heat);
  return scene;
}

function square({ pen, place, scale }, [x, z], size, gap = 0) {
  const side = Math.max(size * scale - gap, 1);
  pen.fillRect(...place([x - size / 2, z - size / 2]), side, side);
}

function drawFloor(scene) {
  const { pen, colours, view, step } = scene;
  const [stateOf, fills] = [groundState(view, step), [colours.page, colours.floor, colours.line, colours.wall]];
  for (const state of ["ahead", "known"]) {
    pen.globalAlpha = GROUND_ALPHA[state];
    for (const { found, point, look } of tilesOf(view)) {
      if (stateOf(found) !== state || !scene.isShown(point)) continue;
      pen.fillStyle = fills[look];
      square(scene, point, 1, scene.scale > 8 ? 1 : 0);
    }
    [pen.fillStyle, pen.strokeStyle] = [colours.floor, colours.line];
    for (const corners of view.polygons.filter(([found]) => stateOf(found) === state).map(cornersOf)) {
      if (!corners.some(scene.isShown)) continue;
      outline(scene, corners);
      pen.fill();
      pen.stroke();
    }
  }
}

function drawHeat(scene, { cells, size, limits: [least, most] }) {
  for (const { x, z, value } of cells) {
    scene.pen.fillStyle = heatColour((value - least) / (most - least || 1));
    square(scene, [x, z], size);
  }
}
