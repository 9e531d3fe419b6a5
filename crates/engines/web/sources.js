// The game's pages and scripts: which are its own, what is added to them, and which lines have run.

import { Facts } from "./facts.js";
import { instrument, parseScript } from "./instrument.js";
import { attempt, remember } from "./patch.js";

const LIBRARY_FOLDER = /(^|\/)(node_modules|bower_components|vendors?|third[-_]?party|jsm|\.vite)\//i;
const LIBRARY_FILE = new RegExp("(^|/)(phaser|three|aframe|pixi|babylon|p5|jquery|zepto|lodash|underscore|howler|matter|cannon|ammo|planck|"
  + "box2d|kaboom|kaplay|kontra|excalibur|melonjs|crafty|createjs|easeljs|react|vue|gsap|tween\\w*|hammer|modernizr|require|bootstrap|super-hands|"
  + "orbitcontrols|gltfloader)([-.](?!game|main|app)[\\w.-]*)?\\.m?js$", "i");
/** Some games are named for their framework, as `three-in-a-row.js` is. No framework is this short. */
const SHORTEST_LIBRARY = 12_000;
/** A longer script has its libraries in it. */
const LONGEST_OWN = 250_000;
const OF_THREE = /__THREE_DEVTOOLS__|THREE\.WebGLRenderer/;
const MOST_STATEMENTS = 1 << 20;
const HOOK = "<script>top.playproof.adopt(window);document.currentScript.remove()</script>";
/** Comments and text that can't hold a script are matched only so as to pass over them. */
const SCRIPTS = /<!--[^]*?-->|<(textarea|style)\b[^]*?<\/\1|(<script\b(?:"[^"]*"|'[^']*'|[^>])*>)([^]*?)(?=<\/script)/gi;

export class Sources {
  facts = new Facts();
  /** Each scope's variables and depth, by its id. */
  scopes = [];
  /** A flag for each statement, which the game's code sets. */
  ran = new Uint8Array(MOST_STATEMENTS);
  /** Whether the game's own code looks at what it has drawn. */
  readsPixels = false;
  readsGlPixels = false;
  /** Whether it draws its things around their `x` and `y`, as opposed to from there. */
  centresThings = false;
  usesThree = false;
  hasBundle = false;
  #folder;
  #prepared = new Map();
  #texts = new Map();
  #statements = [];
  #unrun = [];
  #unlisted = new Map();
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

  isOwn(file) {
    return this.#texts.has(file);
  }

  /** The file and line where the game's own source first has this text. */
  placeOf(needle) {
    for (const [file, text] of needle ? this.#texts : []) {
      const at = text.indexOf(needle);
      if (at >= 0) return `${file}:${text.slice(0, at).split("\n").length}`;
    }
    return undefined;
  }

  placeOfStatement(id) {
    return this.#statements[id]?.join(":");
  }

  foreignImports() {
    return [...this.#imports];
  }

  /** The text to serve in place of a file's, or nothing if it is served as it is. */
  prepare(address, isPage, text) {
    const file = this.nameOf(address);
    const versions = remember(this.#prepared, file, () => new Map());
    return remember(versions, text, () => (isPage ? this.#page(file, text) : this.#file(file, text)));
  }

  #file(file, text) {
    this.usesThree ||= OF_THREE.test(text);
    if (LIBRARY_FOLDER.test(file) || (LIBRARY_FILE.test(file) && text.length > SHORTEST_LIBRARY)) return null;
    this.#texts.set(file, text);
    return this.#script(file, text, 0);
  }

  #page(file, text) {
    this.#texts.set(file, text);
    const prepared = text.replace(SCRIPTS, (whole, _, tag, code, at) => {
      if (!tag) return whole;
      const type = /\stype\s*=\s*["']?([^"'\s>]*)/i.exec(tag)?.[1] ?? "";
      if (type === "importmap") for (const [url] of code.matchAll(/https?:[^"]+/g)) this.#imports.add(url);
      // A script that runs whenever it has come would make runs differ.
      const steady = tag.replace(/(\s)async\b/i, "$1defer").replace(/(\s)integrity=/i, "$1data-integrity=");
      const lines = text.slice(0, at + tag.length).split("\n").length - 1;
      return steady + (/^(|module|.*(java|ecma)script)$/i.test(type) && code.trim() ? this.#script(file, code, lines) : code);
    });
    const open = prepared.replace(/http-equiv(?=\s*=\s*["']?content-security-policy)/gi, "data-equiv").replace(/(<link\b[^>]*\s)integrity=/gi, "$1data-integrity=");
    return open.replace(/^\uFEFF?(\s*(<!--[^]*?-->\s*|<\?xml[^>]*>\s*)*<!doctype[^>]*>)?/i, (start) => start + HOOK);
  }

  #script(file, text, linesBefore) {
    const tree = parseScript(text);
    if (!tree) return text;
    const isBundle = text.length > LONGEST_OWN;
    this.hasBundle ||= isBundle;
    this.usesThree ||= OF_THREE.test(text);
    for (const { source } of tree.body) if (/^https?:/.test(source?.value)) this.#imports.add(source.value);
    if (!isBundle) {
      this.readsPixels ||= /getImageData|toDataURL|\bloadPixels/.test(text);
      this.readsGlPixels ||= /readPixels|readRenderTargetPixels/.test(text);
      this.centresThings ||= /(Rect|Image)\([^)]*\.x\s*-\s*[\w.]+\.(w|width|size)\s*(\/\s*2|\*\s*0?\.5)/.test(text);
    }
    this.facts.begin(text);
    return instrument(text, tree, {
      isBundle,
      see: isBundle ? () => {} : (node, parent) => this.facts.see(node, parent),
      scope: (variables, depth) => this.scopes.push({ variables, depth, isOfBundle: isBundle }) - 1,
      statement: (line) => {
        remember(this.#unlisted, file, () => new Set()).add(linesBefore + line);
        this.#unrun.push(this.#statements.length);
        return this.#statements.push([file, linesBefore + line]) - 1;
      },
    });
  }

  /** Forgets what ran while the page was only being looked at. */
  forgetRuns() {
    this.ran.fill(0);
  }

  /** The lines that could run and those that have, less what has been told before. */
  takeCoverage() {
    const lines = new Map();
    this.#unrun = this.#unrun.filter((id) => {
      const [file, line] = this.#statements[id];
      return !(this.ran[id] && remember(lines, file, () => new Set()).add(line));
    });
    const listed = (files) => Object.fromEntries([...files].sort().map(([file, all]) => [file, [...all].sort((a, b) => a - b)]));
    const code = listed(this.#unlisted);
    this.#unlisted.clear();
    return { code, lines: listed(lines) };
  }
}
