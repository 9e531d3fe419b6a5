// What can be pressed: the document's buttons, and text that is drawn on a canvas.

import { isShown, textOf } from "./elements.js";
import { Refusal, elementAt } from "./input.js";
import { SCREEN } from "./platform.js";

const BUTTONS = "button, a[href], summary, label, input, textarea, [role=button], [onclick], [onmousedown], [onpointerdown]";
const MOST_ELEMENTS = 1500;
const LONGEST_LABEL = 60;

function labelOf(element) {
  const own = element.localName === "input" && /button|submit|reset/.test(element.type) ? element.value : textOf(element);
  const picture = element.querySelector("img[alt]") ?? element;
  return own || element.getAttribute("aria-label") || element.title || picture.alt || element.placeholder || element.id || "";
}

function middleOf(element) {
  const { left, top, width, height } = element.getClientRects()[0] ?? {};
  return [left + width / 2, top + height / 2];
}

const isOnScreen = (at) => at.every((value, axis) => value >= 0 && value < SCREEN[axis]);

function isUncovered({ element, at }) {
  const top = isOnScreen(at) && elementAt(element.ownerDocument, at);
  return Boolean(top) && element.contains(top);
}

const leaves = (link) => link.localName === "a" && /^(https?|mailto):/.test(link.href) && link.origin !== location.origin;

function allIn(root) {
  return [...root.querySelectorAll("*")].slice(0, MOST_ELEMENTS).flatMap((it) => (it.shadowRoot ? [it, ...allIn(it.shadowRoot)] : [it]));
}

/** Elements that wait for a click, or that look as if they did, since a listener further up may serve them. */
function elementButtons({ win, devices }, takesAnyText) {
  const hasHand = (it) => it && win.getComputedStyle(it).cursor === "pointer";
  const isButton = (it) => it.matches(BUTTONS) || devices.pressable.has(it) || it.onclick || it.onmousedown || it.onpointerdown
    || (takesAnyText && !it.childElementCount) || (hasHand(it) && !hasHand(it.parentElement));
  const root = win.document.body ?? win.document;
  return (takesAnyText || devices.readsMouse ? allIn(root) : [...root.querySelectorAll(BUTTONS)])
    .filter((it) => it.localName !== "canvas" && !it.isEntity && !it.disabled && isButton(it) && isShown(it))
    .map((element) => ({ element, label: labelOf(element), at: middleOf(element) }));
}

const drawnButtons = (page) => (page.devices.readsMouse ? [...page.canvases.labels(), ...page.phaser.buttons()] : []);

/** Each has a `label`, perhaps empty, and is `at` a place where a click reaches it. */
export function buttonsOf(page) {
  const isOffered = (it) => !leaves(it.element) && isUncovered(it);
  const own = page.elements.keep(`buttons ${page.devices.listeners}`, () => elementButtons(page, false).filter(isOffered));
  return [...own, ...drawnButtons(page).filter(isUncovered)]
    .map((it) => ({ ...it, label: it.label.length > LONGEST_LABEL ? "" : it.label.toWellFormed() }));
}

/** Where to click for a label. Letter case and marks such as `> Start <` don't matter, and an id will do. */
export function findButton(page, label) {
  const bare = (text) => text.normalize().toLowerCase().replace(/[^\p{L}\p{N}]/gu, "") || text;
  const tests = [(it) => it.label === label, (it) => bare(it.label) === bare(label), (it) => it.element.id === label];
  for (const list of [() => [...elementButtons(page, false), ...drawnButtons(page)], () => elementButtons(page, true)]) {
    const all = list();
    // A container that has the same text as its button comes before it.
    for (const button of tests.flatMap((test) => all.filter(test).filter((it, _, peers) => !peers.some((inner) => inner.element !== it.element && it.element.contains(inner.element))))) {
      if (!isOnScreen(button.at) && button.element.localName !== "canvas") {
        button.element.scrollIntoView({ block: "center", behavior: "instant" });
        button.at = middleOf(button.element);
      }
      if (isUncovered(button)) return button.at;
    }
  }
  const others = [...new Set(buttonsOf(page).map((it) => it.label).filter(Boolean))].slice(0, 12);
  throw new Refusal(`no button says "${label}" now; there is ${others.map((it) => `\`${it}\``).join(", ") || "none"}`);
}
