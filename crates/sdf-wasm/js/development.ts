/**
 * The entry point for a bundler's development server. Some, as Vite 7's, copy a package's scripts into a cache and leave
 * its other files behind. So here the WebAssembly module is in a script too. A build for release never has this.
 */

import { startOnce, type WasmSource } from "./boundary.js";

export * from "./index.js";

export function init(source?: WasmSource): Promise<void> {
  return startOnce(async () => source ?? (await import("./generated/inline.js")).default);
}
