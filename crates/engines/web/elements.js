// The document's elements as entities. To measure them takes a layout, so that is done only once something has changed.

import { wrap, wrapProperty } from "./patch.js";

const UNSEEN = new Set(["html", "body", "script", "style", "link", "template", "audio", "source", "canvas", "br", "option"]);
const MOST = 300;
const MOST_VALUES = 60;
const LONGEST_TEXT = 200;
const NOWHERE = [0, 0, 0, 0, 0, 0];
/** These change with no mutation of the document. */
const OF_CONTROLS = ["value", "checked"];

export const ELEMENT_FIELDS = ["present", "text", "visible", "class", "disabled", ...OF_CONTROLS];

export const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

export function boxOfElement(element) {
  if (!element.isConnected || !element.checkVisibility()) return undefined;
  const { left, top, width, height } = element.getBoundingClientRect();
  const box = [left + width / 2, top + height / 2, 0, width, height, 0];
  // A level may be scrolled inside any element.
  for (let it = element.parentElement; it; it = it.parentElement) [box[0], box[1]] = [box[0] + it.scrollLeft, box[1] + it.scrollTop];
  return box;
}

export const textOf = (element) => element.textContent.trim().slice(0, 20 * LONGEST_TEXT).replace(/\s+/g, " ").slice(0, LONGEST_TEXT);

function thingOf(element, name, box) {
  const known = {
    __proto__: null, ...element.dataset, present: Boolean(box), text: textOf(element), visible: Boolean(box) && isShown(element),
    class: element.getAttribute("class") ?? "", disabled: element.disabled,
  };
  const read = "value" in element ? (field) => (OF_CONTROLS.includes(field) ? element[field] : known[field]) : (field) => known[field];
  return { object: element, name, isNamed: Boolean(element.id), kind: "element", box: box ?? NOWHERE, read };
}

export class Elements {
  #document;
  #kept = new Map();

  constructor(win) {
    this.#document = win.document;
    const elements = this;
    const moving = [[win, "scroll scrollTo scrollBy"], [win.Element.prototype, "scroll scrollTo scrollBy scrollIntoView"],
      [win.HTMLElement.prototype, "focus blur click showPopover hidePopover togglePopover"], [win.CSSStyleSheet.prototype, "insertRule deleteRule replaceSync"]];
    for (const [owner, names] of moving) {
      for (const name of names.split(" ")) {
        wrap(owner, name, (real) => function (...args) {
          elements.notice();
          return real.apply(this, args);
        });
      }
    }
    const set = (_, value, real) => real(value, this.notice());
    for (const name of ["scrollLeft", "scrollTop"]) wrapProperty(win.Element.prototype, name, { set });
    wrapProperty(win.HTMLInputElement.prototype, "checked", { set });
  }

  /** Says that the document may look different now. */
  notice() {
    if (this.#kept.size) this.#kept.clear();
  }

  /** What `work` gave since the document last changed. */
  keep(name, work) {
    if (!this.#kept.has(name)) this.#kept.set(name, work());
    return this.#kept.get(name);
  }

  /**
   * Those that have an id, and perhaps those that the page places by hand, under their class. One with
   * an id stays an entity while it is hidden, so that a test can ask whether it is `visible`.
   */
  things(wantsPlaced) {
    return this.keep(`things ${wantsPlaced}`, () => {
      const things = [];
      for (const element of this.#document.body?.querySelectorAll(wantsPlaced ? "[id], [style][class]" : "[id]") ?? []) {
        const { id, style } = element;
        const name = id || ((style?.left || style?.top || style?.bottom || style?.transform || style?.gridArea || style?.gridColumnStart) && classOf(element));
        if (!name || UNSEEN.has(element.localName) || (element.ownerSVGElement && element.closest("defs"))) continue;
        const box = boxOfElement(element);
        if ((box || id) && things.push(thingOf(element, name, box)) >= MOST) break;
      }
      return things;
    }).map((it) => ({ ...it }));
  }

  /** What a game with no variables of note shows: the texts of its elements, and which are hidden. */
  values() {
    const valuesOf = (element) => {
      const path = `document.getElementById(${JSON.stringify(element.id)})`;
      const text = element.childElementCount ? [] : [[`${path}.textContent`, element.textContent]];
      return [[`${path}.checkVisibility()`, element.checkVisibility()], [`${path}.className`, element.className], ...text];
    };
    return this.keep("values", () => [...this.#document.querySelectorAll("body [id]")].slice(0, MOST_VALUES)
      .filter((it) => !UNSEEN.has(it.localName) && !it.isEntity).flatMap(valuesOf));
  }
}

/** In `class="actor coin"`, the second says more. */
const classOf = ({ classList }) => (/^(actor|entity|sprite|thing|object|item|game-?object)$/i.test(classList[0]) && classList[1]) || classList[0];
