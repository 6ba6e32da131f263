import type { Vec3 } from "./basics.js";
import { ask, type Bytes, bytes, call, consume, Handles, json } from "./boundary.js";
import type { Bond, Part } from "./data.js";
import { RawAsset } from "./generated/sdf.js";
import {
  type Collision,
  type Mass,
  type MergedMesh,
  type Mesh,
  type Piece,
  takeMesh,
  takePiece,
} from "./geometry.js";

/** @internal */
export const assets = new Handles<Asset, RawAsset>("an Asset");

/** @internal */
export function wrapAsset(raw: RawAsset): Asset {
  return assets.adopt(Object.create(Asset.prototype), raw);
}

type Loop = readonly (readonly [x: number, y: number])[];

/**
 * Baked geometry, shared by every prop placed from it. Its methods return copies, so call each once.
 *
 * One from `World.asset` speaks that world's convention, and any other glTF's.
 */
export class Asset {
  private constructor() {}

  /** Reads an `asset.sdf`, or what `toBytes` wrote. */
  static fromBytes(file: Bytes): Asset {
    return wrapAsset(call(() => RawAsset.from_bytes(bytes("file", file))));
  }

  /** A pane of glass in the XY plane, framed along `rim`. Slot 0 is the glass, and slot 1 its edges. */
  static pane(rim: Loop, holes: readonly Loop[] = [], thickness = 0.004): Asset {
    return wrapAsset(call(() => RawAsset.pane(json(rim), json(holes), json(thickness))));
  }

  /** The same on every platform. */
  toBytes(): Uint8Array {
    return assets.of(this).to_bytes();
  }

  /** The BLAKE3 of its contents, in hex. */
  get fingerprint(): string {
    return assets.of(this).fingerprint();
  }

  /** The names of the material slots. A bake puts the interior last. */
  get materials(): string[] {
    return assets.of(this).materials();
  }

  /** How many pieces it breaks into, without those of the second level. */
  get pieceCount(): number {
    return assets.of(this).piece_count();
  }

  /** How many of its first pieces are panes of glass. */
  get paneCount(): number {
    return assets.of(this).pane_count();
  }

  /** The unbroken prop. */
  intact(): Mesh {
    return takeMesh(assets.of(this).intact());
  }

  /** What the unbroken prop collides as. */
  collision(): Collision {
    return ask(() => assets.of(this).collision());
  }

  /** The unbroken prop's mass. */
  mass(): Mass {
    return ask(() => assets.of(this).mass());
  }

  /** The piece of this index, on either level. */
  piece(index: number): Piece {
    return takePiece(call(() => assets.of(this).piece(json(index))));
  }

  /** The pieces of both levels as one mesh, which `World.piecePoses` poses. */
  mergedMesh(): MergedMesh {
    return consume(assets.of(this).merged_mesh(), ({ mesh, pieces }) => ({ mesh: takeMesh(mesh), pieces }));
  }

  /** Which pieces are of which material. Empty if it is all of one. */
  parts(): Part[] {
    return ask(() => assets.of(this).parts());
  }

  /** Which pieces touch. */
  bonds(): Bond[] {
    return ask(() => assets.of(this).bonds());
  }

  /** The same prop cut anew, finest round `point` in its own space. Bake it with `runtime_cutting`. */
  cutAround(point: Vec3, pieces: number, seed = 0): Asset {
    return wrapAsset(call(() => assets.of(this).cut_around(json(point), json(pieces), json(seed))));
  }

  /** Gives its memory back without waiting for the garbage collector. Worlds that have it keep it. */
  free(): void {
    assets.free(this);
  }
}
