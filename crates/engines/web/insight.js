// What a search is told about the game.

import { buttonsOf } from "./buttons.js";
import { onPage } from "./canvas.js";
import { isShown } from "./elements.js";
import { PRESSES, TEXT_FIELDS } from "./input.js";
import { KEYS } from "./keys.js";
import { SCREEN } from "./platform.js";

const MOST_SPOTS = 64;
const MOST_KEYS = 30;
const ARROWS = ["left", "right", "up", "down"];
const USUAL_KEYS = [...ARROWS, "space", "return", "w", "a", "s", "d", "e", "x", "z"];
/** Shares of a canvas's width and height, the middle first. */
const GRID = [0.5, 0.17, 0.83].flatMap((down) => [0.5, 0.17, 0.83].map((across) => [across, down]));

function keysOf(page, { facts }) {
  if (!page.devices.hears("keydown", "keyup", "keypress")) return [];
  const named = new Set([...facts.keys, ...page.phaser.keys()]);
  // With no direction named, the keys are a library's business, or any key will do.
  const steers = [...ARROWS, "a", "d", "w"].some((it) => named.has(it));
  const isUnknown = (!steers && (named.size === 0 || !page.phaser.game)) || named.size > MOST_KEYS;
  for (const key of isUnknown ? USUAL_KEYS : []) named.add(key);
  if (!named.has("space") && !named.has("return")) named.add("space");
  const ordered = new Set([...USUAL_KEYS, ...KEYS.map((it) => it.name)].filter((it) => named.has(it)));
  return [...ordered].slice(0, MOST_KEYS);
}

export function insightOf(page, game, { roots, census }) {
  const { win: { document }, devices, elements } = page;
  const [buttons, keys] = [buttonsOf(page), keysOf(page, game.sources)];
  const canvases = elements.keep("canvases", () => [...document.getElementsByTagName("canvas")].filter(isShown));
  const waits = (it) => devices.pressable.has(it) || PRESSES.some((type) => it[`on${type}`]);
  const { phaser } = page;
  const isClicked = phaser.game ? phaser.readsMouse : [page.win, document, document.body ?? document, ...canvases.flatMap((it) => [it, it.parentNode])].some(waits);
  const grid = isClicked ? (canvases.length ? canvases : [document.documentElement]).slice(-1).flatMap((it) => GRID.map((shares) => onPage(it, ...shares))) : [];
  const spots = [...buttons.filter((it, at) => !it.label || buttons.findIndex((other) => other.label === it.label) < at).map((it) => it.at), ...grid]
    .map((at) => at.map(Math.round)).filter((at) => at.every((value, axis) => value >= 0 && value < SCREEN[axis]));
  const offered = buttons.filter((it) => isClicked || it.element.localName !== "canvas");
  return {
    keys: isClicked ? [...keys, "mouse_left"] : keys,
    buttons: [...new Set(offered.map((it) => it.label).filter(Boolean))].slice(0, MOST_SPOTS),
    spots: spots.slice(0, MOST_SPOTS),
    ...((isClicked || spots.length > 0) && { screen: SCREEN }),
    text: elements.keep("text", () => [...document.querySelectorAll(TEXT_FIELDS)].some(isShown)),
    values: game.values.of(roots, census, [...phaser.values(), ...elements.values()]),
    ...game.sources.coverage.take(),
  };
}
