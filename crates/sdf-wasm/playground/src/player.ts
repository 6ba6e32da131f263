/** Runs the timeline against real time, and tells the rest of the page what happened. */

import { type AnyEvent, TickClock, type World } from "sdf-wasm";
import type { Show } from "./show.js";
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
  tickRate: number;
  #clock: TickClock;
  #stillFor = 0;

  constructor(
    show: Show,
    private readonly audience: Audience,
  ) {
    this.timeline = new Timeline(show.freshWorld(), show.script);
    [this.#clock, this.tickRate] = [new TickClock(this.world), this.world.settings().tick_rate];
  }

  get world(): World {
    return this.timeline.world;
  }

  get resting(): boolean {
    const { end, script } = this.timeline;
    return (
      this.#stillFor >= TICKS_TO_REST &&
      this.world.tick === end &&
      [...script.ticks].every((tick) => tick < end)
    );
  }

  /** How far through the latest tick to draw. */
  get blend(): number {
    return this.playing ? this.#clock.blend : 1;
  }

  advance(seconds: number): void {
    if (!this.playing || this.resting) return;
    const [owed, start] = [this.#clock.advance(seconds * this.speed), performance.now()];
    let [ticks, acted] = [0, this.world.tick < this.timeline.end];
    for (; ticks < owed && performance.now() - start < FRAME_BUDGET; ticks++) {
      this.audience.heard(this.timeline.step(), true);
      acted ||= this.timeline.script.ticks.has(this.world.tick);
    }
    if (ticks === 0) return;
    this.stepCost += 0.2 * ((performance.now() - start) / ticks - this.stepCost);
    const busy = this.audience.changed(this.world, acted) || this.world.statistics().debris.live > 0;
    this.#stillFor = busy ? 0 : this.#stillFor + ticks;
  }

  act(action: Action, first?: Action): void {
    const events = this.timeline.act(action, first);
    if (!events) return;
    this.audience.heard(events, true);
    this.audience.changed(this.world, true);
    [this.playing, this.#stillFor] = [true, 0];
  }

  /** Does something at the end of the timeline, which so loses nothing, and goes on showing the present. */
  actAtEnd(action: Action): void {
    const { tick } = this.world;
    if (tick === this.timeline.end) {
      this.act(action);
      return;
    }
    this.timeline.seek(this.timeline.end);
    try {
      this.timeline.act(action);
    } finally {
      this.seek(tick);
    }
  }

  seek(tick: number): void {
    this.audience.jumped();
    this.audience.heard(this.timeline.seek(tick), false);
    this.audience.changed(this.world, true);
    this.#stillFor = 0;
  }

  restart(show: Show): void {
    this.timeline.free();
    [this.timeline, this.playing] = [new Timeline(show.freshWorld(), show.script), true];
    [this.#clock, this.tickRate] = [new TickClock(this.world), this.world.settings().tick_rate];
    this.seek(0);
  }
}
