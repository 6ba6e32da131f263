/** The one line that says what is going on, or what went wrong. */

import { find, inWords, onClick } from "./dom.js";

const [notice, text] = [find("notice", HTMLElement), find("notice-text", HTMLElement)];
/** The most warnings that are shown at once. */
const MAX_LINES = 4;

onClick("close-notice", () => tell(""));

export function tell(message: string, failure = false): void {
  text.textContent = message;
  notice.hidden = !message;
  notice.classList.toggle("failure", failure);
}

/** One of SDF's messages without its code, and without advice about the command line or about files. */
export function plainly(message: string): string {
  const [fault, ...advice] = message
    .replace(/^line \d+: /, "")
    .replace(/ \[SDF-[A-Z]+-\d+\]$/, "")
    .split("; ");
  const sentence = [fault, ...advice.filter((clause) => !/`(--|sdf )/.test(clause))].join("; ");
  // The panel shows a property's name in words.
  return sentence
    .replace(
      /^(?:(?:profile|choices)\.)?(\w+(?:_settings\.\w+)?):/,
      (_, name) => `${inWords(name.replace("_settings.", ": "))}:`,
    )
    .replace(/`(\w+)`/g, (_, name) => `“${inWords(name)}”`);
}

export function tellFailure(error: unknown): void {
  tell(plainly(error instanceof Error ? error.message : String(error)), true);
}

/** Shows `doing` while a slow job runs, and then what it has to say, or its failure. */
export async function attempt(doing: string, job: Promise<string[]>): Promise<void> {
  tell(doing);
  try {
    const lines = (await job).slice(0, MAX_LINES).map(plainly);
    // A failure that came meanwhile is left to be read.
    if (lines.length > 0 || text.textContent === doing) tell(lines.join("\n"));
  } catch (error) {
    tellFailure(error);
  }
}
