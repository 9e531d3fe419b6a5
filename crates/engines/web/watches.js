// A test file's `watch` lines, as JavaScript.

import { Failure } from "./failures.js";
import { attempt } from "./patch.js";
import { digest } from "./values.js";

export const SPECIAL = ["won", "over", "player"];

const bodyOf = (expression) => `with ($scope) return (${expression.trim().replace(/;+$/, "")}\n)`;

export function checkWatches(watches) {
  for (const [name, expression] of Object.entries(watches)) {
    try {
      new Function("$scope", bodyOf(expression));
    } catch (error) {
      throw new Failure("start", `the watch \`${name}\` is not JavaScript (${error.message}): ${expression}`);
    }
  }
}

/** A value as the protocol has it, or nothing if that has no such value. */
export function plain(value) {
  switch (typeof value) {
    case "boolean": return value;
    case "string": return value.toWellFormed();
    case "bigint": return Number(value);
    case "symbol": return value.description;
    case "number": return Number.isFinite(value) ? value : { Infinity: "inf", "-Infinity": "-inf" }[value];
    default: return undefined;
  }
}

export class Watches {
  #readers;

  /** `helpers` are further names, which the expressions in insight's `values` use. */
  constructor(win, watches, scopes, helpers) {
    const extra = { __proto__: null, $digest: digest, ...helpers };
    const scopeFor = (isStrict) => new Proxy({}, {
      has: (_, name) => name in extra || scopes.has(name),
      get: (_, name) => (typeof name === "symbol" ? undefined : extra[name] ?? scopes.get(name, isStrict)),
    });
    // The search for the player writes its own watch, under names as they were at that moment.
    const compile = (name, expression) => new win.Function("$scope", bodyOf(expression)).bind(win, scopeFor(name !== "player"));
    this.#readers = Object.entries(watches).map(([name, expression]) => [name, compile(name, expression), /^\s*[\w$]+\s*;?\s*$/.test(expression)]);
  }

  /** The game's fields, the special watches' values, and why any has none. */
  read() {
    const reading = { fields: {}, unread: {} };
    for (const [name, read, isName] of this.#readers) {
      const isSpecial = SPECIAL.includes(name);
      if (!isSpecial) reading.fields[name] = null;
      try {
        const value = read();
        if (value === undefined || value === null || Number.isNaN(value)) reading.unread[name] = `it is ${value}`;
        else if (typeof value === "function") reading.unread[name] = "it is a function: call it";
        else if (name !== "player" && (value.then || (isName && value.nodeType))) reading.unread[name] = value.then ? "it is a promise" : "it is an element of the page";
        else if (isSpecial) reading[name] = value;
        else if (plain(value) === undefined) reading.unread[name] = "it is an object, not a number, a text or a flag";
        else reading.fields[name] = plain(value);
      } catch (error) {
        reading.unread[name] = plain(attempt(String, error) ?? "it threw");
      }
    }
    return reading;
  }
}
