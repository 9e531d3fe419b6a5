// Work that takes real time, such as loading a file. It takes no virtual time, and its results reach
// the game in the order in which they were asked for, so a slow disk changes nothing.

import { firstOf, nextTask, within, wrap } from "./patch.js";

/** The real milliseconds after which play goes on without a result, as from a long poll. */
const PATIENCE = 6000;
/** A game that asks again as soon as it is answered has to see time pass. */
const MOST_AT_ONCE = 3000;

export class Loading {
  /** How many pieces of work there have been. */
  count = 0;
  #held = [];
  #tracked = [];
  #wake = () => {};

  get isBusy() {
    return this.#held.length + this.#tracked.length > 0;
  }

  /** In its turn, waits for what `start` promises, and hands that to `deliver`. */
  hold(start, deliver = () => {}, delaysPage = false) {
    this.count++;
    this.#held.push({ start, deliver, delaysPage });
    for (const work of this.#tracked) work.isBehind = work.mayNeedOthers;
    this.#wake();
  }

  /** A promise of the game's that settles as `promise` does, in its turn. */
  gate(win, promise) {
    return new win.Promise((resolve, reject) => {
      const outcome = promise.then((value) => () => resolve(value), (error) => () => reject(error));
      this.hold(() => outcome, (settle) => settle());
    });
  }

  /** Waits for work whose result can't be held back. A module's `await` may need other work first. */
  track(promise, mayNeedOthers = false) {
    this.count++;
    this.#tracked.push({ promise, mayNeedOthers, isBehind: false });
    return promise;
  }

  /** Finishes all work, or only what a page's `load` event waits for. `run` runs the game's code. */
  async settle(run, isForPage = false) {
    for (let left = MOST_AT_ONCE; left > 0; left--) {
      const tracked = isForPage ? undefined : this.#tracked.find((it) => !it.isBehind || !this.#held.length);
      const place = this.#held.findIndex((it) => it.delaysPage || !isForPage);
      if (tracked) await this.#await(tracked);
      else if (place >= 0) await this.#deliver(this.#held.splice(place, 1)[0], run);
      else return;
      await nextTask();
    }
  }

  async #await(work) {
    let isWoken = false;
    const woken = new Promise((resolve) => (this.#wake = () => work.mayNeedOthers && resolve((isWoken = true))));
    await within(PATIENCE, Promise.race([work.promise, woken]));
    if (!isWoken) this.#tracked = this.#tracked.filter((it) => it !== work);
  }

  async #deliver({ start, deliver }, run) {
    const ready = start();
    if (!(await within(PATIENCE, ready))) return void ready.then(() => this.hold(() => ready, deliver));
    const result = await ready;
    run(() => deliver(result));
  }

  install(win) {
    [this.#held, this.#tracked] = [[], []];
    const loading = this;
    const each = (owner, names, follow) => {
      for (const name of names.split(" ")) {
        wrap(owner, name, (real) => function (...args) {
          return follow(real.apply(this, args), this);
        });
      }
    };
    const gated = (promise) => this.gate(win, promise);
    each(win.Response.prototype, "arrayBuffer blob bytes formData json text", gated);
    each(win.Blob.prototype, "arrayBuffer bytes text", gated);
    each(win, "createImageBitmap", gated);
    each(win.HTMLImageElement.prototype, "decode", gated);
    each(win.FontFace.prototype, "load", gated);
    each(win.document.fonts, "load", gated);
    each(win.WebAssembly, "compile compileStreaming instantiate instantiateStreaming", (it) => this.track(it, true));
    each(win.SubtleCrypto?.prototype, "digest decrypt encrypt importKey", gated);
    each(win.ReadableStreamDefaultReader.prototype, "read", (promise) => this.track(promise, true));
    const until = (...types) => (result, owner) => {
      loading.track(firstOf(result ?? owner, types));
      return result;
    };
    each(win.FileReader.prototype, "readAsArrayBuffer readAsDataURL readAsText", until("loadend"));
    each(win.IDBFactory.prototype, "open deleteDatabase", until("success", "error", "blocked"));
    each(win.IDBDatabase.prototype, "transaction", until("complete", "abort"));
    each(win.MessagePort.prototype, "postMessage", () => void this.track(messagesDelivered()));
  }
}

const channel = new MessageChannel();
const listeners = [];
channel.port1.onmessage = () => listeners.shift()();

/** Resolves after the messages that have been posted so far, since they all take one route. */
export async function messagesDelivered() {
  for (let lap = 0; lap < 2; lap++) {
    await new Promise((resolve) => {
      listeners.push(resolve);
      channel.port2.postMessage(0);
    });
  }
}
