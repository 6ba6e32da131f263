/** JavaScript callers have no compiler. Whatever they pass must give an `SdfError`, and never a trap. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import * as sdf from "sdf-wasm";
import { meshFile, potOnCrate, run, SMASH } from "../kit.js";

function refuses(action: () => unknown, message: RegExp): void {
  assert.throws(action, (error) => {
    assert.ok(error instanceof sdf.SdfError, String(error));
    assert.match(error.message, message);
    return true;
  });
}

test("an error has a code, a place and advice, and changes nothing", () => {
  const world = potOnCrate();
  const hash = world.hash();
  assert.throws(() => world.hit(1, { power: "heavvy" as never }), {
    name: "SdfError",
    code: "SDF-INPUT-001",
    place: "hit.hit.power",
    message: /did you mean `heavy`/,
  });
  refuses(() => world.hit(9, SMASH), /prop 9.*SDF-WORLD-001/);
  refuses(() => world.hit(1.5, SMASH), /whole number/);
  refuses(() => world.hit(1, { ...SMASH, speed: Number.NaN }), /speed.*finite/);
  refuses(() => world.hit(1, { ...SMASH, point: [0, Number.POSITIVE_INFINITY, 0] }), /point.*finite/);
  refuses(() => world.addLevel(1, { shape: { hull: new Float32Array(13) } }), /list of 3/);
  refuses(() => world.removeAsset(world.prop(1).asset), /SDF-WORLD/);
  refuses(() => new sdf.World({ tick_rate: 1 }), /tick_rate/);
  refuses(() => new sdf.World({ convention: "unreel" as never }), /did you mean `unreal`/);
  assert.equal(world.hash(), hash);
});

test("files that are something else are refused in plain words", () => {
  const { name, bytes } = meshFile("pot");
  refuses(() => sdf.bake({ name: "notes.txt", bytes: bytes.subarray(4) }), /notes.txt: this is not a glTF/);
  refuses(() => sdf.bake({ name, bytes: bytes.subarray(0, 5000) }), /pot.glb/);
  refuses(() => sdf.bake({ mesh: { positions: [0, 0], triangles: [] } }), /multiple of 3/);
  refuses(() => sdf.bake({ mesh: { positions: [0, 0, 0], triangles: [0, 1, 7] } }), /SDF-/);
  refuses(() => sdf.bake({ mesh: { positions: [0, 0, 0], triangles: [0, -1, 0] } }), /not an index/);
  refuses(() => sdf.Asset.fromBytes(bytes), /not a baked asset/);
  refuses(() => potOnCrate().load(bytes), /save/);
  refuses(() => sdf.replay(bytes), /recording/);
});

test("what was freed says so, and may be freed again", () => {
  const world = potOnCrate();
  const snapshot = world.snapshot();
  snapshot.free();
  refuses(() => world.restore(snapshot), /freed/);
  world.free();
  world.free();
  refuses(() => world.step(), /freed/);
});

test("a call before `init` says what is missing, and a failed `init` can be tried again with a URL in a string", () => {
  const script = `import * as sdf from "sdf-wasm";
    try { new sdf.World(); } catch (error) { console.log(error.message); }
    await sdf.init("missing.wasm").catch((error) => console.log(error.code));
    await sdf.init(import.meta.resolve("sdf-wasm/sdf.wasm"));
    console.log(new sdf.World().tick);`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", script], {
    encoding: "utf8",
  });
  assert.match(printed, /await init\(\).*\nENOENT\n0\n/);
});

test("no function or method can be made to trap", () => {
  const world = potOnCrate({ recorded: true });
  const asset = world.asset(world.prop(1).asset);
  const odd = [
    undefined,
    null,
    -1,
    1,
    2 ** 64,
    Number.NaN,
    7n,
    "",
    "\ud800",
    true,
    [],
    [1e30, 0, 0],
    {},
    SMASH,
  ];
  const values = [
    ...odd,
    { mesh: null },
    { box: 1 },
    { bytes: 1 },
    new Uint8Array(3),
    asset,
    world.snapshot(),
  ];
  const methods = (owner: object, holder: object) =>
    Object.entries(Object.getOwnPropertyDescriptors(holder))
      .filter(
        ([name, { value }]) => typeof value === "function" && !/^([A-Z]|free|init|constructor)/.test(name),
      )
      .map(([name, { value }]) => ({ name, call: value.bind(owner) }));
  const targets = [
    world,
    asset,
    world.snapshot(),
    new sdf.TickClock(world),
    world.drainMoved(),
    new sdf.SyncTest(world),
  ];
  const calls = [
    ...targets.flatMap((owner) => methods(owner, Object.getPrototypeOf(owner))),
    ...[sdf, sdf.Asset].flatMap((owner) => methods(owner, owner)),
    { name: "new World", call: (options: never) => new sdf.World(options) },
    { name: "new TickClock", call: (of: never) => new sdf.TickClock(of) },
  ];
  assert.ok(calls.length > 60);
  for (const { name, call } of calls) {
    for (const [at, first] of values.entries()) {
      for (const second of values) {
        try {
          call(first, second);
        } catch (error) {
          assert.ok(error instanceof sdf.SdfError, `${name} with value ${at}: ${error}`);
        }
      }
    }
  }
  const fresh = potOnCrate();
  fresh.hit(1, SMASH);
  run(fresh, 60);
  assert.ok(fresh.prop(2).destroyed);
});
