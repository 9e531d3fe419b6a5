// Runs the binary on pages in a scratch folder, as a user would.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";

export const inRepository = (path) => new URL(`../../../${path}`, import.meta.url).pathname;
export const PLAYPROOF = process.env.PLAYPROOF ?? inRepository("target/debug/playproof");
/** `.ci/web` unpacks these from npm. */
const FRAMEWORKS = process.env.FRAMEWORKS ?? inRepository("target/web-frameworks");

const root = mkdtempSync(join(tmpdir(), "web-tests-"));
after(() => rmSync(root, { recursive: true }));

export class Project {
  folder = mkdtempSync(join(root, "project-"));

  constructor(files = {}) {
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  write(name, text) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text);
  }

  copy(from, to) {
    cpSync(from, join(this.folder, to), { recursive: true });
    return this;
  }

  framework(path, to) {
    return this.copy(join(FRAMEWORKS, path), to);
  }

  /** Its exit `status`, its `results`, and all that it `printed`. */
  playproof(args, env = {}) {
    const options = { cwd: this.folder, env: { ...process.env, XDG_STATE_HOME: join(this.folder, ".user"), ...env } };
    return new Promise((resolve) => {
      execFile(PLAYPROOF, [...args, "--json"], options, (error, stdout, printed) => {
        resolve({ status: error?.code ?? 0, results: stdout ? JSON.parse(stdout).results : [], printed });
      });
    });
  }

  /** Plays a test file for index.html. Naming the player spares the search for it. */
  run(tests, { game = '"index.html"', player = "[0, 0]", flags = [], env } = {}) {
    this.write("t.play", `game web(${game})\n${player ? `watch player = ${JSON.stringify(player)}` : ""}\n${tests}`);
    return this.playproof(["run", "t.play", "--jobs", "1", ...flags], env);
  }

  async passes(tests, options) {
    const { status, results, printed } = await this.run(tests, options);
    assert.equal(status, 0, printed);
    assert.ok(results.length > 0);
  }
}

/** A project whose page is this script, after this markup. The script's first line is line 2. */
export const page = (script, markup = "", files = {}) =>
  new Project({ "index.html": `<!doctype html><body style="margin: 0">${markup}<script>\n${script}\n</script>`, ...files });
