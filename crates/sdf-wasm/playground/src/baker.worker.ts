/** Bakes away from the page's thread, since a large mesh takes seconds. */

import { type BakeOptions, type BakeSource, bake, init, type Profile } from "sdf-wasm";

export type Order = { source: BakeSource; options: BakeOptions };
export type Delivery = { asset: Uint8Array; profile: Profile; glb: Uint8Array; warnings: string[] };
export type Answer = { delivery: Delivery } | { failure: string };

self.addEventListener("message", async ({ data, ports: [port] }: MessageEvent<Order>) => {
  let answer: Answer;
  try {
    await init();
    const { asset, profile, glb, warnings } = bake(data.source, data.options);
    answer = { delivery: { asset: asset.toBytes(), profile, glb, warnings } };
    asset.free();
  } catch (error) {
    answer = { failure: error instanceof Error ? error.message : String(error) };
  }
  port.postMessage(answer);
});
