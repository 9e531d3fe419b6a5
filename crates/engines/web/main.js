// Answers the protocol for a web game. The host sets it up through `playproof`, and then relays each request over a socket.

import { kindsOf } from "./entities.js";
import { Episode } from "./episode.js";
import { Failure } from "./failures.js";
import { AGENT, AGENT_FIELDS } from "./observer.js";
import { attempt } from "./patch.js";
import { SCREEN } from "./platform.js";
import { Sources } from "./sources.js";
import { Values } from "./values.js";
import { SPECIAL, checkWatches } from "./watches.js";
import { POSTURES } from "./xr/body.js";
import { XR_ACTIONS, XR_FIELDS } from "./xr/headset.js";

/** A picture is drawn over this many frames, since a game may paint only what has changed. */
const FRAMES_DRAWN = 600;
const FRAMES_DRAWN_IN_GL = 2;
const MOST_LINES_PRINTED = 2000;
/** What begins a message to the host that is no reply. */
const [OUTPUT, COMMAND] = [">", "!"];
const [TEXT, PLACE] = [(name) => [{ name, type: "text" }], ["x", "y"].map((name) => ({ name, type: "float" }))];
const ACTIONS = {
  keys: TEXT("names"), tap: TEXT("key"), hold: TEXT("key"), let_go: TEXT("key"),
  point: PLACE, click: PLACE, press: TEXT("label"), type: TEXT("text"),
};
const PARAMETERS = [
  { name: "allow_network", type: "bool", default: false },
  { name: "xr", type: "bool", default: false },
  { name: "posture", type: "text", choices: Object.keys(POSTURES), default: "standing" },
  { name: "play_area", type: "float", range: [0, 100], default: 6 },
];

/** The tester is told of a setting that doesn't fit once the game has described itself. */
function settingsOf(given) {
  const fits = ({ name, choices, default: usual }) => typeof given[name] === typeof usual && (choices?.includes(given[name]) ?? true);
  return Object.fromEntries(PARAMETERS.map((it) => [it.name, fits(it) ? given[it.name] : it.default]));
}

const usesMouse = (commands) => /click|point|press|mouse/.test(JSON.stringify(commands ?? ""));

/** What lasts from one episode to the next. */
class Game {
  values = new Values();
  watches = {};
  kinds = new Map();
  output = "";
  isMuted = false;
  #noted = new Set();
  #printed = 0;

  constructor(setup) {
    Object.assign(this, setup);
    this.sources = new Sources(setup.url);
  }

