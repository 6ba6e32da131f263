/** What the page can put on: the yard, or a sample. */

import type { BodyDef, Bounds, LevelDef, World } from "sdf-wasm";
import type { Cast } from "./cast.js";
import type { Action, Script } from "./timeline.js";

/** What is there besides props, by id. A level shape may have a colour. */
export type Scenery = { level: Map<number, LevelDef & { colour?: number }>; bodies: Map<number, BodyDef> };

export type Show = {
  cast: Cast;
  /** What the camera should take in; the yard's own view if absent. */
  bounds?: Bounds;
  script: Script;
  /** At tick 0, with all in its place. */
  freshWorld(): World;
  sceneryAt(tick: number): Scenery;
  /** What brings a world of any time up to the visitor's edits as they are now. */
  edits(): Action;
};
