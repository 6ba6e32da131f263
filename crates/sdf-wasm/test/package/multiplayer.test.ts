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

test("a client catches up over packets, of which a third are lost", () => {
  const [server, client] = [potOnCrate({ authority: "server" }), newcomer({ authority: "client" })];
  const def = { key: 0xfedcba9876543210n, packet_bytes: 300 };
  for (const world of [server, client]) world.connect(1, def);
  assert.equal(client.connection(1).state, "joining");
  server.hit(1, SMASH);
  for (let frame = 0; frame < 200; frame++) {
    if (frame < 100) server.step();
    client.step();
    for (const [from, to] of [
      [server, client],
      [client, server],
    ]) {
      for (const packet of from.takePackets(1, frame / 60)) {
        assert.ok(packet.length <= 300);
        assert.throws(() => to.receivePacket(1, packet.subarray(1)), { code: "SDF-STORED-001" });
        if (frame % 3) to.receivePacket(1, packet);
      }
    }
  }
  assert.deepEqual([client.connection(1).state, client.hash()], ["live", server.hash()]);
  assert.throws(() => server.connect(2, { key: -1 }), { place: "key" });
  server.disconnect(1);
  assert.throws(() => server.connection(1), { code: "SDF-WORLD-001" });
});

test("a break is new, and then undone or confirmed", () => {
  const world = potOnCrate();
  const breaks = () =>
    world
      .drainNews()
      .flatMap(({ status, event }) => (event.type === "destroyed" ? [[status, event.prop]] : []));
  const snapshot = world.snapshot();
  world.hit(1, SMASH);
  assert.deepEqual(breaks(), [["new", 1]]);
  world.restore(snapshot);
  world.hit(2, SMASH);
  world.step();
  world.confirm(1);
  assert.deepEqual(breaks(), [
    ["undone", 1],
    ["new", 2],
    ["confirmed", 2],
  ]);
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
