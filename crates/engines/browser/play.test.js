import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Project, inRepository, page } from "./support.js";

test("frames, timers, dates, sounds and transitions follow virtual time", () => page(`
  let frames = 0, ticks = 0, hasEnded = false, hasFaded = false;
  const began = Date.now();
  requestAnimationFrame(function draw() { frames++; requestAnimationFrame(draw); });
  setInterval(() => ticks++, 100);
  const audio = new AudioContext(), beep = audio.createBufferSource();
  Object.assign(beep, { buffer: audio.createBuffer(1, 44100, 44100), onended() { hasEnded = true; } }).start();
  box.ontransitionend = () => (hasFaded = true);
  setTimeout(() => (box.style.opacity = 0), 500);`, '<p id="box" style="transition: opacity 0.5s">x</p>',
).passes(`
  watch frames = "frames"
  watch ticks = "ticks"
  watch passed = "Date.now() - began"
  watch ended = "hasEnded"
  watch faded = "hasFaded"
  test "t" {
    wait until game.time >= 0.9
    assert not game.ended and not game.faded
    wait until game.time >= 2
    assert game.frames == 120 and game.ticks == 20 and game.passed == 2000 and game.ended and game.faded
  }`));

test("a seed fixes all chance, and nothing stored outlasts an episode", async () => {
  const project = page(`
    const drawn = [Math.random(), crypto.randomUUID(), Date.now()].join();
    const visits = (localStorage.visits = Number(localStorage.getItem("visits")) + 1) + document.cookie.length;
    document.cookie = "seen=1";`);
  const tests = 'watch drawn = "drawn"\nwatch visits = "visits"\ntest "t" (seeds = 1..3) { assert game.visits == 1; assert game.drawn == "" }';
  const draws = async () => (await project.run(tests)).results.map((it) => /game\.drawn = (.*)/.exec(it.message)[1]);
  const first = await draws();
  assert.equal(new Set(first).size, 3);
  assert.deepEqual(await draws(), first);
});

test("keys, clicks and typing arrive as a device's events do", () => page(`
  const log = [];
  for (const type of ["keydown", "keypress", "keyup"]) addEventListener(type, (e) => log.push([type, e.key, e.code, e.keyCode, e.which, e.isTrusted].join(" ")));
  for (const type of ["pointerdown", "mousedown", "mouseup", "click"]) pad.addEventListener(type, (e) => log.push([type, e.offsetX, e.clientY].join(" ")));
  let greeting = "";
  form.onsubmit = (event) => { event.preventDefault(); greeting = "Hello " + who.value; };`,
'<canvas id="pad" style="margin-left: 10px"></canvas><form id="form"><input id="who" placeholder="Name"><button>Go</button></form>',
).passes(`
  watch log = "log.join()"
  watch greeting = "greeting"
  test "keys" {
    do tap("left"); do tap("a")
    assert game.log == "keydown ArrowLeft ArrowLeft 37 37 true,keyup ArrowLeft ArrowLeft 37 37 true,keydown a KeyA 65 65 true,keypress a KeyA 97 97 true,keyup a KeyA 65 65 true"
  }
  test "mouse" { do click(30, 40); assert game.log == "pointerdown 20 40,mousedown 20 40,mouseup 20 40,click 20 40" }
  test "text" { do press("Name"); do type("Ada!"); do press("go"); assert game.greeting == "Hello Ada!" }`));

test("text on a canvas can be pressed, by a finger if the game wants one, and a covered button can't", async () => {
  const project = page(`
    let hasBegun = false;
    const context = pad.getContext("2d");
    context.translate(100, 50);
    pad.addEventListener("touchstart", ({ touches: [at] }) => (hasBegun = at.clientX > 100 && at.clientX < 150 && Math.abs(at.clientY - 50) < 10));
    requestAnimationFrame(() => context.fillText("> PLAY <", 0, 0));`,
  '<canvas id="pad"></canvas><p style="position: relative"><button>Quit</button><i style="position: absolute; inset: 0"></i></p>');
  const { results } = await project.run('watch begun = "hasBegun"\ntest "a" { do press("Play"); assert game.begun }\ntest "b" { do press("Quit") }');
  assert.deepEqual(results.map((it) => it.verdict), ["pass", "fail"]);
  assert.match(results[1].message, /no button says "Quit" now; there is `> PLAY <`/);
});

