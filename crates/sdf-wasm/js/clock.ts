import { fault, Handles } from "./boundary.js";
import { RawClock } from "./generated/sdf.js";
import { type World, worlds } from "./world.js";

const clocks = new Handles<TickClock, RawClock>("a TickClock");

/** Says how many steps each frame owes. A world knows nothing of real time. */
export class TickClock {
  /** A clock at this world's tick rate. */
  constructor(world: World) {
    clocks.adopt(this, RawClock.create(worlds.of(world)));
  }

  /** Takes in a frame of this many seconds, at most a quarter, and returns how often to step. */
  advance(seconds: number): number {
    if (typeof seconds !== "number") throw fault("type", "seconds", "expected a number");
    return clocks.of(this).advance(seconds);
  }

  /**
   * How far through the last frame one of its ticks ends, from 0 to 1. They are counted from 0.
   *
   * Send a body that moves once a frame the pose that is this far from the last frame's to this one's.
   */
  progress(tick: number): number {
    if (typeof tick !== "number") throw fault("type", "tick", "expected a number");
    return clocks.of(this).progress(tick);
  }

  /** How far the frame lies from the previous tick to the current one, for `Moves.blended`. */
  get blend(): number {
    return clocks.of(this).blend();
  }
}
