/** The entry point for Node, whose `fetch` cannot read files. */

import { readFile } from "node:fs/promises";
import { startOnce, type WasmSource } from "./boundary.js";

export * from "./index.js";

export function init(source?: WasmSource): Promise<void> {
  const given = source ?? new URL("./generated/sdf_bg.wasm", import.meta.url);
  const wanted = typeof given === "string" && /^(file|https?|data):/i.test(given) ? new URL(given) : given;
  const isFile = typeof wanted === "string" || (wanted instanceof URL && wanted.protocol === "file:");
  return startOnce(() => (isFile ? readFile(wanted) : wanted));
}
