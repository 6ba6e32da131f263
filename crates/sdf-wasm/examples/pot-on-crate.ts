// A crate is smashed: the pot on it shatters, and the statue survives. Pass the folder of the fixture meshes.

import { readFileSync } from "node:fs";
import { type AssetId, bake, type Family, init, World } from "sdf-wasm";

await init();
const world = new World({ seed: 1 });

function add(name: string, preset: Family): AssetId {
  const { asset, profile } = bake({ name, bytes: readFileSync(`${process.argv[2]}/${name}`) }, { preset });
  return world.addAsset(asset, profile);
}

world.addLevel(0, { shape: { box: [20, 1, 20] }, position: [0, -0.5, 0] });
world.spawn(1, { asset: add("crate.glb", "wooden_crate") });
world.spawn(2, { asset: add("pot.glb", "ceramic"), position: [0.27, 1, 0.12] });
world.spawn(3, { asset: add("statue.glb", "stone"), position: [-0.28, 1, 0.05] });

while (world.tick < 480) {
  if (world.tick === 60) {
    world.hit(1, { power: "heavy", damage: 120, point: [0, 0.5, 0.4], direction: [0, 0, -1] });
  }
  world.step();
  for (const event of world.drainAllEvents()) console.log(JSON.stringify(event));
}
console.log("node", world.hash());
