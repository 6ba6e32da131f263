/** Figures about the world as it is now. */

import type { Statistics } from "sdf-wasm";
import type { Player } from "../player.js";
import { find, make, setText } from "./dom.js";

const FIGURES: Record<string, (statistics: Statistics, player: Player) => string | number> = {
  moving: ({ debris }) => debris.live,
  settled: ({ debris }) => debris.settled,
  evicted: ({ debris }) => debris.evicted_live + debris.evicted_settled,
  breaks: ({ debris }) => debris.presentations,
  sounds: ({ audio }) => audio.requests,
  "ms a tick": (_, { stepCost }) => stepCost.toFixed(2),
  "gameplay hash": (_, { world }) => world.hash(),
};

/** Builds the panel, and returns what brings it up to date. */
export function statisticsPanel(player: Player): () => void {
  const cells = Object.entries(FIGURES).map(([name, read]) => {
    const cell = make("dd");
    find("statistics", HTMLElement).append(make("div", make("dt", name), cell));
    return { cell, read };
  });
  return () => {
    const statistics = player.world.statistics();
    for (const { cell, read } of cells) setText(cell, String(read(statistics, player)));
  };
}
