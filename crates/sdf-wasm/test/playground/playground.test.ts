/** One visit to the playground, in which things are broken. */

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { visit } from "./browser.js";
import { BARE_GROUND, CRATE, PANE, Visitor, WALL, WINDOW_FRAME } from "./visitor.js";

const { page, faults, leave } = await visit();
const you = new Visitor(page);
after(leave);
afterEach(() => assert.deepEqual(faults.splice(0), []));

let opening: Buffer;

test("it opens on pots, crates, a window and a wall, all at rest", async () => {
  assert.equal(await you.baked(), "");
  await you.rest();
  const kinds = await page.locator("#kind option").allInnerTexts();
  for (const kind of ["pot", "crate", "window", "wall"]) assert.ok(kinds.includes(kind));
  assert.equal(await you.figure("breaks"), "0");
  opening = await you.look("opening");
});

test("a click on the crate breaks the pot, and time can be scrubbed through it", async () => {
  const hitAt = await you.tick();
  await you.click(CRATE, "crate #1");
  await you.logged("pot #2 broke").waitFor();
  await you.rest();
  const [end, hash, picture] = [await you.tick(), await you.figure("hash"), await you.look("broken")];
  assert.ok(!picture.equals(opening));
  assert.equal(await you.logged(/pot #2 fell (9\d|10\d) cm/).count(), 1);
  assert.equal(await you.figure("settled"), "62");

  await you.scrub(hitAt + 14);
  assert.deepEqual([await you.logged("crate #1 broke").count(), await you.logged("pot #2").count()], [1, 0]);
  assert.equal(await you.figure("moving"), "38");
  await you.look("scrubbed");
  await you.scrub(hitAt - 1);
  assert.ok((await you.look("before")).equals(opening), "the past looks as it did");

  await page.mouse.click(BARE_GROUND.x, BARE_GROUND.y);
  await you.frames();
  assert.equal(await page.getByRole("slider").getAttribute("max"), String(end), "a miss keeps the future");
  await you.scrub(end);
  assert.equal(await you.figure("hash"), hash);
});

test("the slider can be dragged, and Space then plays", async () => {
  const [end, bar] = [await you.tick(), await page.getByRole("slider").boundingBox()];
  assert.ok(bar);
  const y = bar.y + bar.height / 2;
  await you.drag({ x: bar.x + bar.width - 6, y }, { x: bar.x + bar.width * 0.8, y });
  assert.ok((await you.tick()) < end);
  await page.keyboard.press("Space");
  await you.rest();
  assert.ok((await you.tick()) >= end);
});

test("a blast throws settled rubble, and a click on a plank mends its crate", async () => {
  await you.press("Mend");
  // The planks lie in front of where the crate stood.
  for (let x = 380; x <= 600 && (await you.logged("crate #1 is whole").count()) === 0; x += 20) {
    await page.mouse.click(x, 485);
    await you.frames();
  }
  assert.equal(await you.logged("crate #1 is whole").count(), 1);
  await you.reset();
  await you.press("Hammer");
  await you.click(CRATE, "crate #1");
  await you.logged("pot #2 broke").waitFor();
  await you.rest();
  const settledAt = await you.tick();
  await you.press("Blast");
  await page.mouse.click(CRATE.x, 500);
  await page.waitForFunction(
    (tick) => Number(document.querySelector<HTMLInputElement>("#time")?.max) > tick + 3,
    settledAt,
  );
  await you.scrub(settledAt + 3);
  assert.ok(Number(await you.figure("moving")) > 20);
});

test("reset brings the opening back, and debug lines can be shown", async () => {
  await you.reset();
  assert.equal(await page.locator("#log li").count(), 0);
  assert.ok((await you.look("reset")).equals(opening));
  await you.press("Debug lines");
  assert.ok(!(await you.look("lines")).equals(opening));
  await you.press("Debug lines");
});

test("the first bullet marks the wall", async () => {
  await you.press("Bullet");
  await you.click(WALL, "wall");
  await you.rest();
  assert.equal(await you.logged(/wall #\d+ was marked/).count(), 1);
  assert.ok(!(await you.look("mark")).equals(opening));
});

test("the window cracks, the wall comes apart, and the window can be mended", async () => {
  await you.press("Hammer");
  await you.click(PANE, "window");
  await you.logged(/window #\d+ broke/).waitFor();
  await you.press("Blast");
  await you.click(WALL, "wall");
  await you
    .logged(/wall #\d+ shed \d+ pieces/)
    .first()
    .waitFor();
  await you.press("Pause");
  await you.look("wall");
  await you.press("Mend");
  await you.click(WINDOW_FRAME, "window");
  await you.logged(/window #\d+ is whole again/).waitFor();
  await you.reset();
});

test("a thrown pot breaks on the wall", async () => {
  await you.press("Throw");
  await you.click(WALL, "wall");
  await you
    .logged(/pot #\d+ broke/)
    .first()
    .waitFor();
  await you.reset();
});

test("a drag looks round, and hits nothing", async () => {
  await you.press("Hammer");
  await you.drag(CRATE, { x: CRATE.x + 120, y: CRATE.y });
  assert.ok(!(await you.look("turned")).equals(opening));
  assert.equal(await page.locator("#log li").count(), 0);
});

for (const [sample, seen] of [
  ["dressed_room", /bottle #\d+ broke/],
  ["throwing", /pot #1 broke/],
  ["materials", /chest #1 broke/],
  ["house", /wall #\d+ shed/],
  ["storm", /block #\d+ broke/],
] as const) {
  test(`the sample ${sample} plays`, async () => {
    await page.locator("#show").selectOption(sample);
    assert.equal(await you.baked(), "");
    await you.logged(seen).first().waitFor();
    const brokeAt = await you.tick();
    await page.waitForFunction(
      (tick) => Number(document.querySelector<HTMLInputElement>("#time")?.value) > tick + 15,
      brokeAt,
    );
    await you.press("Pause");
    await you.look(sample);
  });
}
