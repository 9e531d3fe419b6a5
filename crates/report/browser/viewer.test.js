import assert from "node:assert/strict";
import { test } from "node:test";

import { cell, open, picture, playproof } from "./harness.js";

const level = (name) => `game lab(level = "${name}.csv")\n`;
const clock = (page) => page.locator(".viewer output").innerText();

// The agent starts at x = 1 and walks east along a wall, so it is at x = 1 + step.
const WALK = `${level("office")}property "stays west": always me.x < 4
  test "idle" { wait }
  goal walk { repeat 3 { do move(1, 0) } }
  test "walks east" { walk() }`;

test("a failure comes first, and the keyboard scrubs through it", async (t) => {
  const page = await open(t, playproof(t, { "t.play": WALK }, ["run"], 1));
  assert.equal(await page.locator("h2").innerText(), "walks east");
  assert.match(await page.locator("main").innerText(), /broke at step 3[^]*playproof replay /);
  assert.equal(await clock(page), "step 3 of 3 · 1.5 s");
  assert.equal(await cell(page, "Values", "me.x"), "3 → 4");
  assert.deepEqual(await page.locator('[aria-label="Goals"] li').allInnerTexts(), ["walk()", "do move(1, 0)"]);
  assert.equal(await cell(page, "This step", "sent"), "move(1, 0)");
  const atFailure = await picture(page, "map");
  for (const [key, value] of [["ArrowLeft", "2 → 3"], ["Home", "1"], ["ArrowRight", "1 → 2"], ["v", "3 → 4"]]) {
    await page.keyboard.press(key);
    assert.equal(await cell(page, "Values", "me.x"), value);
    assert.equal((await picture(page, "map")) === atFailure, key === "v");
  }
  await page.getByRole("slider").fill("1");
  await page.getByRole("button", { name: "Go to the failure" }).click();
  assert.match(await clock(page), /^step 3 /);
});

test("entities are known from when they are seen, with changes marked", async (t) => {
  const text = `${level("office")}property "score never passes 30": always me.score <= 30
    goal unlock(button, door) { interact(button); look(door); assert entity(door).open }
    test "the exit can be reached" (seeds = 1..3) { unlock("b1", "d1"); unlock("b2", "d2"); unlock("b3", "d3"); reach("exit") }
    test "a closed door keeps the agent in" { explore(); assert not known(entity("b2")) }`;
  const page = await open(t, playproof(t, { "office.play": text }, ["run"], 1));
  assert.match(await cell(page, "Known entities", "b3"), /on false → true/);
  await page.keyboard.press("Home");
  assert.doesNotMatch(await page.locator('[aria-label="Known entities"]').innerText(), /b3/);
  await page.keyboard.press("v");
});

test("an event names who it happened to before what it involves", async (t) => {
  const page = await open(t, playproof(t, { "t.play": `${level("office")}test "t" { interact("b1"); fail }` }, ["run"], 1));
  assert.match(await cell(page, "This step", "events"), /^\w+ pressed \(b1\)/);
});

test("floors and heat maps redraw the map, in the dark too", async (t) => {
  const text = `${level("two-storeys")}test "upstairs" { interact("b1"); reach("d1"); assert game.won }`;
  const page = await open(t, playproof(t, { "t.play": text }, ["run"], 1), { colorScheme: "dark" });
  const pictures = new Set([await picture(page, "map")]);
  for (const [name, label] of [["Floor", "0"], ["Heat map", "mean me.score"], ["Heat map", "steps spent"]]) {
    await page.getByRole("combobox", { name }).selectOption({ label });
    pictures.add(await picture(page, "map"));
  }
  assert.equal(pictures.size, 4);
});

test("a trace with positions gets a map and a graph of any column", async (t) => {
  const rows = Array.from({ length: 400 }, (_, n) => `${n / 2},${(n / 20) * Math.cos(n / 15)},${(n / 20) * Math.sin(n / 15)},${n},${n % 50}`);
  const files = { "run.csv": `time,x,y,fear,hope\n${rows.join("\n")}` };
  const page = await open(t, playproof(t, files, ["check", "-e", "always fear < 300", "run.csv"], 1));
  assert.equal(await cell(page, "Values", "fear"), "299 → 300");
  const before = await picture(page, "graph");
  await page.getByRole("combobox", { name: "Graph" }).selectOption({ label: "hope" });
  assert.notEqual(await picture(page, "graph"), before);
  await page.getByRole("combobox", { name: "Heat map" }).selectOption({ label: "mean fear" });
});

test("the report command shows nested fields of a file without judging it", async (t) => {
  const lines = [1, 2].map((n) => JSON.stringify({ pos: { x: n, y: 0, z: n }, hp: 10 * n }));
  const page = await open(t, playproof(t, { "run.jsonl": lines.join("\n") }, ["report", "run.jsonl"], 0));
  assert.equal(await cell(page, "Values", "pos.z"), "1 → 2");
  assert.equal(await page.locator("canvas.map").count(), 1);
  assert.doesNotMatch(await page.locator("body").innerText(), /pass/);
});

