/** Meshes, hulls and mass. They are plain copies that belong to the caller. */

import type { Rotation, Vec3 } from "./basics.js";
import { consume } from "./boundary.js";
import type { RawMesh, RawPiece } from "./generated/sdf.js";

/** An indexed triangle mesh. An attribute that the source did not have is empty. */
export type Mesh = {
  /** Three numbers a vertex. */
  positions: Float32Array;
  /** Three a vertex. Never empty. */
  normals: Float32Array;
  /** Two a vertex. Never empty. */
  uvs: Float32Array;
  /** Two a vertex. */
  second_uvs: Float32Array;
  /** Four a vertex, with the handedness last. */
  tangents: Float32Array;
  /** Four a vertex: linear RGBA. */
  colours: Float32Array;
  /** Three vertex indices a triangle. */
  triangles: Uint32Array;
  /** Each triangle's material slot. */
  slots: Uint32Array;
};

/** All of an asset's pieces as one mesh, each vertex measured from its own piece's centre of mass. */
export type MergedMesh = {
  mesh: Mesh;
  /** The index of the piece that each vertex belongs to. */
  pieces: Uint32Array;
};

/** A convex collision shape. */
export type Hull = { points: Vec3[]; triangles: [number, number, number][] };

/** What is solid: convex hulls, or the intact mesh's own triangles. */
export type Collision = Hull[] | "triangles";

/** A body's mass, and how it is spread. */
export type Mass = {
  kg: number;
  /** In the prop's space. */
  centre: Vec3;
  /** The principal moments of inertia about that centre. */
  moments: Vec3;
  /** Turns X, Y and Z onto the principal axes. */
  frame: Rotation;
};

/** One piece of a broken prop. Its mesh and hulls are measured from its centre of mass. */
export type Piece = {
  mesh: Mesh;
  hulls: Hull[];
  mass: Mass;
  /** The indices of the pieces that it can break into. */
  children: number[];
};

/** @internal */
export function takeMesh(raw: RawMesh): Mesh {
  return consume(raw, ({ positions, normals, uvs, second_uvs, tangents, colours, triangles, slots }) => {
    return { positions, normals, uvs, second_uvs, tangents, colours, triangles, slots };
  });
}

/** @internal */
export function takePiece(raw: RawPiece): Piece {
  return consume(raw, ({ mesh, body }) => {
    const [hulls, mass, children] = JSON.parse(body) as [Hull[], Mass, number[]];
    return { mesh: takeMesh(mesh), hulls, mass, children };
  });
}
