/** From a mesh to an asset, with the same bytes as `sdf bake` gives. */

import { type Asset, wrapAsset } from "./asset.js";
import type { Overrides, Vec3 } from "./basics.js";
import { type Bytes, bytes, call, consume, fault, json, text } from "./boundary.js";
import type { Choices, Convention, Family, PartReport, Profile, RegionReport, RepairReport } from "./data.js";
import { preset_names, type RawBaked, RawBakery } from "./generated/sdf.js";
import type { Mesh } from "./geometry.js";

/** Buffers laid out as a `Mesh`'s are. Normals, UVs and slots are made up if they are left out. */
export type MeshBuffers = { [List in keyof Mesh]?: ArrayLike<number> } & {
  positions: ArrayLike<number>;
  triangles: ArrayLike<number>;
};

/** What to bake. */
export type BakeSource =
  | {
      /** The name of a GLB, glTF, OBJ or STL file, which tells its format. */
      name: string;
      bytes: Bytes;
    }
  | {
      mesh: MeshBuffers;
      /** One for each slot, with its colour in linear RGBA. */
      materials?: { name: string; colour: [number, number, number, number] }[];
      /** That of the buffers. Default `gltf`. */
      convention?: Convention;
    }
  | { /** Full sizes in metres, centred on the origin. */ box: Vec3 };

/** How to bake. */
export type BakeOptions = {
  /** A built-in preset, or the name of a preset file in `files`, or `auto` to go by the mesh's name and look. Default `generic`. */
  preset?: Family | "auto" | `${string}.json`;
  /** Changes to the preset's profile. */
  profile?: Overrides<Profile>;
  /** Changes to the preset's way of baking. */
  choices?: Overrides<Choices>;
  /** Whether props will simulate even if the profile does not say so, and so need hulls. */
  will_simulate?: boolean;
  /** What the source, the preset or `choices.interior` refers to, by path: buffers, textures, `.mtl` files. */
  files?: Record<string, Bytes>;
};

/** What a bake made. */
export type Baked = {
  asset: Asset;
  /** The one that was named, or that `auto` came to. */
  preset: Family | `${string}.json`;
  profile: Profile;
  /** The intact mesh as a GLB, whose materials are those of the asset's slots, in order. */
  glb: Uint8Array;
  /** Whether the intact prop's hulls were generated. */
  generated_collision: boolean;
  /** What the intact prop collides as. */
  collision: "authored" | "hull" | "round" | "hulls" | "mesh";
  /** Whether the inside was taken out. */
  hollowed: boolean;
  repairs: RepairReport;
  /** The regions of its skin, the largest first. Their names can be given rules in `choices.parts`. */
  regions: RegionReport[];
  /** Its parts, the main one first. */
  parts: PartReport[];
  /** Which of the source's nodes were taken for what, a sentence each. */
  notes: string[];
  /** What was left out or looks doubtful, a sentence each. */
  warnings: string[];
};

/** The built-in presets. */
export function presetNames(): Family[] {
  return call(preset_names) as Family[];
}

/** Repairs and cuts a mesh. It can take seconds, so a page should call it in a worker. */
export function bake(source: BakeSource, options: BakeOptions = {}): Baked {
  const { files = {}, ...rest } = options ?? {};
  const baked = call(() =>
    consume(RawBakery.create(), (bakery) => {
      for (const [name, file] of Object.entries(files ?? {})) {
        bakery.add_file(name, bytes(`files.${name}`, file));
      }
      return run(bakery, source, json(rest));
    }),
  );
  return consume(baked, () => ({
    asset: wrapAsset(baked.asset()),
    profile: JSON.parse(baked.profile()),
    glb: baked.glb(),
    ...JSON.parse(baked.report()),
  }));
}

function run(bakery: RawBakery, source: BakeSource, options: string): RawBaked {
  if (typeof source === "object" && source !== null) {
    if ("box" in source) return bakery.bake_box(json(source.box), options);
    if ("bytes" in source) {
      bakery.add_file(text("name", source.name), bytes("bytes", source.bytes));
      return bakery.bake_file(source.name, options);
    }
    if ("mesh" in source) {
      const { triangles, slots = [], ...attributes } = source.mesh ?? {};
      for (const [name, values] of Object.entries(attributes)) {
        if (values !== undefined) bakery.set_attribute(name, Float32Array.from(list(name, values)));
      }
      bakery.set_triangles(indices("triangles", triangles), indices("slots", slots));
      return bakery.bake_mesh(json(source.materials ?? []), json(source.convention ?? "gltf"), options);
    }
  }
  throw fault("type", "source", "expected `{ name, bytes }`, `{ mesh }` or `{ box }`");
}

function list(place: string, values: ArrayLike<number>): ArrayLike<number> {
  if (Array.isArray(values) || ArrayBuffer.isView(values)) return values;
  throw fault("type", place, "expected an array or a typed array of numbers");
}

function indices(place: string, values: ArrayLike<number>): Uint32Array {
  return Uint32Array.from(list(place, values), (index) => {
    if (index >>> 0 !== index) throw fault("value", place, `${index} is not an index`);
    return index;
  });
}
