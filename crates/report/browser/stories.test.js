// A broken story in the report, and a long log behind `report --serve`.

import assert from "node:assert/strict";
import { test } from "node:test";

import { open, playproof, serve } from "./harness.js";

const STORY = `Feature: Fleeing
  Scenario: whoever sees fire runs
    Given it believes awake is true
    When it sees fire
    Then immediately it believes current_plan is Run
`;

/** Agents count the steps. Agent <b> hides from the fire at step 2000, and agent z sleeps. */
function log() {
  const record = (step, agent, details) => `${step}|00:00:00|Resident|${agent}|${details} @@\n`;
  const stepOf = (step, agent) => [
    step === 0 && `believes awake=${agent !== "z"}`,
    `believes count=${step}`,
    ...(step === 2000 ? ["saw fire", "thinks Flee~>Run is not applicable", "thinks Flee~>Hide is applicable", `will do Flee~>${agent === "<b>" ? "Hide" : "Run"}`] : []),
  ].filter(Boolean).map((details) => record(step, agent, details));
  return Array.from({ length: 5000 }, (_, step) => ["a", "<b>", "z"].map((agent) => stepOf(step, agent))).flat(2).join("");
}

const check = (context) => playproof(context, { "s.feature": STORY, "town.log": log() }, ["check", "s.feature", "town.log"], 1);
const row = (page, table, text) => page.locator(`table[aria-label="${table}"] tr`).filter({ hasText: text }).first().locator("td").allInnerTexts();

test("a broken story shows who, what changed and which plans there were", async (context) => {
  const page = await open(context, check(context));
  assert.deepEqual((await row(page, "Failing agents", "violated")).slice(0, 3), ["<b>", "Resident", "2000"]);
  assert.equal((await row(page, "Blocked agents", "awake"))[0], "z");
  assert.deepEqual(await page.locator("button.link").allInnerTexts(), ["<b>"]);
  assert.match(await page.locator("main").innerText(), /at step 2000 .* read 15000 logged steps, over all agents/);
  await page.getByText("Agent <b>", { exact: true }).waitFor();
  assert.deepEqual(await row(page, "Beliefs", "count"), ["1999", "2000"]);
  assert.deepEqual(await page.locator('table[aria-label="Beliefs"] mark').allInnerTexts(), ["Hide", "2000", "Flee"]);
  assert.deepEqual(await row(page, "Plans", "Run"), ["Flee", "Run", "not applicable"]);
});

test("the server opens any agent at any step", async (context) => {
  const folder = check(context);
  const page = await open(context, folder, {}, await serve(context, folder));
  await page.getByText("step 2000 · 00:00:00").waitFor();
  for (const [agent, step] of [["a", 4321], ["z", 1], ["<b>", 499], ["a", 500]]) {
    await page.getByRole("searchbox", { name: "Agent" }).fill(agent);
    await page.getByRole("searchbox", { name: "Step" }).fill(String(step));
    await page.getByRole("button", { name: "Open" }).click();
    await page.getByText(`step ${step} · 00:00:00`).waitFor();
    assert.deepEqual(await row(page, "Beliefs", "count"), [String(step - 1), String(step)]);
    assert.deepEqual(await row(page, "Beliefs", "awake"), Array(2).fill(String(agent !== "z")));
  }
  await page.getByRole("button", { name: "Next step" }).focus();
  for (const step of [501, 502]) {
    await page.keyboard.press("Enter");
    await page.getByText(`step ${step} · 00:00:00`).waitFor();
  }
  await page.waitForURL(/step=502/);
  await page.reload();
  await page.getByText("step 502 · 00:00:00").waitFor();
});
