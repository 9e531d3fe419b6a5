// A local game's files, kept in the page. A request to the browser's network process takes milliseconds,
// and the game asks for all its files again at each reset.

import { define, remember, wrap } from "./patch.js";

const MOST_BYTES = 400 << 20;
const TEXT = new TextDecoder();
const ANSWERED = ["readyState", "status", "statusText", "response", "responseText", "responseXML", "responseURL", "getResponseHeader", "getAllResponseHeaders"];

const files = new Map();
let bytesKept = 0;
/** For each blob that is a whole file, that file. */
const sources = new WeakMap();

async function read(url) {
  const response = await fetch(url).catch(() => undefined);
  if (response?.status !== 200) return undefined;
  const bytes = new Uint8Array(await response.arrayBuffer());
  bytesKept += bytes.length;
  return { url, bytes, type: response.headers.get("content-type"), blobs: new Map() };
}

/** Promises the file at this address, or nothing if the browser has to answer for it. Our server ignores a query. */
export function keptFile(url) {
  const key = url.split(/[?#]/)[0];
  return bytesKept < MOST_BYTES || files.has(key) ? remember(files, key, () => read(key)) : Promise.resolve();
}

function blobOf(win, file, type) {
  const blob = remember(file.blobs, type, () => new Blob([file.bytes], { type }));
  const copy = Object.setPrototypeOf(structuredClone(blob), win.Blob.prototype);
  sources.set(copy, file);
  return copy;
}

/** Frameworks load a picture as a blob, and then by an address made for that. Its own address finds it decoded. */
export function installFiles(win) {
  wrap(win.URL, "createObjectURL", (create) => (blob) => {
    const file = sources.get(blob);
    if (!/\.(png|jpe?g|gif|webp)$/i.test(file?.url ?? "")) return create(blob);
    file.picture ??= Object.assign(new Image(), { src: file.url });
    return file.url;
  });
}

export function responseOf(win, file, url) {
  const response = new win.Response(file.bytes, { statusText: "OK", headers: { "content-type": file.type, "content-length": file.bytes.length } });
  define(response, "url", () => url);
  return response;
}

/** Whether `answer` can stand in for the browser. */
export const canAnswer = (request, { type }) => request.responseType !== "document" && !/xml/.test(type);

/** The callbacks that take an `XMLHttpRequest` through its events. */
export function* answer(win, request, file, url) {
  const [kind, total] = [request.responseType, file.bytes.length];
  const headers = { "content-length": String(total), "content-type": file.type };
  const text = () => (file.text ??= TEXT.decode(file.bytes));
  const set = (all) => Object.entries(all).forEach(([name, value]) => Object.defineProperty(request, name, { value, configurable: true }));
  const progress = (type, loaded) => () => request.dispatchEvent(new win.ProgressEvent(type, { lengthComputable: true, loaded, total }));
  const become = (readyState) => () => {
    set({ readyState });
    request.dispatchEvent(new win.Event("readystatechange"));
  };
  yield progress("loadstart", 0);
  set({
    status: 200, statusText: "OK", responseURL: url,
    getResponseHeader: (name) => headers[String(name).toLowerCase()] ?? null,
    getAllResponseHeaders: () => Object.entries(headers).map((it) => `${it.join(": ")}\r\n`).join(""),
  });
  yield become(2);
  if (kind === "" || kind === "text") set({ response: text(), responseText: text() });
  yield become(3);
  yield progress("progress", total);
  if (kind === "arraybuffer") set({ response: new win.Uint8Array(file.bytes).buffer });
  if (kind === "blob") set({ response: blobOf(win, file, file.type) });
  if (kind === "json") set({ response: jsonOf(win, text()) });
  yield* [become(4), progress("load", total), progress("loadend", total)];
}

function jsonOf(win, text) {
  try {
    return win.JSON.parse(text);
  } catch {
    return null;
  }
}

/** Gives a request that is opened again back to the browser. */
export function forgetAnswer(request) {
  for (const name of ANSWERED) delete request[name];
}
