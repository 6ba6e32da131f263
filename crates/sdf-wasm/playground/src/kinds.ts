/** Kinds of prop: a source and the way that it is baked. */

import { Asset, type BakeOptions, type BakeSource, type Family, type Profile } from "sdf-wasm";
import type { Answer, Delivery, Order } from "./baker.worker.js";
import { Model } from "./model.js";

export type Recipe = { name: string; source: BakeSource; options: BakeOptions & { preset: Family } };

/** A baked recipe. An edit makes a new one, so that the past keeps the old. */
export type Kind = Recipe & { asset: Asset; profile: Profile; model: Model; warnings: string[] };

const worker = new Worker(new URL("./baker.worker.ts", import.meta.url), { type: "module" });
const workerFailed = new Promise<never>((_, reject) => {
  worker.addEventListener("error", () => reject(new Error("The baker stopped. Reload the page.")));
});

function order(wanted: Order): Promise<Delivery> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(wanted, [port2]);
  const answered = new Promise<Delivery>((resolve, reject) => {
    port1.onmessage = ({ data }: MessageEvent<Answer>) => {
      port1.close();
      if ("delivery" in data) resolve(data.delivery);
      else reject(new Error(data.failure));
    };
  });
  return Promise.race([answered, workerFailed]);
}

export async function bakeKind({ name, source, options }: Recipe): Promise<Kind> {
  const { profile, glb, warnings, ...delivery } = await order({ source, options });
  const asset = Asset.fromBytes(delivery.asset);
  const model = await Model.load(asset, glb, options.choices?.pattern === "bricks");
  return { name, source, options, asset, profile, model, warnings };
}

/** The recipe for a visitor's files: one mesh, and whatever it refers to. */
export async function recipeOf(files: File[]): Promise<Recipe> {
  const { name } = files.find((file) => /\.(glb|gltf|obj|stl)$/i.test(file.name)) ?? files[0];
  const read = async (file: File) => [file.name, await file.arrayBuffer()] as const;
  const { [name]: bytes, ...others } = Object.fromEntries(await Promise.all(files.map(read)));
  return {
    name: name.replace(/(?<=.)\.[^.]*$/, ""),
    source: { name, bytes },
    options: { preset: "generic", choices: { pivot: "base" }, files: others },
  };
}
