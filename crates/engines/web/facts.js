// What the game's own source says: its classes, its fields, and the keys that it names.

import { keyNamed, keyWithCode } from "./keys.js";
import { remember } from "./patch.js";

const PLAIN_KEY = /^(Arrow(Left|Right|Up|Down)|arrow(left|right|up|down)|Key[A-Z]|Digit\d|Space|Spacebar|Enter|Escape|Shift(Left)?|ControlLeft|Backspace)$/;
const ABOUT_KEYS = /key|press|held|down|input|control|bind|which|\bcode\b|\bk\b/i;
const ABOUT_CODES = /key|which|\bcode\b|\bk\b|press|held|input/i;
const PLACES = ["x", "xPos", "posX", "pos", "position"];

const nameOf = (node) => (node.computed ? undefined : (node.key ?? node.property)?.name ?? node.key?.value);

export class Facts {
  /** The names of all properties that it uses, and of the variables that it changes. */
  words = new Set();
  assigned = new Set();
  /** For each class, the fields that it sets on `this`. */
  classes = new Map();
  /** Fields of literals that have a place, and those that are set to a flag, a number or a text. */
  fields = new Set();
  keys = new Set();
  /** The states that it gives A-Frame's entities. */
  states = new Set();
  /** What it names for an event's listener, a component or a tag. */
  texts = new Set();
  #class = { end: 0 };
  #switch = "";
  #list = "";
  #text = "";

  begin(text) {
    [this.#text, this.#class] = [text, { end: 0 }];
  }

  #spelling(node) {
    return node ? this.#text.slice(node.start, Math.min(node.end, node.start + 120)) : "";
  }

  see(node, parent) {
    switch (node.type) {
      case "ClassDeclaration": case "ClassExpression": case "FunctionDeclaration": case "FunctionExpression":
        return this.#seeClass(node, node.id?.name ?? parent.id?.name ?? parent.left?.property?.name ?? parent.left?.name);
      case "AssignmentExpression": return this.#seeChange(node.left, node.right);
      case "CallExpression": return node.callee.property?.name === "addState" && this.states.add(node.arguments[0]?.value);
      case "UpdateExpression": return this.#seeChange(node.argument);
      case "PropertyDefinition": return this.#class.fields?.add(nameOf(node));
      case "SwitchStatement": return void (this.#switch = this.#spelling(node.discriminant));
      case "ObjectExpression": case "ArrayExpression": return this.#seeList(node, parent);
      case "MemberExpression": return this.#seeWord(nameOf(node), node.object);
      case "Property": return this.#seeWord(nameOf(node));
      case "Literal": return this.#seeLiteral(node, parent);
      default: return undefined;
    }
  }

  #seeClass(node, name) {
    if (!/^[A-Z]/.test(name ?? "") && !(name && node.type.startsWith("Class"))) return;
    const fields = remember(this.classes, name, () => new Set());
    for (const field of this.classes.get(node.superClass?.name) ?? []) fields.add(field);
    this.#class = { end: node.end, fields };
  }

  #seeChange(target, value) {
    if (target.type !== "MemberExpression") {
      for (const name of this.#spelling(target).split(/[^\w$]+/)) this.assigned.add(name);
    } else if (target.object.type === "ThisExpression" && target.start < this.#class.end) {
      this.#class.fields.add(nameOf(target));
    } else if (!/^(ctx|context|c|g)$|style$/.test(this.#spelling(target.object)) && /^(Literal|Unary)/.test(value?.type ?? "Literal")) {
      this.fields.add(nameOf(target));
    }
  }

  #seeList(node, parent) {
    if (parent.type !== "Property" && parent.type !== "ArrayExpression") this.#list = this.#spelling(parent);
    const names = node.properties?.map(nameOf) ?? [];
    if (names.some((it) => PLACES.includes(it))) names.forEach((it) => this.fields.add(it));
  }

  #seeWord(word, owner) {
    if (typeof word !== "string") return;
    this.words.add(word);
    const isOfKeys = word.length === 1 && /(keys?|pressed|held|down|input)$/i.test(this.#spelling(owner));
    if (PLAIN_KEY.test(word) || isOfKeys) this.#addKey(keyNamed(word));
  }

  #seeLiteral(node, parent) {
    const value = /^\d\d$/.test(node.value) ? Number(node.value) : node.value;
    const isListed = parent.type === "Property" || parent.type === "ArrayExpression";
    const context = parent.type === "SwitchCase" ? this.#switch : isListed ? this.#list.split(/[[{]/)[0] : this.#spelling(parent);
    if (typeof value === "number") {
      const isNamed = parent.type === "VariableDeclarator" && /^(left|right|up|down|space|enter)(_?arrow)?\b/i.test(context);
      const isCompared = parent.type !== "BinaryExpression" || parent.operator.includes("==");
      const isArrow = value >= 37 && value <= 40 && (parent.key === node || /^(left|up|right|down)/i.test(parent.key?.name ?? ""));
      if (isArrow || isNamed || (isCompared && ABOUT_CODES.test(context))) this.#addKey(keyWithCode(value));
    } else if (typeof value === "string" && value.length < 40) {
      this.texts.add(value);
      const isAboutKeys = ABOUT_KEYS.test(context) || (isListed && this.#list.includes("Arrow"));
      if (PLAIN_KEY.test(value) || (value && isAboutKeys)) this.#addKey(keyNamed(value.replace(/^key(down|up)[-_]/, "")));
    }
  }

  #addKey(key) {
    if (key) this.keys.add(key.name);
  }
}
