/** The opening scene. Lengths are in metres. */

import { type Family, type Vec3, World } from "sdf-wasm";
import * as THREE from "three";
import { Cast } from "./cast.js";
import type { Design, Kind, Place } from "./designs.js";
import { fetchMesh } from "./fixtures.js";
import { PLASTER } from "./scenery.js";
import type { Scenery, Show } from "./show.js";
import type { Action } from "./timeline.js";
import { FIRST_THROWN } from "./tools.js";
import type { Workshop } from "./workshop.js";

const PRESETS: Record<string, Family> = {
  crate: "wooden_crate",
  pot: "ceramic",
  statue: "stone",
  barrel: "wooden_barrel",
  bottle: "glass_vessel",
  chair: "wooden_furniture",
  window: "glass_window",
  chest: "wooden_crate",
};

/** A prop's id is its index plus 1. */
const PLACES: (Place & { kind: string })[] = [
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
  { kind: "chest", at: [2.75, 0, 1.9], turn: -0.4 },
];

/** A fixed box of the level. */
type Block = { size: Vec3; at: Vec3; colour: number };

const TRIM = 0x8d8579;

/** The wall that the window is set in. */
const BLOCKS: Block[] = [
  { size: [0.8, 2.8, 0.36], at: [1.05, 1.4, -2], colour: PLASTER },
  { size: [0.8, 2.8, 0.36], at: [3.15, 1.4, -2], colour: PLASTER },
  { size: [1.3, 0.72, 0.3], at: [2.1, 0.36, -2], colour: PLASTER },
  { size: [1.3, 0.5, 0.3], at: [2.1, 2.55, -2], colour: PLASTER },
  { size: [1.5, 0.08, 0.52], at: [2.1, 0.761, -2], colour: TRIM },
  { size: [3.06, 0.1, 0.52], at: [2.1, 2.85, -2], colour: TRIM },
];

function wall(): Design {
  const box = new THREE.BoxGeometry(5, 2.5, 0.3).translate(0, 1.25, 0);
  const mesh = { positions: box.attributes.position.array, triangles: box.index?.array ?? [] };
  return {
    name: "wall",
    source: { mesh, materials: [{ name: "brick", colour: [0.4, 0.14, 0.08, 1] }] },
    options: {
      preset: "stone",
      profile: {
        structure: true,
        enable_impact_decals: true,
        maximum_impact_decals: 32,
        impact_decals: [{ material: "pock", minimum_size_cm: 6, maximum_size_cm: 9 }],
      },
      choices: { pattern: "bricks", pieces: 200, noise: 0, interior: "#b06c52" },
    },
  };
}

export async function yardDesigns(): Promise<Design[]> {
  const fetched = Object.entries(PRESETS).map(async ([name, preset]): Promise<Design> => {
    const file = `${name}.glb`;
    return { name, source: { name: file, bytes: await fetchMesh(file) }, options: { preset } };
  });
  return [...(await Promise.all(fetched)), wall()];
}

/** Each prop that the workshop calls for, by id. */
function wantedProps({ entries }: Workshop): Map<number, { kind: Kind; place: Place }> {
  const wanted = new Map<number, { kind: Kind; place: Place }>();
  for (const { design, kind } of entries.values()) {
    if (design.own) wanted.set(design.own.id, { kind, place: design.own.place });
    for (const [index, place] of PLACES.entries())
      if (place.kind === kind.name) wanted.set(index + 1, { kind, place });
  }
  return wanted;
}

/** What makes a world's props the wanted ones. A prop whose profile alone differs stays as it is, broken or whole. */
function reconciling(workshop: Workshop, cast: Cast): Action {
  const wanted = wantedProps(workshop);
  return (world) => {
    const present = new Map(world.props().map((prop) => [prop.id, prop]));
    for (const id of present.keys()) if (id < FIRST_THROWN && !wanted.has(id)) world.despawn(id);
    for (const [id, { kind, place }] of wanted) {
      const prop = present.get(id);
      const old = prop && cast.kindOf(prop);
      if (old === kind) continue;
      const asset = cast.enter(world, kind, id);
      if (asset === prop?.asset) continue;
      if (old?.asset === kind.asset) {
        world.apply({ set_profile: { prop: id, asset } });
        continue;
      }
      if (prop) world.despawn(id);
      const { at, turn = 0, scale = 1 } = place;
      const rotation = [0, Math.sin(turn / 2), 0, Math.cos(turn / 2)] as const;
      world.spawn(id, { asset, position: at, rotation, scale: [scale, scale, scale] });
    }
  };
}

export function yardShow(workshop: Workshop): Show {
  const cast = new Cast();
  const blocks = BLOCKS.map(
    ({ size, at, colour }, index) => [index + 1, { shape: { box: size }, position: at, colour }] as const,
  );
  const scenery: Scenery = { level: new Map(blocks), bodies: new Map() };
  return {
    cast,
    script: { play: () => {}, ticks: new Set() },
    freshWorld() {
      const world = new World({ seed: 1, kill_height: -20 });
      world.addLevel(0, { shape: { box: [80, 1, 80] }, position: [0, -0.5, 0] });
      for (const [id, { shape, position }] of blocks) world.addLevel(id, { shape, position });
      cast.forgetKinds();
      reconciling(workshop, cast)(world);
      return world;
    },
    sceneryAt: () => scenery,
    edits: () => reconciling(workshop, cast),
  };
}
