// For each scene: the interactions that a script shows to be possible, and how many of those `explore`
// and random motion bring about in the same number of frames.

import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

import { prepare } from "./scenes.mjs";

const TARGET = 0.95;
/** What `explore` misses has to be this many times less than what random motion does. */
const MARGIN = 3;
const SEEDS = [1, 2, 3];
/** A-Frame's hands have colliders only once they have a model, which it would take from its own host. */
const EMPTY_HAND = JSON.stringify({
  asset: { version: "2.0" }, scene: 0, scenes: [{ nodes: [0] }], nodes: [{}],
  animations: ["Open", "Point", "Point + Thumb", "Fist", "Hold", "Thumb Up"].map((name) => ({ name, channels: [], samplers: [] })),
});

const [packages, ...picked] = process.argv.slice(2);
const [site, out] = ["site", "out"].map((name) => join(packages, name));
const own = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const browser = await createRequire(import.meta.url)(join(packages, "playwright-core")).chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--enable-unsafe-swiftshader"],
});

/** What one of the players in `players.js` brings about. Every request is answered here. */
async function play(scene, player) {
  const page = await browser.newPage({ viewport: { width: 64, height: 64 } });
  await page.route("**", (route) => {
    const { hostname, pathname } = new URL(route.request().url());
    if (hostname === "localhost" && existsSync(join(site, pathname))) return route.fulfill({ path: join(site, pathname) });
    return pathname.startsWith("/controllers/hands/") ? route.fulfill({ body: EMPTY_HAND, headers: { "access-control-allow-origin": "*" } }) : route.abort();
  });
  await page.addInitScript(`(0, eval)(${JSON.stringify(own("../../crates/engines/web/vendor/iwer.js"))}); ${own("players.js")}`);
  await page.goto(`http://localhost/${scene}`);
  const heard = await page.evaluate(`enter().then(() => ${player})`);
  await page.close();
  return heard;
}

/** The script is slow and knows nothing of Playproof, so its answer is kept. */
async function possibleIn(scene) {
  const sources = [readFileSync(join(site, scene), "utf8"), ...["players.js", "listener.js"].map(own)];
  const kept = join(packages, `possible-${createHash("sha256").update(sources.join()).digest("hex").slice(0, 16)}.json`);
  if (!existsSync(kept)) writeFileSync(kept, JSON.stringify(await play(scene, "script()")));
  return JSON.parse(readFileSync(kept, "utf8"));
}

function explore(scene) {
  rmSync(out, { recursive: true, force: true });
  const file = join(packages, "scene.play");
  writeFileSync(file, `game web("site/${scene}", root = "site", xr = true)\n`);
  const { stdout, stderr } = spawnSync(process.env.PLAYPROOF, ["explore", file, "--json", "--no-film", "--shrink-time", "0", "--out", out], { encoding: "utf8" });
  if (!stdout) throw new Error(stderr);
  const { results } = JSON.parse(stdout);
  const printed = readdirSync(join(out, "game-output")).map((name) => readFileSync(join(out, "game-output", name), "utf8")).join("\n");
  const heard = printed.split("\n").flatMap((line) => line.split(`heard in /${scene}: `).slice(1));
  return { heard, frames: results[0].steps, notes: results.filter((it) => it.verdict !== "pass").map((it) => `${it.verdict}: ${it.message}`) };
}

const totals = { possible: 0, explore: 0, random: 0, frames: 0 };
for (const scene of prepare(packages, site).filter((it) => !picked.length || picked.some((name) => it.includes(name)))) {
  const possible = await possibleIn(scene);
  if (!possible.length) {
    console.log(`${scene}: nothing is possible with these controllers`);
    continue;
  }
  const [{ heard, frames, notes }, counts] = [explore(scene), []];
  const among = (all) => possible.filter((it) => all.includes(it)).length;
  for (const seed of SEEDS) counts.push(among(await play(scene, `wander(${seed}, ${frames})`)));
  const row = { possible: possible.length, explore: among(heard), random: counts.sort((a, b) => a - b)[1], frames };
  console.log(`${scene}: ${Object.entries(row).map((it) => it.join(" ")).join(", ")}`);
  for (const line of [...possible.filter((it) => !heard.includes(it)).map((it) => `missed: ${it}`), ...notes]) console.log(`  ${line}`);
  for (const name of Object.keys(row)) totals[name] += row[name];
}
await browser.close();

const share = (count) => `${count} (${((100 * count) / totals.possible).toFixed(1)}%)`;
console.log(`of ${totals.possible} interactions, in ${totals.frames} frames: explore ${share(totals.explore)}, random motion ${share(totals.random)}`);
const isMet = totals.explore >= TARGET * totals.possible && MARGIN * (totals.possible - totals.explore) < totals.possible - totals.random;
process.exitCode = isMet ? 0 : 1;