// Two rooms on a mesh, the second a storey up and reached by a ramp.
const MESH_GAME = `
  import { createInterface } from "node:readline";
  const slab = (x0, y0, x1, y1) => [[x0, y0, 0], [x1, y1, 0], [x1, y1, 6], [x0, y0, 6]];
  const floats = [{ name: "dx", type: "float" }, { name: "dz", type: "float" }];
  const description = { name: "ramp", version: "2.1", agents: ["p"], actions: { move: floats }, screenshots: true,
    kinds: { crate: { blocks: true } }, movement: { type: "mesh", action: "move", speed: 0.5, radius: 0.3 } };
  const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
  let [x, z] = [1, 3];
  console.error("level loaded");
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, op, commands } = JSON.parse(line);
    const [dx, dz] = commands?.p?.args ?? [0, 0];
    [x, z] = [x + dx / 2, z + dz / 2];
    const polygons = op === "reset" ? [slab(0, 0, 8, 0), slab(8, 0, 12, 3), slab(12, 3, 18, 3)] : [];
    const entities = [{ id: "crate", kind: "crate", at: [5, 0.5, 3], size: [1, 1, 2] }];
    const frame = { agents: { p: { at: [x, Math.min(3, Math.max(0, (x - 8) * 0.75)), z], polygons, entities } } };
    console.log(JSON.stringify({ id, ...({ hello: { protocol: 1, description }, screenshot: { png } }[op] ?? { frame }) }));
  }`;

test("a game on a mesh shows its storeys, and what a bug ticket needs", async (t) => {
  const text = `game exec(${JSON.stringify(process.execPath)}, "game.mjs")
    test "there and back" { reach(16, 3, 1); reach(1, 0, 5); fail "stop here" }`;
  const page = await open(t, playproof(t, { "t.play": text, "game.mjs": MESH_GAME }, ["run", "--no-film"], 1));
  assert.match(await page.locator("main").innerText(), /ramp 2\.1[^]*level loaded/);
  assert.equal(await page.getByRole("img", { name: "The game at the end" }).evaluate((it) => it.naturalWidth), 1);
  assert.deepEqual(await page.getByRole("combobox", { name: "Floor" }).locator("option").allInnerTexts(), ["the agent's", "0", "1"]);
});

test("names and values stay text", async (t) => {
  const markup = "</script><img src=x onerror=alert(1)><!--<script>";
  const files = {
    "level.csv": `|w,w,w\nf:a^me,f,f:b^${markup.replaceAll(">", "")}\n`,
    "t.play": `${level("level")}test "${markup}" { fail "${markup}" }`,
  };
  const page = await open(t, playproof(t, files, ["run"], 1));
  assert.equal(await page.locator("h2").innerText(), markup);
  assert.match(await page.locator('[aria-label="Known entities"]').innerText(), /<\/script<img src=x/);
  assert.equal(await page.locator("img").count(), 0);
});

test("an episode of 100,000 steps stays small and exact", async (t) => {
  const text = `${level("office")}test "long" (budget = 100000) {
    achieve false { any_of { do move(1, 0); do move(-1, 0); do move(0, 1); do move(0, -1) } } }`;
  const page = await open(t, playproof(t, { "t.play": text }, ["run"], 1));
  await page.keyboard.press("PageUp");
  assert.equal(await clock(page), "step 90000 of 100000 · 45000 s");
  assert.doesNotMatch(await page.locator("main").innerText(), /one step in/);
  await page.getByRole("combobox", { name: "Heat map" }).selectOption({ label: "steps spent" });
});

test("10,000 results can be filtered and searched", async (t) => {
  const rules = Array.from({ length: 100 }, (_, n) => `property "below ${n}": always level < ${n}`);
  const traces = Array.from({ length: 100 }, (_, n) => [`trace${n}.csv`, `level\n0\n${n}\n`]);
  const files = { "t.play": rules.join("\n"), ...Object.fromEntries(traces) };
  const page = await open(t, playproof(t, files, ["check", "t.play", "trace*.csv"], 1));
  // Trace n breaks the n + 1 rules from 0 to n.
  assert.deepEqual(await page.locator("#counts button").allInnerTexts(), ["✗ 5050 fail", "✓ 4950 pass"]);
  await page.getByRole("searchbox").fill('trace9 "below 98"');
  assert.equal(await page.locator("#list button").count(), 11);
  await page.getByRole("button", { name: "5050 fail" }).click();
  await page.locator("#list button").last().click();
  assert.match(await page.locator("main").innerText(), /trace99\.csv[^]*broke at step 1/);
});
