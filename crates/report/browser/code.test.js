// Coverage and mutants in the report.

import assert from "node:assert/strict";
import { test } from "node:test";

import { open, playproof } from "./harness.js";

const lcov = (source, lines, ran) => `SF:/game/${source}\n${Array.from({ length: lines }, (_, at) => `DA:${at + 1},${+(at < ran)}\n`).join("")}end_of_record\n`;
const rows = (page, label) => page.locator(`table[aria-label="${label}"] tr:has(td)`).allInnerTexts().then((texts) => texts.map((it) => it.trim().split(/\s*\t\s*/)));

test("coverage by file and by run", async (context) => {
  const files = { "1.info": lcov("<b>.c", 10, 2) + lcov("ai/monster.c", 40, 10), "2.info": lcov("<b>.c", 10, 8) };
  const page = await open(context, playproof(context, files, ["coverage", "1.info", "2.info"], 0));
  assert.deepEqual((await rows(page, "Files"))[1], ["<b>.c", "10", "2", "80.0%", "50.0%", "42.4%", "20.0%", "80.0%"]);
  await page.getByLabel("Run", { exact: true }).selectOption("1.info");
  assert.deepEqual((await rows(page, "Files")).map((row) => row.at(-1)), ["25.0%", "20.0%"]);
  await page.getByText("ai/monster.c").click();
  assert.ok(await page.getByText("No run reached 11–40").isVisible());
});

test("surviving mutants come first", async (context) => {
  const args = ["mutate", "a.c", "--build", "! grep -q playproof a.c", "--test", "! grep -qE '<|>=|!=' a.c"];
  const page = await open(context, playproof(context, { "a.c": "int is_full(int bag) { return bag == LIMIT; }" }, args, 1));
  assert.deepEqual((await rows(page, "Mutants")).map(([fate]) => fate), ["✗ survived", ...Array(4).fill("✓ killed")]);
});
