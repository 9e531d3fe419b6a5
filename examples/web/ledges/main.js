import { Coin, Door, Hero, Key, TILE, populate } from "./world.js";

const COLOURS = { Coin: "gold", Key: "cyan", Door: "peru", Hero: "white" };
const context = document.querySelector("canvas").getContext("2d");
const rows = (await (await fetch("level.txt")).text()).split("\n");
const held = new Set();

let things = populate(rows);
const hero = things.find((it) => it instanceof Hero);
const door = things.find((it) => it instanceof Door);
const start = [hero.x, hero.y];
let mode = "menu";
let score = 0;

addEventListener("keydown", (event) => held.add(event.code));
addEventListener("keyup", (event) => held.delete(event.code));
document.querySelector("button").addEventListener("click", () => {
  document.querySelector("#menu").remove();
  mode = "playing";
});

function update() {
  hero.move(rows, held.has("ArrowRight") - held.has("ArrowLeft"), held.has("Space"));
  if (hero.y > rows.length * TILE) [hero.x, hero.y] = start;
  for (const thing of things.filter((it) => it.touches(hero))) {
    if (thing instanceof Coin) score += 10;
    if (thing instanceof Key) door.open = true;
    if (thing instanceof Coin || thing instanceof Key) things = things.filter((it) => it !== thing);
    if (thing === door && door.open) mode = "won";
  }
}

function draw() {
  const left = Math.max(0, Math.min(hero.x - 320, rows[0].length * TILE - 640));
  context.clearRect(0, 0, 640, 384);
  context.fillStyle = "slategray";
  rows.forEach((line, row) => [...line].forEach((mark, column) => {
    if (mark === "#") context.fillRect(column * TILE - left, row * TILE, TILE, TILE);
  }));
  for (const thing of things) {
    context.fillStyle = COLOURS[thing.constructor.name];
    context.fillRect(thing.x - left, thing.y, thing.width, thing.height);
  }
  context.font = "18px sans-serif";
  context.fillText(mode === "won" ? "You have won" : `Score: ${score}`, 44, 28);
}

function frame() {
  if (mode === "playing") update();
  draw();
  requestAnimationFrame(frame);
}
frame();
