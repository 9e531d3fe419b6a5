// A keyboard and a mouse. Each sends the events that a real one sends, and then does what the browser
// would do, such as moving the focus. The browser's own input would take a round trip for each event,
// and a search replays hundreds of thousands.

import { keyNamed, keyTyping } from "./keys.js";
import { attempt, wrap, wrapProperty } from "./patch.js";
import { SCREEN } from "./platform.js";

const FRAMES_TO_REPEAT = 30;
const FRAMES_A_REPEAT = 2;
const MOUSE_BUTTONS = { mouse_left: 0, mouse_right: 2 };
const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]";
export const TEXT_FIELDS = "textarea, [contenteditable], input:not([type=button], [type=submit], [type=reset], [type=checkbox], "
  + "[type=radio], [type=range], [type=file], [type=color], [type=image], [type=hidden])";
export const PRESSES = ["click", "mousedown", "mouseup", "pointerdown", "pointerup", "touchstart", "touchend"];

/** A command that no player could give now. */
export class Refusal extends Error {}

export class Devices {
  /** The types of event that the game listens for, and the elements that wait for a press. */
  heard = new Set();
  pressable = new WeakSet();
  sent = new WeakSet();
  readsMouse = false;
  hasBeenUsed = false;
  /** How many listeners for a press it has added. */
  listeners = 0;
  /** Further buttons that work as keys do: for each name, what presses or releases it. */
  buttons = new Map();
  #win;
  /** What is down, by name: the key, and whether it stays down with no command. */
  #down = new Map();
  #repeating;
  #at = [0, 0];
  #hovered;
  #pressed;
  #captor;

