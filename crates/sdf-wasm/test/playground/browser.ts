/** The playground's own development server, and Chromium looking at it. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import { createServer } from "vite";

/** Software rendering, for machines with no graphics card. */
const FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error("Install Chromium, or name its program in CHROMIUM.");
  return found;
}

export function launch(): Promise<Browser> {
  return chromium.launch({ executablePath: findChromium(), args: FLAGS });
}

export type Visit = {
  page: Page /** What the page threw, or logged as an error. */;
  faults: string[];
  leave(): Promise<void>;
};

export async function visit(): Promise<Visit> {
  const browser = await launch();
  const server = await createServer({
    root: "playground",
    logLevel: "warn",
    server: { host: "127.0.0.1", watch: null },
  });
  const leave = async (): Promise<void> => {
    await Promise.all([browser.close(), server.close()]);
  };
  try {
    await server.listen();
    const page = await (await browser.newContext({ viewport: { width: 1280, height: 720 } })).newPage();
    const faults: string[] = [];
    page.setDefaultTimeout(180_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    await page.goto(server.resolvedUrls?.local[0] ?? "");
    return { page, faults, leave };
  } catch (error) {
    await leave();
    throw error;
  }
}
