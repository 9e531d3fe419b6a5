// What a page can keep. It is empty at each reset, and lasts when the page reloads itself.

import { define, wrap } from "./patch.js";

let episodes = 0;

export class Storage {
  #areas = { localStorage: new Map(), sessionStorage: new Map() };
  #cookies = new Map();
  #prefix = `${++episodes}:`;
  #databases = new Set();

  install(win) {
    for (const [name, items] of Object.entries(this.#areas)) {
      const area = storageOf(items, win);
      define(win, name, () => area);
    }
    define(win.Document.prototype, "cookie", () => [...this.#cookies.values()].join("; "), (text) => {
      const [pair] = String(text).split(";");
      const name = pair.split("=")[0].trim();
      const hasExpired = Date.parse(/expires=([^;]*)/i.exec(text)?.[1]) < win.Date.now() || /max-age=(0|-)/i.test(text);
      if (hasExpired) this.#cookies.delete(name);
      else this.#cookies.set(name, pair.trim());
    });
    for (const method of ["open", "deleteDatabase"]) {
      wrap(win.IDBFactory.prototype, method, (real) => (name, ...rest) => {
        this.#databases.add(this.#prefix + name);
        return real.call(win.indexedDB, this.#prefix + name, ...rest);
      });
    }
    // Either would carry files from one episode to the next.
    delete win.caches;
    if (win.ServiceWorkerContainer) win.ServiceWorkerContainer.prototype.register = () => new win.Promise(() => {});
  }

  clear() {
    for (const name of this.#databases) indexedDB.deleteDatabase(name);
  }
}

function storageOf(items, win) {
  const methods = {
    __proto__: win.Storage.prototype,
    getItem: (key) => items.get(String(key)) ?? null,
    setItem: (key, value) => void items.set(String(key), String(value)),
    removeItem: (key) => void items.delete(String(key)),
    clear: () => items.clear(),
    key: (place) => [...items.keys()][place] ?? null,
    get length() { return items.size; },
  };
  return new Proxy(Object.create(methods), {
    get: (_, key) => (key in methods ? methods[key] : items.get(key)),
    set: (_, key, value) => Boolean(items.set(key, String(value))),
    has: (_, key) => key in methods || items.has(key),
    deleteProperty: (_, key) => items.delete(key) || true,
    ownKeys: () => [...items.keys()],
    getOwnPropertyDescriptor: (_, key) =>
      items.has(key) ? { value: items.get(key), enumerable: true, writable: true, configurable: true } : undefined,
  });
}
