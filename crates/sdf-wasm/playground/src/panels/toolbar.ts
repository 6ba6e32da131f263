/** The row of tools. */

import { TOOLS, type Tool } from "../tools.js";
import { find, make, onKey } from "./dom.js";

/** Builds the row, and returns what tells the tool in hand. */
export function toolbar(): () => Tool {
  let chosen = 0;
  const buttons = TOOLS.map(({ name, hint }, index) => {
    const button = Object.assign(make("button", make("kbd", String(index + 1)), name), { title: hint });
    button.addEventListener("click", () => choose(index));
    return button;
  });
  function choose(index: number): void {
    chosen = index;
    for (const [at, button] of buttons.entries()) button.ariaPressed = String(at === index);
  }
  find("tools", HTMLElement).append(...buttons);
  onKey((key) => TOOLS[Number(key) - 1] && choose(Number(key) - 1));
  choose(0);
  return () => TOOLS[chosen];
}
