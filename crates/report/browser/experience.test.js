import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { cell, open, playproof } from "./harness.js";

const example = (name) => readFileSync(new URL(`../../../examples/experience/${name}`, import.meta.url), "utf8");
const plot = (page, label) => page.getByRole("img", { name: label, exact: true });
const strokes = (picture) => picture.locator("polyline[stroke^=rgb]").evaluateAll((lines) => lines.map((it) => it.getAttribute("stroke")));
const NEUTRAL = "rgb(150 150 150)";

test("affect is drawn on the map and in the plane, beside each persona's measures", async (t) => {
  const page = await open(t, playproof(t, { "t.play": example("affect.play").replace("../levels/", "") }, ["run"], 0));
  const colours = await strokes(plot(page, "The path by affect"));
  assert.equal(colours[0], NEUTRAL);
  assert.ok(new Set(colours).size > 4);
  assert.ok((await plot(page, "The path by affect").locator("rect.wall").count()) > 4);
  assert.match(await plot(page, "Pleasure and arousal").textContent(), /bored.*tense.*calm.*excited/);
  assert.match(await page.getByRole("table", { name: "Measures" }).innerText(), /expert: mean of 10\s+explorer: mean of 10\s+hurried: mean of 10/);
});

test("a trace gets the same pictures from its columns or from rules", async (t) => {
  const trace = "time,x,y,hit,affect.pleasure,affect.arousal\n0,0,0,0,0,0\n1,4,0,1,-3,3\n2,4,4,0,-3,3\n";
  const rules = 'affect { when hit: pleasure - 3, arousal + 3 }\nproperty "p": always affect.pleasure < 1';
  for (const args of [["report", "run.csv"], ["check", "r.play", "run.csv"]]) {
    const page = await open(t, playproof(t, { "run.csv": trace, "r.play": rules }, args, 0));
    assert.deepEqual(await strokes(plot(page, "The path by affect")), [NEUTRAL, "rgb(225 40 70)", "rgb(225 40 70)"]);
  }
});

test("load shows who held attention, and a name is only text", async (t) => {
  const events = example("events.csv").replaceAll("notification", "<b>toast</b>");
  const page = await open(t, playproof(t, { "e.csv": events }, ["load", "e.csv", "--priority", "interface,interaction"], 0));
  assert.match(await page.locator("figcaption").innerText(), /interface: 8 s, 1×.*<b>toast<\/b>: 2 s, 2×/);
  assert.equal(await cell(page, "Measures", "load.task"), "0.55");
});

test("difficulty shows every level, and where this one is lost", async (t) => {
  const page = await open(t, playproof(t, {}, ["difficulty", "platform", "--vary", "gap=8,2,5", "--plays", "300"], 0));
  assert.match(await plot(page, "difficulty.failure").textContent(), /gap=8gap=2gap=5/);
  assert.ok((await plot(page, "Learnt play").locator("text.fail").count()) > 20);
});

test("collaboration shows the table and both plays", async (t) => {
  const args = ["collaboration", "lab", "s.csv", "--episodes", "5000"];
  const page = await open(t, playproof(t, { "s.csv": example("levels/shortcut.csv") }, args, 0));
  assert.equal(await cell(page, "Similarity", "wanted policy"), "1");
  assert.equal(await plot(page, "Learnt play").count(), 2);
});

test("a questionnaire gets a point for each participant", async (t) => {
  const rows = (row) => [1, 2, 3, 4, 5].map(row).join("\n");
  const files = {
    "q.csv": `id,mental,physical,temporal,performance,effort,frustration\n${rows((it) => `p${it},${it * 20},10,${it * 15},40,50,30`)}`,
    "m.csv": `id,deaths\n${rows((it) => `p${it},${it * it}`)}`,
  };
  const page = await open(t, playproof(t, files, ["tlx", "q.csv", "--with", "m.csv"], 0));
  assert.equal(await plot(page, "tlx.raw against deaths").locator("circle").count(), 5);
});
