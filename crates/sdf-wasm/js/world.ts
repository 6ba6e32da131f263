import { type Asset, assets, wrapAsset } from "./asset.js";
import type {
  AssetId,
  Blow,
  BodyId,
  ConnectionDef,
  ConnectionId,
  LevelId,
  Overrides,
  PiecePoses,
  Pose,
  PropId,
  Reached,
  Save,
  Struck,
  Vec3,
} from "./basics.js";
import { ask, type Bytes, bytes, call, consume, Handles, json } from "./boundary.js";
import type * as data from "./data.js";
import { type AnyEvent, type CosmeticEvent, takeEvents } from "./events.js";
import { power_for_damage, RawWorld } from "./generated/sdf.js";
import { type Collision, type Piece, takePiece } from "./geometry.js";
import { DebugLines, Moves } from "./moves.js";
import { type ProfileSource, profileText } from "./profiles.js";
import { Snapshot, snapshots } from "./storing.js";

/** @internal */
export const worlds = new Handles<World, RawWorld>("a World");

/** What a world is made with. */
export type WorldOptions = Overrides<data.Settings> & {
  /** The axes, units and winding of all that goes in and comes out. Default `gltf`, which is three.js's too. */
  convention?: data.Convention;
  /** Whether it keeps a recording of all that is done to it. Default false. */
  recorded?: boolean;
};

/** Where to move something. Without a rotation it keeps the one that it has. */
export type Placement = Pick<Pose, "translation"> & Partial<Pose>;

/** Anything that is no hit with only damage is passed on as it is, for the world to accept or refuse. */
function withPower(blow: Blow): data.Hit {
  const hit = blow as data.Hit;
  if (hit?.power !== undefined || hit?.damage === undefined) return hit;
  return { ...hit, power: ask(() => power_for_damage(json(hit.damage))) };
}

/**
 * Destructible props, the level they stand in, and their debris.
 *
 * A call that throws changes nothing. Units in these comments are those of the `gltf` convention.
 */
export class World {
  /** An empty world at tick 0. */
  constructor(options: WorldOptions = {}) {
    const { convention = "gltf", recorded = false, ...settings } = options ?? {};
    const raw = call(() => RawWorld.create(json(settings), json(convention), Boolean(recorded)));
    worlds.adopt(this, raw);
  }

  private get raw(): RawWorld {
    return worlds.of(this);
  }

  /** An exact copy, debris included, that shares the assets. */
  clone(): World {
    return worlds.adopt(Object.create(World.prototype), this.raw.copy());
  }

  /** Gives its memory back without waiting for the garbage collector. */
  free(): void {
    worlds.free(this);
  }

  /** Makes an asset available to props, under a profile. Adding the same pair again gives the same id. */
  addAsset(asset: Asset, profile: ProfileSource): AssetId {
    return call(() => this.raw.add_asset(assets.of(asset), profileText(profile)));
  }

  /** Forgets an asset that no prop is placed from. */
  removeAsset(asset: AssetId): void {
    call(() => this.raw.remove_asset(json(asset)));
  }

  // Commands

  /** Carries out a command now, as part of the coming tick. Returns the hits that it led to, in order. */
  apply(command: data.Command): Struck[] {
    return ask(() => this.raw.apply(json(command)));
  }

  /** Adds a prop under a free id. */
  spawn(prop: PropId, def: data.PropDef): void {
    this.apply({ spawn: { prop, def } });
  }

  /** Removes a prop with its debris. What rested on it falls. */
  despawn(prop: PropId): void {
    this.apply({ despawn: { prop } });
  }

  /** Strikes a prop. The outcome is decided at once. */
  hit(prop: PropId, hit: Blow): Struck {
    return this.apply({ hit: { prop, hit: withPower(hit) } })[0];
  }

  /** Strikes each prop that a probe finds. Returns those hits, and the ones of the chains that they start. */
  attack(probe: data.Probe, hit: Blow): Struck[] {
    return this.apply({ attack: { probe, hit: withPower(hit) } });
  }

  /** All that the latest attack touched, with what came of each: as struck, or nearest first for a blast. */
  lastAttack(): Reached[] {
    return ask(() => this.raw.last_attack());
  }

