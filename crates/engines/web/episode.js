// One run of the game, in a frame of its own. A new frame is the whole of a reset.

import { Animations } from "./animations.js";
import { installAudio } from "./audio.js";
import { findButton } from "./buttons.js";
import { Canvases } from "./canvas.js";
import { Clock } from "./clock.js";
import { installDisguise } from "./disguise.js";
import { Elements } from "./elements.js";
import { Entities } from "./entities.js";
import { Failure, Failures } from "./failures.js";
import { Devices, PRESSES, Refusal } from "./input.js";
import { Loading, messagesDelivered } from "./loading.js";
import { checkResources, installNetwork, loadFonts } from "./network.js";
import { Observer } from "./observer.js";
import { nextTask, swallow, within } from "./patch.js";
import { Phaser } from "./phaser.js";
import { installPlatform } from "./platform.js";
import { Random } from "./random.js";
import { Scopes } from "./scopes.js";
import { Storage } from "./storage.js";
import { Three } from "./three.js";
import { Watches } from "./watches.js";
import { Workers } from "./workers.js";
import { Headset, XR_ACTIONS } from "./xr/headset.js";

/** How many frames a framework may take to show its first scene. A-Frame waits 3 s for a file. */
const LONGEST_START = 400;
/** The real milliseconds within which a page that the game has asked for begins to load. */
const TIME_TO_LEAVE = 3000;
const LOADERS = "img, audio, video, source, script, link";

export class Episode {
  loading = new Loading();
  devices = new Devices();
  storage = new Storage();
  workers = new Workers();
  observer = new Observer(this);
  /** What belongs to the present document, which the game may replace. */
  page;
  hasLoaded = false;
  hasQuit = false;
  /** Each step's command, in runs. */
  history = [];
  steps = 0;
  draws = false;
  drawsGl = false;
  /** Each is told of every element with a file to load that is added to the document. */
  onAdded = [];
  #arrival;

  constructor(game, seed, isForPicture = false) {
    Object.assign(this, { game, seed, isForPicture, draws: isForPicture });
    this.random = new Random(seed);
    this.clock = new Clock(this.random);
    this.failures = new Failures(game, this.clock);
    this.frame = document.createElement("iframe");
    this.frame.sandbox = "allow-scripts allow-same-origin allow-forms";
  }

  /** Loads the page, and plays until it has something to show. */
  async start() {
    this.expectPage(this.game.url);
    this.frame.addEventListener("load", () => this.#arrival?.begun.resolve(false));
    this.frame.src = this.game.url;
    document.body.append(this.frame);
    await this.#settle();
    for (let left = LONGEST_START, isStarting = true; isStarting && left > 0 && !this.failures.first; left--) {
      const loads = this.loading.count;
      await this.#playFrame();
      const { phaser, three, headset } = this.page;
      isStarting = phaser.isStarting || three.isStarting || headset?.isStarting || (this.loading.count > loads && this.clock.frame < 10);
    }
  }

  close() {
    this.frame.remove();
    this.storage.clear();
  }

  /** Says that the frame is about to load another document. */
  expectPage(url) {
    this.#arrival = { url, begun: Promise.withResolvers(), loaded: Promise.withResolvers() };
  }

  /** Takes over a document's window. It is called before any script of the game's. */
  adopt(win) {
    const arrival = this.#arrival ?? (this.expectPage(win.location.href), this.#arrival);
    [this.onAdded, this.hasLoaded] = [[], false];
    swallow(win, ["load"], (event) => event.target === win.document && void arrival.loaded.resolve());
    for (const part of [this.failures, this.random, this.clock, this.loading, this.storage, this.workers]) part.install(win);
    for (const install of [installNetwork, installAudio, installPlatform, installDisguise]) install(win, this);
    const page = { win, devices: this.devices, run: runnerIn(win), animations: new Animations(win, this.clock), elements: new Elements(win) };
    Object.assign(page, { canvases: new Canvases(win, this), phaser: new Phaser(win), three: new Three(win) });
    this.devices.install(win);
    if (this.game.xr) page.headset = new Headset(page, this);
    page.scopes = new Scopes(win, this);
    page.watches = new Watches(win, this.game.watches, page.scopes, page.phaser.helpers);
    page.entities = new Entities(page, this.game);
    new win.MutationObserver(ownedBy(win, (records) => {
      page.animations.notice();
      page.elements.notice();
      for (const { type, addedNodes } of records) for (const it of type === "childList" ? addedNodes : []) this.#welcome(it);
    })).observe(win.document, { subtree: true, childList: true, attributes: true, characterData: true });
    this.page = page;
    arrival.begun.resolve(true);
  }

  #welcome(node) {
    if (!node.matches) return;
    for (const element of node.firstElementChild ? [node, ...node.querySelectorAll(LOADERS)] : [node]) {
      if (element.matches(LOADERS)) for (const follow of this.onAdded) follow(element);
    }
  }

