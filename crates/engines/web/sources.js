// The game's pages and scripts: which are its own, and what is added to them.

import { Coverage } from "./coverage.js";
import { disguised } from "./disguise.js";
import { Facts } from "./facts.js";
import { instrument, parseScript } from "./instrument.js";
import { isLibrary } from "./libraries.js";
import { Origin, lineStarts, sourceMapOf } from "./origin.js";
import { attempt, remember } from "./patch.js";

const OF_THREE = /__THREE_DEVTOOLS__|THREE\.WebGLRenderer/;
const HOOK = "<script>top.playproof.adopt(window);document.currentScript.remove()</script>";
/** Comments and text that can't hold a script are matched only so as to pass over them. */
const SCRIPTS = /<!--[^]*?-->|<(textarea|style)\b[^]*?<\/\1|(<script\b(?:"[^"]*"|'[^']*'|[^>])*>)([^]*?)(?=<\/script)/gi;

export class Sources {
  facts = new Facts();
  /** Each scope's variables and depth, by its id. */
  scopes = [];
  coverage = new Coverage();
  /** Whether the game's own code looks at what it has drawn. */
  readsPixels = false;
  readsGlPixels = false;
  /** Whether it draws its things around their `x` and `y`, as opposed to from there. */
  centresThings = false;
  usesThree = false;
  /** Whether it may have code that can't be told from a library's, or that it makes as it runs. */
  hasUnseenCode = false;
  #folder;
  #prepared = new Map();
  #pages = new Map();
  /** For each script file: its `origin`, the `text` that was served, and what will `undo` an offset in that. */
  #scripts = new Map();
  #loops = [];
  #isSettled = false;
  #imports = new Set();

  constructor(url) {
    this.#folder = new URL(".", url).pathname.split("/").slice(0, -1);
  }

  /** The path of an address from the page's folder. */
  nameOf(url) {
    const { pathname, origin, href } = new URL(url, location.origin);
    if (origin !== location.origin) return href;
    const parts = pathname.replace(/\/$/, "/index.html").split("/");
    const shared = this.#folder.findIndex((part, at) => part !== parts[at]);
    const way = shared < 0 ? parts.slice(this.#folder.length) : [...this.#folder.slice(shared).fill(".."), ...parts.slice(shared)];
    return attempt(decodeURIComponent, way.join("/")) ?? way.join("/");
  }

  /** The `place` of a stack's frame as the game's author knows it, and whether it `isOwn`. */
  frameAt(url, row, column) {
    const file = this.nameOf(url);
    const script = this.#scripts.get(file);
    if (!script) return { place: `${file}:${row}`, isOwn: this.#pages.has(file) };
    const at = script.undo((script.starts ??= lineStarts(script.text))[row - 1] + column - 1);
    return { place: script.origin.placeOf(at), isOwn: script.origin.hasOwn(at) };
  }

  /** The file and line where the game's own source first has this text. */
  placeOf(needle) {
    const inOrder = (files) => (needle ? [...files].sort(([a], [b]) => (a < b ? -1 : 1)) : []);
    for (const [file, text] of inOrder(this.#pages)) {
      const at = text.indexOf(needle);
      if (at >= 0) return `${file}:${text.slice(0, at).split("\n").length}`;
    }
    for (const [, { origin }] of inOrder(this.#scripts)) {
      const at = origin.find(needle);
      if (at !== undefined) return origin.placeOf(at);
    }
    return undefined;
  }

  placeOfLoop(id) {
    return this.#loops[id]?.();
  }

  /** From now on a new script doesn't change how things are seen, or an episode would depend on those before it. */
  settle() {
    this.#isSettled = true;
    this.facts.settle();
    this.coverage.forget();
  }

  foreignImports() {
    return [...this.#imports];
  }

  /** The text to serve in place of a file's, or nothing if it is served as it is. */
  prepare(address, isPage, text) {
    const file = this.nameOf(address);
    const versions = remember(this.#prepared, file, () => new Map());
    return remember(versions, text, () => (isPage ? this.#page(file, text) : this.#file(address, file, text)));
  }

  async #file(address, file, text) {
    this.usesThree ||= OF_THREE.test(text);
    if (isLibrary(file, text.length)) return disguised(text) === text ? null : disguised(text);
    const script = this.#script(file, text, { map: await sourceMapOf(address, file, text) });
    if (script) this.#scripts.set(file, script);
    return script?.text;
  }

  #page(file, text) {
    this.#pages.set(file, text);
    const prepared = text.replace(SCRIPTS, (whole, _, tag, code, at) => {
      if (!tag) return whole;
      const type = /\stype\s*=\s*["']?([^"'\s>]*)/i.exec(tag)?.[1] ?? "";
      if (type === "importmap") for (const [url] of code.matchAll(/https?:[^"]+/g)) this.#imports.add(url);
      // A script that runs whenever it has come would make runs differ.
      const steady = tag.replace(/(\s)async\b/i, "$1defer").replace(/(\s)integrity=/i, "$1data-integrity=");
      const lines = text.slice(0, at + tag.length).split("\n").length - 1;
      return steady + (/^(|module|.*(java|ecma)script)$/i.test(type) && code.trim() ? this.#script(file, code, { linesBefore: lines })?.text ?? code : code);
    });
    const open = prepared.replace(/http-equiv(?=\s*=\s*["']?content-security-policy)/gi, "data-equiv").replace(/(<link\b[^>]*\s)integrity=/gi, "$1data-integrity=");
    return open.replace(/^\uFEFF?(\s*(<!--[^]*?-->\s*|<\?xml[^>]*>\s*)*<!doctype[^>]*>)?/i, (start) => start + HOOK);
  }

  #script(file, written, whence) {
    const text = disguised(written);
    const tree = parseScript(text);
    if (!tree) return undefined;
    const origin = new Origin(file, text, tree, whence);
    const own = origin.ownText;
    this.usesThree ||= OF_THREE.test(text);
    for (const { source } of tree.body) if (/^https?:/.test(source?.value)) this.#imports.add(source.value);
    this.readsPixels ||= /getImageData|toDataURL|\bloadPixels/.test(own);
    this.readsGlPixels ||= /readPixels|readRenderTargetPixels/.test(own);
    if (!this.#isSettled) {
      this.hasUnseenCode ||= (origin.isBundle && !whence.map) || /\beval\(/.test(own);
      this.centresThings ||= /(Rect|Image)\([^)]*\.x\s*-\s*[\w.]+\.(w|width|size)\s*(\/\s*2|\*\s*0?\.5)/.test(own);
    }
    this.facts.begin(text, origin);
    const variable = (id) => ({ name: origin.nameOf(id), spelling: id.name, isBorrowed: id.isBorrowed, isParameter: id.isParameter, place: () => origin.placeOf(id.start) });
    return {
      origin,
      ...instrument(text, tree, {
        file,
        origin,
        coverage: this.coverage,
        see: (node, parent) => this.facts.see(node, parent),
        scope: (variables, depth) => this.scopes.push({ variables: variables.map(variable), depth }) - 1,
        loop: (at) => this.#loops.push(() => origin.placeOf(at)) - 1,
      }),
    };
  }
}
