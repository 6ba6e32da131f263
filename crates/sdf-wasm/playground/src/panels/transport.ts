/** Play, pause, slow motion and the time slider. */

import type { Player } from "../player.js";
import { find, onClick, onKey, onToggle, setText } from "./dom.js";

const SLOW = 0.2;

/** Wires the controls up, and returns what to call each frame. */
export function transportPanel(player: Player): () => void {
  const [slider, clock] = [find("time", HTMLInputElement), find("clock", HTMLOutputElement)];
  const play = find("play", HTMLButtonElement);
  const togglePlaying = () => {
    player.playing = !player.playing;
  };
  // A drag sends many inputs a frame, and only the last is worth simulating.
  let wanted: number | undefined;
  slider.addEventListener("input", () => {
    [player.playing, wanted] = [false, slider.valueAsNumber];
  });
  onClick("play", togglePlaying);
  onKey((key) => key === " " && togglePlaying());
  onToggle("slow", (slow) => {
    player.speed = slow ? SLOW : 1;
  });
  return () => {
    if (wanted !== undefined) player.seek(wanted);
    wanted = undefined;
    slider.max = String(player.timeline.end);
    slider.valueAsNumber = player.world.tick;
    setText(clock, `${(player.world.tick / player.tickRate).toFixed(2)} s`);
    setText(play, player.playing ? "Pause" : "Play");
    clock.classList.toggle("resting", player.resting);
  };
}
