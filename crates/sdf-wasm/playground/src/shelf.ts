/** The designs that the browser keeps between visits. Each is stored by itself, so that two tabs spare each other's. */

import { createStore, del, set, values } from "idb-keyval";
import type { Design } from "./designs.js";

const STORE = createStore("sdf-playground", "designs");

/** A visitor's own meshes come in the order in which they were added, and no two have one id. */
export async function storedDesigns(): Promise<Design[]> {
  // A browser that gives no storage has none.
  const designs = await values<Design>(STORE).catch(() => []);
  designs.sort((a, b) => (a.own?.id ?? 0) - (b.own?.id ?? 0));
  let last = 0;
  for (const { own } of designs) if (own) last = own.id = Math.max(own.id, last + 1);
  return designs;
}

/** With no design, the name is forgotten. */
export async function store(name: string, design?: Design): Promise<void> {
  await (design ? set(name, design, STORE) : del(name, STORE));
}
