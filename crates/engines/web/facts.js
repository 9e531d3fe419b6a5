// What the game's own source says: its classes, its fields, and the keys that it names.

import { keyNamed, keyWithCode } from "./keys.js";
import { remember } from "./patch.js";

const PLAIN_KEY = /^(Arrow(Left|Right|Up|Down)|arrow(left|right|up|down)|Key[A-Z]|Digit\d|Space|Spacebar|Enter|Escape|Shift(Left)?|ControlLeft|Backspace)$/;
const ABOUT_KEYS = /key|press|held|down|input|control|bind|which|\bcode\b|\bk\b(?!\.)/i;
const ABOUT_CODES = /key|which|\bcode\b|\bk\b(?!\.)|press|held|input/i;
const PLACES = ["x", "xPos", "posX", "pos", "position"];

const nameOf = (node) => (node.computed ? undefined : (node.key ?? node.property)?.name ?? node.key?.value);

export class Facts {
  /** The names of all properties that it uses, and of the variables that it changes. */
  words = new Set();
  assigned = new Set();
  declared = new Set();
  /** The globals that it makes with no declaration, as far as was known when the game was described. */
  undeclared = [];
  /** The words as they were when the game was described. */
  settledWords = this.words;
  /** For each class, the fields that it sets on `this`. */
  classes = new Map();
  /** The classes that a minifier has renamed, each with its first name. */
  renamed = new WeakMap();
  /** Fields of literals that have a place, and those that are set to a flag, a number or a text. */
  fields = new Set();
  keys = new Set();
  /** The states that it gives A-Frame's entities. */
  states = new Set();
  /** What it names for an event's listener, a component or a tag. */
  texts = new Set();
  /** The texts in its lists of components, which Kaboom and KAPLAY take for tags. */
  tags = new Set();
  #parents = new Map();
  #origin;
  #bare = new Set();
  #class = { end: 0 };
  #switch = "";
  #list = "";
  #text = "";

  begin(text, origin) {
    [this.#text, this.#origin, this.#class] = [text, origin, { end: 0 }];
  }

  /** Scripts come in any order, so a class may have been seen before the one that it extends. */
  settle() {
    this.settledWords = new Set(this.words);
    this.undeclared = [...this.#bare].filter((it) => !this.declared.has(it)).sort();
    for (const [name, fields] of this.classes) {
      const line = new Set([name]);
      for (const it of line) for (const parent of this.#parents.get(it) ?? []) line.add(parent);
      for (const it of line) for (const field of this.classes.get(it) ?? []) fields.add(field);
    }
  }

  #nameOf(id) {
    return id?.name && this.#origin.nameOf(id);
  }

  #spelling(node) {
    return node ? this.#text.slice(node.start, Math.min(node.end, node.start + 120)) : "";
  }

  see(node, parent) {
    for (const id of node.params ?? (node.type === "VariableDeclarator" ? [node.id] : [])) if (id.name) this.declared.add(this.#nameOf(id));
    switch (node.type) {
      case "ClassDeclaration": case "ClassExpression": case "FunctionDeclaration": case "FunctionExpression":
        return this.#seeClass(node, this.#nameOf(node.id ?? parent.id) ?? parent.left?.property?.name ?? this.#nameOf(parent.left));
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
    remember(this.#parents, name, () => new Set()).add(this.#nameOf(node.superClass));
    this.#class = { end: node.end, fields };
  }

  #seeChange(target, value) {
    const name = target.object?.name === "window" ? nameOf(target) : this.#nameOf(target);
    if (name) this.#bare.add(name);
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
    if (node.elements?.some((it) => it?.type === "CallExpression")) {
      for (const it of node.elements) if (typeof it?.value === "string") this.tags.add(it.value);
    }
    const names = node.properties?.map(nameOf) ?? [];
    if (names.some((it) => PLACES.includes(it))) names.forEach((it) => this.fields.add(it));
  }

  #seeWord(word, owner) {
    if (typeof word !== "string") return;
    this.words.add(word);
    const isOfKeys = word.length === 1 && (/[xy]/.test(word) ? /keys$/i : /(keys?|pressed|held|down|input)$/i).test(this.#spelling(owner));
    const isConstant = /^[A-Z]/.test(word) && /key(s|_?codes?|board)?$/i.test(this.#spelling(owner));
    if (PLAIN_KEY.test(word) || isOfKeys || isConstant) this.#addKey(keyNamed(word));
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
