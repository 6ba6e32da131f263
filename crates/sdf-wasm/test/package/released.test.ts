/** All that an earlier release exported is still there. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { exportedNames } from "../exports.js";
import { FIXTURES } from "../kit.js";

test("no export, field or method of a release has gone", () => {
  const today = new Set(exportedNames(fileURLToPath(new URL("index.d.ts", import.meta.resolve("sdf-wasm")))));
  const releases = readdirSync(`${FIXTURES}/released`).filter((name) => /^\d/.test(name));
  assert.notEqual(releases.length, 0);
  for (const release of releases) {
    const names = readFileSync(`${FIXTURES}/released/${release}/npm-exports.txt`, "utf8").trim().split("\n");
    const gone = names.filter((name) => !today.has(name));
    assert.deepEqual(gone, [], `release ${release}`);
  }
});
