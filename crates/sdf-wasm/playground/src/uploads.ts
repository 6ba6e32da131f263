/** The visitor's own meshes: taking the files, and finding them a place. */

import type { Touch, Vec3, World } from "sdf-wasm";
import * as THREE from "three";
import type { Kind } from "./kinds.js";
import { find, onClick } from "./panels/dom.js";
import { outFrom } from "./tools.js";
import type { Place } from "./yard.js";

/** A mesh whose longest side is outside this range, in metres, is probably in other units and is shown 1 m long. */
const [SMALLEST, LARGEST] = [0.1, 4];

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

/** Where it was dropped if it fits there, or else the first free spot at the front of the yard. */
export function placeFor(kind: Kind, world: World, dropped?: Touch | null): Place {
  const size = kind.model.intact.boundingBox?.getSize(new THREE.Vector3()) ?? new THREE.Vector3(1, 1, 1);
  const longest = Math.max(size.x, size.y, size.z);
  const scale = longest < SMALLEST || longest > LARGEST ? THREE.MathUtils.clamp(1 / longest, 0.001, 1000) : 1;
  size.multiplyScalar(scale).addScalar(0.001);
  const isFree = ([x, y, z]: Vec3) => {
    const sweep = { shape: { box: size.toArray() }, from: [x, y + size.y / 2 + 0.01, z] as const };
    return world.query({ reach: { sweep } }).length === 0;
  };
  const beneath = dropped && world.castRay(outFrom(dropped, Math.max(size.x, size.z)), [0, -1, 0], 20);
  const front = Array.from(
    { length: 200 },
    (_, at): Vec3 => [[0.8, -0.3, 1.9, -2.2][at % 4], 0, 2 + (at >> 2) / 2],
  );
  const spots = beneath ? [beneath.point, ...front] : front;
  return { kind: kind.name, at: spots.find(isFree) ?? [0, 4, 2], scale };
}
