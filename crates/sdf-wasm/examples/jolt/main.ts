// Smashes the crate with Jolt as the physics engine. Pass the folder of the fixture meshes.

import { init } from "sdf-wasm";
import { CRATE, potOnCrate } from "./scene.js";

await init();
const host = potOnCrate(process.argv[2]);
while (host.world.tick < 480) {
  if (host.world.tick === 60) {
    host.world.hit(CRATE, { power: "heavy", damage: 120, point: [0, 0.5, 0.4], direction: [0, 0, -1] });
  }
  for (const event of host.step()) {
    const when = `tick ${event.tick}: prop ${event.prop}`;
    if (event.type === "landed") console.log(`${when} fell ${event.height_cm.toFixed(1)} cm`);
    if (event.type === "destroyed") console.log(`${when} broke`);
  }
}
const pieces = [...host.props.values()].flatMap((prop) => prop.pieces);
console.log(
  `Jolt has ${pieces.length} pieces, ${pieces.filter((piece) => piece.IsActive()).length} still awake`,
);
