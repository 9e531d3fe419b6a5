// The document's elements as entities.

const UNSEEN = ["html", "body", "script", "style", "link", "template", "audio", "source", "canvas", "br", "option"];
const MOST = 300;
const LONGEST_TEXT = 200;

export const ELEMENT_FIELDS = ["text", "visible", "class", "value", "checked", "disabled"];

export const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

export function boxOfElement(element) {
  if (!element.isConnected || !element.checkVisibility()) return undefined;
  const [{ left, top, width, height }, { scrollX, scrollY }] = [element.getBoundingClientRect(), element.ownerDocument.defaultView];
  return [left + scrollX + width / 2, top + scrollY + height / 2, 0, width, height, 0];
}

export const textOf = (element) => element.textContent.trim().replace(/\s+/g, " ").slice(0, LONGEST_TEXT);

function fieldOf(element, field) {
  if (field === "text") return textOf(element);
  if (field === "visible") return isShown(element);
  if (field === "class") return element.getAttribute("class") ?? "";
  return ELEMENT_FIELDS.includes(field) ? element[field] : element.dataset?.[field];
}

/**
 * Those that have an id, and those that the page places by hand, under their first class. One with
 * an id stays an entity while it is hidden, so that a test can ask whether it is `visible`.
 */
export function elementThings(document) {
  const things = [];
  for (const element of document.querySelectorAll("body [id], body [class][style]")) {
    const { id, style, localName, classList } = element;
    const isPlaced = style?.left || style?.top || style?.transform || style?.gridArea || style?.gridColumnStart;
    if (UNSEEN.includes(localName) || !(id || (isPlaced && classList[0])) || things.length >= MOST) continue;
    const box = boxOfElement(element) ?? (id ? [0, 0, 0, 0, 0, 0] : undefined);
    if (box) things.push({ object: element, name: id || classList[0], isNamed: Boolean(id), kind: "element", box, read: (field) => fieldOf(element, field) });
  }
  return things;
}

/** What a game with no variables of note shows: the texts of its elements, and which are hidden. */
export function elementValues(document) {
  return [...document.querySelectorAll("body [id]")].slice(0, 60).filter((it) => !UNSEEN.includes(it.localName) && !it.isEntity).flatMap((element) => {
    const path = `document.getElementById(${JSON.stringify(element.id)})`;
    const text = element.childElementCount ? [] : [[`${path}.textContent`, element.textContent]];
    return [[`${path}.checkVisibility()`, element.checkVisibility()], [`${path}.className`, element.className], ...text];
  });
}
