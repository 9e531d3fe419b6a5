// Changing the game's window from outside, and waiting for the browser.

/** Replaces a method by what `make` makes of it. One that this browser lacks is left out. */
export function wrap(owner, name, make) {
  if (owner?.[name]) owner[name] = make(owner[name]);
}

export function define(owner, name, get, set = () => {}) {
  Object.defineProperty(owner, name, { get, set, configurable: true });
}

/** Replaces either half of a property. Each replacement gets the object and the browser's own half. */
export function wrapProperty(owner, name, { get, set }) {
  const own = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, {
    ...own,
    ...(get && { get() { return get(this, () => own.get.call(this)); } }),
    ...(set && { set(value) { set(this, value, (it) => own.set.call(this, it)); } }),
  });
}

/** Keeps the browser's own events of these types from the game, since they come in real time. */
export function swallow(target, types, instead = () => {}) {
  const listener = (event) => {
    if (event.isTrusted && instead(event) !== false) event.stopImmediatePropagation();
  };
  for (const type of types) EventTarget.prototype.addEventListener.call(target, type, listener, true);
}

const nothing = () => {};

/** Resolves once all promise callbacks have run, as they do between two of a browser's callbacks. */
export const nextTask = () => scheduler.postTask(nothing);

/** Whether `promise` settles within so many real milliseconds. */
export function within(milliseconds, promise) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds, false);
    const done = () => {
      clearTimeout(timer);
      resolve(true);
    };
    promise.then(done, done);
  });
}

export function firstOf(target, types) {
  return new Promise((resolve) => {
    for (const type of types) EventTarget.prototype.addEventListener.call(target, type, resolve, { once: true });
  });
}

/** What `read` gives, or nothing if the game's code throws in it. */
export function attempt(read, argument) {
  try {
    return read(argument);
  } catch {
    return undefined;
  }
}

export function remember(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}

/** The same function of one text, worked out once for each. Lists may have keys without end. */
export function cached(work) {
  const known = new Map();
  return (text) => {
    let result = known.get(text);
    if (result === undefined) {
      if (known.size > 20_000) known.clear();
      known.set(text, (result = work(text)));
    }
    return result;
  };
}

/** A minifier leaves names of a letter or two. */
export const isTelling = (name) => name?.length > 2;

/** Where every thing is a `Sprite`, its variable says more. */
export const isTellingClass = (name) => isTelling(name) && !/^(Sprite|Entity|GameObject|Actor|Thing|Body|Rect|Rectangle)$/.test(name);
