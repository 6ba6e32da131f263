/** The marks that hits leave, as a host might answer SDF's requests for decals. */

import type { AnyEvent, EventId, PropId } from "sdf-wasm";
import * as THREE from "three";

/** How far a mark is lifted off its surface, in metres. */
const LIFT = 0.004;
const SOOT = new THREE.MeshBasicMaterial({
  color: 0x1c1512,
  transparent: true,
  opacity: 0.8,
  depthWrite: false,
});

/** Its geometry is measured from its prop's pivot. */
type Mark = { prop: PropId; point: THREE.Vector3; geometry: THREE.BufferGeometry };

function keyOf({ prop, life, ordinal }: EventId): string {
  return `${prop} ${life} ${ordinal}`;
}

export class Marks {
  readonly all = new Map<string, Mark>();

  static draw({ geometry }: Mark): THREE.Mesh {
    return new THREE.Mesh(geometry, SOOT);
  }

  hear(event: AnyEvent): void {
    if (event.type === "decal" && event.built_in_attempted) {
      const normal = new THREE.Vector3(...event.local_normal);
      const at = new THREE.Vector3(...event.local_point).addScaledVector(normal, LIFT);
      const geometry = new THREE.CircleGeometry(event.size / 2, 7)
        .rotateZ(event.roll)
        .lookAt(normal)
        .translate(at.x, at.y, at.z);
      this.all.set(keyOf(event), { prop: event.prop, point: new THREE.Vector3(...event.point), geometry });
    } else if (event.type === "decal_removed") {
      this.#remove(keyOf(event.decal));
    } else if (event.type === "structure_changed") {
      // It would hang in the air where its piece was.
      const gone = new THREE.Box3()
        .setFromArray([...event.bounds.min, ...event.bounds.max])
        .expandByScalar(LIFT);
      for (const [key, { prop, point }] of this.all)
        if (prop === event.prop && gone.containsPoint(point)) this.#remove(key);
    }
  }

  clear(): void {
    for (const key of this.all.keys()) this.#remove(key);
  }

  #remove(key: string): void {
    this.all.get(key)?.geometry.dispose();
    this.all.delete(key);
  }
}
