/**
 * A world whose past can be revisited. SDF is deterministic, so all that is kept is what the visitor did and a few
 * copies of the world: any tick is reached by simulating again from the copy before it.
 */

import type { AnyEvent, World } from "sdf-wasm";

/** Something that the visitor did. It is done again whenever its tick is simulated again. */
export type Action = (world: World) => void;

/** What happens whatever the visitor does. `play` applies the commands of the world's tick, which is one of `ticks`. */
export type Script = { play: Action; ticks: Set<number> };

/** Past this many copies, every other one is dropped. */
const MAX_COPIES = 40;

export class Timeline {
  /** The latest tick that has been simulated. */
  end = 0;
  #ticksPerCopy = 20;
  /** In order, each from before its tick's actions. */
  #copies: World[];
  #actions: { tick: number; action: Action }[] = [];
  /** Each event with the first tick that shows it. */
  #history: { tick: number; event: AnyEvent }[] = [];

  /** Takes over a world at tick 0. */
  constructor(
    public world: World,
    readonly script: Script,
  ) {
    world.drainAllEvents();
    this.#copies = [world.clone()];
  }

  /**
   * Does something now, after `first`, and in place of whatever the future held. If it throws, nothing has changed. Nor
   * has anything if it came to nothing, which gives `undefined`.
   */
  act(action: Action, first: Action = () => {}): AnyEvent[] | undefined {
    const [now, trial] = [this.world.tick, this.world.clone()];
    const state = () => trial.hash() + trial.debrisHash();
    let events: AnyEvent[] | undefined;
    try {
      first(trial);
      const [before, earlier] = [state(), trial.drainAllEvents()];
      action(trial);
      const own = trial.drainAllEvents();
      if (own.length > 0 || state() !== before) events = [...earlier, ...own];
    } finally {
      if (!events) trial.free();
    }
    if (!events) return undefined;
    this.#become(trial);
    this.end = now;
    this.#keepCopies(({ tick }) => tick <= now);
    this.#actions = [
      ...this.#actions.filter(({ tick }) => tick <= now),
      { tick: now, action: first },
      { tick: now, action },
    ];
    this.#history = this.#history.filter(({ tick }) => tick <= now);
    return this.#remember(events);
  }

  step(): AnyEvent[] {
    const { world } = this;
    world.step();
    this.script.play(world);
    if (world.tick <= this.end) {
      this.#actAgain();
      return world.drainAllEvents();
    }
    this.end = world.tick;
    const events = this.#remember(world.drainAllEvents());
    if (world.tick % this.#ticksPerCopy === 0) this.#copies.push(world.clone());
    if (this.#copies.length > MAX_COPIES) {
      this.#ticksPerCopy *= 2;
      this.#keepCopies(({ tick }) => tick % this.#ticksPerCopy === 0);
    }
    return events;
  }

  /** Goes to a tick, and returns all the events up to it. */
  seek(wanted: number): AnyEvent[] {
    const goal = Math.min(Math.max(wanted, 0), this.end);
    const copy = this.#copies.findLast(({ tick }) => tick <= goal) ?? this.#copies[0];
    if (this.world.tick > goal || this.world.tick < copy.tick) {
      this.#become(copy.clone());
      this.#actAgain();
    }
    while (this.world.tick < goal) this.step();
    this.world.drainAllEvents();
    return this.#history.filter(({ tick }) => tick <= goal).map(({ event }) => event);
  }

  free(): void {
    for (const world of [this.world, ...this.#copies]) world.free();
  }

  #become(world: World): void {
    this.world.free();
    this.world = world;
  }

  #actAgain(): void {
    const now = this.world.tick;
    for (const { tick, action } of this.#actions) if (tick === now) action(this.world);
  }

  #remember(events: AnyEvent[]): AnyEvent[] {
    const { tick } = this.world;
    for (const event of events) this.#history.push({ tick, event });
    return events;
  }

  #keepCopies(keep: (copy: World) => boolean): void {
    const all = this.#copies;
    this.#copies = all.filter(keep);
    for (const copy of all) if (!this.#copies.includes(copy)) copy.free();
  }
}
