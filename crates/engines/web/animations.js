// CSS transitions and animations, and observers of layout. A browser drives them as it paints, in
// real time, so here they are driven by the frame.

import { define, swallow } from "./patch.js";

const REAL_EVENTS = ["transitionrun", "transitionstart", "transitionend", "transitioncancel",
  "animationstart", "animationiteration", "animationend", "animationcancel",
  "webkitAnimationEnd", "webkitTransitionEnd"];

export class Animations {
  #win;
  #clock;
  /** For each animation under way: how far it has got, and when that was. */
  #running = new Map();
  #sizes = new Map();
  #hasNews = true;

  constructor(win, clock) {
    [this.#win, this.#clock] = [win, clock];
    swallow(win, REAL_EVENTS);
    const [animations, { animate }] = [this, win.Element.prototype];
    win.Element.prototype.animate = function (...args) {
      const animation = animate.apply(this, args);
      animations.#adopt(animation);
      return animation;
    };
    this.#installObservers(win);
  }

  /** Says that the document has changed. */
  notice() {
    this.#hasNews = true;
  }

  #adopt(animation) {
    if (this.#running.has(animation) || animation.playState !== "running") return;
    swallow(animation, ["finish"]);
    // Unlike a pause, this leaves `animation-play-state` and the game's own `pause()` in charge.
    const rate = animation.playbackRate;
    animation.playbackRate = 0;
    animation.currentTime = 0;
    this.#running.set(animation, { at: this.#clock.now, rate, laps: -1 });
  }

  /** The game's callbacks that are due at the end of this frame. */
  *advance() {
    if (this.#hasNews) {
      this.#hasNews = false;
      for (const animation of this.#win.document.getAnimations()) this.#adopt(animation);
      yield* this.#resizes();
    }
    for (const [animation, progress] of this.#running) yield* this.#move(animation, progress);
  }

  *#move(animation, progress) {
    const [win, elapsed] = [this.#win, this.#clock.now - progress.at];
    progress.at = this.#clock.now;
    if (animation.playState === "idle" || !animation.effect) this.#running.delete(animation);
    if (animation.playState !== "running" || !animation.effect) return;
    animation.currentTime += elapsed * progress.rate;
    const { endTime, activeDuration, currentIteration } = animation.effect.getComputedTiming();
    const { animationName, transitionProperty: propertyName, effect: { target } } = animation;
    const details = { bubbles: true, animationName, propertyName, elapsedTime: Math.min(activeDuration, 1e9) / 1000 };
    const Kind = animationName ? win.AnimationEvent : win.TransitionEvent;
    const fire = (phase) => () => target.dispatchEvent(new Kind((animationName ? "animation" : "transition") + phase, details));
    const [isOfStyle, hasEnded] = [animationName || propertyName, animation.currentTime >= endTime - 1e-6];
    if (isOfStyle && currentIteration !== null && currentIteration > progress.laps && !hasEnded) {
      yield fire(progress.laps < 0 ? "start" : "iteration");
      progress.laps = currentIteration;
    }
    if (!hasEnded) return;
    this.#running.delete(animation);
    yield () => {
      animation.playbackRate = 1;
      animation.finish();
      animation.dispatchEvent(new win.AnimationPlaybackEvent("finish"));
    };
    if (isOfStyle) yield fire("end");
  }

  get isMoving() {
    return this.#running.size > 0;
  }

  *#resizes() {
    for (const [observer, { callback, targets }] of this.#sizes) {
      const entries = [];
      for (const [target, last] of targets) {
        const [width, height] = [target.clientWidth, target.clientHeight];
        if (last === `${width} ${height}`) continue;
        targets.set(target, `${width} ${height}`);
        const [size, contentRect] = [[{ inlineSize: width, blockSize: height }], new DOMRect(0, 0, width, height)];
        entries.push({ target, contentRect, contentBoxSize: size, borderBoxSize: size, devicePixelContentBoxSize: size });
      }
      if (entries.length) yield () => callback.call(observer, entries, observer);
    }
  }

  #installObservers(win) {
    const [animations, sizes, clock] = [this, this.#sizes, this.#clock];
    win.ResizeObserver = class {
      constructor(callback) { sizes.set(this, { callback, targets: new Map() }); }
      observe(target) { animations.notice(sizes.get(this).targets.set(target, "0 0")); }
      unobserve(target) { sizes.get(this).targets.delete(target); }
      disconnect() { sizes.get(this).targets.clear(); }
    };
    // Games use this to pause when they are scrolled away, which never happens here.
    win.IntersectionObserver = class {
      #callback;
      constructor(callback) { this.#callback = callback; }
      observe(target) {
        const entry = { target, isIntersecting: true, intersectionRatio: 1, boundingClientRect: target.getBoundingClientRect() };
        clock.after(0, () => this.#callback([entry], this));
      }
      unobserve() {}
      disconnect() {}
    };
    define(win.Animation.prototype, "ready", function () {
      return win.Promise.resolve(this);
    });
  }
}
