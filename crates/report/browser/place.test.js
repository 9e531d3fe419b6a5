// Finding one's way: links, the keyboard, a narrow window, and the views of the world.

import assert from "node:assert/strict";
import { test } from "node:test";

import { again, open, picture, playproof } from "./harness.js";

const STOREYS = { "storeys.play": `game lab(level = "two-storeys.csv")
  test "upstairs" { interact("b1"); reach("d1"); assert game.won and me.score > 1000000 and "a long condition" != "that is wider than a phone" }
  test "idle" { wait; fail "idled" }
  test "fine" { wait; assert not game.won }` };
const MANY = { "t.play": 'game lab(level = "office.csv")\ntest "stops" (seeds = 1..300) { wait; fail "a reason that is far too long for a line of a window as narrow as this" }' };
const NARROW = { viewport: { width: 400, height: 800 } };
const title = (page) => page.locator("h2").innerText();
const clock = (page) => page.locator(".viewer output").innerText();
const choose = (page, name, label) => page.getByRole("combobox", { name }).selectOption({ label });
const addressHas = (page, text) => page.waitForFunction((it) => location.hash.includes(it), text);
const focused = (page) => page.evaluate(() => document.activeElement.textContent);
const overflows = (page) => page.evaluate(() => [document.documentElement, ...document.querySelectorAll(".card, .account")].some((it) => it.scrollWidth > it.clientWidth));

test("the address keeps the result, step, filter and view", async (t) => {
  const page = await open(t, playproof(t, STOREYS, ["run"], 1));
  await page.getByRole("button", { name: "2 fail" }).click();
  await choose(page, "View", "from the side");
  await page.getByRole("slider").fill("2");
  await addressHas(page, "step=2");
  const side = await picture(page, "map");
  await page.reload();
  assert.equal(await picture(page, "map"), side);
  assert.equal(await page.locator("#list button").count(), 2);
  await page.locator("#list button").last().click();
  assert.equal(await title(page), "idle");
  await page.evaluate(() => history.back());
  await page.getByRole("img", { name: "Side view" }).waitFor();
  assert.match(await clock(page), /^step 2 /);
  await page.evaluate(() => (location.hash = "result=99&step=x&view=none"));
  await page.getByRole("img", { name: "Map from above" }).waitFor();
});

test("the 3D view turns by key and by pointer", async (t) => {
  const page = await open(t, playproof(t, STOREYS, ["run"], 1));
  await choose(page, "View", "3D");
  const [canvas, step, pictures] = [page.getByRole("img", { name: "3D view" }), await clock(page), new Set([await picture(page, "map")])];
  await canvas.press("ArrowLeft");
  pictures.add(await picture(page, "map"));
  await canvas.hover();
  await page.mouse.down();
  await canvas.hover({ position: { x: 100, y: 100 } });
  await page.mouse.up();
  pictures.add(await picture(page, "map"));
  assert.equal(pictures.size, 3);
  assert.equal(await clock(page), step);
});

test("a hand's ray follows its pose", async (t) => {
  const pose = (x, yaw) => ({ x, y: 1.2, z: 0, yaw, pitch: 0 });
  const rows = [[0, 0], [3, 0], [3, 90]].map(([x, yaw]) => JSON.stringify({ me: { x, y: x / 3, z: x, head: pose(1, 0), right: pose(2, yaw) } }));
  const page = await open(t, playproof(t, { "run.jsonl": rows.join("\n") }, ["report", "run.jsonl"], 0));
  await choose(page, "View", "3D");
  const turned = await picture(page, "map");
  await page.getByRole("button", { name: "Previous step" }).click();
  assert.notEqual(await picture(page, "map"), turned);
  assert.match(await page.locator("figcaption").first().innerText(), /head.*a hand.*its ray/s);
});

test("going to the failure stops play, and returns to its floor", async (t) => {
  const page = await open(t, playproof(t, STOREYS, ["run"], 1), NARROW);
  assert.ok(!(await overflows(page)));
  const atFailure = await picture(page, "map");
  await choose(page, "Floor", "0");
  await page.getByRole("button", { name: "Play" }).click();
  await page.getByRole("button", { name: "Go to the failure" }).click();
  assert.equal(await page.getByRole("button", { name: "Pause" }).count(), 0);
  assert.equal(await picture(page, "map"), atFailure);
});

test("a filter closes what it excludes, and search takes words in any order", async (t) => {
  const page = await open(t, playproof(t, STOREYS, ["run"], 1));
  await page.getByRole("searchbox").fill("idled storeys.play");
  assert.equal(await title(page), "idle");
  await page.getByRole("button", { name: "1 pass" }).click();
  assert.equal(await title(page), "No result matches");
  await page.getByRole("searchbox").fill("");
  assert.equal(await title(page), "fine");
});

test("the keyboard alone gets everywhere in a narrow window", async (t) => {
  const folder = playproof(t, MANY, ["run"], 1);
  const page = await open(t, folder, NARROW);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  assert.ok(!(await overflows(page)));
  await press("Tab", "Tab", "Tab", "ArrowDown");
  assert.match(await focused(page), /seed 2 /);
  await press("Tab", "Tab");
  assert.equal(await focused(page), "Copy");
  await press("Tab", "Tab", "Space");
  assert.match(await clock(page), /^step 0 /);
  assert.equal(await page.getByRole("button", { name: "Pause" }).count(), 0);

  await page.getByRole("searchbox").fill('"seed 25"');
  const command = await page.locator("main code", { hasText: "playproof report" }).innerText();
  again(folder, command.split(" ").slice(1), 0);
  assert.match(await clock(await open(t, folder)), /^step 1 of 1/);
});

test("large numbers that are close keep their digits", async (t) => {
  const rows = Array.from({ length: 298 }, (_, n) => `${n},0,${1000000 + n}`);
  const page = await open(t, playproof(t, { "run.csv": `x,y,gold\n${rows.join("\n")}` }, ["report", "run.csv"], 0));
  assert.match(await page.locator("main").innerText(), /gold, from 1000000 to 1000297/);
  await choose(page, "Heat map", "steps spent");
  assert.match(await page.locator(".heat").innerText(), /^Steps spent in each cell of 8 × 8/);
});
