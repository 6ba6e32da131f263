/** The installed package in a page of a user's own, with no settings. */

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { createServer } from "vite";
import { createServer as createOlderServer } from "vite-7";
import { launch } from "../playground/browser.js";

const PAGE = `<script type="module">
  import { init, World } from "sdf-wasm";
  const report = (text) => { document.title = text; };
  init().then(() => report("tick " + new World({}).tick), (error) => report(String(error)));
</script>`;

for (const [name, create] of Object.entries({ vite: createServer, "vite-7": createOlderServer })) {
  test(`init finds its module under the development server of ${name}`, async (context) => {
    mkdirSync(name, { recursive: true });
    writeFileSync(`${name}/index.html`, PAGE);
    const server = await create({ root: name, logLevel: "warn", server: { host: "127.0.0.1", watch: null } });
    const browser = await launch();
    context.after(() => Promise.all([browser.close(), server.close()]));
    await server.listen();
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls?.local[0] ?? "");
    await page.waitForFunction("document.title");
    assert.equal(await page.title(), "tick 0");
  });
}
