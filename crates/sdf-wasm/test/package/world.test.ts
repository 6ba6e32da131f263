import assert from "node:assert/strict";
import { test } from "node:test";
import * as sdf from "sdf-wasm";
import { add, assertNear, floored, ofType, potOnCrate, run, SMASH } from "../kit.js";

test("a hit says what it did", () => {
  const world = potOnCrate();
  assert.deepEqual(world.hit(1, { power: "very_light" }), { prop: 1, outcome: "rejected", reason: "power" });
  const survived = { prop: 1, outcome: "survived", health_lost: 30.5 };
  assert.deepEqual(world.hit(1, { power: "light", damage: 30.5 }), survived);
  world.heal(1, 100);
  assert.equal(world.prop(1).health, 100);
  assert.deepEqual(world.hit(1, SMASH), { prop: 1, outcome: "destroyed" });
  world.reset(1);
  assert.deepEqual([world.prop(1).destroyed, world.prop(1).life, world.pieces().length], [false, 1, 0]);
});

test("moves give the poses that the world has, and blend between ticks", () => {
  const world = potOnCrate();
  world.hit(1, SMASH);
  run(world, 10);
  const before = world.prop(2).pose;
  world.step();
  const moves = world.drainMoved();
  const flat = ({ translation, rotation }: sdf.Pose) => Float32Array.from([...translation, ...rotation]);
  const pieces = new Map(world.pieces().map(({ id, pose }) => [JSON.stringify({ piece: id }), flat(pose)]));
  pieces.set(JSON.stringify({ prop: 2 }), flat(world.prop(2).pose));
  assert.equal(moves.count, pieces.size);
  for (let entry = 0; entry < moves.count; entry++) {
    assert.deepEqual(
      moves.current.slice(7 * entry, 7 * entry + 7),
      pieces.get(JSON.stringify(moves.object(entry))),
    );
  }
  assert.deepEqual([...moves.objects.subarray(0, 2)], [sdf.ObjectKind.prop, 2]);
  assert.deepEqual(moves.previous.slice(0, 7), flat(before));
  assertNear(moves.blended(0), moves.previous, 1e-6);
  assertNear(moves.blended(0.5).subarray(1, 2), [(moves.previous[1] + moves.current[1]) / 2], 1e-6);
  assert.ok(moves.current[1] < moves.previous[1] - 0.01);
  assert.equal(world.drainMoved().count, 0);
});

test("the two streams of events can be taken apart, and one prop's looked at", () => {
  const world = potOnCrate();
  world.hit(1, SMASH);
  const all = world.eventsOf(1);
  const [gameplay, cosmetic] = [world.drainEvents(), world.drainCosmeticEvents()];
  assert.deepEqual(
    gameplay.map(({ type }) => type),
    ["hit_accepted", "destroyed"],
  );
  assert.deepEqual(
    cosmetic,
    all.filter(({ kind }) => kind >= 64),
  );
  assert.equal(ofType(cosmetic, "piece_spawned").length, world.statistics().debris.live);
  assert.equal(world.lastAudioRequest()?.sound, "SC_SDF_WoodenCrate_Break");
});

test("glass brings its shards' geometry, in order", () => {
  const world = floored();
  world.spawn(1, { asset: add(world, "window", { preset: "glass_window" }) });
  const reach = { ray: { origin: [0.3, 1.1, 2], direction: [0, 0, -1], length: 5 } } satisfies sdf.Reach;
  world.attack({ reach }, { power: "medium" });
  const events = world.drainAllEvents();
  const standing = ofType(events, "shard_made").filter((shard) => shard.standing);
  assert.ok(standing.length > 10 && ofType(events, "cracks")[0].lines.length > 10);
  for (const shard of standing) assert.deepEqual(shard.geometry, world.standingShard(shard.piece));
  assert.equal(world.standingShard({ prop: 1, life: 0, index: 9999 }), null);
});

