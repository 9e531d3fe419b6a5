import { test } from "node:test";

import { Project, page } from "./support.js";

test("a Phaser game's sprites are entities, its text is a button, and the pilot finds its player", () => page(`
  class Gem extends Phaser.GameObjects.Rectangle {}
  class Menu extends Phaser.Scene {
    create() { this.add.text(300, 200, "Begin").setInteractive().on("pointerup", () => this.scene.start("level")); }
  }
  class Level extends Phaser.Scene {
    constructor() { super("level"); }
    create() {
      this.score = 0;
      this.hero = this.physics.add.existing(this.add.rectangle(50, 380, 20, 20, 0xffffff));
      this.hero.body.setCollideWorldBounds(true);
      this.add.rectangle(600, 380, 20, 40, 0xff0000).setName("exit");
      const gems = [200, 400].map((x) => this.physics.add.existing(this.add.existing(new Gem(this, x, 330, 16, 16, 0xff00)), true));
      this.physics.add.overlap(this.hero, gems, (_, gem) => { gem.destroy(); this.score++; });
      this.cursors = this.input.keyboard.createCursorKeys();
    }
    update() {
      this.hero.body.setVelocityX(200 * (this.cursors.right.isDown - this.cursors.left.isDown));
      if (this.cursors.up.isDown && this.hero.body.blocked.down) this.hero.body.setVelocityY(-350);
    }
  }
  new Phaser.Game({ width: 640, height: 400, scene: [Menu, Level], physics: { default: "arcade", arcade: { gravity: { y: 700 } } } });`,
'<script src="phaser.min.js"></script>').framework("phaser/dist/phaser.min.js", "phaser.min.js").passes(`
  watch score = "$scene('level').score"
  test "t" {
    do press("Begin")
    wait until known(entity("Gem_2").x)
    assert entity("Gem_2").x == 400 and count(entities("Gem")) == 2
    solve game.score == 2
    reach("exit")
    assert me.x > 570
  }`, { player: null }));

test("a three.js game's objects are entities, in metres", () => new Project({
  "index.html": '<script type="importmap">{"imports": {"three": "./three/three.module.js"}}</script><script type="module" src="main.js"></script>',
  "main.js": `
    import * as THREE from "three";
    const [scene, camera, renderer, down] = [new THREE.Scene(), new THREE.PerspectiveCamera(), new THREE.WebGLRenderer(), {}];
    document.body.append(renderer.domElement);
    const cube = (size) => new THREE.Mesh(new THREE.BoxGeometry(size, size, size), new THREE.MeshStandardMaterial());
    const [player, goal] = [cube(1), Object.assign(cube(0.5), { name: "goal" })];
    scene.add(player, new THREE.Group().translateX(3).add(goal.translateZ(-4)));
    onkeydown = onkeyup = (event) => (down[event.code] = event.type === "keydown");
    const axis = (more, less) => (Boolean(down[more]) - Boolean(down[less])) / 10;
    renderer.setAnimationLoop(() => {
      player.translateX(axis("KeyD", "KeyA")).translateZ(axis("KeyS", "KeyW"));
      renderer.render(scene, camera);
    });`,
}).framework("three/build", "three").passes(`
  test "t" {
    assert entity("goal").x == 3 and entity("goal").z == -4
    reach("goal")
    assert entity("player").x > 2 and me.z < -3
  }`, { player: null }));

const ON_STAGE = `test "t" {
  wait until known(entity("gem_2").x)
  assert entity("gem_2").x == 400 and entity("hero").x == 50
  do hold("right")
  wait until entity("hero").x > 60
  do tap("space")
  wait; wait
  assert not known(entity("gem_2").x) or entity("gem_2").destroyed
}`;

test("a PixiJS game's things are entities", () => page("", `<script src="pixi.min.js"></script><script type="module">
  const app = new PIXI.Application();
  await app.init({ preference: "webgl" });
  const world = app.stage.addChild(new PIXI.Container({ x: 100 }));
  const add = (label, x) => world.addChild(new PIXI.Sprite({ texture: PIXI.Texture.WHITE, label, x, anchor: 0.5 }));
  const hero = add(undefined, -50);
  add("gem", 100), add("gem", 300);
  onkeydown = ({ key }) => (key === " " ? world.children.at(-1).destroy() : (hero.x += 20));</script>`,
).framework("pixi.js/dist/pixi.min.js", "pixi.min.js").passes(ON_STAGE));

test("a KAPLAY game's things are entities, by their tags", () => page("", `<script type="module">
  import kaplay from "./kaplay.mjs";
  kaplay();
  const hero = add([rect(8, 8), pos(50, 9), anchor("center"), area()]);
  for (const x of [200, 400]) add([rect(8, 8), pos(x, 9), anchor("center"), area(), "gem"]);
  onKeyDown("right", () => hero.move(200, 0));
  onKeyPress("space", () => get("gem")[1].destroy());</script>`,
).framework("kaplay/dist/kaplay.mjs", "kaplay.mjs").passes(ON_STAGE));

test("an Excalibur game's actors are entities", () => page(`
  const engine = new ex.Engine({ suppressPlayButton: true });
  const add = (name, x) => engine.add(new ex.Actor({ name, x, y: 9, width: 8, height: 8, color: ex.Color.Red }));
  add("hero", 50), add("gem", 200), add("gem", 400);
  engine.input.keyboard.on("press", ({ key }) => (key === ex.Keys.Space ? engine.currentScene.actors[2].kill() : (engine.currentScene.actors[0].pos.x += 20)));
  engine.start();`, '<script src="excalibur.min.js"></script>',
).framework("excalibur/build/dist/excalibur.min.js", "excalibur.min.js").passes(ON_STAGE));