test("watches see globals, modules, closures and a game that is in no variable", () => page(`
  const first = 1; var second = 2;
  (function () { let third = 3; onkeydown = () => third++; })();
  class Engine { constructor() { this.fifth = 5; } }
  onload = () => { new Engine(); };`, '<script type="module" src="m.js"></script>',
{ "m.js": 'const { fourth } = await import("./n.js");', "n.js": 'export const fourth = await (await fetch("n.json")).json();', "n.json": "4" },
).passes(`
  watch all = "[first, second, third, fourth, $Engine.fifth].join('')"
  test "t" { assert game.all == "12345"; do tap("x"); assert game.all == "12445" }`));

test("a watch that never has a value keeps a test from passing, and quotes the page's error", async () => {
  const { results: [result] } = await page("let score = 0").run('watch score = "scoer"\ntest "t" { wait; assert not game.over }');
  assert.equal(result.verdict, "inconclusive");
  assert.match(result.message, /ReferenceError: scoer is not defined/);
});

test("a page may reload itself or go to another, and closing it ends the game", () => page(`
  const loads = (sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1);
  onkeydown = () => location.reload();`, '<a href="end.html">Next</a>', { "end.html": '<button onclick="window.close()">Quit</button>' },
).passes('watch loads = "loads"\ntest "t" { do tap("r"); assert game.loads == 2; do press("Next"); do press("Quit"); assert game.over }'));

test("what is added to a script doesn't change what it does", () => page(`
  "use strict"
  const twice = (x) => { if (x) return x * 2; else return 0 }
  let sum = 8/new Number(2)
  outer: for (const a of [1, 2]) for (;;) { sum += a; continue outer }
  do sum++; while (sum < 9)
  switch (sum) { case 9: sum = twice(sum) }
  const isStrict = (function () { return this === undefined })(), isAlone = window.top === window.self
  const source = twice.toString()`,
).passes(`
  watch all = "[sum, isStrict, isAlone, source].join()"
  test "t" { assert game.all == "18,true,true,(x) => { if (x) return x * 2; else return 0 }" }`));

test("the examples pass, and a failure replays", async () => {
  const project = new Project().copy(inRepository("examples/web"), ".");
  const passed = await project.playproof(["run", "ledges.play", "lights.play"]);
  assert.equal(passed.status, 0, passed.printed);
  const file = readFileSync(join(project.folder, "ledges.play"), "utf8");
  project.write("ledges.play", `${file}\nproperty "poor": always game.score < 10`);
  const { results: [failed] } = await project.playproof(["run", "ledges.play", "--filter", "can be won"]);
  const { results: [again] } = await project.playproof(["replay", failed.recording]);
  assert.deepEqual([again.reason, again.step], ["violated", failed.step]);
});

test("a button's accent may be one character or two", () =>
  page("var n = 0", '<button onclick="n++">Cafe\u0301</button><meta charset="utf-8">').passes('watch n = "n"\ntest "t" { do press("Caf\u00e9"); wait until game.n == 1 }'));

test("a worker's answer comes about as many frames later as it would for a player", () => page(`
    var answer = 0, ticks = 0;
    const worker = new Worker("think.js");
    onkeydown = () => worker.postMessage(0);
    worker.onmessage = () => answer++;
    setInterval(() => ticks++, 20);`, "", { "think.js": "onmessage = () => setTimeout(() => postMessage(1), 300);" },
).passes('watch answer = "answer"\ntest "t" { do tap("a"); wait 100; assert game.answer == 1 }'));

