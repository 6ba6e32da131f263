/** Every fixture scene, baked and run through the API, ends on the hashes that the native build is held to. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as sdf from "sdf-wasm";
import { FIXTURES } from "../kit.js";

type Entry = Pick<sdf.BakeOptions, "preset" | "profile"> & {
  mesh?: string;
  box: sdf.Vec3;
  pieces?: number;
  structure?: boolean;
  bake?: sdf.BakeOptions["choices"];
};
type Attack = sdf.Hit & { ray?: Extract<sdf.Reach, { ray: unknown }>["ray"]; blast: sdf.Blast };
/** The part of the scene format that the fixtures use. */
type Scene = {
  seed: number;
  ticks: number;
  settings?: sdf.WorldOptions;
  assets: Record<string, Entry>;
  level: { box: sdf.Vec3; position: sdf.Vec3 }[];
  props: (sdf.PropDef & { id: number })[];
  commands: { tick: number; hit?: sdf.Hit & { prop: number }; attack?: Attack }[];
};

function bakeEntry({ mesh, box, preset, profile, pieces, structure, bake }: Entry): sdf.Baked {
  const source = mesh ? { name: mesh, bytes: readFileSync(`${FIXTURES}/scenes/${mesh}`) } : { box };
  return sdf.bake(source, { preset, profile: { ...profile, structure }, choices: { ...bake, pieces } });
}

function play(scene: Scene): sdf.World {
  const world = new sdf.World({ ...scene.settings, seed: scene.seed });
  const assets = new Map<string, sdf.AssetId>();
  for (const [name, entry] of Object.entries(scene.assets)) {
    const { asset, profile } = bakeEntry(entry);
    assets.set(name, world.addAsset(asset, profile));
  }
  for (const [id, { box, position }] of scene.level.entries())
    world.addLevel(id, { shape: { box }, position });
  for (const { id, ...def } of scene.props) world.spawn(id, { ...def, asset: assets.get(def.asset) ?? "" });
  while (world.tick < scene.ticks) {
    for (const command of scene.commands.filter(({ tick }) => tick === world.tick)) {
      if (command.hit) {
        const { prop, ...hit } = command.hit;
        world.hit(prop, hit);
      } else if (command.attack) {
        const { ray, blast, ...hit } = command.attack;
        world.attack({ reach: ray ? { ray } : { blast } }, hit);
      }
    }
    world.step();
  }
  return world;
}

for (const line of readFileSync(`${FIXTURES}/scenes/hashes.txt`, "utf8").trim().split("\n")) {
  const [file, hash, debrisHash] = line.split(" ");
  test(`${file} ends on its pinned hashes`, () => {
    const world = play(JSON.parse(readFileSync(`${FIXTURES}/scenes/${file}`, "utf8")));
    assert.deepEqual([world.hash(), world.debrisHash()], [hash, debrisHash]);
  });
}
