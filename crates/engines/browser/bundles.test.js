// Games that have been through a bundler, with a framework inside.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { buildSync } from "esbuild";

import { Project } from "./support.js";

const MAIN = `import { Game, Scene } from "./node_modules/phaser/phaser.esm.js";
import { Walker } from "./walker.ts";
let points = 0;
class Level extends Scene {
  create() {
    const walker = this.add.existing(new Walker(this));
    this.input.keyboard.on("keydown-RIGHT", () => {
      walker.walk(++points);
    });
  }
  unused() {
    this.scene.restart();
  }
}
new Game({ scene: Level });`;
const WALKER = `import { GameObjects } from "./node_modules/phaser/phaser.esm.js";
export class Walker extends GameObjects.Rectangle {
  constructor(scene: object) { super(scene, 10, 10, 8, 8); }
  walk(far: number): void {
    this.x += 5;
    if (far > 2) this.legs.move();
  }
}`;

function built(options) {
  const project = new Project({ "src/main.ts": MAIN, "src/walker.ts": WALKER, "dist/index.html": '<script type="module" src="game.js"></script>' })
    .framework("phaser/dist/phaser.esm.js", "src/node_modules/phaser/phaser.esm.js");
  buildSync({ absWorkingDir: project.folder, entryPoints: ["src/main.ts"], outfile: join("dist", "game.js"), bundle: true, format: "esm", ...options });
  return project;
}

async function explored(project) {
  project.write("e.play", 'game web("dist/index.html")\nwatch player = "[0, 0]"');
  const { results } = await project.playproof(["explore", "e.play", "--budget", "600", "--workers", "1", "--shrink-time", "0"]);
  return results[0];
}

test("a source map gives a minified game its names, its lines and its coverage", async () => {
  const project = built({ minify: true, sourcemap: true });
  await project.passes('watch points = "points"\ntest "t" { do tap("right"); wait; assert game.points == 1 and entity("Walker").x == 15 }', { game: '"dist/index.html"' });
  const { message, coverage } = await explored(project);
  assert.match(message, /\.\.\/src\/walker\.ts:6: uncaught TypeError[^]*at \.\.\/src\/main\.ts:8/);
  assert.deepEqual(coverage.files.map((it) => it.path), ["../src/main.ts", "../src/walker.ts"]);
  assert.equal(coverage.code.of - coverage.code.lines, 1);
});

test("with no map, coverage leaves out the framework in a bundle", async () => {
  for (const [options, place] of [[{ minify: true }, /game\.js:\d+:\d+: uncaught/], [{}, /game\.js:\d+: uncaught/]]) {
    const { message, coverage: { code } } = await explored(built(options));
    assert.match(message, place);
    assert.ok(code.of >= 8 && code.of < 100, JSON.stringify(code));
  }
});
