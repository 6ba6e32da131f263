/** What a host reads every frame, as typed arrays. They are its own, and stay valid. */

import { fault } from "./boundary.js";
import type { WorldObject } from "./data.js";

/** The first of an object's four numbers in `objects`. */
export const ObjectKind = { level: 0, prop: 1, body: 2, piece: 3, section: 4 } as const;

/** A list whose entries each belong to an object. */
class Owned {
  /** How many entries there are. */
  readonly count: number;

  constructor(
    /** Four numbers an entry: its `ObjectKind`, the host's id, a piece's life, and a piece's or section's index. */
    readonly objects: Float64Array,
  ) {
    this.count = objects.length / 4;
  }

  /** Whose an entry is. */
  object(entry: number): WorldObject {
    if (!Number.isInteger(entry) || entry < 0 || entry >= this.count) {
      throw fault("value", "entry", `is ${entry}, but there are ${this.count}`);
    }
    const [kind, id, life, index] = this.objects.subarray(4 * entry, 4 * entry + 4);
    if (kind === ObjectKind.piece) return { piece: { prop: id, life, index } };
    if (kind === ObjectKind.section) return { section: { prop: id, index } };
    if (kind === ObjectKind.prop) return { prop: id };
    return kind === ObjectKind.body ? { body: id } : { level: id };
  }
}

/** The latest move of each thing that moved. A pose is seven numbers: x, y, z, then the quaternion's x, y, z, w. */
export class Moves extends Owned {
  constructor(
    objects: Float64Array,
    /** Each pose one tick earlier. After a teleport, and when a thing stops, this equals `current`. */
    readonly previous: Float32Array,
    /** The pose of a prop's pivot, a body's origin or a piece's centre of mass. */
    readonly current: Float32Array,
  ) {
    super(objects);
  }

  /** The poses `share` of the way from `previous` to `current`. Pass `into` to spare an allocation. */
  blended(share: number, into: Float32Array = new Float32Array(this.current.length)): Float32Array {
    const { previous, current } = this;
    if (!Number.isFinite(share)) throw fault("value", "share", `must be finite, not ${share}`);
    if (!(into?.length >= current.length)) throw fault("value", "into", `needs ${current.length} numbers`);
    for (let at = 0; at < current.length; at += 7) {
      let [agreement, squared] = [0, 0];
      for (let part = at; part < at + 3; part++) {
        into[part] = previous[part] * (1 - share) + current[part] * share;
      }
      for (let part = at + 3; part < at + 7; part++) agreement += previous[part] * current[part];
      // A quaternion and its negative are one rotation; the nearer gives the shorter way round.
      const weight = agreement < 0 ? -share : share;
      for (let part = at + 3; part < at + 7; part++) {
        into[part] = previous[part] * (1 - share) + current[part] * weight;
        squared += into[part] * into[part];
      }
      for (let part = at + 3; part < at + 7; part++) into[part] /= Math.sqrt(squared);
    }
    return into;
  }
}

/** The edges of what collides, laid out for a line-segment draw call. */
export class DebugLines extends Owned {
  constructor(
    objects: Float64Array,
    /** Six numbers a line: its two ends in the world. */
    readonly positions: Float32Array,
    /** Six bytes a line: RGB at each end. */
    readonly colours: Uint8Array,
  ) {
    super(objects);
  }
}
