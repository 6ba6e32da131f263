/** Snapshots and recordings. */

import { ask, type Bytes, bytes, Handles } from "./boundary.js";
import type { Difference } from "./data.js";
import { type RawSnapshot, replay as rawReplay } from "./generated/sdf.js";

/** @internal */
export const snapshots = new Handles<Snapshot, RawSnapshot>("a Snapshot");

/** An exact copy of a world's gameplay, from `World.snapshot`. For a copy with debris, clone the world. */
export class Snapshot {
  private constructor() {}

  /** The world's tick when it was taken. */
  get tick(): number {
    return snapshots.of(this).tick();
  }

  /** The world's hash when it was taken. */
  hash(): string {
    return snapshots.of(this).hash();
  }

  /**
   * For a late peer's `World.join`. Only the same `simulationVersion` reads them, so never store them.
   *
   * Assets are left out. So are the level's shapes unless `level` is set: the peer then adds them itself first.
   */
  toBytes(options: { level?: boolean } = {}): Uint8Array {
    return snapshots.of(this).to_bytes(Boolean(options?.level));
  }

  /** Gives its memory back without waiting for the garbage collector, as a rollback loop should. */
  free(): void {
    snapshots.free(this);
  }
}

/** What playing a recording showed. */
export type Replay = {
  /** How many ticks were played. */
  ticks: number;
  /** The world's hash where it stopped. */
  hash: string;
  /** Whether the bytes end within an entry, as after a crash. */
  cut_short: boolean;
  /** That of the world that recorded it. Unless it is this one's, nothing was compared. */
  simulation_version: number;
  /** How many commands of another simulation version were passed over, because this one refuses them. */
  refused: number;
  /** Where it first came out differently, at which it stopped. */
  difference: Difference | null;
};

/** Plays a recording without debris, and compares every tick's hash. */
export function replay(recording: Bytes): Replay {
  return ask(() => rawReplay(bytes("recording", recording)));
}
