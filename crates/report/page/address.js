// The page's address, which holds what is open, so that it can be sent on and come back to.

import { chooser } from "./dom.js";

// Browsers refuse a quick run of changes, as a dragged slider would make.
const SETTLING_MS = 120;

class Address {
  constructor() {
    this.read();
  }

  read() {
    clearTimeout(this.timer);
    this.fields = new URLSearchParams(location.hash.slice(1));
  }

  get(key) {
    return this.fields.get(key);
  }

  /** A whole number, or null for anything else. */
  whole(key) {
    return /^-?\d+$/.test(this.get(key)) ? Number(this.get(key)) : null;
  }

  /** Changes the present entry of the history. A null or empty field is left out. */
  set(changes) {
    this.change(changes);
    this.timer = setTimeout(() => this.record("replaceState"), SETTLING_MS);
  }

  /** The same in a new entry, so that Back returns to this one. */
  visit(changes) {
    this.record("replaceState");
    this.change(changes);
    this.record("pushState");
  }

  /** The changes that take away all fields but these. */
  allBut(...kept) {
    return Object.fromEntries([...this.fields.keys()].filter((key) => !kept.includes(key)).map((key) => [key, null]));
  }

  change(changes) {
    clearTimeout(this.timer);
    for (const [key, value] of Object.entries(changes)) {
      if (value === null || value === "") this.fields.delete(key);
      else this.fields.set(key, value);
    }
  }

  record(method) {
    try {
      history[method](null, "", `#${this.fields}`);
    } catch {
      // A frame that previews the file may have no address of its own, and the page works without.
    }
  }
}

export const address = new Address();

/** A drop-down whose choice is kept in the address, under its label. */
export class Setting {
  constructor(label, texts, onChoice, usual = 0) {
    Object.assign(this, { key: label.toLowerCase().replaceAll(" ", "-"), texts, usual });
    const kept = texts.indexOf(address.get(this.key));
    this.place = kept < 0 ? usual : kept;
    this.element = chooser(label, texts, this.place, (place) => {
      this.choose(place);
      onChoice();
    });
  }

  get text() {
    return this.texts[this.place];
  }

  choose(place) {
    this.place = this.element.control.selectedIndex = place;
    address.set({ [this.key]: place === this.usual ? null : this.text });
  }
}
