/** An asset as three.js draws it. */

import type { Asset, Mesh, Piece } from "sdf-wasm";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { weather } from "./weathering.js";

export class Model {
  readonly intact: THREE.BufferGeometry;
  readonly #pieces = new Map<number, THREE.BufferGeometry>();

  private constructor(
    private readonly asset: Asset,
    /** One for each slot. */
    readonly materials: THREE.Material[],
    private readonly bricks: boolean,
  ) {
    this.intact = geometryOf(asset.intact(), new THREE.Vector3());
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

  piece(index: number): THREE.BufferGeometry {
    const geometry = this.#pieces.get(index) ?? pieceGeometry(this.asset.piece(index), this.bricks);
    this.#pieces.set(index, geometry);
    return geometry;
  }
}

export function pieceGeometry({ mesh, mass }: Piece, brick = false): THREE.BufferGeometry {
  return geometryOf(mesh, new THREE.Vector3(...mass.centre), brick);
}

function geometryOf(mesh: Mesh, centre: THREE.Vector3, brick = false): THREE.BufferGeometry {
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
  const half = (brick && geometry.boundingBox?.max) || new THREE.Vector3();
  for (const [name, value] of Object.entries({ centre, brick: half })) {
    const repeated = mesh.positions.map((_, at) => value.getComponent(at % 3));
    geometry.setAttribute(name, new THREE.BufferAttribute(repeated, 3));
  }
  return geometry;
}
