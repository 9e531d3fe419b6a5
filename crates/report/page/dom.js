// Building the page. Text only ever goes in as text, so nothing from a game or a trace is markup.

export const SIGNS = { error: "‼", fail: "✗", inconclusive: "?", pass: "✓" };

/** An element. `on...` options are listeners, and children may be nodes, text, lists or nothing. */
export function el(tag, options = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(options)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  fill(element, children);
  return element;
}

/** The same for an element of an SVG picture. */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  fill(element, children);
  return element;
}

export function fill(element, ...children) {
  const isShown = (child) => child !== null && child !== undefined && child !== false && child !== "";
  const focused = document.activeElement;
  const hadFocus = focused !== element && element.contains(focused);
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
  if (hadFocus) refocus(element, focused);
}

/** Gives the focus to the control that took the place of `old`, or else keeps it nearby. */
function refocus(element, old) {
  const nameOf = (control) => control.getAttribute("aria-label") ?? control.textContent;
  const same = [...element.querySelectorAll(old.localName)].find((it) => nameOf(it) === nameOf(old) && !it.disabled);
  if (!same && !element.hasAttribute("tabindex")) element.tabIndex = -1;
  (same ?? element).focus({ preventScroll: true });
}

export function card(title, ...children) {
  return el("section", { class: "card" }, title && el("h3", {}, title), children);
}

export function copyable(command) {
  const code = el("code", {}, command);
  const copy = ({ target }) => {
    const select = () => getSelection().selectAllChildren(code);
    (navigator.clipboard?.writeText(command) ?? Promise.reject()).then(() => fill(target, "Copied"), select);
  };
  return el("div", { class: "row spaced" }, code, el("button", { onclick: copy }, "Copy"));
}

/** A labelled drop-down of texts, which reports the place of the one chosen. */
export function chooser(label, texts, chosen, onChoice) {
  const options = texts.map((text) => el("option", {}, text));
  const select = el("select", { "aria-label": label, onchange: () => onChoice(select.selectedIndex) }, options);
  select.selectedIndex = chosen;
  return el("label", { class: "faint" }, `${label} `, select);
}

export function embedded(id) {
  return JSON.parse(document.getElementById(id).textContent);
}

export function shown(value) {
  if (value === null) return "missing";
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}

export function brief(number) {
  return String(Math.abs(number) >= 1000 ? Math.round(number) : Number(number.toPrecision(4)));
}

/** A way to write the numbers within these limits, with enough digits to tell them apart. */
export function precise([least, most]) {
  const shared = most > least ? Math.ceil(Math.log10(Math.max(-least, most) / (most - least))) : Infinity;
  return (number) => String(Number.isInteger(number) ? number : Number(number.toPrecision(Math.min(4 + Math.max(shared, 0), 15))));
}

/** Clears a canvas at the screen's resolution, and gives its pen, its size and the page's colours. */
export function prepare(canvas) {
  const [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, window.devicePixelRatio];
  [canvas.width, canvas.height] = [width * ratio, height * ratio];
  const pen = canvas.getContext("2d");
  pen.scale(ratio, ratio);
  pen.font = "11px system-ui, sans-serif";
  const colours = {};
  for (const name of ["ink", "faint", "accent", "fail", "pass", "inconclusive", "floor", "wall", "line", "page"]) {
    canvas.style.color = `var(--${name})`;
    colours[name] = getComputedStyle(canvas).color;
  }
  return { pen, width, height, colours };
}
