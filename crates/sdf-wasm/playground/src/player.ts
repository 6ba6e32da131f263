/** Runs the timeline against real time, and tells the rest of the page what happened. */

import { type AnyEvent, TickClock, type World } from "sdf-wasm";
import { type Action, Timeline } from "./timeline.js";

/** Time stops after this many ticks of stillness, so that the timeline holds only what is worth seeing again. */
const TICKS_TO_REST = 45;
/** The most that one frame spends on steps, in ms. A slow machine then plays slowly, and still answers. */
const FRAME_BUDGET = 50;

export type Audience = {
  /** The present is another one now, whose events follow. */
  jumped(): void;
  /** `live` is false for the events that lead up to a jump. */
  heard(events: AnyEvent[], live: boolean): void;
  /** Returns whether anything looks different. `acted` says that props may have come or gone. */
  changed(world: World, acted: boolean): boolean;
};

export class Player {
  timeline: Timeline;
  playing = true;
  /** Simulated seconds for each real one. */
  speed = 1;
  /** What a step has cost of late, in ms. */
  stepCost = 0;
  readonly tickRate: number;
  readonly #clock: TickClock;
  #stillFor = 0;

  constructor(
    world: World,
    private readonly audience: Audience,
  ) {
    [this.timeline, this.#clock, this.tickRate] = [
      new Timeline(world),
      new TickClock(world),
      world.settings().tick_rate,
    ];
  }

  get world(): World {
    return this.timeline.world;
  }

  get resting(): boolean {
    return this.#stillFor >= TICKS_TO_REST && this.world.tick === this.timeline.end;
  }

  /** How far through the latest tick to draw. */
  get blend(): number {
    return this.playing ? this.#clock.blend : 1;
  }

  advance(seconds: number): void {
    if (!this.playing || this.resting) return;
    const [owed, start] = [this.#clock.advance(seconds * this.speed), performance.now()];
    const replaying = this.world.tick < this.timeline.end;
    let ticks = 0;
    for (; ticks < owed && performance.now() - start < FRAME_BUDGET; ticks++) {
      this.audience.heard(this.timeline.step(), true);
    }
    if (ticks === 0) return;
    this.stepCost += 0.2 * ((performance.now() - start) / ticks - this.stepCost);
    const busy = this.audience.changed(this.world, replaying) || this.world.statistics().debris.live > 0;
    this.#stillFor = busy ? 0 : this.#stillFor + ticks;
  }

  act(action: Action): void {
    this.audience.heard(this.timeline.act(action), true);
    this.audience.changed(this.world, true);
    [this.playing, this.#stillFor] = [true, 0];
  }

  seek(tick: number): void {
    this.audience.jumped();
    this.audience.heard(this.timeline.seek(tick), false);
    this.audience.changed(this.world, true);
    this.#stillFor = 0;
  }

  restart(world: World): void {
    this.timeline.free();
    [this.timeline, this.playing] = [new Timeline(world), true];
    this.seek(0);
  }
}
