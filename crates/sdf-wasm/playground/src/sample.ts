/** A sample, as a show. */

import { Asset, type Bounds, type Command, type PropDef, type PropId, World } from "sdf-wasm";
import * as THREE from "three";
import { order } from "./baker.js";
import { Cast } from "./cast.js";
import type { Kind } from "./designs.js";
import { fetchMesh, SAMPLES } from "./fixtures.js";
import { Model } from "./model.js";
import type { Scenery, Show } from "./show.js";

/** The comment that a sample opens with. */
export function aboutSample(name: string): string {
  const opening = (SAMPLES.get(name) ?? "").split("{")[0];
  return opening
    .replace(/\s*\/\/ /g, " ")
    .replaceAll("`", "")
    .trim();
}

function spawnsOf(command: Command): (readonly [PropId, PropDef])[] {
  if ("spawn" in command) return [[command.spawn.prop, command.spawn.def]];
  return "spawn_many" in command ? [...command.spawn_many.props] : [];
}

function sceneryAfter(commands: Command[]): Scenery {
  const scenery: Scenery = { level: new Map(), bodies: new Map() };
  for (const command of commands) {
    if ("add_level" in command) scenery.level.set(command.add_level.level, command.add_level.def);
    if ("remove_level" in command) scenery.level.delete(command.remove_level.level);
    if ("add_body" in command) scenery.bodies.set(command.add_body.body, command.add_body.def);
    if ("remove_body" in command) scenery.bodies.delete(command.remove_body.body);
  }
  // The first is the floor, which the stage has already.
  scenery.level.delete(0);
  return scenery;
}

export async function loadSample(name: string): Promise<Show> {
  const [path, text] = [`samples/${name}.json`, SAMPLES.get(name) ?? ""];
  const meshes = [...text.matchAll(/meshes\/(\w+\.glb)/g)].map(async ([mesh, file]) => [
    mesh,
    await fetchMesh(file),
  ]);
  const files = { [path]: new TextEncoder().encode(text), ...Object.fromEntries(await Promise.all(meshes)) };
  const scene = await order("scene", { path, files });
  const [cast, kinds, box] = [new Cast(), new Map<string, Kind>(), new THREE.Box3()];
  for (const { id, name, profile, glb, ...packed } of scene.assets) {
    const asset = Asset.fromBytes(packed.asset);
    kinds.set(id, { name, asset, profile, model: await Model.load(asset, glb, false) });
  }
  for (const [prop, { asset, position = [0, 0, 0], scale = [1, 1, 1] }] of scene.commands.flatMap(
    ({ command }) => spawnsOf(command),
  )) {
    const kind = kinds.get(asset);
    const place = new THREE.Matrix4()
      .makeScale(scale[0], scale[1], scale[2])
      .setPosition(new THREE.Vector3(...position));
    box.union((kind?.model.intact.boundingBox ?? box).clone().applyMatrix4(place));
    cast.name(prop, kind?.name ?? "prop");
  }
  const until = (last: number) =>
    scene.commands.filter(({ tick }) => tick <= last).map(({ command }) => command);
  for (const { position = [0, 0, 0] } of Object.values(sceneryAfter(until(0))).flatMap((list) => [
    ...list.values(),
  ])) {
    box.expandByPoint(new THREE.Vector3(...position));
  }
  const play = (world: World): void => {
    for (const { tick, command } of scene.commands) {
      try {
        if (tick === world.tick) world.apply(command);
      } catch {
        // The visitor has broken what the command is about.
      }
    }
  };
  const bounds: Bounds = { min: box.min.setY(0).toArray(), max: box.max.toArray() };
  return {
    cast,
    bounds,
    script: { play, ticks: new Set(scene.commands.map(({ tick }) => tick)) },
    freshWorld() {
      const world = new World(scene.settings);
      for (const kind of kinds.values()) cast.enter(world, kind);
      world.setViewers(scene.viewers);
      play(world);
      return world;
    },
    sceneryAt: (tick) => sceneryAfter(until(tick)),
    edits: () => () => {},
  };
}
