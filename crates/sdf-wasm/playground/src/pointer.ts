/** Clicks on the scene, and the label that follows the pointer. */

import { find, setText } from "./panels/dom.js";

/** A pointer that travels farther than this, in CSS pixels, is turning the camera. */
const CLICK_SLACK = 5;

export function onTap(canvas: HTMLCanvasElement, action: (event: MouseEvent) => void): void {
  let pressed: PointerEvent | undefined;
  canvas.addEventListener("pointerdown", (event) => {
    pressed = event.isPrimary && event.button === 0 ? event : undefined;
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) <= CLICK_SLACK) action(event);
    pressed = undefined;
  });
}

/** Returns what brings the label up to date, since things also move under a pointer that does not. */
export function hoverLabel(canvas: HTMLCanvasElement, describe: (at: MouseEvent) => string): () => void {
  const label = find("hover", HTMLElement);
  let pointer: PointerEvent | undefined;
  canvas.addEventListener("pointermove", (event) => {
    pointer = event.buttons === 0 ? event : undefined;
  });
  canvas.addEventListener("pointerleave", () => {
    pointer = undefined;
  });
  return () => {
    setText(label, pointer ? describe(pointer) : "");
    label.hidden = !label.textContent;
    if (pointer) Object.assign(label.style, { left: `${pointer.x}px`, top: `${pointer.y}px` });
  };
}
