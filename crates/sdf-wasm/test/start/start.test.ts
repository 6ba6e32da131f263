/** The manual's command for the playground. It builds the package again, so it runs apart from the other tests. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { launch } from "../playground/browser.js";
import { Visitor } from "../playground/visitor.js";

test("the command in the manual serves the yard", async (context) => {
  const command = readFileSync("../../docs/playground.md", "utf8").match(/^npm .*/m)?.[0];
  assert.ok(command);
  const server = spawn(command, {
    shell: true,
    cwd: "../..",
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
    env: { ...process.env, BROWSER: "none", NO_COLOR: "1" },
  });
  // The whole group, since npm starts Vite through a shell.
  context.after(() => server.pid && server.exitCode === null && process.kill(-server.pid));
  let address: string | undefined;
  for await (const line of createInterface(server.stdout)) {
    address = line.match(/http:\/\/localhost:\d+\//)?.[0];
    if (address) break;
  }
  assert.ok(address, "it ended without serving anything");

  const browser = await launch();
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(180_000);
  await page.goto(address);
  const you = new Visitor(page);
  assert.equal(await you.baked(), "");
  assert.equal(await you.figure("breaks"), "0");
});
