// Cracks the pane of the `glass` benchmark with three-pinata's 2.5D mode, runs that benchmark, and prints the ratio.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { DestructibleMesh, FractureOptions } from "@dgreenheck/three-pinata";
import { BoxGeometry, MeshBasicMaterial, Vector3 } from "three";

const SHARDS = 64;
const WARM_UPS = 30;
const SAMPLES = 100;

/**
 * @param {number} seed
 * @returns {number} Milliseconds for one crack.
 */
function timePeer(seed) {
  const pane = new DestructibleMesh(new BoxGeometry(1.2, 1.6, 0.004), new MeshBasicMaterial());
  const options = new FractureOptions({
    fractureMethod: "voronoi",
    fragmentCount: SHARDS,
    seed,
    voronoiOptions: { mode: "2.5D", impactPoint: new Vector3(0.2, 0.2, 0), impactRadius: 0.33 },
  });
  const start = performance.now();
  const shards = pane.fracture(options);
  const time = performance.now() - start;
  if (shards.length < 0.9 * SHARDS) {
    throw new Error(`three-pinata made only ${shards.length} shards`);
  }
  return time;
}

/** @returns {number} Our median in milliseconds. */
function timeOurs() {
  const root = new URL("../../", import.meta.url);
  const words = ["bench", "--package", "sdf-benches", "--bench", "glass", "--", "glass/crack$"];
  execFileSync("cargo", words, { cwd: root, stdio: "inherit" });
  const estimates = readFileSync(new URL("target/criterion/glass_crack/new/estimates.json", root), "utf8");
  return JSON.parse(estimates).median.point_estimate / 1e6;
}

const ours = timeOurs();
const times = Array.from({ length: WARM_UPS + SAMPLES }, (_, seed) => timePeer(seed + 1)).slice(WARM_UPS);
const theirs = times.sort((a, b) => a - b)[SAMPLES / 2];
console.log(`three-pinata ${theirs.toFixed(2)} ms, SDF ${ours.toFixed(3)} ms: ${(theirs / ours).toFixed(1)}x`);
