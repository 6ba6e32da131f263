/** What the tests share. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import * as sdf from "sdf-wasm";

await sdf.init();

/** The tests also run beside an installed package, far from the repository. */
export const FIXTURES = resolve(process.env.SDF_FIXTURES ?? "../../fixtures");
export const SMASH: sdf.Hit = { power: "heavy", damage: 120, point: [0, 0.5, 0.4], direction: [0, 0, -1] };

export function meshFile(name: string): { name: string; bytes: Uint8Array } {
  return { name: `${name}.glb`, bytes: readFileSync(`${FIXTURES}/meshes/${name}.glb`) };
}

const bakes = new Map<string, sdf.Baked>();

export function add(world: sdf.World, mesh: string, options: sdf.BakeOptions): sdf.AssetId {
  const key = JSON.stringify([mesh, options]);
  const baked = bakes.get(key) ?? sdf.bake(meshFile(mesh), options);
  bakes.set(key, baked);
  return world.addAsset(baked.asset, baked.profile);
}

export function floored(options: sdf.WorldOptions = {}): sdf.World {
  const world = new sdf.World({ seed: 1, ...options });
  world.addLevel(0, { shape: { box: [20, 1, 20] }, position: [0, -0.5, 0] });
  return world;
}

/** Crate 1, with pot 2 on it. */
export function potOnCrate(options: sdf.WorldOptions = {}): sdf.World {
  const world = floored(options);
  world.spawn(1, { asset: add(world, "crate", { preset: "wooden_crate" }) });
  world.spawn(2, { asset: add(world, "pot", { preset: "ceramic" }), position: [0.27, 1, 0.12] });
  return world;
}

export function run(world: sdf.World, ticks: number): sdf.AnyEvent[] {
  for (let tick = 0; tick < ticks; tick++) world.step();
  return world.drainAllEvents();
}

export function ofType<Type extends sdf.AnyEvent["type"]>(events: sdf.AnyEvent[], type: Type) {
  return events.filter((event): event is Extract<sdf.AnyEvent, { type: Type }> => event.type === type);
}

export function assertNear(found: ArrayLike<number>, wanted: ArrayLike<number>, slack: number): void {
  const [a, b] = [Array.from(found), Array.from(wanted)];
  const near = a.length === b.length && a.every((part, at) => Math.abs(part - b[at]) <= slack);
  assert.ok(near, `[${a}] is not within ${slack} of [${b}]`);
}
