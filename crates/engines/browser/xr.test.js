import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Project, inRepository } from "./support.js";

const XR = { game: '"index.html", xr = true', player: null };

/** The example, after each of these replacements in its files. */
function workshop(...changes) {
  const project = new Project().copy(inRepository("examples/web/workshop"), ".").framework("aframe/dist/aframe-master.min.js", "aframe.min.js");
  for (const [file, old, replacement] of changes) {
    const text = readFileSync(join(project.folder, file), "utf8");
    assert.ok(text.includes(old), old);
    project.write(file, text.replace(old, replacement));
  }
  return project;
}

test("the example passes, with a person's speed and reach", () => {
  const tests = readFileSync(inRepository("examples/web/workshop.play"), "utf8").replace(/^game .*/m, "");
  const squares = (of) => ["x", "y", "z"].map((axis) => `(${of(axis)}) * (${of(axis)})`).join(" + ");
  return workshop().passes(`${tests}
    property "an arm's length": always ${squares((axis) => `me.right.${axis} - me.head.${axis}`)} < 1
    property "6 m/s": always ${squares((axis) => `me.right.${axis} - prev(me.right.${axis})`)} < 0.01
    test "standing, the shelf is in reach" { grab("ball") }
    test "solve finds the order" (budget = 20000) { solve game.won }`, XR);
});

test("each planted fault fails, and names its cause", async () => {
  const script = (old, replacement) => ["workshop.js", old, replacement];
  const markup = (old, replacement) => ["index.html", old, replacement];
  const faults = [
    [script("if (this.held) this.el.object3D.attach(this.held.object3D);", ""), 'grab("battery")', /`battery` didn't follow the hand/],
    [script("if (this.held) this.el.sceneEl.object3D.attach(this.held.object3D);", ""), 'place("battery", "socket")', /`battery` still followed the hand/],
    [markup('position="1.5 1.9 -1"', 'position="1.5 2.5 -1"'), 'grab("ball")', /`ball` at .* is out of reach/],
    [markup('position="0.4 0.81 -1.4"', 'position="0.4 2.8 -1.4"'), 'place("battery", "socket")', /`socket` is out of reach/],
    [markup(" stick-walking", ""), 'grab("crate")', /`crate` at .* is out of reach/],
    [markup('<a-sphere id="lamp"', '<a-box id="cover" position="-2 1.3 -3.3" scale="0.4 0.4 0.4"></a-box><a-sphere id="lamp"'), 'select("switch")', /is in the way of `switch`/],
    [script('byId("lamp")', 'byId("bulb")'), 'select("switch")', /workshop\.js:\d+: uncaught TypeError/],
    [script("this.push.clone()", "(this.push.z ? this.psuh : this.push).clone()"), 'grab("crate")', /workshop\.js:\d+: uncaught TypeError/],
  ];
  for (const [change, goal, cause] of faults) {
    const { results: [result] } = await workshop(change).run(`test "t" { ${goal} }`, { ...XR, flags: ["--record", "none"] });
    assert.equal(result.verdict, "fail", goal);
    assert.match(result.message, cause);
  }
  const { results: [seated] } = await workshop().run('test "t" (posture = "seated") { grab("ball") }', XR);
  assert.match(seated.message, /`ball` at .* is out of reach/);
});

test("explore tries every interaction, and says why one wasn't done", async () => {
  const project = workshop(["index.html", 'position="6 0.15 -6"', 'position="0 3 0"']);
  const { results: [{ coverage: { interactions } }] } = await project.playproof(["explore", "index.html", "--set", "xr=true"]);
  // One switch and three things to grab, of which the two in reach can be put in the socket.
  assert.deepEqual([interactions.done, interactions.of], [5, 6]);
  assert.match(interactions.undone['grab("crate")'], /out of reach/);
});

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
