// Where each part of a script came from: which file and line, under which name, and whether it is the game's own.

import { isLibrary, ownStretches } from "./libraries.js";
import { attempt } from "./patch.js";
import { decode } from "./vendor/sourcemap-codec.js";

const MAP_ADDRESS = /\/\/[#@] ?sourceMappingURL=(\S+)\s*$/;
/** Lines that have more than this on average have been through a minifier. */
const MOST_STATEMENTS_A_LINE = 10;

/** The place of the last item that `isEarly`, in a list whose early items come first. */
function lastEarly(list, isEarly) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isEarly(list[middle])) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export const lineStarts = (text) => [0, ...[...text.matchAll(/\r\n?|[\n\u2028\u2029]/g)].map((it) => it.index + it[0].length)];

/** A path that starts from the folder of `file`. */
function beside(file, path) {
  const parts = file.split("/").slice(0, -1);
  for (const part of path.split("/").filter((it) => it && it !== ".")) {
    if (part === ".." && parts.length && parts.at(-1) !== "..") parts.pop();
    else parts.push(part);
  }
  return parts.join("/");
}

/** The source map that the script at this address names, if that is to be had from the game's own server. */
export async function sourceMapOf(address, file, text) {
  const named = MAP_ADDRESS.exec(text.slice(Math.max(text.lastIndexOf("sourceMappingURL=") - 4, 0)))?.[1];
  const url = named && attempt(() => new URL(named, new URL(address, location.origin)));
  if (!url || (url.protocol !== "data:" && url.origin !== location.origin)) return undefined;
  try {
    const { sources, names = [], mappings, sourceRoot, ignoreList = [] } = await (await fetch(url)).json();
    const from = url.protocol === "data:" || /^(\/|https?:)/.test(named) ? file : beside(file, named);
    const files = sources.map((source) => {
      const path = (sourceRoot ? sourceRoot.replace(/\/?$/, "/") : "") + source;
      return /^\w+:\/\//.test(path) ? beside("", path.replace(/^\w+:\/\/[^/]*/, "")) : path.startsWith("/") ? path : beside(from, path);
    });
    return { files, names, rows: decode(mappings), areOwn: files.map((it, at) => !ignoreList.includes(at) && !isLibrary(it, 0)) };
  } catch {
    // A browser plays on without a map that is missing or broken.
    return undefined;
  }
}

export class Origin {
  /** Whether it has no lines or names that would mean anything to its author. */
  isMinified;
  /** Whether some of it is a library's. */
  isBundle;
  #file;
  #text;
  #starts;
  #map;
  #own;
  #linesBefore;

  /** `linesBefore` are those of the page above an inline script. */
  constructor(file, text, tree, { map, linesBefore = 0 }) {
    [this.#file, this.#text, this.#map, this.#linesBefore] = [file, text, map, linesBefore];
    this.#starts = lineStarts(text);
    this.#own = map ? this.#mappedStretches() : ownStretches(text, tree);
    this.isBundle = map ? map.areOwn.includes(false) : this.#own[0]?.[0] !== 0 || this.#own[0][1] !== text.length;
    this.isMinified = !map && text.split(/[;{]/).length > MOST_STATEMENTS_A_LINE * (this.#starts.length + 2);
  }

  #row(at) {
    return lastEarly(this.#starts, (start) => start <= at);
  }

  #mappedStretches() {
    const stretches = [];
    let open;
    for (const [row, segments] of this.#map.rows.slice(0, this.#starts.length).entries()) {
      for (const [column, source] of segments) {
        const [at, isOwn] = [this.#starts[row] + column, this.#map.areOwn[source]];
        if (isOwn && !open) stretches.push((open = [at, this.#text.length]));
        else if (isOwn === false && open) [open[1], open] = [at, undefined];
      }
    }
    return stretches;
  }

  #segment(at) {
    const row = this.#row(at);
    const [segments, column] = [this.#map?.rows[row] ?? [], at - this.#starts[row]];
    const segment = segments[lastEarly(segments, (it) => it[0] <= column)];
    return segment?.length > 1 ? { source: segment[1], line: segment[2] + 1, name: segment[0] === column ? segment[4] : undefined } : undefined;
  }

  /** Whether any of the game's own code lies between these offsets. */
  hasOwn(start, end = start + 1) {
    return this.#own[lastEarly(this.#own, (it) => it[0] < end)]?.[1] > start;
  }

  get ownText() {
    return this.#own.map((it) => this.#text.slice(...it)).join("\n");
  }

  /** The offset at which the game's own code first has this text. */
  find(needle) {
    let at = this.#text.indexOf(needle);
    while (at >= 0 && !this.hasOwn(at)) at = this.#text.indexOf(needle, at + 1);
    return at < 0 ? undefined : at;
  }

  /** A variable's name as it was written. */
  nameOf({ start, name }) {
    const written = this.#map?.names[this.#segment(start)?.name];
    return /^[\p{L}_$][\p{L}\d_$]*$/u.test(written ?? "") ? written : name;
  }

  /** `file:line`, with a column if the line says little. */
  placeOf(at) {
    const [segment, row] = [this.#segment(at), this.#row(at)];
    if (segment) return `${this.#map.files[segment.source]}:${segment.line}`;
    return `${this.#file}:${this.#linesBefore + row + 1}${this.isMinified ? `:${at - this.#starts[row] + 1}` : ""}`;
  }

  /** The file and the line that a statement counts for in coverage. In minified code each counts by itself. */
  lineOf(at) {
    const segment = this.#segment(at);
    if (this.#map) return segment && this.#map.areOwn[segment.source] ? [this.#map.files[segment.source], segment.line] : undefined;
    return this.isMinified ? [`${this.#file}, by character`, at + 1] : [this.#file, this.#linesBefore + this.#row(at) + 1];
  }
}
