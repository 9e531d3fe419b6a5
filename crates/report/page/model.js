// The model that `solve` learnt: zones as boxes, by their distance from the start, and the ways between them.

import { card, el, shape } from "./dom.js";

const ZONE = { width: 130, height: 58, across: 280, down: 84, label: 105 };
const MOST_ZONES = 120;
const LONGEST_LABEL = 18;

function caption(words, attributes) {
  const fitted = words.length > LONGEST_LABEL ? `${words.slice(0, LONGEST_LABEL - 1)}…` : words;
  return shape("text", attributes, fitted, shape("title", {}, words));
}

/** The centre of each zone's box. */
function zoneCentres({ start, zones, passages }) {
  const depths = new Map([[start, 0]]);
  for (const [zone, depth] of depths) {
    passages.filter((it) => it.from === zone).forEach(({ to }) => depths.has(to) || depths.set(to, depth + 1));
  }
  const beyond = Math.max(...depths.values()) + 1;
  zones.filter(({ id }) => !depths.has(id)).forEach(({ id }) => depths.set(id, beyond));
  const filled = [];
  const centre = ([id, depth]) => {
    filled[depth] = (filled[depth] ?? 0) + 1;
    return [id, [ZONE.width / 2 + 4 + depth * ZONE.across, (filled[depth] - 0.5) * ZONE.down]];
  };
  return new Map([...depths].map(centre));
}

/** The line to a zone from one no further right. It ends level, under a label that lists its ways. */
function zoneLink({ ways, near: [x0, y0], far: [x1, y1] }, rise, { passages, blockers }) {
  const [end, y] = [x1 - ZONE.width / 2, y1 + rise];
  const level = end - ZONE.label;
  const curve =
    x0 === x1
      ? `M${x0} ${y0 + ZONE.height / 2} v8 H${level} C${level - 20} ${y0 + ZONE.height / 2 + 8} ${level - 20} ${y} ${level} ${y}`
      : `M${x0 + ZONE.width / 2} ${y0} C${level - 10} ${y0} ${x0 + ZONE.width / 2 + 10} ${y} ${level} ${y}`;
  const isOneWay = (way) => !passages.some((it) => it.from === way.to && it.to === way.from);
  const words = ways.map((way) => [way.blockers.join("+"), isOneWay(way) && `to ${way.to}`].filter(Boolean).join(" "));
  const isOpen = (id) => blockers.find((it) => it.id === id).starts_open;
  return {
    line: shape("path", { d: `${curve} H${end}`, class: ways.some((way) => way.blockers.every(isOpen)) ? "" : "shut" }),
    label: caption(words.filter(Boolean).join(", "), { class: "way", x: end - ZONE.label / 2, y: y - 4 }),
  };
}

/** One line for each pair of zones that are joined. Those that end at one zone are spread down its side. */
function zoneLinks(model, centres) {
  const pairs = new Map();
  for (const way of model.passages) {
    const [near, far] = [way.from, way.to].map((it) => centres.get(it)).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    const key = String([near, far]);
    const { ways } = pairs.get(key) ?? pairs.set(key, { ways: [], near, far }).get(key);
    if (ways.length === 0 || ways[0].from === way.from) ways.push(way);
  }
  const all = [...pairs.values()].sort((a, b) => a.near[1] - b.near[1]);
  return all.map((pair) => {
    const fellows = all.filter((it) => it.far === pair.far);
    const gap = Math.min(19, (ZONE.height - 6) / (fellows.length - 1));
    return zoneLink(pair, gap * (fellows.indexOf(pair) - (fellows.length - 1) / 2), model);
  });
}

function zoneBox({ id }, [x, y], { start, switches, endings }) {
  const listed = (sign, names) => names.length > 0 && `${sign} ${names.join(", ")}`;
  const approached = (ending) => ending.approaches.filter((it) => it.zone === id).map((it) => [...it.blockers, ending.id].join(" → "));
  const lines = [
    id === start ? `${id} (start)` : id,
    listed("●", switches.filter((it) => it.stands[0]?.zone === id).map((it) => it.id)),
    listed("◆", endings.flatMap(approached)),
  ].filter(Boolean);
  const size = { x: x - ZONE.width / 2, y: y - ZONE.height / 2, width: ZONE.width, height: ZONE.height, rx: 6 };
  const line = (words, place) => caption(words, { x, y: y + 4 + 16 * (place - (lines.length - 1) / 2) });
  return [shape("rect", { ...size, class: id === start ? "start" : "" }), lines.map(line)];
}

function modelPicture(model) {
  const centres = zoneCentres(model);
  const links = zoneLinks(model, centres);
  const [right, bottom] = [0, 1].map((axis) => Math.max(...[...centres.values()].map((it) => it[axis])));
  const [width, height] = [right + ZONE.width / 2 + 4, bottom + ZONE.down / 2];
  // It shrinks a little to fit, and beyond that scrolls.
  const size = { viewBox: `0 0 ${width} ${height}`, style: `width: clamp(${0.75 * width}px, 100%, ${width}px)` };
  return shape(
    "svg",
    { ...size, role: "img", "aria-label": "Zones and the ways between them" },
    links.map((it) => it.line),
    model.zones.map((zone) => zoneBox(zone, centres.get(zone.id), model)),
    links.map((it) => it.label),
  );
}

export function learntModel({ learnt, model }) {
  if (!learnt) return null;
  const cells = (tag, texts) => el("tr", {}, texts.map((it) => el(tag, {}, it)));
  const nothing = learnt.complete ? "nothing" : "nothing so far";
  const marked = ({ flips, guesses }) => flips.map((id) => (guesses.includes(id) ? `${id}?` : id)).join(", ");
  const row = (it) => cells("td", [it.id, it.stands.map((stand) => stand.zone).join(", ") || "out of reach", marked(it) || nothing]);
  const isDrawn = learnt.zones.length <= MOST_ZONES;
  const key = "● can be operated, ◆ ends the game, a dashed way is shut at the start, and ? marks a guess.";
  return card(
    learnt.complete ? "The learnt model" : "The learnt model, as far as the search went",
    isDrawn && el("div", { class: "model" }, modelPicture(learnt)),
    el("p", { class: "faint" }, isDrawn ? key : `Its ${learnt.zones.length} zones are too many to draw.`, ` It is saved as ${model}.`),
    el("table", { class: "wiring", "aria-label": "What operates what" }, cells("th", ["Operating", "in zone", "flips"]), learnt.switches.map(row)),
  );
}
