// The pot and the statue on the crate, standing on a floor that only Jolt knows of.

import { readFileSync } from "node:fs";
import { type Baked, bake, type Family, type Vec3 } from "sdf-wasm";
import { Host } from "./host.js";

export const [CRATE, POT, STATUE] = [1, 2, 3];

export function potOnCrate(meshes: string): Host {
  const baked = (name: string, preset: Family): Baked =>
    bake({ name, bytes: readFileSync(`${meshes}/${name}`) }, { preset, will_simulate: true });
  const host = new Host();
  const points = [-10, 10].flatMap((x) => [-1, 0].flatMap((y) => [-10, 10].map((z): Vec3 => [x, y, z])));
  host.physics.add({
    layer: "level",
    hulls: [{ points }],
    pose: { translation: [0, 0, 0], rotation: [0, 0, 0, 1] },
  });
  host.spawn(CRATE, baked("crate.glb", "wooden_crate"), [0, 0, 0]);
  host.spawn(POT, baked("pot.glb", "ceramic"), [0.27, 1, 0.12]);
  host.spawn(STATUE, baked("statue.glb", "stone"), [-0.28, 1, 0.05]);
  return host;
}