test("a structure gives its loads, its lines and the moves of its chunks", () => {
  const world = floored();
  const pillar = sdf.bake(
    { box: [0.5, 4, 0.5] },
    { preset: "stone", profile: { structure: true }, choices: { pieces: 40, noise: 0 } },
  );
  world.spawn(1, { asset: world.addAsset(pillar.asset, pillar.profile), position: [0, 2, 0] });
  run(world, 30);
  const anchors = world.bondLoads(1)?.filter(({ pieces }) => pieces[0] === pieces[1]) ?? [];
  assertNear([Math.abs(anchors.reduce((sum, { force }) => sum + force[1], 0))], [2600 * 9.81], 500);
  const lines = world.debugLines({ min: [-9, -9, -9], max: [9, 9, 9] });
  assert.ok(lines.count > pillar.asset.bonds().length);
  assert.deepEqual([lines.positions.length, lines.colours.length], [6 * lines.count, 6 * lines.count]);
  world.hit(1, { power: "massive", damage: 2000, point: [0, 1, 0], radius: 0.6 });
  const [chunk] = ofType(run(world, 5), "structure_changed").flatMap(({ chunks }) => chunks);
  const moves = world.drainMoved();
  const moved = Array.from({ length: moves.count }, (_, entry) => JSON.stringify(moves.object(entry)));
  assert.ok(moved.includes(JSON.stringify({ section: { prop: 1, index: chunk.index } })));
});

test("structures that touch are joined unless one is standalone, and the world bounds their chunks", () => {
  const world = new sdf.World({ maximum_chunks: 0 });
  world.addLevel(0, { shape: { box: [9, 1, 9] }, position: [0, -0.5, 0] });
  const block = sdf.bake({ box: [1, 1, 1] }, { preset: "stone", profile: { structure: true } });
  const asset = world.addAsset(block.asset, block.profile);
  for (const id of [1, 2, 3]) world.spawn(id, { asset, position: [0, id - 0.5, 0], standalone: id === 3 });
  world.step();
  assert.deepEqual(
    ofType(world.drainAllEvents(), "unsupported").map((event) => event.prop),
    [3],
  );
  assert.ok(world.bondLoads(2)?.some(({ other }) => other === 1));
  world.despawn(1);
  world.step();
  assert.deepEqual([world.prop(2).intact, world.prop(3).intact], [false, true]);
  assert.deepEqual(ofType(world.drainAllEvents(), "structure_changed")[0].chunks, []);
});

test("typed arrays serve as shapes, and the largest id survives the trip", () => {
  const world = new sdf.World();
  const [id, points] = [Number.MAX_SAFE_INTEGER, Float32Array.of(-5, 1, -5, 0, 1, 5, 5, 1, -5)];
  world.addLevel(id, { shape: { mesh: { points, triangles: Uint16Array.of(0, 1, 2) } } });
  assert.deepEqual(world.castRay([0, 3, 0], [0, -1, 0], 9)?.object, { level: id });
  assert.equal(world.castRay([0, 3, 0], [0, 1, 0], 9), null);
  world.addBody(id, { kind: "pawn", shape: { ball: 0.5 } });
  world.moveBody(id, { translation: [1, 4, 3] });
  world.step();
  assertNear(world.bodyPose(id).translation, [1, 4, 3], 1e-5);
  assert.deepEqual(world.drainMoved().object(0), { body: id });
});

test("a pawn slides along a wall, and says what it touched", () => {
  const world = floored();
  world.addLevel(9, { shape: { box: [1, 4, 20] }, position: [0.85, 2, 0] });
  const capsule = { radius: 0.3, height: 1.8 };
  world.addBody(1, { kind: "pawn", shape: { capsule }, position: [0, 0.9, 0], pawn_mass: 60 });
  const { position, grounded, touches } = world.moveAndSlide(1, [6, -1, 6]);
  world.step();
  assertNear(position, [0.04, 0.91, 0.1], 0.01);
  assertNear(world.bodyPose(1).translation, position, 1e-6);
  assert.deepEqual([grounded, touches.length, touches[0].object], [true, 2, { level: 9 }]);
});

