// Runs Khronos's validator on every GLB that a bake wrote under a folder. Usage: node validate.mjs FOLDER

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { validateBytes } from "gltf-validator";

const [folder] = process.argv.slice(2);
const outputs = readdirSync(folder, { recursive: true }).filter((path) => /(fragments|simulation)\.glb$/.test(path));
let errors = 0;
for (const output of outputs) {
  const path = join(folder, output);
  const bytes = readFileSync(path);
  const externalResourceFunction = async (uri) => readFileSync(join(dirname(path), decodeURIComponent(uri)));
  const { issues, info } = await validateBytes(bytes, { externalResourceFunction, maxIssues: 0 });
  // A normal map without tangents is only a warning there, but Bevy does not draw it.
  const faults = issues.messages.filter(({ severity, code }) => severity === 0 || code.includes("TANGENT_SPACE"));
  const required = (info.extensionsRequired ?? []).map((name) => ({ pointer: "", message: `requires ${name}` }));
  for (const { pointer, message } of [...faults, ...required].slice(0, 3)) console.log(`${output}${pointer}: ${message}`);
  errors += faults.length + required.length;
}
console.log(`${outputs.length} outputs validated, with ${errors} errors`);
process.exit(errors > 0 || outputs.length === 0 ? 1 : 0);
