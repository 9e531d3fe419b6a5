import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import { Project, page } from "./support.js";

const KEYS = "abcdefghijklmnop";
const WAIT = "wait until game.step >= 20";

async function serve(context, answer) {
  const server = createServer(answer).on("upgrade", (request, socket) => answer(request, socket)).listen(0, "127.0.0.1");
  await once(server, "listening");
  context.after(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

test("each kind of fault fails, with file and line", async () => {
  const faults = [
    ["null.x", /js\/game\.js:2: uncaught TypeError/],
    ["setTimeout(() => { throw 'plain' }, 50)", /js\/game\.js:3: uncaught plain/],
    ["(async () => missing())()", /js\/game\.js:4: a promise was rejected.*ReferenceError: missing/],
    ["new Image().src = 'hero.png'", /js\/game\.js:5: the game's file hero\.png is missing/],
    ["fetch('level.json').catch(() => {})", /js\/game\.js:6: the game's file level\.json is missing/],
    ["new Audio('jump.wav').play()", /js\/game\.js:7: the game's file jump\.wav is missing/],
    ["try { [].at(0).y } catch (error) { console.error(error) }", /js\/game\.js:8: logged TypeError/],
    ["document.querySelector('canvas').getContext('2d').drawImage(undefined, 0, 0)", /js\/game\.js:9: uncaught TypeError/],
    ["new Worker('solver.js')", /js\/game\.js:10: the game's file solver\.js is missing/],
    ["engine.each(() => { throw new Error('no such level') })", /js\/game\.js:11: logged Error: no such level/],
    ["frames[0].fail()", /inner\.html:1: uncaught ReferenceError: nothing/],
    ["while (true) {}", /last loop to go round is at js\/game\.js:13/],
  ];
  const cases = faults.map(([code], at) => `if (event.key === "${KEYS[at]}") ${code};`).join("\n");
  const project = page("", '<canvas></canvas><iframe src="inner.html"></iframe><script src="vendor/engine.js"></script><script src="js/game.js"></script>', {
    "js/game.js": `onkeydown = (event) => {\n${cases}\n}`,
    "vendor/engine.js": "engine = { each: (update) => requestAnimationFrame(() => { try { update() } catch (error) { console.error(error) } }) }",
    "inner.html": '<button onclick="nothing()"></button><script>fail = () => document.querySelector("button").click()</script>',
  });
  const tests = faults.map((_, at) => `test "${at}" { do tap("${KEYS[at]}"); ${WAIT} }`).join("\n");
  const { results } = await project.run(tests, { flags: ["--step-timeout", "4"] });
  for (const [at, [, message]] of faults.entries()) {
    assert.equal(results[at].verdict, "fail");
    assert.match(results[at].message, message);
  }
});

test("a page that can't load whole fails", async () => {
  const pages = [
    [page("let x = ;"), /index\.html:2: uncaught SyntaxError/],
    [page("", '<script src="gone.js"></script>'), /index\.html:1: the game's file gone\.js is missing/],
    [page("", '<script type="module" src="a.js"></script>', { "a.js": '\nimport "./b.js";' }), /a\.js:2: the game's file b\.js is missing/],
  ];
  for (const [project, message] of pages) {
    const { results: [result] } = await project.run(`test "t" { ${WAIT} }`);
    assert.equal(result.verdict, "fail");
    assert.match(result.message, message);
  }
});

test("no other server is reached unless the test allows it, and what was blocked is listed", async (context) => {
  const asked = [];
  const other = await serve(context, (request, response) => response.end(String(asked.push(request.url) && "")));
  const project = page(`
    fetch("http://${other}/fetch", { mode: "no-cors" });
    Object.assign(new Image(), { src: "http://${other}/image" });
    const request = new XMLHttpRequest(); request.open("GET", "http://${other}/request"); request.send();
    new WebSocket("ws://${other}/socket");
    new Worker(URL.createObjectURL(new Blob(['fetch("http://${other}/worker").catch(() => {})'])));
    onkeydown = () => { open("http://${other}/window"); location.href = "http://${other}/away"; };`,
  `<script src="http://${other}/script.js"></script><iframe src="http://${other}/frame"></iframe>`);
  await project.passes(`test "t" { do tap("a"); ${WAIT} }`);
  assert.deepEqual(asked, []);
  const logs = join(project.folder, "playproof-out/game-output");
  const output = readdirSync(logs).map((name) => readFileSync(join(logs, name), "utf8")).join();
  for (const path of ["fetch", "image", "request", "socket", "script.js", "window", "away"]) assert.match(output, new RegExp(`blocked: .*${other}/${path}`));
  await project.passes(`test "t" { ${WAIT} }`, { game: '"index.html", allow_network = true' });
  assert.ok(asked.includes("/fetch") && asked.includes("/script.js"));

  const { results: [result] } = await page("new Phaser.Game()", `<script src="http://${other}/phaser.js"></script>`).run(`test "t" { ${WAIT} }`);
  assert.equal(result.verdict, "error");
  assert.match(result.message, /needs http.*phaser\.js, from another host/);
});

test("a game on a server of its own is played in the same way", async (context) => {
  const files = { "/play/": '<script src="game.js"></script>', "/play/game.js": "(() => { let n = 0; onkeydown = () => n++; })()" };
  const own = await serve(context, ({ url }, response) => {
    response.writeHead(files[url] ? 200 : 404, { "content-type": url.endsWith("js") ? "text/javascript" : "text/html", "x-frame-options": "deny" }).end(files[url]);
  });
  await new Project().passes('watch n = "n"\ntest "t" (seeds = 1..2) { do tap("a"); assert game.n == 1 }', { game: `"http://${own}/play/"` });
  const { status } = await new Project().run(`test "t" { ${WAIT} }`, { game: `"http://${own}/elsewhere/"` });
  assert.equal(status, 3);
});

test("an error that the game has dealt with and logs is no fault", () => page(`
  requestAnimationFrame(() => { try { throw new Error("no saved game") } catch (error) { console.error(error) } })`,
).passes(`test "t" { ${WAIT} }`));

test("a page that has yet to be built is told so, and is not blamed", async () => {
  for (const [name, source] of [["main.ts", "let lives: number = 3"], ["main.js", 'import "phaser"']]) {
    const { results: [result] } = await page("", `<script type="module" src="/${name}"></script>`, { [name]: source }).run(`test "t" { ${WAIT} }`);
    assert.equal(result.verdict, "error");
    assert.match(result.message, /Build the game/);
  }
});

test("a link to a folder without its last slash is followed as a server would", () => page("", '<a href="two?at=1">Next</a>', {
  "two/index.html": '<script src="game.js"></script>',
  "two/game.js": "var where = location.pathname + location.search",
}).passes('watch where = "where"\ntest "t" { do press("Next"); wait 2; assert game.where == "/two/?at=1" }'));

test("a missing file is one failure", async () => {
  const project = page("onkeydown = () => document.body.append(Object.assign(new Image(), { src: 'gone.png' }))");
  const { results } = await project.playproof(["explore", "index.html", "--budget", "300", "--shrink-time", "0", "--no-film", "--step-timeout", "5"]);
  assert.deepEqual(results.map((it) => it.name), ["no engine error"]);
});
