/** Puffs of dust, as a host might answer SDF's requests for effects. */

import type { AnyEvent, Cue } from "sdf-wasm";
import * as THREE from "three";

/** How many puffs each cue raises, and how wide they grow in metres. */
const PUFFS: Partial<Record<Cue, { count: number; width: number }>> = {
  light_impact: { count: 2, width: 0.25 },
  heavy_impact: { count: 4, width: 0.5 },
  break: { count: 7, width: 0.9 },
  debris_impact: { count: 1, width: 0.35 },
};
const [SECONDS, MAX_PUFFS, OPACITY] = [1.1, 80, 0.3];

function softDisc(): THREE.Texture {
  const side = 32;
  const texels = Uint8Array.from({ length: 4 * side * side }, (_, at) => {
    const [x, y] = [(at >> 2) % side, Math.floor(at / 4 / side)].map((part) => (2 * part + 1) / side - 1);
    return at % 4 < 3 ? 255 : 255 * Math.max(0, 1 - x * x - y * y) ** 2;
  });
  return Object.assign(new THREE.DataTexture(texels, side, side), {
    magFilter: THREE.LinearFilter,
    needsUpdate: true,
  });
}

export class Dust {
  readonly root = new THREE.Group();
  readonly #map = softDisc();
  readonly #puffs = new Map<THREE.Sprite, { age: number; width: number; drift: THREE.Vector3 }>();

  hear(event: AnyEvent): void {
    if (event.type !== "vfx") return;
    const { count = 0, width = 0 } = PUFFS[event.event] ?? {};
    for (let made = 0; made < count && this.#puffs.size < MAX_PUFFS; made++) {
      const puff = new THREE.Sprite(
        new THREE.SpriteMaterial({ map: this.#map, color: 0xd8c4a8, depthWrite: false }),
      );
      puff.position.fromArray(event.point);
      this.#puffs.set(puff, {
        age: 0,
        width,
        drift: new THREE.Vector3().randomDirection().multiplyScalar(width),
      });
      this.root.add(puff);
    }
    this.age(0);
  }

  /** Returns whether there was any dust. */
  age(seconds: number): boolean {
    const any = this.#puffs.size > 0;
    for (const [puff, state] of this.#puffs) {
      state.age += seconds / SECONDS;
      if (state.age >= 1) {
        puff.removeFromParent().material.dispose();
        this.#puffs.delete(puff);
        continue;
      }
      puff.position.addScaledVector(state.drift, seconds * (1 - state.age));
      puff.scale.setScalar(state.width * (0.3 + Math.sqrt(state.age)));
      puff.material.opacity = OPACITY * (1 - state.age) ** 2;
    }
    return any;
  }
}
