/** The one line that says what is going on, or what went wrong. */

import { find } from "./dom.js";

const notice = find("notice", HTMLElement);

export function tell(text: string, failure = false): void {
  notice.textContent = text;
  notice.classList.toggle("failure", failure);
}

export function tellFailure(error: unknown): void {
  tell(error instanceof Error ? error.message : String(error), true);
}

let queue: Promise<void> = Promise.resolve();

/** Runs slow jobs in turn. Each shows `doing` meanwhile, and then its warnings or its failure. */
export function attempt(doing: string, job: () => Promise<string[]>): Promise<void> {
  queue = queue.then(async () => {
    tell(doing);
    await job().then((warnings) => tell(warnings.slice(0, 4).join("\n")), tellFailure);
  });
  return queue;
}
