/** The page's side of the worker that bakes. */

import type { Answer, Orders } from "./baker.worker.js";

const worker = new Worker(new URL("./baker.worker.ts", import.meta.url), { type: "module" });
const workerFailed = new Promise<never>((_, reject) => {
  worker.addEventListener("error", () => reject(new Error("The baker stopped. Reload the page.")));
});

export function order<Name extends keyof Orders>(
  name: Name,
  given: Orders[Name]["given"],
): Promise<Orders[Name]["made"]> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ name, given }, [port2]);
  const answered = new Promise<Orders[Name]["made"]>((resolve, reject) => {
    port1.onmessage = ({ data }: MessageEvent<Answer<Orders[Name]["made"]>>) => {
      port1.close();
      if ("made" in data) resolve(data.made);
      else reject(new Error(data.failure));
    };
  });
  return Promise.race([answered, workerFailed]);
}
