// The film of the game's own screen, and saving it as a video.

import { el, fill } from "./dom.js";

const VIDEO = { pictureMs: 80, endMs: 2000, captionHeight: 28, leastWidth: 480 };
const VIDEO_TYPES = ["video/webm", "video/mp4"];

export function whyNoFilm({ film, filmable }) {
  if (film) return `There is no film: ${film.note ?? "the game gave no picture that fits"}. `;
  return filmable && "`playproof report --film RECORDING` adds a film of the game's screen. ";
}

function inputAt({ mind }, step) {
  return mind.get("command").at(step) ?? "none";
}

async function loaded(source) {
  const image = el("img", { src: source });
  await image.decode();
  return image;
}

export class Film {
  constructor({ shots, note }, result) {
    let latest;
    this.shots = shots.map(([step, source]) => ({ step, source: (latest = source ?? latest) }));
    this.result = result;
    this.screen = el("img", { class: "film", alt: "The game's screen" });
    this.caption = el("span", { class: "legend" });
    this.type = VIDEO_TYPES.find((type) => window.MediaRecorder?.isTypeSupported(type));
    this.save = el("button", { onclick: () => this.saveVideo() }, "Save as a video");
    const end = note && el("p", { class: "legend" }, el("b", {}, `The film ends early: ${note}.`));
    const below = el("figcaption", { class: "row" }, this.caption, this.type && this.save);
    this.element = el("figure", {}, el("h3", {}, "The game's screen"), this.screen, below, end);
  }

  show(step, view) {
    const shot = this.shots.findLast((it) => it.step <= step) ?? this.shots[0];
    if (shot.source !== this.shown) this.screen.src = this.shown = shot.source;
    this.view = view;
    fill(this.caption, "Input: ", el("code", {}, inputAt(view, step)), shot.step !== step && ` · The picture is of step ${shot.step}.`);
  }

  async saveVideo() {
    if (this.isSaving) return;
    this.isSaving = true;
    fill(this.save, "Recording…");
    const video = await this.record().catch(() => null);
    const name = `${this.result.name} ${this.result.subject}`.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80);
    if (video) el("a", { href: URL.createObjectURL(video), download: `${name}.${this.type.split("/")[1]}` }).click();
    fill(this.save, video ? "Save as a video" : "This browser couldn't record it");
    this.isSaving = false;
  }

  /** Plays the pictures on a canvas that the browser records, each above its step and input. */
  async record() {
    const { naturalWidth, naturalHeight } = await loaded(this.shots.at(-1).source);
    const even = (length) => 2 * Math.round(length / 2);
    const width = even(Math.max(naturalWidth, VIDEO.leastWidth));
    const height = even((naturalHeight * width) / naturalWidth);
    const pen = el("canvas", { width, height: height + VIDEO.captionHeight }).getContext("2d");
    const [recorder, parts] = [new MediaRecorder(pen.canvas.captureStream(), { mimeType: this.type }), []];
    recorder.addEventListener("dataavailable", ({ data }) => parts.push(data));
    const hold = async (image, text) => {
      pen.fillStyle = "black";
      pen.fillRect(0, 0, width, pen.canvas.height);
      pen.drawImage(image, 0, 0, width, height);
      Object.assign(pen, { fillStyle: "white", font: "14px sans-serif" });
      pen.fillText(text, 8, height + 19, width - 16);
      await new Promise((resolve) => setTimeout(resolve, VIDEO.pictureMs));
    };
    recorder.start();
    let image;
    for (const { step, source } of this.shots) await hold((image = await loaded(source)), `step ${step}: ${inputAt(this.view, step)}`);
    const ending = this.result.message.split("\n")[0].slice(0, 100);
    for (let held = 0; ending && held < VIDEO.endMs; held += VIDEO.pictureMs) await hold(image, `✗ ${ending}`);
    await new Promise((resolve) => {
      recorder.addEventListener("stop", resolve);
      recorder.stop();
    });
    return new Blob(parts, { type: this.type });
  }
}
