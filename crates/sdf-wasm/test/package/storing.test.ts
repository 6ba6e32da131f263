import assert from "node:assert/strict";
import { test } from "node:test";
import * as sdf from "sdf-wasm";
import { potOnCrate, run, SMASH } from "../kit.js";

test("a clone carries on as the original does, and outlives it", () => {
  const world = potOnCrate();
  world.hit(1, SMASH);
  run(world, 10);
  const copy = world.clone();
  const [events, hashes] = [run(world, 60), [world.hash(), world.debrisHash()]];
  world.free();
  assert.deepEqual(run(copy, 60), events);
  assert.deepEqual([copy.hash(), copy.debrisHash()], hashes);
});

test("a snapshot takes a break back", () => {
  const world = potOnCrate();
  run(world, 5);
  const snapshot = world.snapshot();
  world.hit(1, SMASH);
  run(world, 60);
  assert.notEqual(world.hash(), snapshot.hash());
  world.restore(snapshot);
  assert.deepEqual(
    [world.tick, world.hash(), world.prop(2).destroyed],
    [snapshot.tick, snapshot.hash(), false],
  );
});

test("a save carries damage to another world, whole or by region", () => {
  const world = potOnCrate();
  world.hit(1, SMASH);
  run(world, 60);
  const broken = (other: sdf.World) => other.props().map(({ destroyed }) => destroyed);
  const [whole, part] = [potOnCrate(), potOnCrate()];
  whole.despawn(1);
  assert.deepEqual(whole.load(world.save()), { missing: [1], changed: [] });
  part.apply({ load: { save: world.save({ props: [2] }) } });
  assert.deepEqual([broken(whole), broken(part)], [[true], [false, true]]);
});

test("a recording replays to the same hash", () => {
  const world = potOnCrate({ recorded: true });
  world.hit(1, SMASH);
  run(world, 60);
  const recording = world.recording();
  assert.ok(recording);
  assert.deepEqual(sdf.replay(recording), {
    ticks: 60,
    hash: world.hash(),
    cut_short: false,
    simulation_version: sdf.simulationVersion(),
    refused: 0,
    difference: null,
  });
  assert.deepEqual(world.recording(100), recording.slice(100));
  assert.equal(potOnCrate().recording(), null);
});