  /** Has a body carry a simulating prop, at a position in the body's space or else where it is. */
  pickUp(prop: PropId, body: BodyId, position?: Vec3): void {
    this.apply({ pick_up: { prop, body, position } });
  }

  /** Sets a prop moving at `velocity`, and at that of its carrier besides. */
  throw(prop: PropId, velocity: Vec3): void {
    this.apply({ throw: { prop, velocity } });
  }

  /** Adds the prop's asset again under `profile`, and gives it that where it stands. Returns the new asset. */
  setProfile(prop: PropId, profile: ProfileSource): AssetId {
    return call(() => this.raw.set_profile(json(prop), profileText(profile)));
  }

  /** Gives a whole prop health, up to its maximum. */
  heal(prop: PropId, amount: number): void {
    this.apply({ heal: { prop, amount } });
  }

  /** Makes a prop whole and clears its debris. */
  reset(prop: PropId): void {
    this.apply({ reset: { prop } });
  }

  /** Changes a prop's exception to its physics mode. */
  setPhysics(prop: PropId, physics: data.PhysicsOverride): void {
    this.apply({ set_physics: { prop, physics } });
  }

  /** Moves a host-moved prop during the next step, and teleports any other. */
  moveProp(prop: PropId, to: Placement): void {
    this.apply({ move_prop: { prop, position: to?.translation, rotation: to?.rotation } });
  }

  /** Adds a fixed shape under a free id. */
  addLevel(level: LevelId, def: data.LevelDef): void {
    this.apply({ add_level: { level, def } });
  }

  /** Adds a host body under a free id. */
  addBody(body: BodyId, def: data.BodyDef): void {
    this.apply({ add_body: { body, def } });
  }

  /** Moves a pawn or kinematic body during the next step, and teleports a dynamic one. */
  moveBody(body: BodyId, to: Placement): void {
    this.apply({ move_body: { body, position: to?.translation, rotation: to?.rotation } });
  }

  /** Moves a pawn at a velocity during the next step, as far as it gets. Without a rotation it keeps the one that it has. */
  moveAndSlide(body: BodyId, velocity: Vec3, rotation?: Pose["rotation"]): data.Slide {
    this.apply({ move_and_slide: { body, velocity, rotation } });
    return ask(() => this.raw.last_slide());
  }

  // A frame

  /** Advances one fixed tick. */
  step(): void {
    this.raw.step();
  }

  /** Takes the gameplay events since the last call, in order. They pile up until taken. */
  drainEvents(): data.GameplayEvent[] {
    return takeEvents(this.raw, () => this.raw.drain_events());
  }

  /** Takes the cosmetic events since the last call, in order. They pile up until taken. */
  drainCosmeticEvents(): CosmeticEvent[] {
    return takeEvents(this.raw, () => this.raw.drain_cosmetic_events());
  }

  /** Takes the events of both streams, in the order in which they happened. */
  drainAllEvents(): AnyEvent[] {
    return takeEvents(this.raw, () => this.raw.drain_all_events());
  }

  /**
   * Takes what has become of gameplay's events since the last call: which are undone, new and confirmed, in that order.
   *
   * Call it once a frame, when the ticks of a rollback have been simulated again. It is a stream of its own, which starts
   * at the first call of this or of `confirm`. From then on no tick repeats its sounds and effects either.
   */
  drainNews(): data.News[] {
    return ask(() => this.raw.drain_news());
  }

  /** Promises that no snapshot from before `tick` will be restored. The events before it become confirmed news. */
  confirm(tick: number): void {
    call(() => this.raw.confirm(json(tick)));
  }

  /** One prop's events that have not been taken yet. They stay to be taken. */
  eventsOf(prop: PropId): AnyEvent[] {
    return takeEvents(this.raw, () => this.raw.events_of(json(prop)));
  }

  /** Takes the latest move of everything that moved since the last call. */
  drainMoved(): Moves {
    return consume(this.raw.drain_moved(), (raw) => new Moves(raw.objects, raw.previous, raw.current));
  }

  // Queries, which alter nothing

  /** The tick that the next step simulates. */
  get tick(): number {
    return this.raw.tick();
  }

  /** Its settings. */
  settings(): data.Settings {
    return ask(() => this.raw.settings());
  }

  /** A hash of all gameplay state, in hex. Debris, budgets and pending events never affect it. */
  hash(): string {
    return this.raw.hash();
  }

