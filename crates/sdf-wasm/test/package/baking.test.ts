import assert from "node:assert/strict";
import { test } from "node:test";
import * as sdf from "sdf-wasm";
import { assertNear, floored, meshFile, ofType } from "../kit.js";

const TETRAHEDRON = {
  positions: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1],
  triangles: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3],
};

test("an asset survives its bytes, and its pieces weigh what it does", () => {
  const { asset } = sdf.bake(meshFile("pot"), { preset: "ceramic" });
  const copy = sdf.Asset.fromBytes(asset.toBytes().slice().buffer);
  assert.deepEqual([copy.fingerprint, copy.materials], [asset.fingerprint, ["glaze", "interior"]]);
  const pieces = Array.from({ length: copy.pieceCount }, (_, index) => copy.piece(index));
  assertNear([pieces.reduce((sum, { mass }) => sum + mass.kg, 0)], [asset.mass().kg], 0.01);
  for (const mesh of [copy.intact(), ...pieces.map((piece) => piece.mesh)]) {
    const vertices = mesh.positions.length / 3;
    assert.deepEqual([mesh.normals.length, mesh.uvs.length], [3 * vertices, 2 * vertices]);
    assert.equal(mesh.triangles.length, 3 * mesh.slots.length);
    assert.equal(Math.max(...mesh.triangles), vertices - 1);
  }
});

test("the GLB of a bake has a material for each slot", () => {
  const { asset, glb } = sdf.bake(meshFile("crate"), { preset: "wooden_crate" });
  const length = new DataView(glb.buffer).getUint32(12, true);
  const { materials } = JSON.parse(new TextDecoder().decode(glb.subarray(20, 20 + length)));
  assert.deepEqual(
    materials.map(({ name }: { name: string }) => name),
    asset.materials,
  );
});

test("raw buffers bake, in any convention", () => {
  const { asset } = sdf.bake({ mesh: TETRAHEDRON }, { choices: { pieces: 4, density: 600 } });
  assertNear([asset.pieceCount, asset.mass().kg, ...asset.mass().centre], [4, 100, 0.25, 0.25, 0.25], 1e-3);
  const mesh = { ...TETRAHEDRON, positions: TETRAHEDRON.positions.map((part) => part * 100) };
  assertNear([sdf.bake({ mesh, convention: "unreal" }).asset.mass().kg], [1000 / 6], 1e-2);
});

test("a source and a preset find the files that they name", () => {
  const encode = (text: string) => new TextEncoder().encode(text);
  const bytes = encode(
    "mtllib a.mtl\nusemtl clay\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4",
  );
  const files = {
    "a.mtl": encode("newmtl clay\nKd 1 0 0"),
    "own.json": encode('{ "extends": "stone", "bake": { "pieces": 3 } }'),
  };
  const { asset, profile } = sdf.bake({ name: "a.obj", bytes }, { preset: "own.json", files });
  assert.deepEqual(
    [asset.materials[0], asset.pieceCount, profile.minimum_destruction_power],
    ["clay", 3, "light"],
  );
});

test("a prop breaks into an asset cut round the hit", () => {
  const world = floored();
  const { asset, profile } = sdf.bake({ box: [1, 1, 1] }, { choices: { runtime_cutting: true } });
  world.spawn(1, { asset: world.addAsset(asset, profile), position: [0, 0.5, 0] });
  const cut = world.addAsset(asset.cutAround([0, 0, 0.5], 9), profile);
  world.hit(1, { power: "heavy", breaks_into: cut });
  const sources = ofType(world.drainAllEvents(), "piece_spawned").map(({ source }) => source);
  assert.ok(sources.length > 5 && sources.every((source) => "baked" in source && source.baked.asset === cut));
});

test("a pane is made from its outline", () => {
  const pane = sdf.Asset.pane([
    [0, 0],
    [1, 0],
    [1, 2],
    [0, 2],
  ]);
  assertNear([pane.paneCount, pane.mass().kg], [1, 20], 1e-3);
});

test("profiles are filled in, and doubts are told", () => {
  for (const preset of sdf.presetNames())
    assert.notEqual(sdf.readProfile({}, preset).destruction_mode, "none");
  const { use_health, glass_settings } = sdf.readProfile(
    '{ "bUseHealth": true, "glass_settings": { "kind": "tempered" } }',
  );
  assert.deepEqual([use_health, glass_settings.kind, glass_settings.maximum_shards], [true, "tempered", 200]);
  assert.match(sdf.profileWarnings({ max_health: 5 })[0], /no effect/);
});

test("a chest has parts, and its break is one mesh and one array of poses", () => {
  const { asset, profile, parts } = sdf.bake(meshFile("chest"), {
    preset: "wooden_crate",
    choices: { parts: { plate: "whole" } },
  });
  const rules = ["wooden_crate", "metal", "whole"];
  assert.deepEqual(
    [parts.map(({ rule }) => rule), asset.parts().map(({ material }) => material)],
    [rules, rules],
  );
  const { mesh, pieces } = asset.mergedMesh();
  assert.deepEqual([pieces.length, pieces.at(-1)], [mesh.positions.length / 3, asset.pieceCount - 1]);

  const world = floored();
  const id = world.addAsset(asset, profile);
  world.spawn(1, { asset: id });
  assertNear([...world.piecePoses(1).poses.subarray(7, 10)], [0, 0, 0], 0);
  world.hit(1, { power: "massive", damage: 1000 });
  world.step();
  const { asset: posed, poses } = world.piecePoses(1);
  const first = world.piecesOf(1).find((piece) => piece.id.index === 0);
  assert.ok(first && posed === id && poses.length === 10 * asset.pieceCount);
  assertNear([...poses.subarray(0, 10)], [...first.pose.translation, ...first.pose.rotation, 1, 1, 1], 1e-6);
});
