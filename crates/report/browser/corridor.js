// A game with controls, for the tests. The hero walks right, up to a wall that stands before the flag.
// The red of its screen is the hero's x. With the argument `crash` it dies at the wall.

import { createInterface } from "node:readline";
import { deflateSync, gzipSync } from "node:zlib";

const [WALL, SIDE] = [200, 96];
const description = {
  name: "corridor", agents: ["hero"], controls: { view: "2d", wins: true }, screenshots: true, reach: 2,
  agent_fields: { width: "float", height: "float", depth: "float" },
  actions: { keys: [{ name: "names", type: "text" }] }, kinds: { Flag: {}, Wall: {} },
};
const entities = [{ id: "flag", kind: "Flag", at: [300, 50, 0], size: [10, 20, 0] }, { id: "wall", kind: "Wall", at: [215, 50, 0], size: [20, 60, 0] }];

function chunk(name, data) {
  const [body, length] = [Buffer.concat([Buffer.from(name), data]), Buffer.alloc(4)];
  length.writeUInt32BE(data.length);
  // A gzip stream ends with the checksum that PNG uses too.
  return Buffer.concat([length, body, gzipSync(body).subarray(-8, -4).reverse()]);
}

/** It is stored unpacked, so that it is as large as a picture of real art. */
function screen(red) {
  const row = [0, ...Array(SIDE).fill([red, 90, 90]).flat()];
  const pixels = deflateSync(Buffer.from(Array(SIDE).fill(row).flat()), { level: 0 });
  const head = Buffer.from([0, 0, 0, SIDE, 0, 0, 0, SIDE, 8, 2, 0, 0, 0]);
  return Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), chunk("IHDR", head), chunk("IDAT", pixels), chunk("IEND", Buffer.alloc(0))]).toString("base64");
}

let x = 0;
for await (const line of createInterface({ input: process.stdin })) {
  const { id, op, commands, insight } = JSON.parse(line);
  if (op === "reset") x = 0;
  if (commands?.hero?.args[0].includes("right")) x = Math.min(x + 20, WALL);
  if (x === WALL && process.argv.includes("crash")) throw new Error("the hero hit the wall");
  const frame = { agents: { hero: { at: [x, 50, 0], fields: { width: 10, height: 10, depth: 0 }, entities } } };
  if (insight) frame.insight = { keys: ["right"], code: { "rules.txt": [1, 2, 3] }, lines: { "rules.txt": [1, 3] } };
  const replies = { hello: () => ({ protocol: 1, description }), screenshot: () => ({ png: screen(x) }) };
  console.log(JSON.stringify({ id, ...(replies[op]?.() ?? { frame }) }));
}
