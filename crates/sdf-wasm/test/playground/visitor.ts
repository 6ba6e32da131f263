/** What a person does to the page, with the mouse and the keyboard. Pictures go to `SDF_SCREENSHOTS` if it is set. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Locator, Page } from "playwright-core";

export type Spot = { x: number; y: number };
export type Dropped = { name: string; bytes: Uint8Array };

// Where things are in the window. `point` checks each before it is used.
export const CRATE: Spot = { x: 484, y: 433 };
export const BARE_CRATE: Spot = { x: 236, y: 437 };
export const BARE_LID: Spot = { x: 240, y: 360 };
export const BARE_GROUND: Spot = { x: 80, y: 560 };
export const PANE: Spot = { x: 805, y: 245 };
export const WINDOW_FRAME: Spot = { x: 772, y: 245 };
export const WALL: Spot = { x: 395, y: 255 };

export class Visitor {
  constructor(readonly page: Page) {}

  press(name: string): Promise<void> {
    return this.page.getByRole("button", { name }).click();
  }

  logged(text: string | RegExp): Locator {
    return this.page.locator("#log li", { hasText: text });
  }

  figure(name: string): Promise<string> {
    return this.page.locator("#statistics div", { hasText: name }).locator("dd").innerText();
  }

  async tick(): Promise<number> {
    return Number(await this.page.getByRole("slider").inputValue());
  }

  async frames(): Promise<void> {
    await this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  async rest(): Promise<void> {
    await this.frames();
    await this.page.locator("#clock.resting").waitFor();
  }

  /** Waits for the baker, and returns what the page then has to say. */
  async baked(): Promise<string> {
    await this.page.waitForFunction(
      () => !document.querySelector("#notice-text")?.textContent?.endsWith("…"),
    );
    return (await this.page.locator("#notice-text").textContent()) ?? "";
  }

  async point({ x, y }: Spot, label: string): Promise<void> {
    await this.page.mouse.move(x, y);
    await this.frames();
    const shown = await this.page.locator("#hover").textContent();
    assert.ok(shown?.startsWith(label), `the pointer is on "${shown}", not on "${label}"`);
  }

  async click(spot: Spot, label: string): Promise<void> {
    await this.point(spot, label);
    await this.page.mouse.click(spot.x, spot.y);
  }

  async drag(from: Spot, to: Spot): Promise<void> {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 4 });
    await this.page.mouse.up();
    await this.frames();
  }

  async drop(files: Dropped[], { x, y }: Spot): Promise<string> {
    const dataTransfer = await this.page.evaluateHandle(
      (list) => {
        const transfer = new DataTransfer();
        for (const { name, bytes } of list) transfer.items.add(new File([Uint8Array.from(bytes)], name));
        return transfer;
      },
      files.map(({ name, bytes }) => ({ name, bytes: [...bytes] })),
    );
    await this.page.evaluate((init) => dispatchEvent(new DragEvent("drop", init)), {
      dataTransfer,
      clientX: x,
      clientY: y,
    });
    return this.baked();
  }

  async scrub(tick: number): Promise<void> {
    await this.page.getByRole("slider").fill(String(tick));
    await this.frames();
  }

  async download(name: string): Promise<Buffer> {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFileSync(await file.path());
  }

  async photograph(name: string): Promise<void> {
    if (process.env.SDF_SCREENSHOTS)
      await this.page.screenshot({ path: `${process.env.SDF_SCREENSHOTS}/${name}.png` });
  }

  /** The yard alone, without the panels or the pointer's label. */
  async look(name: string): Promise<Buffer> {
    await this.page.mouse.move(1100, 8);
    await this.frames();
    await this.photograph(name);
    return this.page.screenshot({ clip: { x: 0, y: 140, width: 940, height: 440 } });
  }

  async reset(): Promise<void> {
    await this.press("Reset");
    await this.rest();
  }
}
