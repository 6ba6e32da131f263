/** Events, which are plain objects told apart by `type`. */

import { ask } from "./boundary.js";
import type * as data from "./data.js";
import type { RawWorld } from "./generated/sdf.js";
import { type Piece, takePiece } from "./geometry.js";

type ShardMade = { type: "shard_made" };

/** Something to show or play. Gameplay must never depend on it. */
export type CosmeticEvent =
  | Exclude<data.CosmeticEvent, ShardMade>
  | (Extract<data.CosmeticEvent, ShardMade> & { /** Laid out as a baked piece is. */ geometry: Piece });

/** An event of either stream. */
export type AnyEvent = data.GameplayEvent | CosmeticEvent;

/** Reads a list of events, and fetches the geometry that comes with its shards. @internal */
export function takeEvents<Event extends AnyEvent>(world: RawWorld, drain: () => string): Event[] {
  const events = ask<AnyEvent[]>(drain);
  for (const event of events) {
    if (event.type !== "shard_made") continue;
    const shard = world.next_shard();
    if (shard) event.geometry = takePiece(shard);
  }
  return events as Event[];
}
