import assert from "node:assert/strict";
import { test } from "node:test";
import * as sdf from "sdf-wasm";
import { add, ofType, potOnCrate, run, SMASH } from "../kit.js";

function newcomer(options: sdf.WorldOptions): sdf.World {
  const world = new sdf.World({ seed: 1, ...options });
  add(world, "crate", { preset: "wooden_crate" });
  add(world, "pot", { preset: "ceramic" });
  return world;
}

test("a peer joins while the pot falls, and goes on as the first does", () => {
  const [first, late] = [potOnCrate(), newcomer({ convention: "unreal" })];
  first.hit(1, SMASH);
  run(first, 10);
  late.join(first.snapshot().toBytes({ level: true }));
  run(first, 60);
  assert.equal(ofType(run(late, 60), "destroyed")[0].prop, 2);
  assert.equal(late.hash(), first.hash());
});

test("a client follows its server's updates, in any order", () => {
  const [server, client] = [potOnCrate({ authority: "server" }), newcomer({ authority: "client" })];
  client.join(server.snapshot().toBytes({ level: true }));
  server.hit(1, SMASH);
  const early = server.takeUpdate();
  run(server, 60);
  assert.deepEqual([client.follow(server.takeUpdate()), client.follow(early)], [1, 0]);
  assert.equal(client.hash(), server.hash());
  assert.deepEqual(
    ofType(client.drainEvents(), "destroyed").map(({ prop }) => prop),
    [1, 2],
  );
  assert.throws(() => client.hit(1, SMASH), { code: "SDF-WORLD-003" });
  assert.throws(() => client.follow(early.subarray(0, 30)), { code: "SDF-STORED-001" });
});

test("the sync test passes a true account of a tick, and finds a command that was left out", () => {
  const world = potOnCrate();
  const sync = new sdf.SyncTest(world);
  const smash: sdf.Command = { hit: { prop: 1, hit: SMASH } };
  world.apply(smash);
  world.step();
  assert.equal(sync.check(world, [smash]), null);
  world.hit(2, SMASH);
  world.step();
  assert.equal(sync.check(world, [])?.tick, 1);
});
