import assert from "node:assert/strict";
import { test } from "node:test";
import * as sdf from "sdf-wasm";
import { add, assertNear, ofType, run } from "../kit.js";

type Place = (point: sdf.Vec3) => sdf.Vec3;

/** Where each engine has a point of glTF's, written here apart from the library's own conversion. */
const PLACES: Record<sdf.Convention, Place> = {
  gltf: (point) => point,
  godot: (point) => point,
  unity: ([x, y, z]) => [0 - x, y, z],
  unreal: ([x, y, z]) => [x * 100, z * 100, y * 100],
};

function smash(convention: sdf.Convention) {
  const place = PLACES[convention];
  const world = new sdf.World({ seed: 1, convention });
  const [x, y, z] = place([20, 1, 20]).map(Math.abs);
  world.addLevel(0, { shape: { box: [x, y, z] }, position: place([0, -0.5, 0]) });
  world.spawn(1, { asset: add(world, "crate", { preset: "wooden_crate" }) });
  world.spawn(2, { asset: add(world, "pot", { preset: "ceramic" }), position: place([0.25, 1, 0.125]) });
  const touched = world.castRay(place([0.25, 0.625, 2]), place([0, 0, -1]), 1000);
  world.hit(1, { power: "heavy", damage: 120, point: place([0.25, 0.5, 0.5]) });
  const events = run(world, 40);
  const piece = world.asset(world.prop(2).asset).piece(3);
  world.spawn(3, { asset: add(world, "window", { preset: "glass_window" }), position: place([4, 0, 0]) });
  world.hit(3, { power: "light", point: place([4.25, 1, 0]) });
  const [{ offset }] = world.piecesOf(3);
  return {
    hashes: [world.hash(), world.debrisHash()],
    touched,
    events,
    piece,
    offset,
    moves: world.drainMoved(),
  };
}

for (const convention of ["godot", "unity", "unreal"] as const) {
  test(`the same scene in ${convention}'s convention has the same outcome`, () => {
    const [own, other, place] = [smash("gltf"), smash(convention), PLACES[convention]];
    assert.deepEqual(other.hashes, own.hashes);
    assert.deepEqual(
      ofType(other.events, "destroyed").map(({ prop }) => prop),
      [1, 2],
    );
    const samples = (from: typeof own): ArrayLike<number>[] => [
      from.touched?.point ?? [],
      ofType(from.events, "piece_spawned")[5].velocity,
      from.moves.current.subarray(70, 73),
      from.piece.mesh.positions.subarray(0, 3),
      from.piece.hulls[0].points[0],
      from.piece.mass.centre,
      from.offset,
    ];
    for (const [at, sample] of samples(own).entries()) {
      assertNear(samples(other)[at], place([sample[0], sample[1], sample[2]]), 1e-4);
    }
    const [a, b, c] = own.piece.mesh.triangles;
    assertNear(other.piece.mesh.triangles.subarray(0, 3), convention === "unreal" ? [a, b, c] : [a, c, b], 0);
  });
}

test("settings are in the convention too", () => {
  assertNear(new sdf.World({ convention: "unreal" }).settings().gravity, [0, 0, -981], 1e-3);
  const moon = new sdf.World({ convention: "unreal", gravity: [0, 0, -162] });
  assert.equal(moon.hash(), new sdf.World({ gravity: [0, -1.62, 0] }).hash());
});
