// Adds to a script, as it is served, what lets the shim see into it: a reader for each scope's
// variables, and marks for the statements that run. No line moves, and no file changes.

import { parse } from "./vendor/acorn.js";

/** Finds what was added, so that `toString` can give a function as it was written. */
export const ADDITIONS = / \/\*<\*\/.*?\/\*>\*\//g;
/** A script may also be loaded by a worker, which has no shim. */
const FALLBACK = "globalThis.$pp??={ran:[],scope(){},kind(){},made:a=>a,wait:a=>a};";
/** A function that is passed to one of these doesn't outlive the call. */
const AT_ONCE = /^(forEach|map|filter|some|every|find|findIndex|findLast|flatMap|reduce|sort|from|replace|iterate|traverse)$/;
const BUILT_IN = /^(Array|Audio\w*|Date|\w*Error|\w*Event|Image|Map|Object|Promise|RegExp|Set|URL\w*|Weak\w+|\w+Array|XMLHttpRequest)$/;
const LOOPS = ["WhileStatement", "DoWhileStatement", "ForStatement", "ForInStatement", "ForOfStatement"];
const UNCOUNTED = ["FunctionDeclaration", "ImportDeclaration", "EmptyStatement", "ExportAllDeclaration"];
/** After any other statement, the next may well not run. */
const STRAIGHT = ["ExpressionStatement", "VariableDeclaration", "ClassDeclaration", "ExportNamedDeclaration", "ExportDefaultDeclaration", ...UNCOUNTED];

export function parseScript(text) {
  for (const sourceType of ["script", "module"]) {
    try {
      return parse(text, { ecmaVersion: "latest", sourceType, allowHashBang: true });
    } catch {
      // If neither reading works, the browser will say what is wrong.
    }
  }
  return undefined;
}

function namesIn(pattern) {
  switch (pattern?.type) {
    case "Identifier": return [pattern];
    case "AssignmentPattern": return namesIn(pattern.left);
    case "RestElement": return namesIn(pattern.argument);
    case "ArrayPattern": return pattern.elements.flatMap(namesIn);
    case "ObjectPattern": return pattern.properties.flatMap((it) => namesIn(it.value ?? it));
    default: return [];
  }
}

/** The variables that a statement adds to its own block. */
function declaredBy(statement) {
  const node = statement.declaration ?? statement;
  if (node.type === "ImportDeclaration") {
    return node.specifiers.filter((it) => it.type === "ImportDefaultSpecifier").map((it) => ({ ...it.local, isBorrowed: true }));
  }
  if (node.type === "VariableDeclaration") return node.declarations.flatMap((it) => namesIn(it.id));
  return node.type.endsWith("Declaration") && node.id ? [node.id] : [];
}

class Instrumenter {
  edits = [];
  /** The functions that are open, innermost last, each with its variables. */
  #functions = [];
  #loops = 0;
  /** How many `await`s and `yield`s there have been. */
  #pauses = 0;

  constructor(host) {
    this.host = host;
  }

