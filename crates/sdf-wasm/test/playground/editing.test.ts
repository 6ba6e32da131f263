/** One visit to the playground, in which props are edited and added. No edit may be lost. */

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { Asset } from "sdf-wasm";
import { meshFile } from "../kit.js";
import { visit } from "./browser.js";
import { BARE_CRATE, BARE_GROUND, BARE_LID, CRATE, type Dropped, Visitor } from "./visitor.js";

const MARKUP = "<img src=x onerror=\"document.title='run'\"><i>pot";

const { page, faults, leave } = await visit();
const you = new Visitor(page);
after(leave);
afterEach(() => assert.deepEqual(faults.splice(0), []));

const [health, pieces] = [page.getByLabel("max health"), page.locator("#pieces")];
const kinds = () => page.locator("#kind option").allInnerTexts();
const profile = async () => JSON.parse(String(await you.download("profile.json")));
const asset = async () => Asset.fromBytes(await you.download("asset.sdf"));
const text = (name: string, contents: string): Dropped => ({ name, bytes: Buffer.from(contents) });

/** An OBJ file of a box that stands on the origin. */
function box(name: string, [x, y, z]: number[], heading = ""): Dropped {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map(
    (at) => `v ${at & 1 ? x : 0} ${at & 2 ? y : 0} ${at & 4 ? z : 0}`,
  );
  const faces = ["1 3 4 2", "5 6 8 7", "1 2 6 5", "3 7 8 4", "1 5 7 3", "2 4 8 6"].map((face) => `f ${face}`);
  return text(`${name}.obj`, [heading, ...corners, ...faces].join("\n"));
}

test("typing goes on undisturbed, and what was typed is in the download", async () => {
  assert.equal(await you.baked(), "");
  await page.getByText("Profile", { exact: true }).click();
  await page.getByLabel("Find a property").fill("health");
  await health.fill("200");
  await health.press("Tab");
  await health.selectText();
  await health.pressSequentially("150", { delay: 250 });
  await health.press("Enter");
  assert.equal(await health.inputValue(), "150");
  await health.fill("555");
  assert.equal((await profile()).max_health, 555);
  await you.click(CRATE, "crate #1 · 555 health");
  await you.logged("crate #1 took a heavy hit, 435 health left").waitFor();
  await you.look("profile");
});

test("an edit survives a hit that is made before it in time", async () => {
  await you.rest();
  await health.fill("900");
  await health.press("Enter");
  await you.scrub(1);
  await you.click(CRATE, "crate #1");
  await you.logged("crate #1 took a heavy hit, 780 health left").waitFor();
});

test("an edit of a profile needs no bake, and leaves a broken prop broken", async () => {
  await health.fill("50");
  await health.press("Enter");
  await you.click(CRATE, "crate #1");
  await you.logged("crate #1 broke").waitFor();
  await you.rest();
  const settled = await you.figure("settled");
  await health.fill("60");
  await health.press("Enter");
  assert.equal(await page.locator("#notice-text").textContent(), "");
  await you.rest();
  assert.equal(await you.figure("settled"), settled);
  await you.reset();
});

test("a download waits for its bake, and the page shows how many pieces that gave", async () => {
  await pieces.fill("12");
  const { pieceCount } = await asset();
  assert.ok(pieceCount < 30);
  await you.baked();
  assert.equal(await page.locator("#made").innerText(), `${pieceCount} made`);
});

test("a bake that ends disturbs neither what is being typed nor a look at the past", async () => {
  await you.click(CRATE, "crate #1");
  await you.rest();
  const end = await you.tick();
  await you.scrub(2);
  await pieces.fill("20");
  await pieces.press("Enter");
  await health.selectText();
  await health.pressSequentially("7");
  assert.equal(await you.baked(), "");
  await page.keyboard.type("5");
  assert.equal(await health.inputValue(), "75");
  await health.fill("60");
  await health.press("Enter");
  assert.deepEqual([await you.tick(), await page.getByRole("slider").getAttribute("max")], [2, String(end)]);
  assert.equal((await profile()).toughens_above_mass, null);
  await you.reset();
});

