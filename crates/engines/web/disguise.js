// Two properties would give the shim away, and no script can redefine them. So every script, a library's too,
// reads stand-ins. Their names are as long, so that a source map still fits.

export const disguised = (text) => text.replace(/(?<![\w$.])window\.top\b/g, "window.$$pt").replace(/(?<=[\w$)\]?])\.isTrusted\b/g, ".$$pTrusted");

export const undisguised = (text) => text.replaceAll("window.$pt", "window.top").replaceAll(".$pTrusted", ".isTrusted");

export function installDisguise(win, { devices }) {
  Object.defineProperty(win, "$pt", { value: win });
  // Libraries copy the flag to events of their own.
  Object.defineProperty(win.Object.prototype, "$pTrusted", {
    get() { return devices.sent.has(this) || this.isTrusted; },
    set(value) { this.isTrusted = value; },
  });
}