  /** A hash of the loose pieces. It matches between worlds whose debris mode and budgets match too. */
  debrisHash(): string {
    return this.raw.debris_hash();
  }

  /** An asset that was added, which gives its geometry in this world's convention. */
  asset(asset: AssetId): Asset {
    return wrapAsset(call(() => this.raw.asset(json(asset))));
  }

  /** The profile that an asset was added under. */
  profile(asset: AssetId): data.Profile {
    return ask(() => this.raw.profile(json(asset)));
  }

  /** One prop. */
  prop(prop: PropId): data.PropInfo {
    return ask(() => this.raw.prop(json(prop)));
  }

  /** Every prop, by id. */
  props(): data.PropInfo[] {
    return ask(() => this.raw.props());
  }

  /** Every piece: those left standing, those of structures and large rubble, and then the loose ones. */
  pieces(): data.PieceInfo[] {
    return ask(() => this.raw.pieces());
  }

  /** The same for one prop. It costs what that prop has. */
  piecesOf(prop: PropId): data.PieceInfo[] {
    return ask(() => this.raw.pieces_of(json(prop)));
  }

  /** The same as a flat array, with which a whole break takes one draw call for each material. */
  piecePoses(prop: PropId): PiecePoses {
    return consume(
      call(() => this.raw.piece_poses(json(prop))),
      ({ asset, poses, others }) => ({ asset: JSON.parse(asset), poses, others: JSON.parse(others) }),
    );
  }

  /** The pose of a host body. */
  bodyPose(body: BodyId): Pose {
    return ask(() => this.raw.body_pose(json(body)));
  }

  /** The level shapes, props and host bodies that a probe finds, nearest first. */
  query(probe: data.Probe): data.Touch[] {
    return ask(() => this.raw.query(json(probe)));
  }

  /** The first of those within `length` along `direction`. */
  castRay(origin: Vec3, direction: Vec3, length: number): data.Touch | null {
    return this.query({ reach: { ray: { origin, direction, length } } })[0] ?? null;
  }

  /** The loose pieces that a probe finds, nearest first. */
  queryDebris(probe: data.Probe): data.Touch[] {
    return ask(() => this.raw.query_debris(json(probe)));
  }

  /** What is solid of a prop, scaled and measured from its pivot, for a host with its own physics. */
  collision(prop: PropId): Collision {
    return ask(() => this.raw.collision(json(prop)));
  }

  /** The mesh and materials that a prop's damage stages have given it. */
  appearance(prop: PropId): data.Appearance {
    return ask(() => this.raw.appearance(json(prop)));
  }

  /** A prop's latest change of stage since it was last reset. */
  lastStageChange(prop: PropId): data.StageChange | null {
    return ask(() => this.raw.last_stage_change(json(prop)));
  }

  /** What the standing bonds, anchors and joints of a structure carry at rest; null if it is no structure. */
  bondLoads(prop: PropId): data.BondLoad[] | null {
    return ask(() => this.raw.bond_loads(json(prop)));
  }

  /** The geometry of a shard that stands in its frame, for a host that did not see it made. */
  standingShard(piece: data.PieceId): Piece | null {
    const shard = call(() => this.raw.standing_shard(json(piece)));
    return shard ? takePiece(shard) : null;
  }

  /** The edges of the props, bodies and pieces, and the bonds of the structures, that reach into `bounds`. */
  debugLines(bounds: data.Bounds): DebugLines {
    const lines = call(() => this.raw.debug_lines(json(bounds)));
    return consume(lines, (raw) => new DebugLines(raw.objects, raw.positions, raw.colours));
  }

  // This peer's own debris and effects

  /** Breaks a loose piece into its second-level pieces, which part at `speed`. Returns whether it had any. */
  splitPiece(piece: data.PieceId, speed: number): boolean {
    return call(() => this.raw.split_piece(json(piece), json(speed)));
  }

  /** Requests one of a prop's `custom_effects`, with the point, direction, speed, power and tags of `like`. */
  requestCustomEffect(prop: PropId, like: data.Hit): void {
    call(() => this.raw.request_custom_effect(json(prop), json(like)));
  }

  /** Changes the budgets that are named. What no longer fits goes at once. */
  setBudgets(budgets: Partial<data.Budgets>): void {
    call(() => this.raw.set_budgets(json(budgets)));
  }