test("explore finds a crash behind a menu, and doesn't pass a page that ignores all input", async () => {
  const game = page(`
    let x = 0, isOn = false;
    go.onclick = () => (isOn = true);
    onkeydown = (event) => { if (isOn && event.key === "ArrowRight" && ++x > 3) null.boom; };`, '<button id="go">Start</button>');
  const { results: [crash] } = await game.playproof(["explore", "index.html", "--budget", "1500", "--shrink-time", "0"]);
  assert.match(crash.message, /index\.html:5: uncaught TypeError/);
  assert.ok(crash.coverage.code.lines > 0 && crash.coverage.code.of === 3);
  const late = page("let t = 0;\nsetInterval(() => {\nif (++t === 9) {\nnull.boom;\n}\n}, 20);");
  const { results: [sudden] } = await late.playproof(["explore", "index.html", "--budget", "14", "--shrink-time", "0"]);
  assert.deepEqual([sudden.verdict, sudden.coverage.files[0].unreached], ["fail", []]);
  const { results: [deaf] } = await page("let t = 0; setInterval(() => t++, 20); onkeydown = () => {}").playproof(["explore", "index.html", "--budget", "600"]);
  assert.equal(deaf.reason, "no_response");
});

test("a watch doesn't take something else for the game's variable", async () => {
  const project = page('function begin() { let status = "on"; onkeyup = () => status; }\nonkeydown = begin;',
    '<p id="won">You win</p><script type="module" src="a.js"></script><script type="module" src="b.js"></script>', { "a.js": "let lives = 1;", "b.js": "let lives = 2;" });
  const cases = [["won", "won", /an element of the page/], ["it", "status", /`status` is not in scope/], ["it", "lives", /of [ab]\.js:1 or of [ab]\.js:1/]];
  for (const [name, expression, why] of cases) {
    const { results: [result] } = await project.run(`watch ${name} = "${expression}"\ntest "t" { wait; assert not game.over }`);
    assert.equal(result.verdict, "inconclusive");
    assert.match(result.message, why);
  }
  await project.passes('watch it = "status + lives$1 + lives$2"\ntest "t" { do tap("a"); assert game.it == "on12" }');
});

test("a library sees trusted events, in a window that is the top one", () => page("", '<script src="vendor/keys.js"></script>', {
  "vendor/keys.js": 'window.top.addEventListener("keydown", (event) => (window.seen = event.isTrusted && navigator.userActivation.isActive))',
}).passes('watch seen = "seen"\ntest "t" { do tap("a"); assert game.seen }'));

test("a level's plan gives no entities, and a hidden element has no position", () => page(`
  class Coin { constructor(x) { this.x = x; this.y = 0; } }
  const level = { startActors: [new Coin(1)] };
  let state = { actors: [new Coin(2)], hero: { x: 5, y: 5, start: { x: 0, y: 0 } } };
  onkeydown = () => { state = { ...state, actors: [] }; sign.hidden = false; };`, '<p id="sign" hidden>Done</p>',
).passes(`test "t" {
  assert entity("Coin").x == 2 and count(entities("Coin")) == 1 and count(entities("object")) == 1 and not known(entity("sign").x)
  do tap("a")
  assert count(entities("Coin")) == 0 and entity("sign").x == 640
}`));

test("a file that is asked for again at a reset comes as it does from a server", () => page(`
  const log = [];
  const request = new XMLHttpRequest();
  for (const type of ["readystatechange", "load", "loadend"]) request.addEventListener(type, () => log.push(type[0] + request.readyState));
  request.open("GET", "a.json?v=1");
  request.responseType = "json";
  request.onload = async () => log.push(request.status, request.response.n++, (await (await fetch("a.json")).json()).n);
  request.send();`, "", { "a.json": '{"n": 7}' },
).passes('watch log = "log.join()"\ntest "t" (seeds = 1..2) { assert game.log == "r1,r2,r3,r4,l4,l4,200,7,7" }'));

test("an id may pass to a thing of another kind", () => page(`
  class Egg { name = "pet"; x = 1; y = 1; }
  class Hen { name = "pet"; x = 5; y = 1; }
  let pet = new Egg();
  onkeydown = () => (pet = pet instanceof Egg ? new Hen() : new Egg());`,
).passes(`test "t" {
  do tap("a"); wait
  assert entity("pet").x == 5 and count(entities("Hen")) == 1 and count(entities("Egg")) == 0
  do tap("a"); wait
  assert entity("pet").x == 1 and count(entities("Hen")) == 0 and count(entities("Egg")) == 1
}`));
