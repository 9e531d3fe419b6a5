import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Project, inRepository } from "./support.js";

const XR = { game: '"index.html", xr = true', player: null };

/** The example, after each of these replacements in its files. */
function workshop(...changes) {
  const project = new Project().copy(inRepository("examples/xr/aframe"), ".").framework("aframe/dist/aframe-master.min.js", "aframe.min.js");
  for (const [file, old, replacement] of changes) {
    const text = readFileSync(join(project.folder, file), "utf8");
    assert.ok(text.includes(old), old);
    project.write(file, text.replace(old, replacement));
  }
  return project;
}

const TESTS = readFileSync(inRepository("examples/xr/workshop.play"), "utf8").replace(/^game .*/m, "");
const PROPERTIES = TESTS.match(/^(watch|property) .*/gm).join("\n");
const script = (old, replacement) => ["workshop.js", old, replacement];
const markup = (old, replacement) => ["index.html", old, replacement];
const added = (element) => markup("</a-scene>", `${element}</a-scene>`);
const explore = (project, ...flags) => project.playproof(["explore", "index.html", "--set", "xr=true", "--no-film", ...flags]);

// Godot's tests plant the same faults.
const NO_PARENT = script("if (this.held) this.el.object3D.attach(this.held.object3D);", "");
const NO_RELEASE = script("if (this.held) this.el.sceneEl.object3D.attach(this.held.object3D);", "");
const HIGH_SHELF = [markup("1.5 1.8 -1", "1.5 2.5 -1"), markup("1.5 1.9 -1", "1.5 2.6 -1")];
const NO_WALKING = markup(" stick-walking", "");
const NO_FLOOR = script('[...document.querySelectorAll(".surface")]', '(this.el.id === "ball" ? [byId("shelf")] : [...document.querySelectorAll(".surface")])');

test("the example passes, with a person's speed and reach", () => {
  const squares = (of) => ["x", "y", "z"].map((axis) => `(${of(axis)}) * (${of(axis)})`).join(" + ");
  return workshop().passes(`${TESTS}
    property "an arm's length": always ${squares((axis) => `me.right.${axis} - me.head.${axis}`)} < 1
    property "6 m/s": always ${squares((axis) => `me.right.${axis} - prev(me.right.${axis})`)} < 0.01
    test "solve finds the order" (budget = 20000) { solve game.won }`, XR);
});

