/** Scene files, as `sdf run` reads them. */

import { type Asset, wrapAsset } from "./asset.js";
import type { AssetId, Vec3 } from "./basics.js";
import { type Bytes, bytes, call, consume, text } from "./boundary.js";
import type { Command, Profile, Settings } from "./data.js";
import { RawBakery, RawScene } from "./generated/sdf.js";

/** One entry of a scene's `assets`, baked. */
export type SceneAsset = {
  name: string;
  /** What `World.addAsset` will return for it, and so what the scene's commands call it. */
  id: AssetId;
  asset: Asset;
  profile: Profile;
  /** The intact mesh as a GLB, whose materials are those of the asset's slots, in order. */
  glb: Uint8Array;
};

/** To play one, make a world of its settings, add its assets, and apply each command before its tick's step. */
export type Scene = {
  settings: Settings;
  /** For `World.setViewers`. */
  viewers: Vec3[];
  /** How long it runs. */
  ticks: number;
  assets: SceneAsset[];
  /** In order. Those that place the level, the bodies and the props come first. */
  commands: { tick: number; command: Command }[];
  /** What looks doubtful, a sentence each. */
  warnings: string[];
};

/** Reads the scene at `path` among `files`, which also has what it refers to, and bakes its assets. */
export function readScene(path: string, files: Record<string, Bytes>): Scene {
  const read = (bakery: RawBakery): RawScene => {
    for (const [name, file] of Object.entries(files ?? {}))
      bakery.add_file(name, bytes(`files.${name}`, file));
    return RawScene.read(bakery, text("path", path));
  };
  return call(() =>
    consume(consume(RawBakery.create(), read), (raw) => {
      const scene: Scene = JSON.parse(raw.describe());
      const assets = scene.assets.map((entry, index) => ({
        ...entry,
        asset: wrapAsset(raw.asset(index)),
        glb: raw.glb(index),
      }));
      return { ...scene, assets };
    }),
  );
}
