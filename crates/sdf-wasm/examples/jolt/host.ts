// Joins SDF to the host's physics: Jolt moves props and debris, and SDF decides what breaks and into what.

import {
  type AnyEvent,
  type Baked,
  type Hull,
  type PieceSource,
  type PropId,
  type Vec3,
  World,
} from "sdf-wasm";
import { type Body, heightOf, Physics, poseOf } from "./physics.js";

/** A prop that sinks more slowly than this, in m/s, is not falling. */
const FALLING_SPEED = 0.05;
/** A shorter drop than this, in metres, is only a prop settling. */
const MIN_DROP = 0.02;

type Prop = {
  /** Absent while nothing of it is solid. */
  body?: Body;
  /** Where its centre of mass was when it last was not falling. */
  fellFrom: number;
  pieces: Body[];
};

export class Host {
  readonly world = new World({ seed: 1, debris: "host" });
  readonly physics = new Physics();
  readonly props = new Map<PropId, Prop>();
  readonly #tickLength = 1 / this.world.settings().tick_rate;

  spawn(id: PropId, { asset, profile }: Baked, position: Vec3): void {
    const added = this.world.addAsset(asset, { ...profile, physics_mode: "keep_existing" });
    this.world.spawn(id, { asset: added, position, body: "host" });
    this.props.set(id, { fellFrom: 0, pieces: [] });
    this.#rebuild(id);
  }

  /** One tick of both worlds. Returns its events, for the rest of the game. */
  step(): AnyEvent[] {
    const events = this.#react();
    this.physics.step(this.#tickLength);
    const awake = [...this.props].flatMap(([id, prop]) =>
      prop.body?.IsActive() ? [{ id, prop, body: prop.body }] : [],
    );
    for (const { id, body } of awake) this.world.moveProp(id, poseOf(body));
    this.world.step();
    // After the step, so that a prop breaks where it landed.
    for (const { id, prop, body } of awake) {
      const height = heightOf(body);
      const drop = this.physics.wasCaught(body) ? prop.fellFrom - height : 0;
      if (drop > MIN_DROP) this.world.apply({ report_landing: { prop: id, drop } });
      if (drop > MIN_DROP || body.GetLinearVelocity().GetY() > -FALLING_SPEED) prop.fellFrom = height;
    }
    return [...events, ...this.#react()];
  }

  #react(): AnyEvent[] {
    const events = this.world.drainAllEvents();
    for (const event of events) {
      const pieces = this.props.get(event.prop)?.pieces ?? [];
      if (event.type === "destroyed" || event.type === "chipped") {
        this.#rebuild(event.prop);
        if (event.wake_bounds) this.physics.wake(event.wake_bounds);
      } else if (event.type === "piece_spawned") {
        pieces.push(this.physics.add({ ...event, layer: "debris", hulls: this.#hulls(event.source) }));
      } else if (event.type === "reset" || event.type === "lost") {
        for (const piece of pieces.splice(0)) this.physics.remove(piece);
        this.#rebuild(event.prop);
      }
    }
    return events;
  }

  /** Gives a prop a body for what is solid of it now. What is left standing of a broken one is fixed. */
  #rebuild(id: PropId): void {
    const prop = this.props.get(id);
    if (!prop) return;
    if (prop.body) this.physics.remove(prop.body);
    const { asset, pose, destroyed } = this.world.prop(id);
    const hulls = this.world.collision(id);
    if (hulls === "triangles") throw new Error(`prop ${id} has no hulls; bake it with \`will_simulate\``);
    const mass = destroyed ? undefined : this.world.asset(asset).mass().kg;
    prop.body = hulls.length > 0 ? this.physics.add({ layer: "prop", hulls, pose, mass }) : undefined;
    prop.fellFrom = prop.body ? heightOf(prop.body) : 0;
  }

  #hulls(source: PieceSource): Hull[] {
    if (!("baked" in source)) throw new Error("this example has no glass and no scattered meshes");
    return this.world.asset(source.baked.asset).piece(source.baked.index).hulls;
  }
}
