/** Which props there are, what kind each is, and where it stands. */

import { type AssetId, type PropId, World } from "sdf-wasm";
import type { Kind } from "./kinds.js";
import type { Action } from "./timeline.js";
import { BLOCKS, PLACES, type Place } from "./yard.js";

export class Cast {
  /** The latest of each kind, by name. */
  readonly kinds = new Map<string, Kind>();
  /** A prop's id is its index plus 1. */
  readonly #places = [...PLACES];
  /** Every kind that has been in a world, since the past may show an earlier one. */
  readonly #byAsset = new Map<AssetId, Kind>();

  constructor(kinds: Kind[]) {
    for (const kind of kinds) this.kinds.set(kind.name, kind);
  }

  /** The yard with everything whole, the visitor's props and edits included. */
  freshWorld(): World {
    const world = new World({ seed: 1, kill_height: -20 });
    world.addLevel(0, { shape: { box: [80, 1, 80] }, position: [0, -0.5, 0] });
    for (const [index, { size, at }] of BLOCKS.entries()) {
      world.addLevel(index + 1, { shape: { box: size }, position: at });
    }
    for (const kind of this.kinds.values()) this.#placeAll(kind)(world);
    return world;
  }

  /** Puts a kind in place of its namesake, and one more prop of it at `place`, by way of `act`. */
  adopt(kind: Kind, act: (action: Action) => void, place?: Place): void {
    const places = place ? [...this.#places, place] : this.#places;
    act(this.#placeAll(kind, places));
    if (place) this.#places.push(place);
    this.kinds.set(kind.name, kind);
  }

  /** `name`, or that with a number if it is taken. */
  freeName(name: string): string {
    let free = name;
    for (let number = 2; this.kinds.has(free); number++) free = `${name} (${number})`;
    return free;
  }

  nameOf(prop: PropId): string {
    return this.#places[prop - 1]?.kind ?? "prop";
  }

  kindOf(asset: AssetId): Kind | undefined {
    return this.#byAsset.get(asset);
  }

  #placeAll(kind: Kind, places: Place[] = this.#places): Action {
    const own = [...places.entries()].filter(([, place]) => place.kind === kind.name);
    return (world) => {
      const asset = world.addAsset(kind.asset, kind.profile);
      this.#byAsset.set(asset, kind);
      const present = new Set(world.props().map(({ id }) => id));
      for (const [index, { at, turn = 0, scale = 1 }] of own) {
        if (present.has(index + 1)) world.despawn(index + 1);
        const rotation = [0, Math.sin(turn / 2), 0, Math.cos(turn / 2)] as const;
        world.spawn(index + 1, { asset, position: at, rotation, scale: [scale, scale, scale] });
      }
    };
  }
}