test("debris can be found, split and put on a budget", () => {
  const world = floored({ budgets: { decals: 7 } });
  const profile = { custom_effects: [{ effect: "sparks" }] };
  world.spawn(1, {
    asset: add(world, "statue", { preset: "stone", profile, choices: { second_level_pieces: 3 } }),
  });
  world.requestCustomEffect(1, { power: "light" });
  assert.equal(world.lastVfxRequest()?.effect, "sparks");
  world.hit(1, { power: "massive" });
  const count = world.pieces().length;
  assert.equal(world.queryDebris({ reach: { blast: { centre: [0, 0.3, 0], radius: 5 } } }).length, count);
  assert.ok(world.pieces().some(({ id }) => world.splitPiece(id, 1)));
  assert.ok(world.pieces().length > count);
  world.setViewers([[0, 2, 3]]);
  assert.throws(() => world.setViewers([[0, 1e9, 0]]), /viewers/);
  world.setBudgets({ live_pieces: 5 });
  assert.deepEqual([world.pieces().length, world.settings().budgets.decals], [5, 7]);
  world.resetStatistics();
  assert.equal(world.statistics().debris.evicted_live, 0);
});

test("a clock turns frames into ticks", () => {
  const clock = new sdf.TickClock(new sdf.World({ tick_rate: 100 }));
  assert.equal(clock.advance(0.025), 2);
  assertNear([clock.blend, clock.progress(0), clock.progress(1)], [0.5, 0.4, 0.8], 1e-4);
  assert.equal(clock.advance(Number.NaN), 0);
});

test("a request's seed gives its choice again", () => {
  const world = floored();
  const profile = {
    break_sounds: ["a", "b", "c"].map((sound) => ({ sound })),
    break_effects: [{ effect: "dust", maximum_scale: 3 }],
  };
  world.spawn(1, { asset: add(world, "pot", { preset: "ceramic", profile }) });
  world.hit(1, SMASH);
  const [audio, vfx] = [world.lastAudioRequest(), world.lastVfxRequest()];
  assert.ok(audio && vfx);
  const choice = { index: audio.selected_variation_index, volume: audio.volume, pitch: audio.pitch };
  assert.deepEqual(sdf.selectSound(profile.break_sounds, audio.seed), choice);
  assert.deepEqual(sdf.selectEffect(profile.break_effects, vfx.seed), { index: 0, scale: vfx.scale });
});

test("a thrown pot bumps, breaks and names its thrower", () => {
  const world = floored();
  world.addLevel(9, { shape: { box: [0.2, 4, 4] }, position: [3, 2, 0] });
  world.addBody(5, { kind: "pawn", shape: { ball: 0.3 }, position: [0, 1, 0], instigator: 77 });
  world.spawn(1, { asset: add(world, "pot", { preset: "ceramic" }), position: [1, 0, 0] });
  world.pickUp(1, 5, [0.6, 0, 0]);
  assert.ok(world.prop(1).carrier === 5 && world.prop(1).mass > 5);
  world.throw(1, [12, 0, 0]);
  const bump = run(world, 20).find((event) => event.type === "bumped");
  assert.deepEqual([bump?.other, bump?.instigator, world.prop(1).destroyed], [{ level: 9 }, 77, true]);
});

test("an attack tells all that it touched, and needs only damage", () => {
  const world = floored();
  world.spawn(1, { asset: add(world, "crate", { preset: "wooden_crate" }) });
  const directions: sdf.Vec3[] = [
    [-1, 0, 0],
    [0, -1, 0],
  ];
  const pellets = { reach: { rays: { origin: [3, 0.5, 0] as const, directions, length: 9 } } };
  world.attack(pellets, { damage: 10 });
  const outcomes = () => world.lastAttack().map(({ outcome }) => outcome);
  assert.deepEqual(outcomes(), [{ outcome: "survived", health_lost: 10 }, null]);
  world.setProfile(1, { ...world.profile(world.prop(1).asset), invulnerable: true });
  world.attack(pellets, { damage: 10 });
  assert.deepEqual(outcomes(), [{ outcome: "rejected", reason: "invulnerable" }, null]);
});
