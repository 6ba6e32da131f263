/** What a click does. */

import type { Hit, PropId, Touch, Vec3, World } from "sdf-wasm";
import type { Ray } from "./stage.js";

export type Tool = { name: string; hint: string; use?: (world: World, ray: Ray, touch: Touch) => void };

/** The prop that was touched, or that the touched section belongs to. */
export function propOf({ object }: Touch): PropId | undefined {
  if ("section" in object) return object.section.prop;
  return "prop" in object ? object.prop : undefined;
}

/** A point `distance` metres out from the touched surface. */
export function outFrom({ point: [x, y, z], normal }: Touch, distance: number): Vec3 {
  return [x + normal[0] * distance, y + normal[1] * distance, z + normal[2] * distance];
}

/** `masonryRadius` is in metres. On other props a radius would leave pieces standing. */
function strike(hit: Hit, masonryRadius?: number): Tool["use"] {
  return (world, ray, touch) => {
    const radius = "section" in touch.object ? masonryRadius : undefined;
    world.attack({ reach: { ray } }, { ...hit, radius });
  };
}

export const TOOLS: Tool[] = [
  { name: "Hammer", hint: "A heavy hit of 120 damage", use: strike({ power: "heavy", damage: 120 }, 0.45) },
  { name: "Bullet", hint: "A light hit of 35 damage", use: strike({ power: "light", damage: 35 }) },
  {
    name: "Blast",
    hint: "A massive hit on everything within 1.2 m",
    use: (world, _, touch) => {
      const blast = { centre: outFrom(touch, 0.15), radius: 1.2, push: 150 };
      world.attack({ reach: { blast } }, { power: "massive", damage: 900 });
    },
  },
  {
    name: "Mend",
    hint: "Makes a damaged prop whole",
    use: (world, _, touch) => {
      const prop = propOf(touch);
      if (prop !== undefined) world.reset(prop);
    },
  },
  { name: "Select", hint: "Shows a prop's preset and profile" },
];
