// A game with controls: its film, where its search got to, and its source.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { again, downloaded, open, playproof } from "./harness.js";

const GAME = [process.execPath, fileURLToPath(new URL("corridor.js", import.meta.url))];
const file = (body, ...args) => ({ "t.play": `game exec(${JSON.stringify([...GAME, ...args]).slice(1, -1)})\nwatch player = "hero"\n${body}` });
const CRASH = file('test "walks" { repeat 20 { do keys("right") } }', "crash");
const screen = (page) => page.getByRole("img", { name: "The game's screen" });

/** The hero's x as the film shows it, to the nearest stride. */
function filmed(page) {
  return screen(page).evaluate(async (image) => {
    await image.decode();
    const pen = document.createElement("canvas").getContext("2d");
    pen.drawImage(image, 0, 0);
    return 20 * Math.round(pen.getImageData(40, 40, 1, 1).data[0] / 20);
  });
}

test("a crash is filmed in step with its inputs, and can be saved", async (t) => {
  const page = await open(t, playproof(t, CRASH, ["run"], 1));
  assert.match(await page.locator("main").innerText(), /Input: keys\("right"\)[^]*the hero hit the wall/);
  assert.match(await screen(page).getAttribute("src"), /^data:image\/jpeg/);
  assert.equal(await filmed(page), 180);
  for (const [key, x] of [["ArrowLeft", 160], ["Home", 0], ["ArrowRight", 20]]) {
    await page.keyboard.press(key);
    assert.equal(await filmed(page), x);
  }
  await page.getByRole("button", { name: "Save as a video" }).click();
  assert.match((await downloaded()).toString("latin1"), /webm[^]{1000}/);
});

test("a recording is filmed only when that is asked for", async (t) => {
  const folder = playproof(t, CRASH, ["run", "--no-film"], 1);
  assert.equal(await screen(await open(t, folder)).count(), 0);
  again(folder, ["report", "playproof-out/walks-seed1.rec"], 0);
  assert.equal(await screen(await open(t, folder)).count(), 0);
  again(folder, ["report", "--film", "playproof-out/walks-seed1.rec"], 0);
  assert.equal(await filmed(await open(t, folder)), 180);
});

test("a failed search shows how near it came", async (t) => {
  const page = await open(t, playproof(t, file('test "far" (budget = 3000) { reach("flag") }'), ["run"], 1));
  assert.match(await page.locator("main").innerText(), /It came nearest at \(200, 50\), 100 from its goal at \(300, 50\)/);
});

test("exploring shows the lines that never ran", async (t) => {
  const files = { ...file(""), "rules.txt": "walk\n<b>win</b>\nwait\n" };
  const page = await open(t, playproof(t, files, ["explore", "t.play", "--budget", "300"], 0));
  assert.match(await page.locator(".unreached").innerText(), /^✗ 2\s+<b>win<\/b>$/);
});
