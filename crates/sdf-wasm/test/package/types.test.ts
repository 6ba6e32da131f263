/** The declared types are true: the compiler accepts what the module really returns, with no field over or missing. */

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import * as sdf from "sdf-wasm";
import ts from "typescript";
import { add, meshFile, potOnCrate, run, SMASH } from "../kit.js";

function complaints(samples: Record<string, unknown>): string[] {
  const file = "build/samples.ts";
  const lines = Object.entries(samples).map(
    ([type, value], at) => `export const sample${at}: sdf.${type} = ${JSON.stringify(value)};`,
  );
  writeFileSync(file, ['import type * as sdf from "sdf-wasm";', ...lines].join("\n"));
  const options = { strict: true, module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2022, types: [] };
  const found = ts.getPreEmitDiagnostics(ts.createProgram([file], { ...options, skipDefaultLibCheck: true }));
  rmSync(file);
  return found.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));
}

test("real values have their declared types", () => {
  const world = potOnCrate({ recorded: true });
  const profile: sdf.BakeOptions["profile"] = {
    damage_stages: [{ stage_name: "cracked" }],
    enable_hit_reactions: true,
    enable_impact_decals: true,
    impact_decals: [{ material: "dent" }],
    loot_mode: "spawn_loot",
    loot_actors: [{ actor_class: "coin" }],
  };
  const wall = sdf.bake({ box: [0.5, 4, 0.5] }, { preset: "stone", profile: { structure: true } });
  world.spawn(3, { asset: add(world, "crate", { preset: "wooden_crate", profile }), position: [3, 0, 0] });
  world.spawn(4, { asset: add(world, "window", { preset: "glass_window" }), position: [-3, 0, 0] });
  world.spawn(5, { asset: world.addAsset(wall.asset, wall.profile), position: [0, 2, 5] });
  const early = run(world, 30);
  const struck = [world.hit(3, { power: "very_light" }), world.hit(3, { power: "light", damage: 60 })];
  const { asset, glb, ...report } = sdf.bake(meshFile("pot"));
  const samples = {
    Appearance: world.appearance(3),
    "StageChange | null": world.lastStageChange(3),
    "BondLoad[] | null": world.bondLoads(5)?.slice(0, 2),
    "Touch[]": world.query({ reach: { blast: { centre: [0, 0, 0], radius: 9 } } }),
    Collision: world.collision(1),
    "Bond[]": asset.bonds().slice(0, 2),
    Mass: asset.mass(),
    RepairReport: report.repairs,
    Profile: world.profile(world.prop(3).asset),
    Settings: world.settings(),
    LoadReport: world.load(world.save()),
  };
  struck.push(world.hit(1, SMASH), world.hit(3, { power: "massive" }));
  for (const x of [-2.7, -3.3]) world.hit(4, { power: "medium", point: [x, 1.1, 0] });
  world.hit(5, { power: "massive", damage: 2000, point: [0, 1, 5], radius: 0.6 });
  const events = [...early, ...run(world, 400)];
  const pieces = new Map(world.pieces().map((piece) => [piece.state + Object.keys(piece.source), piece]));
  world.reset(1);
  world.attack({ reach: { blast: { centre: [0, 0, 0], radius: 2 } } }, { damage: 1 });
  const kinds = new Map([...events, ...world.drainAllEvents()].map((event) => [event.type, event]));
  // JSON cannot hold its typed arrays.
  assert.ok(kinds.delete("shard_made"));
  assert.ok(kinds.size >= 19, `only ${[...kinds.keys()]}`);
  const later = {
    "AnyEvent[]": [...kinds.values()],
    "Struck[]": struck,
    "Reached[]": world.lastAttack(),
    "PieceInfo[]": [...pieces.values()],
    "PropInfo[]": world.props(),
    Statistics: world.statistics(),
    "AudioRequest | null": world.lastAudioRequest(),
    Replay: sdf.replay(world.recording() ?? glb),
  };
  assert.deepEqual(complaints({ ...samples, ...later }), []);
});

test("wrong values do not", () => {
  const samples = {
    Hit: { power: "gentle" },
    PropDef: { position: [0, 0, 0] },
    Command: { heal: { prop: 1, amount: 1, extra: 1 } },
    WorldOptions: { gravity: [0, 1] },
    BakeOptions: { profile: { damage_stages: [{ stage_nam: "" }] } },
  };
  assert.equal(complaints(samples).length, 5);
});
