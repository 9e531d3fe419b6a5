// Randomness that follows the seed.

/** FNV-1a. */
export function hash(text, start = 0x811c9dc5) {
  let sum = start;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum >>> 0;
}

export class Random {
  #state;

  /** The seed is text, since a number would round a large one. */
  constructor(seed) {
    this.#state = Int32Array.from([1, 2, 3, 4], (part) => hash(`${part}:${seed}`));
    for (let round = 0; round < 16; round++) this.next();
  }

  /** 32 bits of the generator SFC32. */
  next() {
    const state = this.#state;
    const sum = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + sum;
    return sum >>> 0;
  }

  install(win) {
    win.Math.random = () => this.next() / 2 ** 32;
    win.Crypto.prototype.getRandomValues = (array) => {
      const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
      for (let at = 0; at < bytes.length; at++) bytes[at] = this.next();
      return array;
    };
    const digit = (mark) => (mark === "x" ? this.next() % 16 : 8 + (this.next() % 4)).toString(16);
    win.Crypto.prototype.randomUUID = () => "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, digit);
  }
}