  /** Lets all that is under way finish, in no virtual time. */
  async #settle() {
    while (this.#arrival || this.loading.isBusy) {
      if (this.#arrival) await this.#arrive(this.#arrival);
      await this.loading.settle(this.page.run);
      this.page.elements.notice();
      if (!this.#arrival) return;
    }
  }

  /** The game's `load` event comes after its pictures', as it does in a browser. */
  async #arrive(arrival) {
    const isCalledOff = this.page && !(await within(TIME_TO_LEAVE, arrival.begun.promise));
    if (!isCalledOff && !(await arrival.begun.promise)) {
      const file = this.game.sources.nameOf(arrival.url);
      throw this.page
        ? new Failure("crash", `the game went to ${file}, which is missing or is no page`)
        : new Failure("start", `there is no page at ${arrival.url}. Is its server running, and does it stay on that address?`);
    }
    if (!isCalledOff) await Promise.race([arrival.loaded.promise, this.#replaced(arrival)]);
    if (this.#arrival !== arrival) return;
    this.#arrival = undefined;
    if (isCalledOff) return;
    const { win, run, scopes } = this.page;
    await nextTask();
    await this.loading.settle(run, true);
    win.focus();
    win.document.querySelector("[autofocus]")?.focus();
    await loadFonts(win, this.failures);
    this.hasLoaded = true;
    this.devices.readsMouse ||= this.devices.hears(...PRESSES);
    checkResources(win, this.failures);
    this.failures.checkFramework(win);
    run(() => win.dispatchEvent(new win.Event("load")));
    await nextTask();
    scopes.findGlobals();
  }

  /** Resolves if the page sends the frame elsewhere before it has loaded. */
  async #replaced(arrival) {
    while (this.#arrival === arrival) await within(50, arrival.loaded.promise).then((has) => has && new Promise(() => {}));
  }

  async #runAll(callbacks) {
    const { page } = this;
    for (const callback of callbacks) {
      if (this.page !== page || this.failures.first) return;
      page.run(callback);
      await nextTask();
      if (this.#arrival || this.loading.isBusy) await this.#settle();
    }
  }

  async #playFrame() {
    // A link may lead to another page, which has to be entered too.
    if (this.page.headset?.isStarting) await this.#runAll([() => this.page.headset.enter()]);
    this.page.headset?.advance();
    await this.#runAll(this.clock.advance());
    if (this.page.animations.isMoving) this.page.elements.notice();
    await this.#runAll(this.page.animations.advance());
    if (this.devices.heard.has("message")) await messagesDelivered();
    if (this.workers.isAwaited) await this.workers.awaitFrame().then(nextTask);
    this.page.headset?.follow();
  }

  /** Plays one step, and tells why its command was refused, if it was. */
  async step(command) {
    const last = this.history.at(-1);
    const isSame = last && (last.command === command || JSON.stringify(last.command) === JSON.stringify(command));
    if (isSame) last.repeat++;
    else this.history.push({ command, repeat: 1 });
    let events, refusal;
    try {
      const { action, args = [] } = command ?? {};
      if (action in XR_ACTIONS) this.page.headset.command(action, args);
      events = action === "press" ? this.devices.plan("click", findButton(this.page, args[0])) : this.devices.plan(action, args);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      [events, refusal] = [this.devices.plan(), error.message];
    }
    if (!isSame || (command && command.action !== "keys")) this.page.elements.notice();
    if (!this.hasQuit) {
      await this.#runAll(events);
      await this.#playFrame();
    }
    this.observer.follow(++this.steps);
    return refusal;
  }

  /** A rejected promise is told of a task later, and a style sheet's file whenever it is needed. */
  async finish() {
    await nextTask();
    checkResources(this.page.win, this.failures);
    if (this.failures.first) throw this.failures.first;
  }
}

/** The same callback as a function of the game's. An element gets its class from whoever is first handed it. */
const ownedBy = (win, callback) => new win.Function("call", "return (given) => { call(given) }")(callback);

/** Calls back from an event of the game's window, so that the browser reports what is thrown as its own. */
function runnerIn(win) {
  let next;
  const bell = new win.EventTarget();
  bell.addEventListener("ring", ownedBy(win, () => next()));
  return (callback) => {
    next = callback;
    bell.dispatchEvent(new Event("ring"));
  };
}
