/** Bakes away from the page's thread, since a large mesh takes seconds. */

import {
  type Asset,
  type Baked,
  type BakeOptions,
  type BakeSource,
  type Bytes,
  bake,
  init,
  readScene,
  type Scene,
  type SceneAsset,
} from "sdf-wasm";

/** An asset cannot leave its thread, and so travels as bytes. */
export type Packed<Owner> = Omit<Owner, "asset"> & { asset: Uint8Array };

export type Orders = {
  mesh: { given: { source: BakeSource; options: BakeOptions }; made: Packed<Baked> };
  scene: {
    given: { path: string; files: Record<string, Bytes> };
    made: Omit<Scene, "assets"> & { assets: Packed<SceneAsset>[] };
  };
};
export type Order = { [Name in keyof Orders]: { name: Name; given: Orders[Name]["given"] } }[keyof Orders];
export type Answer<Made> = { made: Made } | { failure: string };

function packed<Owner extends { asset: Asset }>(owner: Owner): Packed<Owner> {
  const asset = owner.asset.toBytes();
  owner.asset.free();
  return { ...owner, asset };
}

function make({ name, given }: Order): Orders[keyof Orders]["made"] {
  if (name === "mesh") return packed(bake(given.source, given.options));
  const scene = readScene(given.path, given.files);
  return { ...scene, assets: scene.assets.map(packed) };
}

self.addEventListener("message", async ({ data, ports: [port] }: MessageEvent<Order>) => {
  try {
    await init();
    port.postMessage({ made: make(data) });
  } catch (error) {
    port.postMessage({ failure: error instanceof Error ? error.message : String(error) });
  }
});
