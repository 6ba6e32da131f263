// A crate is smashed: the pot on it shatters, and the statue survives. Pass the folder of the fixture meshes.

import { readFileSync } from "node:fs";
import { type AssetId, bake, type Family, init, World } from "sdf-wasm";

const meshFolder = process.argv[2];

// A game picks its own ids, so that they are the same in saves and on other peers.
const FLOOR = 0;
const CRATE = 1;
const POT = 2;
const STATUE = 3;

// There are 60 ticks in a second. The props get one second to settle, and the pieces seven.
const HIT_TICK = 60;
const LAST_TICK = 480;

await init();
const world = new World({ seed: 1 });

/** Cuts a mesh into pieces as the preset says, and makes the result available to props. */
function addAsset(name: string, preset: Family): AssetId {
  const bytes = readFileSync(`${meshFolder}/${name}`);
  const { asset, profile } = bake({ name, bytes }, { preset });
  return world.addAsset(asset, profile);
}

// A box is centred on its position, so this puts the top of the floor at height 0.
world.addLevel(FLOOR, { shape: { box: [20, 1, 20] }, position: [0, -0.5, 0] });

// The crate is 1 m high.
world.spawn(CRATE, { asset: addAsset("crate.glb", "wooden_crate") });
world.spawn(POT, { asset: addAsset("pot.glb", "ceramic"), position: [0.27, 1, 0.12] });
world.spawn(STATUE, { asset: addAsset("statue.glb", "stone"), position: [-0.28, 1, 0.05] });

while (world.tick < LAST_TICK) {
  if (world.tick === HIT_TICK) {
    // A heavy blow to the front of the crate, with more damage than the crate has health.
    world.hit(CRATE, { power: "heavy", damage: 120, point: [0, 0.5, 0.4], direction: [0, 0, -1] });
  }
  world.step();
  for (const event of world.drainAllEvents()) {
    console.log(JSON.stringify(event));
  }
}

// The same scene gives this hash on every platform, and in every language.
console.log("node", world.hash());
