/** Remembers which kind each prop was placed as, at any time that the timeline can show. */

import type { AssetId, PropId, PropInfo, World } from "sdf-wasm";
import type { Kind } from "./designs.js";

export class Cast {
  /** Kinds that differ only in their look are one asset to a world, so a prop's own entry comes first. */
  readonly #kinds = new Map<string, Kind>();
  readonly #names = new Map<PropId, string>();

  /** Adds the kind to the world, for this prop or for any. */
  enter(world: World, kind: Kind, prop?: PropId): AssetId {
    const asset = world.addAsset(kind.asset, kind.profile);
    this.#kinds.set(prop === undefined ? asset : `${prop} ${asset}`, kind);
    if (prop !== undefined) this.name(prop, kind.name);
    return asset;
  }

  /** For a timeline that starts anew. */
  forgetKinds(): void {
    this.#kinds.clear();
  }

  name(prop: PropId, name: string): void {
    this.#names.set(prop, name);
  }

  nameOf(prop: PropId): string {
    return this.#names.get(prop) ?? "prop";
  }

  kindOf({ id, asset }: PropInfo): Kind | undefined {
    return this.#kinds.get(`${id} ${asset}`) ?? this.#kinds.get(asset);
  }
}
