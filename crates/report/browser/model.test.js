import assert from "node:assert/strict";
import { test } from "node:test";

import { open, playproof } from "./harness.js";

const rows = (page) => page.locator('[aria-label="What operates what"] tr').allInnerTexts();
const words = (page, selector) => page.locator(selector).evaluateAll((all) => all.map((it) => it.firstChild.textContent));

test("a learnt model shows its zones, its doors and what operates what", async (t) => {
  const files = { "t.play": 'game lab(level = "office.csv")' };
  const page = await open(t, playproof(t, files, ["model", "learn", "t.play"], 0));
  assert.equal(await page.locator(".model rect").count(), 4);
  assert.deepEqual((await words(page, ".model text.way")).sort(), ["d1", "d2", "d3"]);
  assert.equal(await page.locator(".model path.shut").count(), 3);
  assert.deepEqual((await rows(page)).slice(1).map((it) => it.split("\t").toSpliced(1, 1).join(" ")), ["b1 d1", "b2 d2", "b3 d3"]);
});

test("what solve learnt is drawn, and ids stay text", async (t) => {
  const id = "<img src=x onerror=alert(1)";
  const files = {
    "odd.csv": `${id},gate\n|f:a^me,f:b^${id},f,f:d^gate,f,f:d^stuck,f:g^Finish`,
    "t.play": 'game lab(level = "odd.csv")\ntest "it can be won" { solve game.won }',
  };
  const page = await open(t, playproof(t, files, ["run"], 1));
  assert.equal((await rows(page))[1], `${id}\tz1\tgate`);
  assert.ok((await words(page, ".model text")).includes("z1 (start)"));
  assert.equal(await page.locator("main img").count(), 0);
});