test("each planted fault fails, and names its cause", async () => {
  const faults = [
    [[NO_PARENT], 'grab("battery")', /`battery` didn't follow the hand/],
    [[NO_RELEASE], 'place("battery", "socket")', /`battery` still followed the hand/],
    [HIGH_SHELF, 'grab("ball")', /`ball` at .* is out of reach: it is too high/],
    [[markup("0.4 0.81 -1.4", "0.4 2.8 -1.4")], 'place("battery", "socket")', /`socket` at .* is out of reach/],
    [[NO_WALKING], 'grab("crate")', /`crate` at .* no stick or teleport moves the player/],
    [[NO_FLOOR], 'drop("ball")', /`ball` fell out of the world/],
    [[added('<a-box id="cover" position="-2 1.3 -3.3" scale="0.4 0.4 0.4"></a-box>')], 'select("switch")', /`cover` is in the way of `switch`/],
    [[script('byId("lamp")', 'byId("bulb")')], 'select("switch")', /workshop\.js:\d+: uncaught TypeError/],
    [[markup(" stick-walking", ' animation="property: rotation; to: 0 90 0; dur: 9000; easing: linear"')], "wait 30", /the view moves only when/],
    [[added('<a-box id="beam" position="0 1.7 0" scale="4 0.4 0.4"></a-box>')], "wait 30", /the head stays out of the walls/],
  ];
  for (const [changes, goal, cause] of faults) {
    const { results: [result] } = await workshop(...changes).run(`${PROPERTIES}\ntest "t" { ${goal} }`, { ...XR, flags: ["--record", "none"] });
    assert.equal(result.verdict, "fail", goal);
    assert.match(result.message, cause);
  }
});

test("explore finds faults unaided, each under its own check", async () => {
  const failures = async (project, ...flags) => (await explore(project, ...flags)).results.map((it) => `${it.verdict} ${it.witness}: ${it.name}`).sort();
  const heavy = script("if (this.held) this.el.object3D.attach", 'if (this.held && this.held.id !== "crate") this.el.object3D.attach');
  const sticky = script("if (this.held) this.el.sceneEl", 'if (this.held && this.held.id !== "battery") this.el.sceneEl');
  assert.deepEqual(await failures(workshop(heavy, sticky, NO_FLOOR)), [
    'fail drop("ball"): nothing needed falls out of the world',
    'fail drop("battery"): a grabbed thing can be let go',
    'fail drop("crate"): a grabbed thing follows the hand',
  ]);
  assert.deepEqual(await failures(workshop(NO_WALKING), "--set", "posture=seated"), [
    'fail drop("ball"): what can be grabbed is within reach',
    'fail drop("crate"): what can be grabbed is within reach',
  ]);
});

test("explore does every interaction of a sound scene that grabs with the trigger", async () => {
  const { status, results, printed } = await explore(workshop(script("gripdown", "triggerdown"), script("gripup", "triggerup")));
  assert.equal(status, 0, printed);
  // One switch, and three things to grab and to put in the socket.
  assert.ok(results[0].coverage.interactions.done >= 7);
  assert.deepEqual(results[0].coverage.interactions.undone, {});
});

test("comfort is measured in degrees and metres", () => workshop(
  markup(" stick-walking", ' lift animation="property: rotation; to: 0 300 0; dur: 10000; easing: linear"'),
  script("AFRAME.", 'AFRAME.registerComponent("lift", { tick(time) { this.el.object3D.position.y = (time / 1000) ** 2; } });\nAFRAME.'),
).passes(`test "t" {
    wait 20
    assert me.head.forced_turn > 29.5 and me.head.forced_turn < 30.5
    assert me.head.forced_acceleration > 1.9 and me.head.forced_acceleration < 2.1
  }`, XR));

test("a three.js scene is entered by its own button, and crossed by its own teleport", () => new Project({
  "index.html": '<button id="enter">Enter VR</button><script type="module" src="main.js"></script>',
  "main.js": `
    import * as THREE from "./three/three.module.js";
    const [scene, camera, renderer] = [new THREE.Scene(), new THREE.PerspectiveCamera(), new THREE.WebGLRenderer()];
    renderer.xr.enabled = true;
    enter.onclick = async () => renderer.xr.setSession(await navigator.xr.requestSession("immersive-vr", { optionalFeatures: ["local-floor"] }));
    const gem = Object.assign(new THREE.Mesh(new THREE.SphereGeometry(0.1)), { name: "gem" });
    scene.add(gem.translateX(-7).translateY(1).translateZ(4));
    let origin;
    for (const hand of [0, 1].map((it) => renderer.xr.getController(it))) {
      scene.add(hand);
      hand.addEventListener("squeezestart", () => hand.position.distanceTo(gem.position) < 0.15 && hand.attach(gem));
      hand.addEventListener("selectend", () => {
        const ray = new THREE.Ray(hand.position, new THREE.Vector3(0, 0, -1).applyQuaternion(hand.quaternion));
        const spot = ray.intersectPlane(new THREE.Plane(new THREE.Vector3(0, 1, 0)), new THREE.Vector3());
        origin ??= renderer.xr.getReferenceSpace();
        if (spot) renderer.xr.setReferenceSpace(origin.getOffsetReferenceSpace(new XRRigidTransform({ x: -spot.x, y: 0, z: -spot.z })));
      });
    }
    renderer.setAnimationLoop(() => renderer.render(scene, camera));`,
}).framework("three/build", "three").passes('test "t" { grab("gem"); assert me.head.x < -6 }', XR));

function twoPages() {
  const project = workshop(script('byId("lamp")', '(location.href = "next.html", byId("lamp"))'));
  const room = readFileSync(join(project.folder, "index.html"), "utf8").replace(/.*id="(crate|screen)".*\n/g, "");
  project.write("index.html", room);
  project.write("next.html", HIGH_SHELF.reduce((text, [, old, replacement]) => text.replace(old, replacement), room));
  return project;
}

test("explore goes through each page by itself, though their ids are the same", async () => {
  const { results } = await explore(twoPages());
  assert.deepEqual(results.map((it) => it.name), ["what can be grabbed is within reach"]);
  assert.deepEqual(Object.keys(results[0].coverage.interactions.undone), ['grab("ball") in next.html']);
});

test("a page that the budget leaves unexplored counts as undone", async () => {
  const { results: [{ coverage }] } = await explore(twoPages(), "--budget", "500");
  assert.equal(coverage.interactions.undone["whatever else is there in next.html"], "exploring ended first");
});