test("a message is plain, and can be closed", async () => {
  await health.fill("-5");
  await health.press("Enter");
  assert.match(await you.baked(), /^max health: must not be negative/);
  assert.equal(await health.inputValue(), "60");
  await you.press("Close the message");
  assert.ok(await page.locator("#notice").isHidden());
  await pieces.fill("");
  await pieces.press("Enter");
  assert.equal(await you.baked(), "Pieces must be a whole number from 2 to 500.");
  await you.reset();
  assert.ok(await page.locator("#notice").isHidden());
  await page
    .locator("#file")
    .setInputFiles({ name: "<i>notes.txt", mimeType: "text/plain", buffer: Buffer.from("Dear diary") });
  assert.match(await you.baked(), /^<i>notes.txt: the page reads GLB/);
  await you.look("refused");
  const cut = { name: "cut.glb", bytes: meshFile("pot").bytes.subarray(0, 900) };
  assert.match(await you.drop([cut], CRATE), /^cut.glb: /);
});

test("a dropped GLB takes a preset, and breaks when its crate does; its name stays text", async () => {
  assert.equal(await you.drop([{ ...meshFile("pot"), name: `${MARKUP}.glb` }], BARE_LID), "");
  assert.equal(await page.locator("#kind").inputValue(), MARKUP);
  await page.locator("#preset").selectOption("ceramic");
  assert.equal(await you.baked(), "");
  await you.rest();
  await you.point({ x: BARE_LID.x, y: BARE_LID.y - 22 }, MARKUP);
  await you.look("dropped");
  await you.scrub(1);
  await you.click(BARE_CRATE, "crate #4");
  await you.logged(`${MARKUP} #101 broke`).waitFor();
  assert.deepEqual([await page.locator("img[src=x], i").count(), await page.title()], [0, "SDF playground"]);
  await you.reset();
});

test("a mesh that is scaled says so, and downloads as it is shown", async () => {
  assert.match(
    await you.drop([box("tower", [5, 25, 5])], BARE_GROUND),
    /^tower is 25 m long, and was scaled to 1 m/,
  );
  assert.ok(Math.abs(Math.max(...(await asset()).intact().positions) - 1) < 0.01);
});

test("several files load with their side files, outlast a reload, and can be removed", async () => {
  const wall = box("long wall", [4, 2.5, 0.3], "mtllib blue.mtl\nusemtl paint");
  const files = [wall, text("blue.mtl", "newmtl paint\nKd 0.1 0.2 0.8"), meshFile("melon")];
  assert.doesNotMatch(await you.drop(files, BARE_GROUND), /blue\.mtl/);
  await you.look("several");
  await page.reload();
  assert.equal(await you.baked(), "");
  assert.deepEqual((await kinds()).slice(-4), [MARKUP, "tower", "long wall", "melon"]);
  assert.equal((await profile()).max_health, 60);
  await page.locator("#kind").selectOption("long wall");
  await you.press("Remove");
  assert.ok(!(await kinds()).includes("long wall"));
});

test("a second tab erases nothing of the first's", async () => {
  const other = new Visitor(await page.context().newPage());
  await other.page.goto(page.url());
  await other.baked();
  await you.drop([box("brick", [0.2, 0.1, 0.1])], BARE_GROUND);
  await other.drop([box("slab", [0.5, 0.1, 0.5])], BARE_GROUND);
  await other.page.close();
  await page.reload();
  assert.equal(await you.baked(), "");
  assert.deepEqual((await kinds()).slice(-2), ["brick", "slab"]);
});

test("on a phone the slider is long, and a message covers no control", async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.reload();
  await you.baked();
  await you.drop([text("notes.txt", "Dear diary")], { x: 100, y: 400 });
  await you.photograph("phone");
  assert.ok(((await page.getByRole("slider").boundingBox())?.width ?? 0) > 200);
  for (const name of ["Hammer", "Select", "Pause", "Reset"])
    await page.getByRole("button", { name }).click({ trial: true });
});

test("a browser with no WebGL is told so", async () => {
  await page.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await page.reload();
  assert.match(await you.baked(), /^This browser cannot draw in 3D/);
});
