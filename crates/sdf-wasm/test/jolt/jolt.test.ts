import assert from "node:assert/strict";
import { test } from "node:test";
import type { AnyEvent } from "sdf-wasm";
import { heightOf, poseOf } from "../../examples/jolt/physics.js";
import { CRATE, POT, potOnCrate, STATUE } from "../../examples/jolt/scene.js";
import { assertNear, FIXTURES, ofType, SMASH } from "../kit.js";

test("Jolt drops the pot, SDF breaks it, and Jolt settles the pieces", () => {
  const host = potOnCrate(`${FIXTURES}/meshes`);
  const { world, props } = host;
  const run = (ticks: number): AnyEvent[] => Array.from({ length: ticks }, () => host.step()).flat();
  assert.deepEqual(run(60), []);
  assert.ok(
    [...props.values()].every(({ body }) => body?.IsActive() === false),
    "all are asleep before the blow",
  );

  world.hit(CRATE, SMASH);
  const events = run(600);
  assert.deepEqual(
    ofType(events, "destroyed").map(({ prop }) => prop),
    [CRATE, POT],
  );
  const [landing, ...others] = ofType(events, "landed");
  assert.deepEqual([landing.prop, others], [POT, []]);
  assertNear([landing.height_cm], [100], 3);

  const statue = props.get(STATUE)?.body;
  assert.ok(statue && !world.prop(STATUE).destroyed && heightOf(statue) < 0.5);
  assertNear(world.prop(STATUE).pose.translation, poseOf(statue).translation, 1e-3);

  const pieces = [...props.values()].flatMap((prop) => prop.pieces);
  const baked = [CRATE, POT].map((prop) => world.asset(world.prop(prop).asset).pieceCount);
  assert.equal(pieces.length, baked[0] + baked[1]);
  assert.deepEqual(world.pieces(), [], "SDF simulates none of them");
  assert.deepEqual(
    pieces.map(heightOf).filter((height) => height < 0 || height > 0.6),
    [],
  );
  assert.equal(pieces.filter((piece) => piece.IsActive()).length, 0);

  world.reset(CRATE);
  run(1);
  assert.deepEqual([props.get(CRATE)?.pieces.length, props.get(CRATE)?.body?.IsDynamic()], [0, true]);
});
