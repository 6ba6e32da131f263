/** What a click does. */

import type { Hit, PropId, Touch, Vec3, World } from "sdf-wasm";
import type { Cast } from "./cast.js";
import type { Kind } from "./designs.js";
import type { Ray } from "./stage.js";

/** Things that are thrown have ids from here on. */
export const FIRST_THROWN = 100_000;
/** They start this many metres from what they are thrown at, at this many m/s. */
const [THROW_RANGE, THROW_SPEED] = [3, 14];

/** All that a click knows. A tool is used again with it whenever its tick is simulated again. */
export type Click = {
  ray: Ray;
  /** The solid thing under the pointer. */
  touch: Touch;
  /** The prop that is drawn there, which may be by one of its loose pieces. */
  seen?: PropId;
  cast: Cast;
  missile: Kind;
};

export type Tool = { name: string; hint: string; use?: (world: World, click: Click) => void };

/** The prop that was touched, or that the touched section belongs to. */
export function propOf({ object }: Touch): PropId | undefined {
  if ("section" in object) return object.section.prop;
  return "prop" in object ? object.prop : undefined;
}

function moved([x, y, z]: Vec3, way: Vec3, distance: number): Vec3 {
  return [x + way[0] * distance, y + way[1] * distance, z + way[2] * distance];
}

/** A point `distance` metres out from the touched surface. */
export function outFrom({ point, normal }: Touch, distance: number): Vec3 {
  return moved(point, normal, distance);
}

/** `masonryRadius` is in metres. On other props a radius would leave pieces standing. */
function strike(hit: Hit, masonryRadius?: number): Tool["use"] {
  return (world, { ray, touch }) => {
    const radius = "section" in touch.object ? masonryRadius : undefined;
    world.attack({ reach: { ray } }, { ...hit, radius });
  };
}

function toss(world: World, { ray, touch, cast, missile }: Click): void {
  const range = Math.min(THROW_RANGE, touch.distance);
  const prop = Math.max(FIRST_THROWN, ...world.props().map(({ id }) => id + 1));
  // It is aimed high by what it will fall on the way.
  const rise = (-world.settings().gravity[1] * range) / THROW_SPEED / 2;
  world.spawn(prop, {
    asset: cast.enter(world, missile, prop),
    position: moved(touch.point, ray.direction, -range),
    velocity: moved([0, rise, 0], ray.direction, THROW_SPEED),
    spin: [-3, 0, 0],
    physics: "force_simulated",
  });
}

export const TOOLS: Tool[] = [
  { name: "Hammer", hint: "A heavy hit of 120 damage", use: strike({ power: "heavy", damage: 120 }, 0.45) },
  { name: "Bullet", hint: "A light hit of 35 damage", use: strike({ power: "light", damage: 35 }) },
  {
    name: "Blast",
    hint: "A massive hit on everything within 1.2 m",
    use: (world, { touch }) => {
      world.attack(
        { reach: { blast: { centre: outFrom(touch, 0.15), radius: 1.2 } } },
        { power: "massive", damage: 900 },
      );
    },
  },
  { name: "Throw", hint: "Throws a pot at what you click", use: toss },
  {
    name: "Mend",
    hint: "Makes a prop whole. Click it, or any of its pieces",
    use: (world, { seen }) => seen !== undefined && world.reset(seen),
  },
  { name: "Select", hint: "Shows a prop's preset and profile" },
];
