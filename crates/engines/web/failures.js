// What goes wrong in the game, with file and line, and what is only for lack of the network.

import { attempt, wrap } from "./patch.js";

const SLIPS = ["TypeError", "ReferenceError", "RangeError", "SyntaxError"];
/** What scripts from other hosts often define, though their addresses don't say so. */
const FROM_OTHER_HOSTS = /^(\$|_|_gaq|ga|gtag|dataLayer|fbq|FB|twttr|gapi|google|io|createjs|Howl|Vue|React)$/;
/** How libraries tell of a request that failed, without its address. */
const OF_LOADING = /XMLHttpRequest|status code|network ?error|(failed|unable) to (fetch|load)|error (loading|parsing font)/i;
const OF_SHADERS = /^THREE\.WebGL(Program|Shader): *(shader error|Shader couldn)/i;
const MOST_FRAMES = 10;

/** Ends the episode with an error reply. */
export class Failure extends Error {
  constructor(fault, message) {
    super(message);
    this.fault = fault;
  }
}

export class Failures {
  /** The first thing that has gone wrong since `take`. */
  first;
  #game;
  #clock;
  #frameOfLastBlock;
  #blocked = new Set();
  #blockedScripts = [];
  #missed = new Set();
  #excused = new WeakSet();

  constructor(game, clock) {
    [this.#game, this.#clock] = [game, clock];
  }

  /** A frame's `errors`. The page lives on after one, so the next episode needs no new browser. */
  take() {
    const { first } = this;
    this.first = undefined;
    if (first && first.fault !== "crash") throw first;
    return first ? [first.message.toWellFormed()] : [];
  }

  /** Whether an address is on the game's own server, or is no server's. */
  isOwn(url) {
    return !/^(https?|wss?):/.test(url) || new URL(url).host === location.host;
  }

  /** Says that the game couldn't have something from another host. `error` is what it is told. */
  block(url, { error, isScript } = {}) {
    if (Object(error) === error) this.#excused.add(error);
    if (isScript) this.#blockedScripts.push(url);
    else this.#frameOfLastBlock = this.#clock.frame;
    this.#blocked.add(url);
    this.#game.note(`${this.#game.allowsNetwork ? "not loaded" : "blocked"}: ${url.slice(0, 200)}`);
  }

  /** Says that a file didn't load. `asker` is an error that was made where the game asked for it. */
  miss(url, { asker, isScript, lack = "is missing" } = {}) {
    if (!this.isOwn(url)) return this.block(url, { isScript });
    if (!url.startsWith("http") || /\/favicon\.ico$/.test(url) || this.#missed.has(url)) return;
    this.#missed.add(url);
    const { sources } = this.#game;
    const file = sources.nameOf(url);
    const place = this.#frames(asker).find((it) => it.isOwn)?.place ?? sources.placeOf(file.split("/").pop());
    this.first ??= new Failure("crash", `${place ? `${place}: ` : ""}the game's file ${file} ${lack}`);
  }

  #frames(error) {
    const lines = String(attempt(() => error.stack) ?? "").split("\n");
    return lines.flatMap((line) => {
      const [, caller, url, row, column] = /^\s+at (?:(.*?) \()?.*?(https?:[^\s)]*?):(\d+):(\d+)\)?/.exec(line) ?? [];
      if (!url || url.includes("/__playproof__/")) return [];
      return [{ caller, ...this.#game.sources.frameAt(url, Number(row), Number(column)) }];
    });
  }

  #isForLackOfNetwork(error, text) {
    const source = attempt(() => error.target.currentSrc || error.target.src);
    const isOfFailedLoad = this.#frameOfLastBlock === this.#clock.frame && OF_LOADING.test(text);
    return isOfFailedLoad || this.#excused.has(error) || [...this.#blocked].some((url) => url === source || text.includes(url));
  }

  #report(what, error, thrownAt) {
    const text = attempt(() => (error.message ? `${error.name ?? "Error"}: ${error.message}` : undefined))
      ?? attempt(() => (typeof error === "string" ? error : JSON.stringify(error))) ?? String(error);
    if (this.#isForLackOfNetwork(error, text)) return;
    const bare = /Failed to resolve module specifier "([^"./][^"]*)"/.exec(text)?.[1];
    if (bare && this.#clock.frame === 0) return this.refuse(`the page imports "${bare}", which takes a bundler or an import map. Build the game, and name the page that is built, such as dist/index.html`);
    const name = /^ReferenceError: (\S+) is not defined/.exec(text)?.[1];
    const isFrom = (url) => FROM_OTHER_HOSTS.test(name) || (name.length > 2 && url.toLowerCase().includes(name.toLowerCase()));
    const needed = name && this.#blockedScripts.find(isFrom);
    const frames = this.#frames(error).slice(0, MOST_FRAMES);
    const place = (frames.find((it) => it.isOwn) ?? frames[0])?.place ?? thrownAt;
    const head = `${place ? `${place}: ` : ""}${what} ${text.replaceAll(`${location.origin}/`, "").slice(0, 2000)}`;
    if (needed) return this.lack(needed, head);
    const trace = frames.map((it) => `  at ${it.place}${it.caller ? ` in ${it.caller}` : ""}`);
    const lacking = this.#blockedScripts.map((url) => `the page ran without ${url}, which is on another host`);
    this.first ??= new Failure("crash", [head, ...trace, ...lacking].join("\n"));
  }

  /** The page can't run without a script from another host, so nothing is learnt about the game. */
  lack(url, sign) {
    const remedy = this.#game.allowsNetwork ? "It didn't load" : "Keep a copy beside the game, or set `allow_network = true`";
    this.refuse(`the page needs ${url}, from another host. ${remedy}\n${sign}`);
  }

  /** Says that this page is no game that could be played. */
  refuse(why) {
    this.first ??= new Failure("start", why);
  }

  /** A page whose framework never came would otherwise pass for a game that does nothing. */
  checkFramework(win) {
    const url = this.#blockedScripts.find((it) => /aframe/i.test(it));
    if (url && !win.AFRAME && win.document.querySelector("a-scene")) this.lack(url, "its <a-scene> never started");
  }

  /** A game may log an error that it has dealt with. A framework that logs one in its loop has caught what the game didn't. */
  #judgeLog(win, parts) {
    const error = parts.find((it) => it instanceof win.Error && !(it instanceof win.DOMException));
    if (!error) return void (typeof parts[0] === "string" && OF_SHADERS.test(parts[0]) && this.#report("logged", new win.Error(parts.join(" ").slice(0, 600))));
    const [isOwn, isByFramework] = [this.#frames(error).some((it) => it.isOwn), this.#frames(new win.Error())[0]?.isOwn === false];
    if (isByFramework ? isOwn || this.#clock.isDrawing : isOwn && SLIPS.includes(error.name)) this.#report("logged", error);
  }

  install(win) {
    win.Error.stackTraceLimit = 30;
    win.performance.setResourceTimingBufferSize(100_000);
    win.addEventListener("error", (event) => {
      if (event.target !== win || !event.isTrusted || event.message.startsWith("ResizeObserver")) return;
      const place = event.filename && this.#game.sources.frameAt(event.filename, event.lineno, event.colno).place;
      this.#report("uncaught", event.error ?? event.message, place);
    }, true);
    win.addEventListener("unhandledrejection", (event) => {
      const place = typeof event.reason === "string" ? this.#game.sources.placeOf(event.reason) : undefined;
      this.#report("a promise was rejected, and nothing caught it:", event.reason, place);
    }, true);
    for (const level of ["log", "info", "debug", "warn", "error"]) {
      wrap(win.console, level, () => (...parts) => {
        if (level === "error") this.#judgeLog(win, parts);
        this.#game.print(() => parts.map((it) => attempt(String, it)).join(" "));
      });
    }
  }
}
