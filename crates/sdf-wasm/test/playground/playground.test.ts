/** One visit to the playground, made with the mouse as a person would. Pictures go to `SDF_SCREENSHOTS` if it is set. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { Asset } from "sdf-wasm";
import { meshFile } from "../kit.js";
import { visit } from "./browser.js";

type Spot = { x: number; y: number };

// Where things are in the window. `point` checks each before it is used.
const CRATE: Spot = { x: 484, y: 433 };
const BARE_CRATE: Spot = { x: 236, y: 437 };
const BARE_LID: Spot = { x: 240, y: 360 };
const PANE: Spot = { x: 805, y: 245 };
const WINDOW_FRAME: Spot = { x: 772, y: 245 };
const WALL: Spot = { x: 395, y: 255 };
const MARKUP = "<img src=x onerror=\"document.title='run'\"><i>pot";

const { page, faults, leave } = await visit();
after(leave);
afterEach(() => assert.deepEqual(faults.splice(0), []));

const press = (name: string) => page.getByRole("button", { name }).click();
const logged = (text: string | RegExp) => page.locator("#log li", { hasText: text });
const figure = (name: string) => page.locator("#statistics div", { hasText: name }).locator("dd").innerText();

async function frames(): Promise<void> {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

async function rest(): Promise<void> {
  await frames();
  await page.locator("#clock.resting").waitFor();
}

/** Waits for the baker, and returns what the page then has to say. */
async function baked(): Promise<string> {
  await page.waitForFunction(() => !document.querySelector("#notice")?.textContent?.endsWith("…"));
  return (await page.locator("#notice").textContent()) ?? "";
}

async function point({ x, y }: Spot, label: string): Promise<void> {
  await page.mouse.move(x, y);
  await frames();
  const shown = await page.locator("#hover").textContent();
  assert.ok(shown?.startsWith(label), `the pointer is on "${shown}", not on "${label}"`);
}

async function click(spot: Spot, label: string): Promise<void> {
  await point(spot, label);
  await page.mouse.click(spot.x, spot.y);
}

async function drop(name: string, bytes: Uint8Array, { x, y }: Spot): Promise<string> {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(file.bytes)], file.name));
      return transfer;
    },
    { name, bytes: [...bytes] },
  );
  await page.evaluate((init) => dispatchEvent(new DragEvent("drop", init)), {
    dataTransfer,
    clientX: x,
    clientY: y,
  });
  return baked();
}

async function scrub(tick: number): Promise<void> {
  await page.getByRole("slider").fill(String(tick));
  await frames();
}

/** The yard alone, without the panels or the pointer's label. */
async function look(name: string): Promise<Buffer> {
  await page.mouse.move(1100, 20);
  await frames();
  if (process.env.SDF_SCREENSHOTS)
    await page.screenshot({ path: `${process.env.SDF_SCREENSHOTS}/${name}.png` });
  return page.screenshot({ clip: { x: 0, y: 140, width: 940, height: 440 } });
}

async function reset(): Promise<void> {
  await press("Reset");
  await rest();
}

let opening: Buffer;

test("it opens on pots, crates, a window and a wall, all at rest", async () => {
  assert.equal(await baked(), "");
  await rest();
  const kinds = await page.locator("#kind option").allInnerTexts();
  for (const kind of ["pot", "crate", "window", "wall"]) assert.ok(kinds.includes(kind));
  assert.equal(await figure("breaks"), "0");
  opening = await look("opening");
});

test("a click on the crate breaks the pot, and time can be scrubbed through it", async () => {
  const hitAt = Number(await page.getByRole("slider").inputValue());
  await click(CRATE, "crate #1");
  await logged("pot #2 broke").waitFor();
  await rest();
  const [end, hash, picture] = [
    Number(await page.getByRole("slider").inputValue()),
    await figure("hash"),
    await look("broken"),
  ];
  assert.ok(!picture.equals(opening));
  assert.equal(await logged(/pot #2 fell (9\d|10\d) cm/).count(), 1);
  assert.equal(await figure("settled"), "64");

  await scrub(hitAt + 14);
  assert.deepEqual([await logged("crate #1 broke").count(), await logged("pot #2").count()], [1, 0]);
  assert.equal(await figure("moving"), "40");
  await look("scrubbed");
  await scrub(hitAt - 1);
  assert.ok((await look("before")).equals(opening), "the past looks as it did");
  await scrub(end);
  assert.equal(await figure("hash"), hash);
});

test("reset brings the opening back, and debug lines can be shown", async () => {
  await reset();
  assert.equal(await page.locator("#log li").count(), 0);
  assert.ok((await look("reset")).equals(opening));
  await press("Debug lines");
  assert.ok(!(await look("lines")).equals(opening));
  await press("Debug lines");
});

test("the window cracks, the wall comes apart, and both can be mended", async () => {
  await click(PANE, "window");
  await logged(/window #\d+ broke/).waitFor();
  await press("Blast");
  await click(WALL, "wall");
  await logged(/wall #\d+ shed \d+ pieces/)
    .first()
    .waitFor();
  await press("Pause");
  await look("wall");
  await press("Mend");
  await click(WINDOW_FRAME, "window");
  await logged(/window #\d+ is whole again/).waitFor();
  await press("Hammer");
  await reset();
});

test("a dropped GLB takes a preset, and breaks when its crate does; its name stays text", async () => {
  assert.equal(await drop(`${MARKUP}.glb`, meshFile("pot").bytes, BARE_LID), "");
  assert.equal(await page.locator("#kind").inputValue(), MARKUP);
  await page.locator("#preset").selectOption("ceramic");
  assert.equal(await baked(), "");
  await rest();
  await point({ x: BARE_LID.x, y: BARE_LID.y - 22 }, MARKUP);
  await look("dropped");
  await click(BARE_CRATE, "crate #4");
  await logged(`${MARKUP} #17 broke`).waitFor();
  assert.deepEqual([await page.locator("img[src=x], i").count(), await page.title()], [0, "SDF playground"]);
  await reset();
});

test("a file that is no mesh gets a readable message", async () => {
  const buffer = Buffer.from("Dear diary");
  await page.locator("#file").setInputFiles({ name: "<i>notes.txt", mimeType: "text/plain", buffer });
  assert.match(
    await baked(),
    /^<i>notes.txt: this is not a glTF, GLB, FBX, OBJ or STL file; export it as GLB/,
  );
  await look("refused");
  assert.match(
    await drop("cut.glb", meshFile("pot").bytes.subarray(0, 900), CRATE),
    /^cut.glb: .*SDF-MESH-001/,
  );
});

test("an edit to the profile changes the rules, and a bad one is refused", async () => {
  await page.locator("#kind").selectOption("crate");
  await page.getByText("Profile", { exact: true }).click();
  await page.getByLabel("Find a property").fill("health");
  const health = page.getByLabel("max health");
  await health.fill("-5");
  await health.press("Enter");
  assert.match(await baked(), /max_health: must not be negative/);
  assert.equal(await health.inputValue(), "100");
  await health.fill("500");
  await health.press("Enter");
  assert.equal(await baked(), "");
  await click(CRATE, "crate #1 · 500 health");
  await logged("crate #1 took a heavy hit, 380 health left").waitFor();
  await look("profile");
});

test("what was baked can be downloaded", async () => {
  const download = async (name: string): Promise<Buffer> => {
    const [file] = await Promise.all([page.waitForEvent("download"), press(name)]);
    return readFileSync(await file.path());
  };
  assert.equal(JSON.parse(String(await download("profile.json"))).max_health, 500);
  assert.equal(Asset.fromBytes(await download("asset.sdf")).pieceCount, 40);
});
