// Runs the real binary in a scratch folder, and opens what it wrote in headless Chromium,
// or in Firefox if REPORT_BROWSER says `firefox`.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium, firefox } from "playwright-core";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const binary = process.env.PLAYPROOF ?? join(root, "target/debug/playproof");
const installed = (...names) => process.env.PATH.split(delimiter).flatMap((it) => names.map((name) => join(it, name))).find(existsSync);
const downloadsPath = mkdtempSync(join(tmpdir(), "playproof-"));
const launchers = {
  chromium: () => chromium.launch({
    downloadsPath,
    executablePath: process.env.CHROMIUM ?? installed("chromium", "google-chrome"),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  }),
  // This channel drives an ordinary Firefox, where Playwright otherwise needs a build of its own.
  // Playwright's version is pinned: 1.66 sends a command that Firefox 153 doesn't know.
  firefox: () => firefox.launch({ downloadsPath, channel: "moz-firefox", executablePath: process.env.FIREFOX ?? installed("firefox-esr", "firefox") }),
};
const browser = await launchers[process.env.REPORT_BROWSER ?? "chromium"]();
after(() => browser.close().then(() => rmSync(downloadsPath, { recursive: true, force: true })));

/** Writes `files` beside the example levels, runs the command, and gives the folder. */
export function playproof(context, files, args, status) {
  const folder = mkdtempSync(join(tmpdir(), "playproof-"));
  context.after(() => rmSync(folder, { recursive: true }));
  cpSync(join(root, "examples/levels"), folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  again(folder, args, status);
  return folder;
}

/** Runs a command in a folder that is there already. */
export function again(folder, args, status) {
  const ran = spawnSync(binary, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.equal(ran.status, status, ran.stderr + ran.stdout.slice(-2000));
}

/** Serves the folder's report until the test ends, and gives its address. */
export async function serve(context, folder) {
  const server = spawn(binary, ["report", "--serve"], { cwd: folder });
  context.after(() => server.kill());
  const [line] = await once(server.stdout, "data");
  return String(line).match(/http:\S+/)[0];
}

/** Opens the folder's report. The test fails on any console error, dialog or request elsewhere. */
export async function open(context, folder, options = {}, served = null) {
  const path = join(folder, "playproof-out/report.html");
  assert.ok(statSync(path).size < 20e6, `the report has ${statSync(path).size} bytes`);
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 }, ...options });
  const [faults, url] = [[], served ?? pathToFileURL(path).href];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("dialog", (dialog) => (faults.push("a dialog opened"), dialog.dismiss()));
  page.on("request", (request) => !request.url().startsWith(url) && !/^(data|blob):/.test(request.url()) && faults.push(request.url()));
  context.after(async () => {
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${context.name}.png`) });
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** The text beside `name` in one of the viewer's tables. */
export function cell(page, table, name) {
  const header = page.locator("th").filter({ hasText: new RegExp(`^${name.replaceAll(".", "\\.")}`) });
  return page.locator(`table[aria-label="${table}"] tr`).filter({ has: header }).locator("td").first().innerText();
}

/** The bytes of the first file that a page saves. Playwright hears nothing of it from Firefox. */
export async function downloaded() {
  for (let tries = 0; tries < 300; tries++) {
    const names = readdirSync(downloadsPath);
    const isWhole = names.length === 1 && !/\.(part|crdownload)$/.test(names[0]) && statSync(join(downloadsPath, names[0]), { throwIfNoEntry: false })?.size > 0;
    if (isWhole) return readFileSync(join(downloadsPath, names[0]));
    await setTimeout(100);
  }
  assert.fail("nothing was saved");
}

export function picture(page, name) {
  return page.locator(`canvas.${name}`).evaluate((canvas) => canvas.toDataURL());
}