  /** Adds to the game's output, once. */
  note(line) {
    if (!this.#noted.has(line)) this.output += `playproof: ${line}\n`;
    this.#noted.add(line);
  }

  print(spell) {
    if (!this.isMuted && this.#printed++ < MOST_LINES_PRINTED) this.output += `${spell().toWellFormed()}\n`;
  }
}

class Session {
  #game;
  #episode;
  #loading;
  /** The episode's double that draws. It is kept, so that a film's next picture goes on from the last. */
  #twin;
  #id;
  #line;
  /** Takes the result of the command that the host was asked for. */
  #take;

  open(setup, address) {
    this.#game = new Game(setup);
    this.#line = new WebSocket(address);
    this.#line.onmessage = ({ data }) => (data[0] === COMMAND ? this.#take(JSON.parse(data.slice(1))) : this.#answer(data));
  }

  prepare(address, isPage, text) {
    return this.#game.sources.prepare(address, isPage, text);
  }

  /** A frame inside the game's own page is left in real time, and only its faults are followed. */
  adopt(win) {
    const holds = (outer, inner) => outer === inner || Array.from({ length: outer?.length }, (_, at) => outer[at]).some((it) => attempt(() => holds(it, inner)));
    const episode = [this.#episode, this.#loading, this.#twin].find((it) => it && holds(it.frame.contentWindow, win));
    if (episode?.frame.contentWindow === win) episode.adopt(win);
    else episode?.failures.install(win);
  }

  #answer(line) {
    const request = JSON.parse(line);
    this.#id = request.id;
    if (request.op === "reset") request.seed = /"seed":\s*(\d+)/.exec(line)[1];
    this.#serve(request).then((reply) => this.#reply(reply), (error) => this.#fail(error));
  }

  explainHang() {
    const { page } = this.#loading ?? this.#episode;
    const place = this.#game.sources.placeOfLoop(page?.scopes.hooks.loop);
    const cause = this.#loading ? "the page never finished loading; if it is only slow, raise --connect-timeout" : "the game never finished its frame";
    this.#fail(new Failure("hang", place ? `${cause}\nthe last loop to go round is at ${place}` : cause));
  }

  #reply(reply) {
    if (this.#game.output) this.#line.send(OUTPUT + this.#game.output);
    this.#line.send(JSON.stringify({ id: this.#id, ...reply }));
    this.#game.output = "";
  }

  #fail(error) {
    const isGames = error instanceof Failure;
    const message = isGames ? error.message : `Playproof's web engine failed: ${error?.stack ?? error}`;
    this.#reply({ error: message.toWellFormed(), fault: isGames ? error.fault : "protocol", insight: this.#game.sources.coverage.take() });
  }

  /** Has the host send a command of the debugging protocol. */
  #command(method, params = {}) {
    this.#line.send(COMMAND + JSON.stringify([method, params]));
    return new Promise((resolve) => (this.#take = resolve));
  }

  async #serve(request) {
    switch (request.op) {
      case "hello": return { protocol: 1, description: await this.#describe(request) };
      case "reset": return this.#reset(request.seed);
      case "step": return this.#step(request);
      case "skip": return this.#skip(request.steps);
      case "end": return this.#episode.finish();
      case "screenshot": return this.#episode ? this.#screenshot() : {};
      default: throw new Failure("protocol", `unknown operation \`${request.op}\``);
    }
  }

  async #start(episode) {
    this.#loading = episode;
    await episode.start().finally(() => (this.#loading = undefined));
    return episode;
  }

  /** Only a page that has run shows its scripts, and so its kinds. Its faults are the first reset's to report. */
  async #describe({ parameters = {}, watch = {} }) {
    const settings = settingsOf(parameters);
    const game = Object.assign(this.#game, { watches: watch, allowsNetwork: settings.allow_network, isMuted: true });
    if (settings.xr) game.xr = { posture: settings.posture, playArea: settings.play_area, runtime: await (await fetch("vendor/iwer.js")).text() };
    checkWatches(watch);
    const [width, height] = SCREEN;
    await this.#command("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
    await this.#command("Emulation.setFocusEmulationEnabled", { enabled: true });
    const trial = new Episode(game, "0");
    await this.#start(trial).catch((error) => {
      if (error.fault !== "crash") throw error;
    });
    trial.failures.take();
    const { win, three, phaser } = trial.page;
    const data = new Set([...win.document.querySelectorAll("body *")].flatMap((it) => Object.keys(it.dataset ?? {})));
    trial.close();
    game.sources.settle();
    Object.assign(game, { isMuted: false, is3d: settings.xr || (Boolean(game.sources.usesThree || three.world) && !phaser.game) });
    game.kinds = kindsOf(game, data, Boolean(phaser.game));
    const any = (names) => Object.fromEntries(names.map((name) => [name, "any"]));
    const element = (fields) => ({ fields: { ...any(fields), present: "bool" }, moves: true, has_position: { if: "present" } });
    return {
      name: game.sources.nameOf(game.url),
      version: game.version,
      agents: [AGENT],
      agent_fields: { ...AGENT_FIELDS, ...(game.xr && XR_FIELDS) },
      game_fields: any(Object.keys(watch).filter((name) => !SPECIAL.includes(name))),
      kinds: Object.fromEntries([...game.kinds].map(([name, fields]) => [name, name === "element" ? element(fields) : { fields: any(fields), moves: true }])),
      actions: { ...ACTIONS, ...(game.xr && XR_ACTIONS) },
      parameters: PARAMETERS,
      controls: { view: game.is3d ? "3d" : "2d", wins: "won" in watch, ...(game.xr && { xr: true }) },
      reach: game.xr ? 0.5 : game.is3d ? 0.25 : 1.5,
      body: true,
      skips: true,
      reusable: true,
      ends: true,
      screenshots: true,
    };
  }

  async #reset(seed) {
    this.#closeTwin();
    this.#episode?.close();
    this.#episode = undefined;
    if (!this.#game.isLocal) await this.#command("Network.clearBrowserCookies");
    const { observer } = (this.#episode = await this.#start(new Episode(this.#game, seed)));
    observer.follow(0);
    return { frame: observer.frame(false) };
  }

  async #step({ commands, insight }) {
    if (insight) this.#game.sources.coverage.beginStep();
    const why = await this.#episode.step(commands?.[AGENT]);
    return { frame: { ...this.#episode.observer.frame(insight), ...(why && { refused: [{ agent: AGENT, why }] }) } };
  }

  async #skip(steps) {
    this.#game.isMuted = true;
    for (const [at, { commands, repeat = 1 }] of steps.entries()) {
      // What the mouse is over may depend on what was last drawn.
      const hurried = usesMouse(commands) ? 0 : repeat - Number(at === steps.length - 1 || usesMouse(steps[at + 1].commands));
      for (let done = 0; done < repeat; done++) {
        this.#episode.page.phaser.hurry(done < hurried);
        await this.#episode.step(commands?.[AGENT]);
        if (this.#episode.failures.first) throw this.#episode.failures.first;
      }
    }
    this.#game.isMuted = false;
    this.#episode.observer.forgetLastFrame();
  }

  #closeTwin() {
    this.#twin?.close();
    this.#twin = undefined;
  }

  /** Nothing has been drawn, so a twin plays the same steps and draws the last of them. */
  async #screenshot() {
    const { seed, history, steps } = this.#episode;
    const twin = (this.#twin ??= new Episode(this.#game, seed, true));
    this.#game.isMuted = true;
    try {
      if (!twin.page) {
        twin.drawsGl = steps < FRAMES_DRAWN_IN_GL;
        await this.#start(twin);
        twin.observer.follow(0);
      }
      twin.page.win.focus();
      for (const command of history.flatMap((run) => Array(run.repeat).fill(run.command)).slice(twin.steps)) {
        const left = steps - twin.steps;
        Object.assign(twin, { draws: left <= FRAMES_DRAWN, drawsGl: left <= FRAMES_DRAWN_IN_GL });
        await twin.step(command);
      }
      twin.frame.style.opacity = 1;
      return { png: (await this.#command("Page.captureScreenshot")).data };
    } catch (error) {
      this.#closeTwin();
      if (error instanceof Failure) return {};
      throw error;
    } finally {
      twin.frame.style.opacity = "";
      this.#game.isMuted = false;
      this.#episode.page.win.focus();
    }
  }
}

globalThis.playproof = new Session();
