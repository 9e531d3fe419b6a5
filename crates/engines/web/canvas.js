// Leaves out drawing that nobody will see, and notes the text that is drawn, since it may be a button.

import { remember, wrap } from "./patch.js";
import { undrawnContext } from "./webgl.js";

const MOST_LABELS = 64;
const GL_DRAWS = ["clear", "drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"];

/** It has no room to draw in, and still throws what a real canvas throws at a bad picture. */
const checker = document.createElement("canvas").getContext("2d");
checker.clip(new Path2D());

export class Canvases {
  /** For each canvas, the text on it now, by its place. */
  #labels = new Map();

  constructor(win, episode) {
    this.#install2d(win.CanvasRenderingContext2D.prototype, episode);
    const contexts = new WeakMap();
    wrap(win.HTMLCanvasElement.prototype, "getContext", (real) => function (type, options) {
      const version = { webgl: "webgl", "experimental-webgl": "webgl", webgl2: "webgl2" }[type];
      const own = contexts.get(this);
      if (own) return own.version === version ? own.context : null;
      if (!version) return real.call(this, type, options);
      const context = episode.isForPicture || episode.game.sources.readsGlPixels
        ? real.call(this, type, { ...options, preserveDrawingBuffer: true, failIfMajorPerformanceCaveat: false })
        : undrawnContext(win, this, version, options);
      if (context) contexts.set(this, { version, context });
      return context;
    });
    for (const prototype of episode.isForPicture ? [win.WebGLRenderingContext.prototype, win.WebGL2RenderingContext.prototype] : []) {
      for (const name of GL_DRAWS) {
        wrap(prototype, name, (draw) => function (...args) {
          if (episode.drawsGl || episode.game.sources.readsGlPixels) draw.apply(this, args);
        });
      }
    }
  }

  #install2d(prototype, episode) {
    const [canvases, { game: { sources }, clock }, sound] = [this, episode, new WeakSet()];
    let [last, lastFrame, isLastApart] = [];
    // A canvas outside the document is often a texture or a mask that the game reads back.
    const draws = (context) => {
      if (context !== last || clock.frame !== lastFrame) [last, lastFrame, isLastApart] = [context, clock.frame, !context.canvas.isConnected];
      return isLastApart || episode.draws || sources.readsPixels;
    };
    for (const name of ["fill", "stroke", "strokeRect", "strokeText"]) {
      wrap(prototype, name, (draw) => function (...args) {
        if (draws(this)) draw.apply(this, args);
      });
    }
    for (const name of ["clearRect", "fillRect"]) {
      wrap(prototype, name, (draw) => function (x, y, width, height) {
        if (width * height > 10_000 && canvases.#labels.size) canvases.#cover(this, width * height);
        if (draws(this)) draw.call(this, x, y, width, height);
      });
    }
    wrap(prototype, "fillText", (draw) => function (...args) {
      if (episode.devices.readsMouse) canvases.#label(this, ...args);
      if (draws(this)) draw.apply(this, args);
    });
    wrap(prototype, "drawImage", (draw) => function (...args) {
      const [image] = args;
      const isSound = sound.has(image) && [3, 5, 9].includes(args.length);
      if (!isSound && image?.naturalWidth === 0 && !episode.failures.isOwn(image.src)) return;
      if (draws(this)) draw.apply(this, args);
      else if (!isSound || image.getContext && !(image.width && image.height)) draw.apply(checker, args);
      if (!isSound && (image.naturalWidth || image.getContext)) sound.add(image);
    });
  }

  #cover({ canvas }, area) {
    if (area * 2 > canvas.width * canvas.height) this.#labels.get(canvas)?.clear();
  }

  #label(context, text, x, y) {
    if (!context.canvas.isConnected) return;
    const labels = remember(this.#labels, context.canvas, () => new Map());
    const { font, textAlign, textBaseline } = context;
    if (labels.size >= MOST_LABELS) labels.delete(labels.keys().next().value);
    labels.set(`${x} ${y}`, { text: String(text), x, y, style: { font, textAlign, textBaseline }, transform: context.getTransform() });
  }

  /** Each text with its middle, in the page's pixels. */
  labels() {
    return [...this.#labels].flatMap(([canvas, labels]) => [...labels.values()].map(({ text, x, y, style, transform }) => {
      const box = Object.assign(checker, style).measureText(text);
      const middle = transform.transformPoint({
        x: x + (box.actualBoundingBoxRight - box.actualBoundingBoxLeft) / 2,
        y: y + (box.actualBoundingBoxDescent - box.actualBoundingBoxAscent) / 2,
      });
      return { label: text.trim(), at: onPage(canvas, middle.x / canvas.width, middle.y / canvas.height), element: canvas };
    }));
  }
}

/** The page's pixel at these shares of a canvas's width and height. */
export function onPage(canvas, across, down) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [left + across * width, top + down * height];
}
