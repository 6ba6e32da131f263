/** What a visitor has asked of one kind of prop, and what that comes to. */

import {
  Asset,
  type BakeOptions,
  type BakeSource,
  type Family,
  type Profile,
  readProfile,
  type Vec3,
  World,
} from "sdf-wasm";
import { order } from "./baker.js";
import { Model } from "./model.js";

/** Where a prop stands; `turn` is about the vertical, in radians. */
export type Place = { at: Vec3; turn?: number; scale?: number };

/** Plain data, which the browser keeps between visits. An edit makes a new one. */
export type Design = {
  name: string;
  source: BakeSource;
  /** `profile` has only the properties that were edited. */
  options: BakeOptions & { preset: Family };
  /** Only a visitor's own mesh has one. */
  own?: { id: number; place: Place };
};

export type Geometry = { asset: Asset; profile: Profile; model: Model; preset: Family; warnings: string[] };

/** A prop as the yard or a sample has it. The past keeps the one that it had. */
export type Kind = { name: string; asset: Asset; profile: Profile; model: Model };

type ProfileEdits = NonNullable<BakeOptions["profile"]>;

/** The properties of a profile that a bake depends on. An edit of any other applies at once. */
export function bakedIn({ structure, destruction_mode, physics_mode }: ProfileEdits = {}): ProfileEdits {
  return { structure, destruction_mode, physics_mode };
}

function forTheBake({ files, profile, ...options }: BakeOptions): BakeOptions {
  return { ...options, profile: bakedIn(profile) };
}

/** Two designs of one source with the same key have the same geometry. */
export function bakeKey({ options }: Design): string {
  return JSON.stringify(forTheBake(options));
}

export async function bakeGeometry(source: BakeSource, options: BakeOptions): Promise<Geometry> {
  const baked = await order("mesh", { source, options: { ...forTheBake(options), files: options.files } });
  const asset = Asset.fromBytes(baked.asset);
  // Not all that bakes can be placed: a structure needs pieces that touch.
  const trial = new World();
  try {
    trial.spawn(1, { asset: trial.addAsset(asset, baked.profile) });
  } finally {
    trial.free();
  }
  const model = await Model.load(asset, baked.glb, options.choices?.pattern === "bricks");
  return { asset, model, profile: baked.profile, preset: baked.preset as Family, warnings: baked.warnings };
}

/** A baked profile with a design's edits. It throws if they cannot be meant. */
export function profileOf({ options }: Design, baked: Profile): Profile {
  const edits = options.profile ?? {};
  return readProfile({
    ...baked,
    // As in a bake, a health that is spelt out is the prop's own, whatever it weighs.
    ...(edits.max_health !== undefined && { toughens_above_mass: null }),
    ...edits,
    glass_settings: { ...baked.glass_settings, ...edits.glass_settings },
    structure_settings: { ...baked.structure_settings, ...edits.structure_settings },
  });
}
