import assert from "node:assert/strict";
import { test } from "node:test";

import { cell, open, playproof } from "./harness.js";

test("exploring shows the way to a failure, and what it covered", async (t) => {
  const text = 'game lab(level = "two-storeys.csv")\nproperty "stays downstairs": always me.y == 0';
  const page = await open(t, playproof(t, { "t.play": text }, ["explore", "t.play", "--budget", "3000"], 1));
  assert.equal(await page.locator("h2").innerText(), "stays downstairs");
  assert.match(await page.locator("pre.scroll").innerText(), /do move\(/);
  assert.equal(await cell(page, "Coverage", "Entities operated"), "1 of 1");
  // Downstairs, the ramp and upstairs.
  assert.equal(await page.locator('svg[aria-label="Coverage of a floor"]').count(), 3);
  await page.locator('[aria-label="Coverage"]').scrollIntoViewIfNeeded();
});
