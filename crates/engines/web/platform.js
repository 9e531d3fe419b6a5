// What a page asks of the browser around it: dialogs, other windows, focus and full screen.

import { define, swallow, wrap } from "./patch.js";

export const SCREEN = [1280, 800];

export function installPlatform(win, episode) {
  const { game, clock, failures } = episode;
  const { document } = win;
  win.parent = win;
  define(win, "frameElement", () => null);
  for (const [at, side] of ["Width", "Height"].entries()) {
    for (const name of [side.toLowerCase(), `avail${side}`]) define(win.Screen.prototype, name, () => SCREEN[at]);
  }
  for (const name of ["isActive", "hasBeenActive"]) define(win.UserActivation.prototype, name, () => episode.devices.hasBeenUsed);
  win.Document.prototype.hasFocus = () => true;
  swallow(win, ["focus", "blur", "resize", "scroll"], (event) => event.target === win || event.type === "scroll");

  const dialog = (name, answer) => (win[name] = (text, usual) => {
    game.print(() => `${name}: ${text}`);
    return answer(usual);
  });
  dialog("alert", () => undefined);
  dialog("confirm", () => true);
  dialog("prompt", (usual) => usual || "Player");
  win.print = () => {};
  win.close = () => void (episode.hasQuit = true);
  win.open = (url, target) => {
    if (target === "_self") win.location.assign(url);
    else game.note(`blocked: a new window for ${url}`);
    return null;
  };
  win.addEventListener("click", ({ target }) => {
    const link = target.closest?.("a[href][target]:not([target=_self])");
    if (link) game.note(`blocked: a new window for ${link.href.replace(location.origin, "")}`);
  });
  win.navigation.addEventListener("navigate", (event) => {
    const { url, sameDocument } = event.destination;
    if (sameDocument) return;
    if (url.startsWith(`${location.origin}/`) && event.downloadRequest === null) return episode.expectPage(url);
    event.preventDefault();
    if (!failures.isOwn(url)) game.note(`blocked: leaving for ${url}`);
  });

  const granted = () => win.Promise.resolve();
  const capture = (property, type, request, exit) => {
    let holder = null;
    const change = (element) => {
      holder = element;
      clock.after(0, () => document.dispatchEvent(new win.Event(type, { bubbles: true })));
      return granted();
    };
    define(win.Document.prototype, property, () => holder);
    for (const name of request) win.Element.prototype[name] = function () { return change(this); };
    for (const name of exit) win.Document.prototype[name] = () => change(null);
  };
  capture("pointerLockElement", "pointerlockchange", ["requestPointerLock"], ["exitPointerLock"]);
  capture("fullscreenElement", "fullscreenchange", ["requestFullscreen", "webkitRequestFullscreen", "webkitRequestFullScreen"],
    ["exitFullscreen", "webkitExitFullscreen"]);
  win.ScreenOrientation.prototype.lock = granted;
  wrap(win.Clipboard?.prototype, "writeText", () => granted);
  wrap(win.Navigator.prototype, "share", () => granted);
  wrap(win.WakeLock?.prototype, "request", () => () => win.Promise.resolve(Object.assign(new win.EventTarget(), { release: granted })));
  win.Navigator.prototype.getGamepads = () => [null, null, null, null];
  // With these gone, a page takes its usual way for a browser that has no such device.
  for (const name of ["xr", "gpu"]) delete win.Navigator.prototype[name];
}
