/** An asset as three.js draws it. */

import type { Asset, Mesh, Piece } from "sdf-wasm";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { weather } from "./weathering.js";

const ZERO = new THREE.Vector3();

/** What `weather` is told of a vertex's piece. */
type Shading = { centre: THREE.Vector3; brick: THREE.Vector3 };

export class Model {
  readonly intact: THREE.BufferGeometry;
  #merged?: { geometry: THREE.BufferGeometry; count: number };
  readonly #pieces = new Map<number, THREE.BufferGeometry>();

  private constructor(
    private readonly asset: Asset,
    /** One for each slot. */
    readonly materials: THREE.Material[],
    /** Whether it looks as it should only piece by piece, even while it is whole. */
    readonly bricks: boolean,
  ) {
    this.intact = geometryOf(asset.intact(), () => ({ centre: ZERO, brick: ZERO }));
  }

  /** Takes the materials from a bake's GLB. With `bricks`, each piece gets a shade of its own, and mortar. */
  static async load(asset: Asset, glb: Uint8Array, bricks: boolean): Promise<Model> {
    const { parser } = await new GLTFLoader().parseAsync(glb.slice().buffer, "");
    const materials: THREE.Material[] = await parser.getDependencies("material");
    const coloured = asset.intact().colours.length > 0;
    for (const material of materials) {
      material.vertexColors = coloured;
      if (!(material instanceof THREE.MeshStandardMaterial)) continue;
      if (material.transparent)
        Object.assign(material, { roughness: 0.12, emissive: material.color.clone().multiplyScalar(0.2) });
      else if (material.map) material.roughness = Math.min(material.roughness, 0.55);
      else weather(material);
    }
    return new Model(asset, materials, bricks);
  }

  /** Frees what the graphics card holds of it. It can still be drawn, as it is when time is scrubbed back. */
  dispose(): void {
    for (const geometry of [this.intact, this.#merged?.geometry, ...this.#pieces.values()])
      geometry?.dispose();
    for (const material of this.materials) {
      for (const value of Object.values(material)) if (value instanceof THREE.Texture) value.dispose();
      material.dispose();
    }
  }

  /** Its longest side, in metres. */
  get length(): number {
    return Math.max(...(this.intact.boundingBox?.getSize(new THREE.Vector3()) ?? [0]));
  }

  /** All of its pieces as one skin, with a bone for each of `count`. */
  get merged(): { geometry: THREE.BufferGeometry; count: number } {
    if (this.#merged) return this.#merged;
    const { mesh, pieces } = this.asset.mergedMesh();
    const count = (pieces.at(-1) ?? -1) + 1;
    const shadings = Array.from({ length: count }, (_, index) =>
      shadingOf(this.asset.piece(index), this.bricks),
    );
    const geometry = geometryOf(mesh, (vertex) => shadings[pieces[vertex]]);
    const [bones, weights] = [new Uint16Array(4 * pieces.length), new Float32Array(4 * pieces.length)];
    for (const [vertex, piece] of pieces.entries()) [bones[4 * vertex], weights[4 * vertex]] = [piece, 1];
    geometry.setAttribute("skinIndex", new THREE.BufferAttribute(bones, 4));
    geometry.setAttribute("skinWeight", new THREE.BufferAttribute(weights, 4));
    this.#merged = { geometry, count };
    return this.#merged;
  }

  /** One piece alone, which a chip is a small copy of. */
  piece(index: number): THREE.BufferGeometry {
    const geometry = this.#pieces.get(index) ?? pieceGeometry(this.asset.piece(index), this.bricks);
    this.#pieces.set(index, geometry);
    return geometry;
  }
}

export function pieceGeometry(piece: Piece, brick = false): THREE.BufferGeometry {
  const shading = shadingOf(piece, brick);
  return geometryOf(piece.mesh, () => shading);
}

function shadingOf({ mesh, mass }: Piece, brick: boolean): Shading {
  return {
    centre: new THREE.Vector3(...mass.centre),
    brick: brick ? new THREE.Box3().setFromArray(mesh.positions).max : ZERO,
  };
}

function geometryOf(mesh: Mesh, shadingAt: (vertex: number) => Shading): THREE.BufferGeometry {
  const geometry = new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(mesh.triangles, 1));
  const lists = [
    ["position", mesh.positions, 3],
    ["normal", mesh.normals, 3],
    ["uv", mesh.uvs, 2],
    ["uv1", mesh.second_uvs, 2],
    ["color", mesh.colours, 4],
  ] as const;
  for (const [name, list, size] of lists) {
    if (list.length > 0) geometry.setAttribute(name, new THREE.BufferAttribute(list, size));
  }
  for (const [triangle, slot] of mesh.slots.entries()) {
    const last = geometry.groups.at(-1);
    if (last?.materialIndex === slot) last.count += 3;
    else geometry.addGroup(3 * triangle, 3, slot);
  }
  geometry.computeBoundingBox();
  for (const name of ["centre", "brick"] as const) {
    const repeated = mesh.positions.map((_, at) => shadingAt(Math.floor(at / 3))[name].getComponent(at % 3));
    geometry.setAttribute(name, new THREE.BufferAttribute(repeated, 3));
  }
  return geometry;
}
