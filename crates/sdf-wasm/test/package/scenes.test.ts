/** Every fixture scene, baked and run through the API, ends on the hashes that the native build is held to. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import * as sdf from "sdf-wasm";
import { FIXTURES } from "../kit.js";

const paths = ["meshes", "scenes"].flatMap((folder) =>
  readdirSync(`${FIXTURES}/${folder}`).map((name) => `${folder}/${name}`),
);
const files = Object.fromEntries(paths.map((path) => [path, readFileSync(`${FIXTURES}/${path}`)]));

function play(scene: sdf.Scene): sdf.World {
  const world = new sdf.World(scene.settings);
  for (const { id, asset, profile } of scene.assets) assert.equal(world.addAsset(asset, profile), id);
  while (world.tick < scene.ticks) {
    for (const { tick, command } of scene.commands) if (tick === world.tick) world.apply(command);
    world.step();
  }
  return world;
}

test("a scene that lacks a file says which", () => {
  const alone = { "scenes/window.json": files["scenes/window.json"] };
  assert.throws(() => sdf.readScene("scenes/window.json", alone), /window\.glb/);
});

test("the preset `auto` goes by the mesh's name", () => {
  const source = { name: "barrel.glb", bytes: files["meshes/barrel.glb"] };
  assert.equal(sdf.bake(source, { preset: "auto", choices: { pieces: 4 } }).preset, "wooden_barrel");
});

for (const line of readFileSync(`${FIXTURES}/scenes/hashes.txt`, "utf8").trim().split("\n")) {
  const [file, hash, debrisHash] = line.split(" ");
  test(`${file} ends on its pinned hashes`, () => {
    const world = play(sdf.readScene(`scenes/${file}`, files));
    assert.deepEqual([world.hash(), world.debrisHash()], [hash, debrisHash]);
  });
}
