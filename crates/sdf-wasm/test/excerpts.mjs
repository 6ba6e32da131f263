// Usage: excerpts.mjs PAGE FILE... Fails unless each TypeScript block of the page is in one of the files.

import { readFileSync } from "node:fs";

/** @param {string} text */
const unindented = (text) => text.replace(/^ +/gm, "");

const [page, ...sources] = process.argv.slice(2).map((path) => unindented(readFileSync(path, "utf8")));
const blocks = [...page.matchAll(/^```ts\n(.*?)^```/gms)].map(([, code]) => code);
const strays = blocks.filter((code) => !sources.some((source) => source.includes(code)));
if (blocks.length === 0 || strays.length > 0) {
  console.error(
    `Of ${blocks.length} blocks in ${process.argv[2]}, these are in no example:\n\n${strays.join("\n")}`,
  );
  process.exit(1);
}
