// One value over the steps.

import { brief, prepare } from "./dom.js";
import { range } from "./track.js";

const MARGIN = { left: 52, right: 14, top: 14, bottom: 20 };

/** The step under the pointer. */
export function stepAt(canvas, offsetX, last) {
  return Math.round(((offsetX - MARGIN.left) / (canvas.clientWidth - MARGIN.left - MARGIN.right)) * last);
}

export function drawGraph(canvas, track, { last, step, failure }) {
  const { pen, width, height, colours } = prepare(canvas);
  const [least, most] = range(track.values);
  const [bottom, right] = [height - MARGIN.bottom, width - MARGIN.right];
  const xOf = (at) => MARGIN.left + (at / (last || 1)) * (right - MARGIN.left);
  const yOf = (value) => bottom - (most > least ? (value - least) / (most - least) : 0.5) * (bottom - MARGIN.top);
  const line = (points, strokeStyle, lineWidth) => {
    pen.beginPath();
    points.forEach((point) => pen.lineTo(...point));
    Object.assign(pen, { strokeStyle, lineWidth });
    pen.stroke();
  };
  Object.assign(pen, { fillStyle: colours.faint, textAlign: "right" });
  for (const value of new Set([least, most])) {
    line([[MARGIN.left, yOf(value)], [right, yOf(value)]], colours.line, 1);
    pen.fillText(brief(value), MARGIN.left - 6, yOf(value) + 4);
  }
  pen.fillText(`step ${last}`, right, height - 5);
  pen.textAlign = "left";
  pen.fillText("0", MARGIN.left, height - 5);

  // A value holds until it changes, and a missing one leaves a gap.
  pen.beginPath();
  track.values.forEach((value, place) => {
    if (value === null) return;
    const isJoined = place > 0 && track.values[place - 1] !== null;
    pen[isJoined ? "lineTo" : "moveTo"](xOf(track.steps[place]), yOf(value));
    pen.lineTo(xOf(track.steps[place + 1] ?? last), yOf(value));
  });
  Object.assign(pen, { strokeStyle: colours.accent, lineWidth: track.values.length > 2000 ? 1 : 2 });
  pen.stroke();

  line([[xOf(step), MARGIN.top - 4], [xOf(step), bottom]], colours.ink, 1);
  if (failure !== null) {
    pen.setLineDash([4, 3]);
    line([[xOf(failure), MARGIN.top], [xOf(failure), bottom]], colours.fail, 2);
    Object.assign(pen, { fillStyle: colours.fail, textAlign: "center" });
    pen.fillText("✗", xOf(failure), MARGIN.top - 3);
  }
}
