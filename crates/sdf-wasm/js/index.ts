/** Deterministic, headless destruction. `await init()`, then drive a `World`. */

import { call, startOnce, type WasmSource } from "./boundary.js";
import { version as rawVersion, simulation_version } from "./generated/sdf.js";

export { Asset } from "./asset.js";
export {
  type Baked,
  type BakeOptions,
  type BakeSource,
  bake,
  type MeshBuffers,
  presetNames,
} from "./bake.js";
export type * from "./basics.js";
export { type Bytes, SdfError, type WasmSource } from "./boundary.js";
export { TickClock } from "./clock.js";
export type * from "./data.js";
export type { AnyEvent, CosmeticEvent } from "./events.js";
export type { Collision, Hull, Mass, MergedMesh, Mesh, Piece } from "./geometry.js";
export { type DebugLines, type Moves, ObjectKind } from "./moves.js";
export { type ProfileSource, profileWarnings, readProfile, selectEffect, selectSound } from "./profiles.js";
export { readScene, type Scene, type SceneAsset } from "./scene.js";
export { type Replay, replay, Snapshot } from "./storing.js";
export { SyncTest } from "./sync-test.js";
export { type Placement, World, type WorldOptions } from "./world.js";

/** Loads the WebAssembly module: by default from beside this file, where bundlers find it too. */
export function init(source?: WasmSource): Promise<void> {
  return startOnce(() => source ?? new URL("./generated/sdf_bg.wasm", import.meta.url));
}

/** The version of SDF. */
export function version(): string {
  return call(rawVersion);
}

/** Peers can play together if this is the same, whichever language each is written in. */
export function simulationVersion(): number {
  return call(simulation_version);
}
