// The game's requests: which of its own files are missing, and what it wanted from other hosts.
// The browser's proxy is what keeps it offline. This only takes note.

import { answer, canAnswer, forgetAnswer, installFiles, keptFile, responseOf } from "./files.js";
import { attempt, firstOf, remember, swallow, wrap, wrapProperty } from "./patch.js";

const MISSING = [404, 410];
/** A-Frame takes its hands' models from its own host, and colliders do nothing on a hand that has none. */
const HAND_MODEL = /^https:\/\/cdn\.aframe\.io\/controllers\/hands\//;
const GESTURES = ["Open", "Point", "Point + Thumb", "Fist", "Hold", "Thumb Up"];
const EMPTY_HAND = JSON.stringify({
  asset: { version: "2.0" }, scene: 0, scenes: [{ nodes: [0] }], nodes: [{}],
  animations: GESTURES.map((name) => ({ name, channels: [], samplers: [] })),
});

const isKept = (game, url) => game.isLocal && url.startsWith(`${location.origin}/`);

export function installNetwork(win, episode) {
  const absolute = (url) => attempt(() => new URL(url, win.document.baseURI).href) ?? "";
  installFetch(win, episode, absolute);
  installRequests(win, episode, absolute);
  installFiles(win);
  installImages(win, episode);
  installElements(win, episode);
  installConnections(win, episode, absolute);
  installWorkers(win, episode, absolute);
}

function installFetch(win, { loading, failures, game }, absolute) {
  wrap(win, "fetch", (fetch) => (input, options) => {
    const [url, asker] = [absolute(input?.url ?? input), new win.Error()];
    const isRead = (options?.method ?? input?.method ?? "GET").toUpperCase() === "GET";
    const isBlocked = !failures.isOwn(url) && !game.allowsNetwork;
    if (isBlocked && HAND_MODEL.test(url)) return loading.gate(win, win.Promise.resolve(new win.Response(EMPTY_HAND)));
    const ask = () => fetch.call(win, input, options);
    const response = isBlocked ? win.Promise.reject(new win.TypeError("Failed to fetch"))
      : isRead && isKept(game, url) && !(options?.signal ?? input?.signal)?.aborted ? keptFile(url).then((it) => (it ? responseOf(win, it, url) : ask())) : ask();
    return loading.gate(win, response.then(
      (it) => {
        if (isRead && MISSING.includes(it.status)) failures.miss(url, { asker });
        return it;
      },
      (error) => {
        if (!failures.isOwn(url)) failures.block(url, { error });
        throw error;
      },
    ));
  });
}

/** One request is in flight at a time, since its events can't be held back. */
function installRequests(win, episode, absolute) {
  const [{ loading, failures, game }, opened, recoded] = [episode, new WeakMap(), new WeakSet()];
  wrap(win.XMLHttpRequest.prototype, "open", (open) => function (...args) {
    opened.set(this, { isRead: /^get$/i.test(args[0]), url: absolute(args[1]), waits: args.length > 2 && !args[2] });
    forgetAnswer(this);
    return open.apply(this, args);
  });
  wrap(win.XMLHttpRequest.prototype, "overrideMimeType", (override) => function (type) {
    if (/xml|charset=(?!utf-8)/i.test(type)) recoded.add(this);
    return override.call(this, type);
  });
  wrap(win.XMLHttpRequest.prototype, "send", (send) => function (body) {
    const [request, asker] = [opened.get(this), new win.Error()];
    const check = () => {
      if (request.isRead && MISSING.includes(this.status)) failures.miss(request.url, { asker });
      else if (this.readyState === 4 && !this.status && !failures.isOwn(request.url)) failures.block(request.url);
    };
    if (!request) return send.call(this, body);
    if (request.waits) {
      try {
        return send.call(this, body);
      } finally {
        check();
      }
    }
    this.addEventListener("readystatechange", check, true);
    const kept = request.isRead && isKept(game, request.url) && !recoded.has(this) && keptFile(request.url);
    loading.hold(async () => {
      const file = await kept;
      if (opened.get(this) !== request || this.readyState !== 1) return undefined;
      if (file && canAnswer(this, file)) return file;
      const ended = firstOf(this, ["loadend"]);
      send.call(this, body);
      return void (await ended);
    }, (file) => {
      for (const tell of file ? answer(win, this, file, request.url) : []) if (opened.get(this) === request) tell();
    });
  });
  wrap(win.XMLHttpRequest.prototype, "abort", (abort) => function () {
    opened.delete(this);
    return abort.call(this);
  });
}

/** The load under way of each picture that a script has given its address. */
const loads = new WeakMap();

