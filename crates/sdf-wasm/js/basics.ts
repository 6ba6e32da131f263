/** The types whose form in JavaScript does not follow from their Rust declaration. */

import type { Hit, PieceInfo, Rejection, Touch } from "./data.js";

/** A point or a direction. */
export type Vec3 = readonly [x: number, y: number, z: number];
/** A unit quaternion. */
export type Rotation = readonly [x: number, y: number, z: number, w: number];
/** A rotation followed by a translation. */
export type Pose = { translation: Vec3; rotation: Rotation };

/** The host's name for a destructible prop: a whole number from 0 to `Number.MAX_SAFE_INTEGER`. */
export type PropId = number;
/** The host's name for a connection between a server and a client. */
export type ConnectionId = number;

/** One end of a connection. */
export type ConnectionDef = {
  /** Up to 64 bits, the same at both ends. Nobody who lacks it can forge a packet, so draw a new one at random each time. */
  key: bigint | number;
  /** The most bytes in a packet that this end sends. Default 1,200. */
  packet_bytes?: number;
  /** The most bytes that this end sends in any second. Default 24,000. */
  bytes_per_second?: number;
};

/** The host's name for one of its own bodies, such as a pawn. */
export type BodyId = number;
/** The host's name for a fixed shape of the level. */
export type LevelId = number;
/** The content hash of an asset with its profile, as 16 hex digits. */
export type AssetId = string;

/** In metres, or relative to the diagonal of the prop's box. */
export type Length = number | `${number}%`;
/** How a part is read or broken: one of these words, or the name of a preset. */
export type PartKind = "solid" | "shell" | "whole" | "discard" | (string & {});
/** What `World.save` returned. */
export type Save = Uint8Array;

/** The shape of a part of the level or of a host body. A typed array holds three numbers for each entry. */
export type ShapeDef =
  | { /** Full sizes, centred on the origin. */ box: Vec3 }
  | { /** The radius. */ ball: number }
  | { /** Upright; `height` is from tip to tip. */ capsule: { radius: number; height: number } }
  | { /** The convex hull of these points, or of the 64 that stand out most. */ hull: Vec3[] | Float32Array }
  | {
      /** Triangles that collide from both sides. A dynamic body cannot have this shape. */
      mesh: { points: Vec3[] | Float32Array; triangles: Vec3[] | Uint32Array | Uint16Array };
    }
  | {
      /** Terrain, centred on the origin. A row runs along X; `size` is along X and across the rows. */
      heightfield: { heights: (number[] | Float32Array)[]; size: [number, number] };
    };

/** A hit, which may leave its power to follow from its damage. */
export type Blow = Hit | (Omit<Hit, "power"> & { damage: number });

/** What a hit did. `chipped` knocked out pieces of a prop that was broken already. */
export type HitOutcome =
  | { outcome: "rejected"; reason: Rejection }
  | { outcome: "survived"; health_lost: number }
  | { outcome: "destroyed" | "chipped" };

/** One hit that a command led to. */
export type Struck = { prop: PropId } & HitOutcome;

/** One thing that an attack touched. The level and bodies have no outcome, unless they were sheltered. */
export type Reached = { touch: Touch; outcome: HitOutcome | null };

/** All that there is to draw of a prop, besides its intact mesh. */
export type PiecePoses = {
  /** The asset whose `mergedMesh` they pose. It is the prop's, or one cut from that. */
  asset: AssetId;
  /** Ten numbers for each of its pieces: translation, rotation and scale. The scale of a hidden one is zero. */
  poses: Float32Array;
  /** Those with no place in that mesh, to draw one by one: chips, shards, scatter and earlier lives' pieces. */
  others: PieceInfo[];
};

/** A table such as a profile, in which whatever is left out keeps its default. */
export type Overrides<T> = T extends readonly (number | string | null)[]
  ? T
  : T extends readonly (infer Entry)[]
    ? Overrides<Entry>[]
    : T extends object
      ? { [Field in keyof T]?: Overrides<T[Field]> }
      : T;
