/** The visitor's own meshes: taking the files, and finding them a place. */

import type { BakeOptions, Touch, Vec3, World } from "sdf-wasm";
import * as THREE from "three";
import { bakeGeometry, type Geometry, type Place } from "./designs.js";
import { find, onClick } from "./panels/dom.js";
import { outFrom } from "./tools.js";
import type { Workshop } from "./workshop.js";

/** A mesh whose longest side is outside this range, in metres, is probably in other units, and is made 1 m long. */
const [SMALLEST, LARGEST] = [0.05, 8];
/** One that is longer than this would hide the yard, and is put behind it. */
const BULKY = 2;
/** A visitor's props have ids from here on. */
const FIRST_OWN = 101;
const MESH = /\.(glb|gltf|obj|stl)$/i;

export type Surroundings = { world(): World; dropped: Touch | null; onAdded(name: string): void };

/** Calls `take` with files that are dropped on the page, and where; or with those that are opened. */
export function onFiles(take: (files: File[], drop?: DragEvent) => void): void {
  const picker = find("file", HTMLInputElement);
  onClick("open", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.length) take([...picker.files]);
    picker.value = "";
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    if (event.dataTransfer?.files.length) take([...event.dataTransfer.files], event);
  });
}

/** Bakes each mesh among the files, and puts it in the yard. The others are what those refer to. Returns remarks. */
export async function addMeshes(
  files: File[],
  workshop: Workshop,
  surroundings: Surroundings,
): Promise<string[]> {
  const read = async (file: File) => [file.name, await file.arrayBuffer()] as const;
  const contents = await Promise.all(files.map(read));
  const meshes = contents.filter(([name]) => MESH.test(name));
  if (meshes.length === 0)
    throw new Error(`${files[0].name}: the page reads GLB, glTF, OBJ and STL files. Export it as GLB.`);
  const sideFiles = Object.fromEntries(contents.filter(([name]) => !MESH.test(name)));
  const [remarks, failures]: string[][] = [[], []];
  for (const [name, bytes] of meshes) {
    await addMesh({ name, bytes }, sideFiles, workshop, surroundings).then(
      (own) => remarks.push(...own),
      (error: Error) => failures.push(error.message),
    );
  }
  if (failures.length === meshes.length) throw new Error(failures[0]);
  return [...failures, ...remarks];
}

async function addMesh(
  source: { name: string; bytes: ArrayBuffer },
  files: BakeOptions["files"],
  workshop: Workshop,
  { world, dropped, onAdded }: Surroundings,
): Promise<string[]> {
  // A bake of no pieces is enough to learn its size and its material.
  const trial = { pivot: "base", pieces: 0, hollow: 0, collision: "hull", guess_parts: false } as const;
  const { model, preset } = await bakeGeometry(source, { preset: "auto", choices: trial, files });
  const isScaled = model.length < SMALLEST || model.length > LARGEST;
  const options = {
    preset,
    choices: { pivot: "base", source_scale: isScaled ? 1 / model.length : 1 } as const,
    files,
  };
  const geometry = await bakeGeometry(source, options);

  const name = workshop.freeName(source.name.replace(/(?<=.)\.[^.]*$/, ""));
  const id = Math.max(
    FIRST_OWN,
    ...[...workshop.entries.values()].map(({ design }) => (design.own?.id ?? 0) + 1),
  );
  workshop.add({ name, source, options, own: { id, place: placeFor(geometry, world(), dropped) } }, geometry);
  onAdded(name);
  const scaled = `${name} is ${Number(model.length.toPrecision(3))} m long, and was scaled to 1 m, for its download too. Size changes that.`;
  return [...(isScaled ? [scaled] : []), ...geometry.warnings];
}

/** Where it was dropped if it fits there, or else the first free spot at the front of the yard, or behind it. */
function placeFor({ model }: Geometry, world: World, dropped: Touch | null): Place {
  const size = (model.intact.boundingBox?.getSize(new THREE.Vector3()) ?? new THREE.Vector3()).addScalar(
    0.001,
  );
  const isFree = ([x, y, z]: Vec3) => {
    const sweep = { shape: { box: size.toArray() }, from: [x, y + size.y / 2 + 0.01, z] as const };
    return world.query({ reach: { sweep } }).length === 0;
  };
  const isBulky = model.length > BULKY;
  const beneath =
    dropped && !isBulky && world.castRay(outFrom(dropped, Math.max(size.x, size.z)), [0, -1, 0], 20);
  const spot = (at: number): Vec3 => [
    [0.8, -0.3, 1.9, -2.2][at % 4],
    0,
    isBulky ? -3 - (at >> 2) / 2 : 2 + (at >> 2) / 2,
  ];
  const spots = [...(beneath ? [beneath.point] : []), ...Array.from({ length: 200 }, (_, at) => spot(at))];
  return { at: spots.find(isFree) ?? [0, 4, 2] };
}
