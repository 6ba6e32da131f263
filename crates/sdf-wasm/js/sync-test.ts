import { ask, call, Handles, json } from "./boundary.js";
import type { Command, Difference } from "./data.js";
import { RawSyncTest } from "./generated/sdf.js";
import { type World, worlds } from "./world.js";

const tests = new Handles<SyncTest, RawSyncTest>("a SyncTest");

/** Shadows a world with copies that are rolled back, joined and cloned at every tick. It costs five worlds. */
export class SyncTest {
  /** Starts from a world whose authority is `peer`. */
  constructor(world: World) {
    tests.adopt(
      this,
      call(() => RawSyncTest.create(worlds.of(world))),
    );
  }

  /** Call it after each step of `world`, with the commands that led up to that step. Null if all agree. */
  check(world: World, commands: Command[]): Difference | null {
    return ask(() => tests.of(this).check(worlds.of(world), json(commands)));
  }

  /** Gives its memory back without waiting for the garbage collector. */
  free(): void {
    tests.free(this);
  }
}