  #add(at, text) {
    const edit = { at, text };
    this.edits.push(edit);
    return edit;
  }

  #around(node, before, after, visit) {
    this.#add(node.start, before);
    const lasts = visit();
    this.#add(node.end, after);
    return lasts;
  }

  /** The file and line that a statement counts for, if it does. */
  #lineOf(node) {
    const { origin } = this.host;
    return origin.hasOwn(node.start) && !UNCOUNTED.includes((node.declaration ?? node).type) ? origin.lineOf(node.start) : undefined;
  }

  /** Each of these tells whether the node holds a function that may outlive its scope. */
  visit(node, parent) {
    const { origin } = this.host;
    if (!origin.hasOwn(node.start, node.end)) return false;
    if (origin.hasOwn(node.start)) this.host.see(node, parent);
    switch (node.type) {
      case "Program": return this.#function(node, node.body, []);
      case "FunctionDeclaration": case "FunctionExpression": case "ArrowFunctionExpression": {
        if (node.body.type === "BlockStatement") this.#function(node, node.body.body, node.params);
        else this.visit(node.body, node);
        return !(parent.type === "CallExpression" && AT_ONCE.test(parent.callee.property?.name ?? ""));
      }
      case "AwaitExpression": case "YieldExpression":
        this.#pauses++;
        return this.#children(node) || true;
      case "ClassDeclaration": case "ClassExpression": return this.#class(node, node.id ?? parent.id);
      case "BlockStatement": return this.#scope(node.body, node, this.#loops ? undefined : []);
      case "SwitchCase": return this.#statements(node.consequent, node, node.test ? this.visit(node.test, node) : false);
      case "VariableDeclaration":
        if (node.kind === "var" && !LOOPS.includes(parent.type)) this.#functions.at(-1).push(...declaredBy(node));
        return this.#children(node);
      case "ImportExpression": return this.#around(node, "$pp.wait(", ")", () => this.#children(node));
      case "NewExpression": return this.#construction(node, parent);
      default: return this.#children(node);
    }
  }

  #children(node) {
    const isLoop = LOOPS.includes(node.type);
    let lasts = false;
    for (const key in node) {
      const value = node[key];
      if (typeof value !== "object" || value === null) continue;
      const isBody = (isLoop && key === "body") || (node.type === "IfStatement" && key !== "test");
      if (isBody) lasts = this.#body(value, node, isLoop) || lasts;
      else for (const child of Array.isArray(value) ? value : [value]) lasts = (child?.type && this.visit(child, node)) || lasts;
    }
    return lasts;
  }

  /** The last loop to have gone round is where a game that hangs is stuck. */
  #body(body, parent, isLoop) {
    if (!this.host.origin.hasOwn(parent.start) || body.type === "FunctionDeclaration") return this.visit(body, parent);
    const lap = isLoop ? `$pp.loop=${this.host.loop(parent.start)};` : "";
    this.#loops += isLoop;
    const visit = () => (body.type === "BlockStatement" ? this.visit(body, parent) : this.#statements([body], parent, false));
    const lasts = this.#around(body, "{", `;${lap}}`, visit);
    this.#loops -= isLoop;
    return lasts;
  }

  #function(node, statements, params) {
    const [variables, loops] = [params.flatMap(namesIn).map((it) => ({ ...it, isParameter: true })), this.#loops];
    this.#functions.push(variables);
    this.#loops = 0;
    this.#scope(statements, node, variables);
    this.#loops = loops;
    this.#functions.pop();
  }

  #scope(body, node, variables) {
    const statements = body.filter((it) => !it.directive);
    if (!statements.length) return false;
    const [opening, depth] = [this.#add(statements[0].start, ""), this.#functions.length - 1];
    const isProgram = node.type === "Program";
    const lasts = this.#statements(statements, node, false);
    const declared = statements.filter((it) => it.kind !== "var").flatMap(declaredBy);
    const all = new Map([...(variables ?? []), ...declared].map((it) => [it.name, it]));
    const own = [...all.values()].filter((it) => this.host.origin.hasOwn(it.start));
    if (isProgram) opening.text = FALLBACK;
    if (variables && own.length && (lasts || isProgram)) {
      const cases = own.map(({ name }, place) => `case ${place}:return ${name};`).join("");
      const id = this.host.scope(own, isProgram ? 0 : depth + 1);
      opening.text += `$pp.scope(${id},$pp$=>{switch($pp$){${cases}}});`;
    }
    return lasts;
  }

  #statements(statements, parent, lastsSoFar) {
    const { coverage, file } = this.host;
    let [lasts, mark] = [lastsSoFar, undefined];
    for (const statement of statements) {
      const [line, pauses] = [this.#lineOf(statement), this.#pauses];
      if (line && mark === undefined) {
        mark = coverage.mark(`${file} ${line} ${statement.start}`);
        this.#add(statement.start, `$pp.ran[${mark}]=1;`);
      }
      if (line) coverage.add(mark, line);
      lasts = this.visit(statement, parent) || lasts;
      if (!STRAIGHT.includes(statement.type) || this.#pauses > pauses) mark = undefined;
    }
    return lasts;
  }

  /** A minifier's name for a class is no name for its entities. */
  #class(node, id) {
    const name = id?.name && this.host.origin.nameOf(id);
    if (name && name !== id.name) this.#add(node.body.start + 1, `static{$pp.kind(this,"${name}")}`);
    return this.#children(node);
  }

  /** `new Game().start()` leaves the game in no variable. */
  #construction(node, parent) {
    const name = node.callee.name ? this.host.origin.nameOf(node.callee) : node.callee.property?.name;
    const isKept = !["ExpressionStatement", "MemberExpression", "VariableDeclarator", "ArrowFunctionExpression", "SequenceExpression"].includes(parent.type);
    if (!name || isKept || BUILT_IN.test(name)) return this.#children(node);
    return this.#around(node, "$pp.made(", `,"${name}")`, () => this.#children(node));
  }
}

/**
 * The script's `text` with the additions, and what takes an offset in that back to the first. `host`
 * has the `file`, its `origin` and the `coverage`. It gives the id of each `loop(offset)` and
 * `scope(variables, depth)`, and gets to `see(node, parent)` each node of the game's own.
 */
export function instrument(text, tree, host) {
  const instrumenter = new Instrumenter(host);
  instrumenter.visit(tree);
  const edits = instrumenter.edits.filter((it) => it.text).sort((a, b) => a.at - b.at)
    .map(({ at, text: added }) => ({ at, added: ` /*<*/${added}/*>*/` }));
  const parts = edits.map(({ at, added }, place) => text.slice(edits[place - 1]?.at ?? 0, at) + added);
  const undo = (offset) => edits.reduce((left, { at, added }) => (left > at ? Math.max(left - added.length, at) : left), offset);
  return { text: parts.join("") + text.slice(edits.at(-1)?.at ?? 0), undo };
}
