// Sound that is never heard, and lasts for its length in virtual time.

import { define, firstOf, remember, swallow, within, wrap } from "./patch.js";
import { hash } from "./random.js";

const SAMPLE_RATE = 44100;
const LOADED = ["loadstart", "durationchange", "loadedmetadata", "loadeddata", "canplay", "canplaythrough"];
const MEDIA_EVENTS = [...LOADED, "progress", "suspend", "stalled", "emptied", "abort", "error"];

/** These outlast an episode, since decoding is slow. */
const decoded = new Map();
const durations = new Map();

export function installAudio(win, episode) {
  installContexts(win, episode);
  installMedia(win, episode);
}

/** An offline context that is never rendered checks every call as a real one does, and costs nothing. */
function installContexts(win, { clock, loading }) {
  class AudioContext extends win.OfflineAudioContext {
    #state = "running";
    #start = clock.now;
    baseLatency = 0;
    outputLatency = 0;

    constructor(options) {
      super(2, 1, options?.sampleRate ?? SAMPLE_RATE);
    }

    #become(state) {
      this.#state = state;
      return win.Promise.resolve();
    }

    get state() { return this.#state; }
    get currentTime() { return (clock.now - this.#start) / 1000; }
    resume() { return this.#become("running"); }
    suspend() { return this.#become("suspended"); }
    close() { return this.#become("closed"); }
    getOutputTimestamp() { return { contextTime: this.currentTime, performanceTime: clock.now }; }
    createMediaElementSource() { return this.createGain(); }
    createMediaStreamSource() { return this.createGain(); }
    createMediaStreamDestination() { return Object.assign(this.createGain(), { stream: new win.MediaStream() }); }
  }
  win.AudioContext = win.webkitAudioContext = AudioContext;

  win.BaseAudioContext.prototype.decodeAudioData = function (bytes, onDone, onError) {
    const all = new Uint8Array(bytes);
    const sample = Array.from({ length: 512 }, (_, at) => all[Math.floor((at * all.length) / 512)]);
    const decode = () => new OfflineAudioContext(2, 1, this.sampleRate).decodeAudioData(all.slice().buffer);
    const sound = remember(decoded, `${this.sampleRate} ${all.length} ${hash(sample.join())}`, decode);
    const result = loading.gate(win, sound.then((it) => Object.setPrototypeOf(it, win.AudioBuffer.prototype)));
    if (onDone || onError) result.then(onDone, onError);
    return result;
  };
  wrap(win.OfflineAudioContext.prototype, "startRendering", (real) => function () {
    return loading.gate(win, real.call(this));
  });

  const endings = new WeakMap();
  const endAt = (node, time) => {
    if (!(node.context instanceof AudioContext) || endings.get(node)?.time <= time) return;
    clock.cancel(endings.get(node)?.timer);
    const timer = clock.after((time - node.context.currentTime) * 1000, () => node.dispatchEvent(new win.Event("ended")));
    endings.set(node, { time, timer });
  };
  wrap(win.AudioScheduledSourceNode.prototype, "stop", (stop) => function (when = 0) {
    stop.call(this, when);
    endAt(this, when);
  });
  wrap(win.AudioBufferSourceNode.prototype, "start", (start) => function (...args) {
    start.apply(this, args);
    const [when = 0, offset = 0, length = this.loop ? Infinity : this.buffer?.duration - offset] = args;
    const end = Math.max(when, this.context.currentTime) + length / this.playbackRate.value;
    if (Number.isFinite(end)) endAt(this, end);
  });
}

/** The length of a sound or a film in seconds, or nothing if its file isn't there. */
async function durationOf(url) {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) return undefined;
  const probe = new Audio(URL.createObjectURL(await response.blob()));
  await within(3000, firstOf(probe, ["loadedmetadata", "error"]));
  URL.revokeObjectURL(probe.src);
  return Number.isFinite(probe.duration) ? probe.duration : 1;
}

function installMedia(win, { clock, loading, failures, onAdded }) {
  const [prototype, players] = [win.HTMLMediaElement.prototype, new WeakMap()];
  const fire = (element, type) => element.dispatchEvent(new win.Event(type));
  const playerOf = (element) => remember(players, element, () => {
    swallow(element, MEDIA_EVENTS);
    return { position: 0, duration: NaN };
  });
  const positionOf = ({ position, since, duration }) =>
    (since === undefined ? position : (position + (clock.now - since) / 1000) % (duration || Infinity));
  const sourceOf = (element) => playerOf(element).url || element.getAttribute("src")
    || [...element.querySelectorAll("source[src]")].find((it) => !it.type || element.canPlayType(it.type))?.src;

  function seek(element, position, isPlaying) {
    const player = playerOf(element);
    clock.cancel(player.timer);
    Object.assign(player, { position, since: isPlaying ? clock.now : undefined, hasEnded: false });
    if (!isPlaying || !(player.duration > 0)) return;
    player.timer = clock.after((player.duration - position) * 1000, () => {
      if (element.loop) return;
      Object.assign(player, { position: player.duration, since: undefined, hasEnded: true });
      fire(element, "ended");
    });
  }

  function load(element) {
    const [player, source, asker] = [playerOf(element), sourceOf(element), new win.Error()];
    if (!source) return;
    const url = (player.loaded = new URL(source, win.document.baseURI).href);
    loading.hold(() => remember(durations, url, () => durationOf(url)), (duration) => {
      if (player.loaded !== url) return;
      if (duration === undefined) failures.miss(url, { asker });
      if (duration === undefined) return fire(element, "error");
      player.duration = duration;
      seek(element, player.position, element.autoplay || player.since !== undefined);
      for (const type of LOADED) fire(element, type);
    });
  }

  const property = (name, get, set) => define(prototype, name, function () {
    return get(playerOf(this), this);
  }, set);
  const address = (_, element) => (sourceOf(element) ? new URL(sourceOf(element), win.document.baseURI).href : "");
  property("src", address, function (url) {
    playerOf(this).url = String(url);
    load(this);
  });
  property("currentSrc", address);
  property("duration", (it) => it.duration);
  property("readyState", (it) => (it.duration >= 0 ? 4 : 0));
  property("networkState", (it) => (it.duration >= 0 ? 1 : 0));
  property("buffered", (it) => ({ length: it.duration >= 0 ? 1 : 0, start: () => 0, end: () => it.duration }));
  property("paused", (it) => it.since === undefined);
  property("ended", (it) => Boolean(it.hasEnded));
  property("currentTime", positionOf, function (position) {
    seek(this, Number(position), !this.paused);
  });
  prototype.load = function () {
    load(this);
  };
  prototype.play = function () {
    const player = playerOf(this);
    if (!player.loaded) load(this);
    if (this.paused) clock.after(0, () => ["play", "playing"].forEach((type) => fire(this, type)));
    seek(this, player.hasEnded ? 0 : positionOf(player), true);
    return win.Promise.resolve();
  };
  prototype.pause = function () {
    if (this.paused) return;
    seek(this, positionOf(playerOf(this)), false);
    clock.after(0, () => fire(this, "pause"));
  };
  prototype.cloneNode = function (isDeep) {
    const copy = win.Node.prototype.cloneNode.call(this, isDeep);
    if (playerOf(this).url) copy.src = playerOf(this).url;
    return copy;
  };
  win.Audio = new Proxy(win.Audio, {
    construct: (Real, [src], kind) => Object.assign(Reflect.construct(Real, [], kind), src === undefined ? {} : { src }),
  });
  onAdded.push((element) => {
    const media = element.localName === "source" ? element.parentNode : element;
    if (media instanceof win.HTMLMediaElement && !playerOf(media).loaded) load(media);
  });
}
