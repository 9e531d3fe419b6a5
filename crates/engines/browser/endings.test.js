// How a run can end, and that no browser is left of it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { PLAYPROOF, page } from "./support.js";

const ON_LINUX = { skip: process.platform !== "linux" };
const FOR_EVER = 'game web("index.html")\nwatch player = "[0, 0]"\ntest "t" (budget = 10000000) { wait until game.over }';

function read(id, file) {
  try {
    return readFileSync(`/proc/${id}/${file}`, "utf8");
  } catch {
    return "";
  }
}

async function until(holds) {
  for (let left = 600; left > 0 && !holds(); left--) await sleep(100);
  assert.ok(holds(), String(holds));
}

/** Starts a run whose temporary folder marks all its processes, and waits until its page has logged that it plays. */
async function start(script, flags = []) {
  const project = page(`setTimeout(() => console.log("playing"), 50); ${script}`, "", { "t.play": FOR_EVER });
  const run = spawn(PLAYPROOF, ["run", "t.play", ...flags], { cwd: project.folder, env: { ...process.env, TMPDIR: project.folder }, stdio: "ignore" });
  const ended = once(run, "exit");
  const all = () => readdirSync("/proc").filter((id) => ["cmdline", "environ"].some((it) => read(id, it).includes(`${project.folder}/playproof-`)));
  const logs = `${project.folder}/playproof-out/game-output`;
  await until(() => existsSync(logs) && readdirSync(logs).some((it) => readFileSync(`${logs}/${it}`, "utf8").includes("playing")));
  const having = (word) => all().filter((id) => read(id, "cmdline").includes(word)).map(Number);
  assert.ok(having("--type=renderer").length > 0);
  const isGone = () => all().length === 0 && !readdirSync(project.folder).some((it) => it.startsWith("playproof-") && it !== "playproof-out");
  return { run, having, end: async () => (await Promise.all([ended, until(isGone)]))[0][0] };
}

test("a missing browser gets a message that says how to install one", async () => {
  for (const env of [{ CHROMIUM: "/no/such/browser" }, { CHROMIUM: "", PATH: "/no/such/folder" }]) {
    const { status, results } = await page("").run('test "t" { wait }', { env });
    assert.equal(status, 3);
    assert.match(results[0].message, /apt install chromium/);
  }
});

// Playproof aborts on a panic that it can't catch.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGABRT", "SIGKILL"]) {
  test(`no browser outlives a run that gets ${signal}`, ON_LINUX, async () => {
    const { run, end } = await start("");
    run.kill(signal);
    await end();
  });
}

test("no browser outlives a run that is killed while its game hangs", ON_LINUX, async () => {
  const { run, end } = await start("setTimeout(() => { for (;;); }, 200)");
  run.kill("SIGKILL");
  await end();
});

test("no browser outlives a game that hangs", ON_LINUX, async () => {
  const { end } = await start("setTimeout(() => { for (;;); }, 200)", ["--step-timeout", "3"]);
  assert.equal(await end(), 1);
});

for (const [part, word] of [["the process that holds it", "web-host"], ["its page", "--type=renderer"]]) {
  test(`no browser outlives ${part}, and the test fails`, ON_LINUX, async () => {
    const { having, end } = await start("");
    for (const id of having(word)) process.kill(id, "SIGKILL");
    assert.equal(await end(), 1);
  });
}
