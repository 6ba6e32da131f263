// For the `table` example: cuts the mesh on standard input with three-pinata, and prints each round's CPU seconds.
import { json } from "node:stream/consumers";
import { DestructibleMesh, FractureOptions } from "@dgreenheck/three-pinata";
import { BufferGeometry, Float32BufferAttribute, MeshBasicMaterial, Vector3 } from "three";

/** @typedef {Record<"positions" | "normals" | "uvs" | "triangles", number[][]>} Mesh */
const { mesh, sites, rounds } = /** @type {{ mesh: Mesh, sites: number[][], rounds: number }} */ (await json(process.stdin));

/** @returns {number} */
function timeCut() {
  const geometry = new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(mesh.positions.flat(), 3))
    .setAttribute("normal", new Float32BufferAttribute(mesh.normals.flat(), 3))
    .setAttribute("uv", new Float32BufferAttribute(mesh.uvs.flat(), 2))
    .setIndex(mesh.triangles.flat());
  const prop = new DestructibleMesh(geometry, new MeshBasicMaterial());
  const options = new FractureOptions({
    fractureMethod: "voronoi",
    fragmentCount: sites.length,
    voronoiOptions: { mode: "3D", seedPoints: sites.map((site) => new Vector3().fromArray(site)) },
  });
  const start = process.cpuUsage();
  const pieces = prop.fracture(options);
  const { user, system } = process.cpuUsage(start);
  if (pieces.length < 0.9 * sites.length) {
    throw new Error(`three-pinata made only ${pieces.length} pieces`);
  }
  return (user + system) / 1e6;
}

// The first round warms the compiler up.
console.log(JSON.stringify(Array.from({ length: rounds + 1 }, timeCut).slice(1)));