/** A picture that the browser has kept would be there at once, so it too seems to load. */
function installImages(win, { loading, failures }) {
  const { prototype } = win.HTMLImageElement;
  const begin = (image) => {
    if (image.loading === "lazy" || !image.getAttribute("src")) return;
    const load = remember(loads, image, () => {
      swallow(image, ["load", "error"], (event) => loads.get(image).finish(event.type));
      return {};
    });
    load.finish?.();
    const [url, asker] = [image.src, new win.Error()];
    const ended = (load.pending = new Promise((resolve) => (load.finish = (type) => void resolve(type))));
    loading.hold(() => ended, (type) => {
      if (load.pending !== ended) return;
      load.pending = undefined;
      if (type === "error") failures.miss(url, { asker, lack: "is missing, or is no picture" });
      image.dispatchEvent(new win.Event(type));
    }, true);
  };
  wrapProperty(prototype, "src", {
    set(image, url, set) {
      loads.get(image)?.finish();
      if (loads.has(image)) loads.get(image).pending = undefined;
      set(url);
      begin(image);
    },
  });
  prototype.setAttribute = function (name, value) {
    if (name === "src") this.src = value;
    else win.Element.prototype.setAttribute.call(this, name, value);
  };
  const unloaded = { complete: false, naturalWidth: 0, naturalHeight: 0, width: 0, height: 0 };
  for (const [name, value] of Object.entries(unloaded)) {
    const get = (image, real) => (loads.get(image)?.pending && !image.hasAttribute(name) ? value : real());
    wrapProperty(prototype, name, { get });
  }
}

function installElements(win, episode) {
  const { loading, failures } = episode;
  win.addEventListener("error", ({ target, isTrusted }) => {
    const tag = target.localName;
    if (!isTrusted || !(tag === "script" || tag === "img" || (tag === "link" && target.rel === "stylesheet"))) return;
    if (target.type === "module") return loading.track(explainModule(win, episode, target));
    if (target.getAttribute(tag === "link" ? "href" : "src")) failures.miss(target.src ?? target.href, { isScript: tag === "script" });
  }, true);

  // Scripts that the game adds run in the order in which it added them.
  const made = new WeakSet();
  wrapProperty(win.HTMLScriptElement.prototype, "async", { set: (_, __, set) => set(false) });
  wrap(win.Document.prototype, "createElement", (create) => function (...args) {
    const element = create.apply(this, args);
    if (element.localName === "script") element.async = false;
    if (element.localName === "script" || element.localName === "link") made.add(element);
    return element;
  });
  episode.onAdded.push((element) => {
    const isScript = element.src && /^(|module|.*script)$/i.test(element.type) && !element.noModule;
    const isLoading = element.localName === "img"
      ? !loads.has(element) && episode.hasLoaded && element.src && element.loading !== "lazy" && !isComplete.call(element)
      : made.delete(element) && (isScript || (element.href && element.rel === "stylesheet"));
    if (isLoading) loading.track(firstOf(element, ["load", "error"]), element.localName === "img");
  });
}

const isComplete = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "complete").get;

/** A module's error event doesn't say which of its imports is at fault. */
async function explainModule(win, { failures, game }, script) {
  const foreign = game.sources.foreignImports().find((url) => !failures.isOwn(url));
  checkResources(win, failures);
  if (script.src && !failures.isOwn(script.src)) failures.block(script.src, { isScript: true });
  else if (foreign) failures.lack(foreign, "a module imports it");
  else if (/\.(tsx?|jsx)(\?|$)/.test(script.src) && game.isLocal) failures.refuse(`${game.sources.nameOf(script.src)} is source that no browser can run. Build the game, and name the page that is built, such as dist/index.html`);
  else failures.miss(script.src || win.location.href, { lack: "can't be loaded as a module, or imports one that can't" });
}

/** A font would come when it is first needed, in real time, and move the text. One that is never needed may be missing. */
export async function loadFonts(win, failures) {
  const { fonts } = win.document;
  await fonts.ready;
  checkResources(win, failures);
  const unused = [...fonts].filter((it) => it.status === "unloaded" && /^U\+0+-/.test(it.unicodeRange));
  if (!unused.length) return;
  await Promise.allSettled(unused.map((it) => FontFace.prototype.load.call(it)));
  win.performance.clearResourceTimings();
}

/** Finds the missing files that no event tells of, such as a style sheet's pictures. */
export function checkResources(win, failures) {
  for (const { name, responseStatus, initiatorType } of win.performance.getEntriesByType("resource")) {
    if (["fetch", "xmlhttprequest", "beacon"].includes(initiatorType)) continue;
    if (failures.isOwn(name) ? MISSING.includes(responseStatus) : !responseStatus && initiatorType === "css") failures.miss(name);
  }
}

function installConnections(win, { failures, clock, game }, absolute) {
  if (game.allowsNetwork) return;
  win.Navigator.prototype.sendBeacon = (url) => {
    if (!failures.isOwn(absolute(url))) failures.block(absolute(url));
    return true;
  };
  for (const name of ["WebSocket", "EventSource"]) {
    win[name] = new Proxy(win[name], {
      construct(Real, args, kind) {
        const [url, connection] = [absolute(args[0]), Reflect.construct(Real, args, kind)];
        if (failures.isOwn(url)) return connection;
        failures.block(url);
        swallow(connection, ["error", "close"]);
        clock.after(0, () => {
          connection.dispatchEvent(new win.Event("error"));
          connection.dispatchEvent(new win.CloseEvent("close", { code: 1006 }));
        });
        return connection;
      },
    });
  }
}

/** What a worker throws reaches the window, unless the game listens for it. That its file is missing never does. */
function installWorkers(win, { loading, failures, game, workers }, absolute) {
  win.Worker = new Proxy(win.Worker, {
    construct(Real, args, kind) {
      const [url, asker] = [absolute(args[0]), new win.Error()];
      if (isKept(game, url)) loading.hold(() => keptFile(url), (file) => file || failures.miss(url, { asker }));
      return workers.follow(Reflect.construct(Real, args, kind));
    },
  });
}
