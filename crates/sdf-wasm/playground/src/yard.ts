/** The opening scene. Lengths are in metres. */

import type { Family, Vec3 } from "sdf-wasm";
import * as THREE from "three";
import type { Recipe } from "./kinds.js";

const MESHES = import.meta.glob<string>(
  "../../../../fixtures/meshes/{crate,pot,statue,barrel,bottle,chair,window}.glb",
  { query: "?url", import: "default", eager: true },
);

const PRESETS: Record<string, Family> = {
  crate: "wooden_crate",
  pot: "ceramic",
  statue: "stone",
  barrel: "wooden_barrel",
  bottle: "glass_vessel",
  chair: "wooden_furniture",
  window: "glass_window",
};

/** Where a prop of the named kind stands; `turn` is about the vertical, in radians. */
export type Place = { kind: string; at: Vec3; turn?: number; scale?: number };

export const PLACES: Place[] = [
  { kind: "crate", at: [0, 0, 0.4] },
  { kind: "pot", at: [0.27, 1, 0.52] },
  { kind: "statue", at: [-0.28, 1, 0.45] },
  { kind: "crate", at: [-2.3, 0, 0.5], turn: 0.35 },
  { kind: "crate", at: [-3.7, 0, -0.7], turn: -0.1 },
  { kind: "crate", at: [-3.65, 1, -0.7], turn: 0.25, scale: 0.7 },
  { kind: "pot", at: [-3.65, 1.7, -0.7] },
  { kind: "pot", at: [-1.2, 0, -1.2], scale: 1.9 },
  { kind: "pot", at: [-1.15, 0, 1.55], scale: 1.15 },
  { kind: "pot", at: [1.0, 0, -1.35], scale: 1.6 },
  { kind: "barrel", at: [1.75, 0, 0.7] },
  { kind: "bottle", at: [1.66, 0.871, 0.76] },
  { kind: "bottle", at: [1.86, 0.871, 0.64] },
  { kind: "chair", at: [2.75, 0, 0.5], turn: -0.5 },
  { kind: "window", at: [2.1, 0.8, -2] },
  { kind: "wall", at: [-1.9, 0, -2] },
];

/** A fixed box of the level. */
export type Block = { size: Vec3; at: Vec3; colour: number };

const [PLASTER, TRIM] = [0xc9bba2, 0x8d8579];

/** The wall that the window is set in. */
export const BLOCKS: Block[] = [
  { size: [0.8, 2.8, 0.36], at: [1.05, 1.4, -2], colour: PLASTER },
  { size: [0.8, 2.8, 0.36], at: [3.15, 1.4, -2], colour: PLASTER },
  { size: [1.3, 0.72, 0.3], at: [2.1, 0.36, -2], colour: PLASTER },
  { size: [1.3, 0.5, 0.3], at: [2.1, 2.55, -2], colour: PLASTER },
  { size: [1.5, 0.08, 0.52], at: [2.1, 0.761, -2], colour: TRIM },
  { size: [3.06, 0.1, 0.52], at: [2.1, 2.85, -2], colour: TRIM },
];

function wall(): Recipe {
  const box = new THREE.BoxGeometry(5, 2.5, 0.3).translate(0, 1.25, 0);
  const mesh = { positions: box.attributes.position.array, triangles: box.index?.array ?? [] };
  return {
    name: "wall",
    source: { mesh, materials: [{ name: "brick", colour: [0.4, 0.14, 0.08, 1] }] },
    options: {
      preset: "stone",
      profile: { structure: true },
      choices: { pattern: "bricks", pieces: 200, noise: 0, interior: "#b06c52" },
    },
  };
}

export async function recipes(): Promise<Recipe[]> {
  const fetched = Object.entries(PRESETS).map(async ([name, preset]): Promise<Recipe> => {
    const response = await fetch(MESHES[`../../../../fixtures/meshes/${name}.glb`]);
    if (!response.ok) throw new Error(`${name}.glb could not be fetched: ${response.statusText}`);
    return {
      name,
      source: { name: `${name}.glb`, bytes: await response.arrayBuffer() },
      options: { preset },
    };
  });
  return [...(await Promise.all(fetched)), wall()];
}
