/** The entry point for Node, whose `fetch` cannot read files. */

import { readFile } from "node:fs/promises";
import { startOnce, type WasmSource } from "./boundary.js";

export * from "./index.js";

export function init(source?: WasmSource): Promise<void> {
  const wanted = source ?? new URL("./generated/sdf_bg.wasm", import.meta.url);
  const isPath = typeof wanted === "string" && !/^(https?|data):/.test(wanted);
  const isFileUrl = wanted instanceof URL && wanted.protocol === "file:";
  return startOnce(() => (isPath || isFileUrl ? readFile(wanted) : wanted));
}