  install(win) {
    this.#win = win;
    this.#hovered = this.#pressed = this.#captor = undefined;
    const devices = this;
    wrap(win.EventTarget.prototype, "addEventListener", (add) => function (type, listener, options) {
      devices.#hear(this ?? win, type);
      return add.call(this ?? win, type, listener, options);
    });
    for (const owner of [win, win.Document.prototype, win.HTMLElement.prototype]) {
      for (const type of PRESSES.filter((it) => Object.hasOwn(owner, `on${it}`))) {
        wrapProperty(owner, `on${type}`, { set: (target, listener, set) => set(listener, listener && this.#hear(target, type)) });
      }
    }
    Object.assign(win.Element.prototype, {
      setPointerCapture() { devices.#captor = this; },
      releasePointerCapture() { devices.#captor = undefined; },
      hasPointerCapture() { return devices.#captor === this; },
    });
  }

  #hear(target, type) {
    this.heard.add(type);
    if (!PRESSES.includes(type)) return;
    this.pressable.add(target);
    this.readsMouse = true;
    this.listeners++;
  }

  /** Whether the game listens for any of these, perhaps by a property such as `onkeydown`. */
  hears(...types) {
    const { document } = this.#win;
    const owners = [this.#win, document, document.body, document.activeElement, ...document.getElementsByTagName("canvas")];
    return types.some((type) => this.heard.has(type) || owners.some((it) => it?.[`on${type}`]));
  }

  /** The events of one step, as callbacks. It refuses a command before it gives any. */
  plan(action, args) {
    const names = { keys: () => args[0].split(/\s+/).filter(Boolean), tap: () => args, hold: () => args, let_go: () => args };
    const keys = (names[action]?.() ?? []).map((name) => this.#key(name));
    if ((action === "click" || action === "point") && !args.every((value, axis) => value >= 0 && value < SCREEN[axis])) {
      throw new Refusal(`(${args.join(", ")}) is outside the page, which is ${SCREEN.join(" by ")}`);
    }
    return this.#play(action, args, keys);
  }

  #key(name) {
    if (this.buttons.has(name)) return { name, set: this.buttons.get(name) };
    const key = name in MOUSE_BUTTONS ? { name, button: MOUSE_BUTTONS[name] } : keyNamed(name);
    if (!key) throw new Refusal(`there is no key "${name}"; keys have names such as \`left\`, \`a\`, \`space\` and \`return\``);
    return key;
  }

  *#play(action, args, keys) {
    for (const [name, { key, stays }] of [...this.#down]) {
      const isNamed = keys.some((it) => it.name === name);
      const goesOn = isNamed ? action === "keys" || action === "hold" : stays;
      if (!goesOn) yield* this.#release(key);
    }
    if (action === "click" || action === "point") yield* this.#move(args);
    if (action === "click") {
      if (this.#down.has("mouse_left")) yield* this.#release(this.#key("mouse_left"));
      keys.push(this.#key("mouse_left"));
    }
    for (const key of action === "let_go" ? [] : keys) {
      const was = this.#down.get(key.name);
      this.#down.set(key.name, { key, stays: action === "hold" || Boolean(was?.stays) });
      if (!was) yield* this.#press(key);
    }
    for (const key of action === "type" ? [...args[0]].map(keyTyping) : []) {
      yield* this.#press(key);
      yield* this.#release(key);
    }
    const age = this.#repeating ? this.#repeating.age++ - FRAMES_TO_REPEAT : -1;
    if (age >= 0 && age % FRAMES_A_REPEAT === 0) yield* this.#keyDown(this.#repeating.key, true);
  }

  *#press(key) {
    if (key.set) return key.set(true);
    if ("button" in key) return yield* this.#buttonDown(key.button);
    this.#repeating = { key, age: 0 };
    yield* this.#keyDown(key, false);
  }

  *#release(key) {
    this.#down.delete(key.name);
    if (key.set) return key.set(false);
    if ("button" in key) return yield* this.#buttonUp(key.button);
    if (this.#repeating?.key.name === key.name) this.#repeating = undefined;
    const target = this.#focused();
    const goesAhead = yield* this.#sendKey("keyup", key);
    if (goesAhead && key.name === "space" && target.matches("button, input, summary") && !target.matches(TEXT_FIELDS)) {
      yield () => target.click();
    }
  }

  /** Sends an event, and tells whether the game let the browser go ahead. */
  *#send(target, kind, type, details) {
    const has = (name) => this.#down.has(`left_${name}`) || this.#down.has(`right_${name}`);
    const modifiers = { shiftKey: has("shift"), ctrlKey: has("ctrl"), altKey: has("alt") };
    const event = new this.#win[kind](type, { bubbles: true, cancelable: true, composed: true, view: this.#win, ...modifiers, ...details });
    this.sent.add(event);
    this.hasBeenUsed = true;
    yield () => target.dispatchEvent(event);
    return !event.defaultPrevented;
  }

  #focused() {
    const { activeElement, documentElement } = this.#win.document;
    return activeElement?.shadowRoot?.activeElement ?? activeElement ?? documentElement;
  }

  #character(key) {
    return this.#down.has("left_shift") || this.#down.has("right_shift") ? key.shifted : key.key;
  }

  #sendKey(type, key, details) {
    const location = /(Shift|Control|Alt)Left/.test(key.code) ? 1 : /(Shift|Control|Alt)Right/.test(key.code) ? 2 : 0;
    const all = { key: this.#character(key), code: key.code, keyCode: key.keyCode, location, ...details };
    return this.#send(this.#focused(), "KeyboardEvent", type, { ...all, which: all.keyCode, ...(key.needsShift && { shiftKey: true }) });
  }

  *#keyDown(key, repeat) {
    if (!(yield* this.#sendKey("keydown", key, { repeat }))) return;
    const [text, { document }] = [this.#character(key), this.#win];
    const isText = [...text].length === 1;
    if (isText || key.name === "return") {
      const charCode = isText ? text.codePointAt(0) : 13;
      if (!(yield* this.#sendKey("keypress", key, { repeat, charCode, keyCode: charCode }))) return;
    }
    const target = this.#focused();
    if (key.name === "tab") {
      const all = [...document.querySelectorAll(FOCUSABLE)].filter((it) => it.tabIndex >= 0 && !it.disabled && it.checkVisibility());
      yield () => all[(all.indexOf(target) + 1) % all.length]?.focus();
    } else if (!target.matches(TEXT_FIELDS)) {
      if (key.name === "return" && target.matches("a[href], button, input, summary")) yield () => target.click();
    } else if (key.name === "return" && target.localName === "input") {
      yield* this.#send(target, "Event", "change");
      yield () => target.form?.requestSubmit();
    } else if (isText || key.name === "return") {
      yield () => document.execCommand("insertText", false, isText ? text : "\n");
    } else if (key.name === "backspace") {
      yield () => document.execCommand("delete");
    }
  }

  #under() {
    const { document } = this.#win;
    return document.pointerLockElement ?? elementAt(document, this.#at) ?? document.documentElement;
  }

  *#sendMouse(target, phase, details) {
    const [clientX, clientY] = this.#at;
    const buttons = Number(this.#down.has("mouse_left")) + 2 * Number(this.#down.has("mouse_right"));
    const all = { clientX, clientY, screenX: clientX, screenY: clientY, buttons, ...details };
    const pointer = { pointerId: 1, pointerType: "mouse", isPrimary: true, pressure: buttons ? 0.5 : 0, button: -1, ...all };
    if (["click", "contextmenu"].includes(phase)) return yield* this.#send(target, "PointerEvent", phase, pointer);
    const goesAhead = yield* this.#send(this.#captor ?? target, "PointerEvent", `pointer${phase}`, pointer);
    return (goesAhead || phase !== "down") && (yield* this.#send(target, "MouseEvent", `mouse${phase}`, all));
  }

  /** A game that has no use for a mouse gets a finger. */
  *#sendTouch(type) {
    if (!this.#pressed || this.hears("mousedown", "pointerdown") || !this.hears("touchstart", "touchend")) return;
    const [clientX, clientY] = this.#at;
    const { scrollX, scrollY, Touch } = this.#win;
    const place = { clientX, clientY, screenX: clientX, screenY: clientY, pageX: clientX + scrollX, pageY: clientY + scrollY };
    const changedTouches = [new Touch({ identifier: 0, target: this.#pressed, ...place })];
    const touches = type === "touchend" ? [] : changedTouches;
    const goesAhead = yield* this.#send(this.#pressed, "TouchEvent", type, { touches, targetTouches: touches, changedTouches });
    if (!goesAhead) this.isTouchConsumed = true;
  }

  *#move(to) {
    const [movementX, movementY] = to.map((value, axis) => value - this.#at[axis]);
    this.#at = to;
    const [from, target] = [this.#hovered, this.#under()];
    this.#hovered = target;
    if (from !== target) {
      const apart = (inner, other) => (inner && !inner.contains(other ?? null) ? [inner, ...apart(inner.parentElement, other)] : []);
      if (from) yield* this.#sendMouse(from, "out", { relatedTarget: target });
      for (const left of apart(from, target)) yield* this.#sendMouse(left, "leave", { bubbles: false });
      yield* this.#sendMouse(target, "over", { relatedTarget: from });
      for (const entered of apart(target, from).reverse()) yield* this.#sendMouse(entered, "enter", { bubbles: false });
    }
    yield* this.#sendMouse(target, "move", { movementX, movementY });
    yield* this.#sendTouch("touchmove");
  }

  *#buttonDown(button) {
    const target = this.#under();
    if (target.closest(":disabled")) return;
    [this.#pressed, this.isTouchConsumed] = [target, false];
    if (button === 0) yield* this.#sendTouch("touchstart");
    if (yield* this.#sendMouse(target, "down", { button, detail: 1 })) {
      const focusable = target.closest(FOCUSABLE);
      yield () => (focusable ? focusable.focus({ preventScroll: true }) : attempt(() => this.#focused().blur()));
    }
    if (button === 2) yield* this.#sendMouse(target, "contextmenu", { button });
  }

  *#buttonUp(button) {
    const target = this.#under();
    if (button === 0) yield* this.#sendTouch("touchend");
    yield* this.#sendMouse(target, "up", { button, detail: 1 });
    let common = this.#pressed;
    while (common && !common.contains(target)) common = common.parentElement;
    this.#pressed = this.#captor = undefined;
    if (button === 0 && common && !this.isTouchConsumed) yield* this.#sendMouse(common, "click", { button, detail: 1 });
  }
}

export function elementAt(root, [x, y]) {
  const element = root.elementFromPoint(x, y);
  return element?.shadowRoot && element.shadowRoot !== root ? (elementAt(element.shadowRoot, [x, y]) ?? element) : element;
}
