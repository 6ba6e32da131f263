/** The level's shapes and the host's bodies, as three.js draws them. */

import type { ShapeDef } from "sdf-wasm";
import * as THREE from "three";
import { weather } from "./weathering.js";

export const [PLASTER, PAINT] = [0xc9bba2, 0x4f7fa8];

function geometryOf(shape: ShapeDef): THREE.BufferGeometry {
  if ("box" in shape) return new THREE.BoxGeometry(...shape.box);
  if ("ball" in shape) return new THREE.SphereGeometry(shape.ball);
  if (!("capsule" in shape)) throw new Error("The page draws only boxes, balls and capsules.");
  const { radius, height } = shape.capsule;
  return new THREE.CapsuleGeometry(radius, height - 2 * radius, 8, 16);
}

export function sceneryMesh(shape: ShapeDef, colour: number): THREE.Mesh {
  const mesh = new THREE.Mesh(
    geometryOf(shape),
    weather(new THREE.MeshStandardMaterial({ color: colour, roughness: 0.95 })),
  );
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}
