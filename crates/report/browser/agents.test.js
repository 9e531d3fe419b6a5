// The sequence diagram and the goal model's coverage, on the cleaning robots.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { open, playproof } from "./harness.js";

const example = fileURLToPath(new URL("../../../examples/cleaners", import.meta.url));
const arrows = (page) => page.locator(".sequence g title").allTextContents();

test("a deadlock in the sequence diagram", async (context) => {
  const page = await open(context, playproof(context, {}, ["run", `${example}/integration.play`, "--filter", "shares", "--set", "fault=5", "--set", "robots=2"], 1));
  assert.deepEqual(await page.locator(".sequence .heads text").allTextContents(), ["robot1", "directory", "robot2"]);
  assert.deepEqual((await arrows(page)).slice(-2), ["robot1 → robot2: request Claim(since=3) in robot1-2", "robot2 → robot1: request Claim(since=3) in robot2-2"]);
  await page.getByLabel("Conversation").selectOption("robot1-1");
  assert.equal((await arrows(page)).length, 2);
  await page.locator(".sequence g").last().click();
  assert.match(await page.locator("output").innerText(), /^step 2 of/);
  assert.equal(await page.locator(".sequence g.now").count(), 1);
});

test("the message that broke a protocol is the one that is marked", async (context) => {
  const page = await open(context, playproof(context, {}, ["run", `${example}/integration.play`, "--filter", "Clean from", "--set", "fault=4"], 1));
  for (const [place, sender] of ["robot2", "robot1"].entries()) {
    await page.locator("#list button").nth(place).click();
    assert.equal(await page.locator(".sequence g.failure title").textContent(), `${sender} → dispatcher: failure Reason(why="outbid") in dispatcher-1`);
    assert.ok(await page.locator(".sequence .scroll").evaluate((it) => it.scrollWidth <= it.clientWidth));
  }
});

test("what the test did to messages is marked, and content stays text", async (context) => {
  const text = `game exec("python3", "system", folder = ${JSON.stringify(example)})
    test "t" {
      disturb(drop = 1, to = "operator")
      tell request Move(x = "</script><img src=x>") from "operator" to "robot1" in "c"
      fail
    }`;
  const page = await open(context, playproof(context, { "t.play": text }, ["run", "t.play"], 1));
  await page.getByLabel("Of agent").selectOption("operator");
  assert.deepEqual(await arrows(page), ['operator → robot1: request Move(x="</script><img src=x>") in c', "robot1 → operator: [dropped] not-understood in c"]);
  assert.equal(await page.locator(".sequence g.injected").count(), 1);
});

test("a failed leaf fails the goals above it", async (context) => {
  const page = await open(context, playproof(context, {}, ["run", `${example}/agent.play`, "--set", "fault=2"], 1));
  const state = (goal) => page.locator("table[aria-label=Goals] tr", { has: page.locator("th", { hasText: goal }) }).locator("td").nth(1).innerText();
  assert.deepEqual(await Promise.all(["Stay charged", "Run unattended", "Win jobs", "Be prompt"].map(state)), ["✗ failed", "✗ failed", "✓ met", "– untested"]);
  assert.match(await page.getByRole("group", { name: "plans" }).innerText(), /6 of 6/i);
});