  /** Says where the cameras or the players are, until the next call. A full budget then spares the debris near them. At most 64. */
  setViewers(places: readonly Vec3[]): void {
    call(() => this.raw.set_viewers(json(places)));
  }

  /** How full the budgets are, and what they have cost. */
  statistics(): data.Statistics {
    return ask(() => this.raw.statistics());
  }

  /** Clears the totals. */
  resetStatistics(): void {
    this.raw.reset_statistics();
  }

  /** The latest request for a sound. */
  lastAudioRequest(): data.AudioRequest | null {
    return ask(() => this.raw.last_audio_request());
  }

  /** The latest request for a visual effect. */
  lastVfxRequest(): data.VfxRequest | null {
    return ask(() => this.raw.last_vfx_request());
  }

  // Rollback, saves and recordings

  /** Gameplay as it is now, for `restore`. */
  snapshot(): Snapshot {
    return snapshots.adopt(Object.create(Snapshot.prototype), this.raw.snapshot());
  }

  /** Puts gameplay back as it was. Debris stands still until gameplay is on the same tick again. */
  restore(snapshot: Snapshot): void {
    call(() => this.raw.restore(snapshots.of(snapshot)));
  }

  /** What play has done to every prop, or to `props` alone. With `poses: false`, whole props load where they were placed. */
  save(options: { props?: PropId[]; poses?: boolean } = {}): Save {
    return call(() => this.raw.save(json(options?.props), Boolean(options?.poses ?? true)));
  }

  /** Puts props in their saved state. A save holds no level; a prop that is not spawned yet takes its state when it is. */
  load(save: Bytes): data.LoadReport {
    return ask(() => this.raw.load(bytes("save", save)));
  }

  /** The recording from byte `start` on, for `replay` or `sdf replay`; null unless the world is `recorded`. */
  recording(start = 0): Uint8Array | null {
    return call(() => this.raw.recording(json(start))) ?? null;
  }

  // Multiplayer. Transport is the host's.

  /**
   * Becomes the world whose `Snapshot.toBytes` these are. It needs the same settings and assets.
   *
   * No earlier event is sent again: read `props` and `pieces` for what to draw.
   */
  join(snapshot: Bytes): void {
    call(() => this.raw.join(bytes("snapshot", snapshot)));
  }

  /** On a server: all that has changed since the last call, for every client's `follow`. */
  takeUpdate(): Uint8Array {
    return call(() => this.raw.take_update());
  }

  /** On a client: takes in an update, in any order. Returns how many now wait for an earlier one. */
  follow(update: Bytes): number {
    return call(() => this.raw.follow(bytes("update", update)));
  }

  /**
   * Opens this end of a connection under a free id. A server has one for each client, and a client has one.
   *
   * A client first adds its assets, and places the level and its props as the server did. It is then sent only what
   * differs from that, and hears `loaded` for each prop that looks otherwise.
   */
  connect(connection: ConnectionId, def: ConnectionDef): void {
    const { key, ...limits } = def ?? {};
    const keyText = typeof key === "bigint" ? String(key) : json(key);
    call(() => this.raw.connect(json(connection), keyText, json(limits)));
  }

  /** Closes this end of a connection. The other is not told. A client stays as it is, and can connect again. */
  disconnect(connection: ConnectionId): void {
    call(() => this.raw.disconnect(json(connection)));
  }

  /** The packets to send now. Call it at both ends, 10 to 60 times a second. `now` is in seconds, on any even clock. */
  takePackets(connection: ConnectionId, now: number): Uint8Array[] {
    const raw = call(() => this.raw.take_packets(json(connection), json(now)));
    return consume(raw, (waiting) => {
      const packets: Uint8Array[] = [];
      for (let packet = waiting.take_first(); packet; packet = waiting.take_first()) packets.push(packet);
      return packets;
    });
  }

  /** Takes in a packet from the other end. One that is damaged or forged throws, and changes nothing. */
  receivePacket(connection: ConnectionId, packet: Bytes): void {
    call(() => this.raw.receive_packet(json(connection), bytes("packet", packet)));
  }

  /** How a connection is doing. */
  connection(connection: ConnectionId): data.ConnectionInfo {
    return ask(() => this.raw.connection(json(connection)));
  }
}
