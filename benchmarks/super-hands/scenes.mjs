// Makes the package's scenes playable offline, with the listener in each.

import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** For what a script's address has in it, the same library from npm. */
const LIBRARIES = {
  "aframe.io/releases": "aframe/dist/aframe-master.min.js",
  "aframe-physics-system": "aframe-physics-system/dist/aframe-physics-system.min.js",
  "aframe-extras": "aframe-extras/dist/aframe-extras.misc.min.js",
  "aframe-event-set-component": "aframe-event-set-component/dist/aframe-event-set-component.min.js",
  "super-hands": "super-hands/dist/super-hands.min.js",
  "aframe-physics-extras": "aframe-physics-extras/dist/aframe-physics-extras.min.js",
  "aframe-environment-component": "aframe-environment-component/dist/aframe-environment-component.min.js",
};
/** The tests' `build.js` isn't in the package. Its source asks for these. */
const TEST_BUILD = Object.keys(LIBRARIES).slice(0, 5);
/** The examples' is there, and throws: its A-Frame has a `grabbable` of its own. They say to use these in its place. */
const EXAMPLE_BUILD = ["aframe.io/releases", "super-hands"];

const tag = (name) => `<script src="/${name}.js"></script>`;
/** The package's README asks for this since A-Frame 1.5. */
const MAKE_ROOM = "<script>delete AFRAME.components.grabbable</script>";
const library = (key) => (key === "super-hands" ? MAKE_ROOM : "") + tag(`vendor/${Object.keys(LIBRARIES).indexOf(key)}`);

function offline(html) {
  const local = (whole, address) => {
    if (address === "build.js") return TEST_BUILD.map(library).join("");
    if (address.endsWith("./build.js")) return EXAMPLE_BUILD.map(library).join("");
    const key = address.includes("//") && Object.keys(LIBRARIES).find((it) => address.includes(it));
    return key ? library(key) : whole;
  };
  return html
    .replaceAll(/<!--.*?-->/gs, "")
    .replaceAll(/<script src="([^"]+)"><\/script>/g, local)
    // Since A-Frame 1.0.4 the old spelling makes two left hands.
    .replaceAll(/hand-controls="(left|right)"/g, 'hand-controls="hand: $1"')
    .replace("</head>", `${tag("listener")}</head>`);
}

/** Writes them to `site`, and gives their paths in it. Those that need Ammo are left out: their build of it isn't on npm. */
export function prepare(packages, site) {
  rmSync(site, { recursive: true, force: true });
  for (const part of ["examples", "machinima_tests/scenes"]) cpSync(join(packages, "super-hands", part), join(site, part), { recursive: true });
  Object.values(LIBRARIES).forEach((path, place) => cpSync(join(packages, path), join(site, `vendor/${place}.js`)));
  cpSync(new URL("listener.js", import.meta.url), join(site, "listener.js"));
  return readdirSync(site, { recursive: true }).filter((it) => it.endsWith(".html")).sort().filter((path) => {
    const html = readFileSync(join(site, path), "utf8");
    writeFileSync(join(site, path), offline(html));
    return html.includes("<a-scene") && !html.includes("ammo.wasm");
  });
}
