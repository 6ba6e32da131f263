// A game's frames, with no renderer: it breaks a folder that `sdf bake` wrote, and keeps a pose for each piece.

import { readFileSync } from "node:fs";
import { Asset, init, type PieceId, TickClock, World } from "sdf-wasm";

const folder = process.argv[2];
await init();

const world = new World();
const asset = Asset.fromBytes(readFileSync(`${folder}/asset.sdf`));
const pot = world.addAsset(asset, readFileSync(`${folder}/profile.json`, "utf8"));
world.addLevel(0, { shape: { box: [20, 1, 20] }, position: [0, -0.5, 0] });
world.spawn(7, { asset: pot, position: [0, 2, 0] });

const PLAYER = 1;
let playerX = -3;
const capsule = { radius: 0.3, height: 1.8 };
world.addBody(PLAYER, { kind: "pawn", shape: { capsule }, position: [playerX, 0.9, 5] });

const keyOf = ({ prop, life, index }: PieceId): string => `${prop} ${life} ${index}`;
const drawn = new Map<string, ArrayLike<number>>();
const clock = new TickClock(world);
let moves = world.drainMoved();

function frame(seconds: number): void {
  const playerBefore = playerX;
  playerX += 1.1 * seconds;
  const ticks = clock.advance(seconds);
  for (let tick = 0; tick < ticks; tick++) {
    // The player moves once a frame, and each tick gets its own part of the way.
    const x = playerBefore + (playerX - playerBefore) * clock.progress(tick);
    world.moveBody(PLAYER, { translation: [x, 0.9, 5] });
    world.step();
  }
  for (const event of world.drainAllEvents()) {
    if (event.type === "piece_spawned") drawn.set(keyOf(event.piece), event.pose.translation);
    if (event.type === "piece_removed") drawn.delete(keyOf(event.piece));
  }
  if (ticks > 0) moves = world.drainMoved();
  const poses = moves.blended(clock.blend);
  for (let entry = 0; entry < moves.count; entry++) {
    const object = moves.object(entry);
    if ("piece" in object) drawn.set(keyOf(object.piece), poses.subarray(7 * entry, 7 * entry + 7));
  }
}

for (let count = 0; count < 5 * 144; count++) frame(1 / 144);
const onFloor = [...drawn.values()].filter((pose) => pose[1] > 0 && pose[1] < 0.2);
console.log(`${onFloor.length} of ${asset.pieceCount} pieces lie on the floor`);
