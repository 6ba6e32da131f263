// Builds dist/. It needs Rust with the wasm32-unknown-unknown target, unless SDF_WASM names a compiled module.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
const given = process.env.SDF_WASM && resolve(process.env.SDF_WASM);
const builds = resolve(
  process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url)),
);
process.chdir(fileURLToPath(new URL(".", import.meta.url)));

/**
 * @param {string} program
 * @param {string[]} words
 * @param {string} advice What to say if it fails.
 */
function run(program, words, advice) {
  try {
    execFileSync(program, words, { stdio: "inherit" });
  } catch {
    console.error(`\n\`${program} ${words.join(" ")}\` failed. ${advice}`);
    process.exit(1);
  }
}

if (!given) {
  run(
    "cargo",
    ["build", "--locked", "--release", "--package", "sdf-wasm", "--target", TARGET, "--target-dir", builds],
    `It needs Rust 1.94 or later, and \`rustup target add ${TARGET}\`.`,
  );
}
const compiled = given || resolve(builds, TARGET, "release/sdf_wasm.wasm");
run("cargo", ["xtask", "wasm-glue", compiled, "js/generated"], "See above.");

const encoded = readFileSync("js/generated/sdf_bg.wasm", "base64");
writeFileSync("js/generated/inline.js", `export default "data:application/wasm;base64,${encoded}";\n`);
writeFileSync("js/generated/inline.d.ts", "declare const url: string;\nexport default url;\n");

rmSync("dist", { recursive: true, force: true });
const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
run(process.execPath, [tsc, "--project", "js"], "See above.");
mkdirSync("dist/generated", { recursive: true });
for (const file of ["sdf.js", "sdf_bg.wasm", "inline.js"]) {
  copyFileSync(`js/generated/${file}`, `dist/generated/${file}`);
}
copyFileSync("../../LICENSE", "dist/LICENSE");
