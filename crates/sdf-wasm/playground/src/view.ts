/** Keeps three.js objects in step with a world. */

import type {
  AnyEvent,
  Moves,
  PieceId,
  PieceInfo,
  Pose,
  PropId,
  PropInfo,
  Vec3,
  World,
  WorldObject,
} from "sdf-wasm";
import * as THREE from "three";
import type { Kind } from "./designs.js";
import { Marks } from "./marks.js";
import { pieceGeometry } from "./model.js";
import { PAINT, PLASTER, sceneryMesh } from "./scenery.js";
import type { Show } from "./show.js";
import type { Ray } from "./stage.js";

/** Events after which the same things are still to be drawn. */
const UNSEEN = new Set<AnyEvent["type"]>(["audio", "vfx", "piece_settled", "piece_thawed", "hit_rejected"]);
const CRACK = new THREE.LineBasicMaterial({ color: 0xffffff, transparent: true, opacity: 0.85 });
const UNIT_BOX = new THREE.BoxGeometry().toNonIndexed();
const PIVOT = new THREE.Vector3();
const UNSCALED: Vec3 = [1, 1, 1];
const scratch = new THREE.Vector3();

/** A node that moves with an object, at `offset` from it. */
type Rider = { node: THREE.Object3D; offset: THREE.Vector3 };
type Placement = { pose: Pose; scale: Vec3 };

function pieceKey({ prop, life, index }: PieceId): string {
  return `piece ${prop} ${life} ${index}`;
}

function objectKey(object: WorldObject): string {
  if ("piece" in object) return pieceKey(object.piece);
  if ("section" in object) return `chunk ${object.section.prop} ${object.section.index}`;
  if ("body" in object) return `body ${object.body}`;
  return "prop" in object ? `prop ${object.prop}` : "";
}

export class View {
  readonly root = new THREE.Group();
  /** By geometry and owner, so that a node lasts for as long as it shows the same thing. */
  #nodes = new Map<string, THREE.Object3D>();
  #riders = new Map<string, Rider[]>();
  #moves?: { moves: Moves; poses: Float32Array; riders: Rider[][] };
  #stale = true;
  readonly #boxes = new Map<string, THREE.BufferGeometry>();
  // What only events tell.
  /** The pieces whose scale changes with each tick. */
  readonly #shrinking = new Set<string>();
  readonly #shards = new Map<string, THREE.BufferGeometry>();
  readonly #cracks = new Map<string, { prop: number; life: number; geometry: THREE.BufferGeometry }>();

  readonly #marks = new Marks();

  /** The prop that is drawn first along a ray. SDF's own queries pass over debris that has settled. */
  propAlong({ origin, direction }: Ray): PropId | undefined {
    this.root.updateMatrixWorld();
    const caster = new THREE.Raycaster(new THREE.Vector3(...origin), new THREE.Vector3(...direction));
    const meshes = this.root.children.filter((node) => node instanceof THREE.Mesh);
    return caster.intersectObjects(meshes, false)[0]?.object.userData.prop;
  }

  /** Forgets all events, before hearing those of another time. */
  forget(): void {
    for (const geometry of this.#shards.values()) geometry.dispose();
    for (const { geometry } of this.#cracks.values()) geometry.dispose();
    for (const map of [this.#shards, this.#cracks, this.#shrinking, this.#marks]) map.clear();
    this.invalidate();
  }

  /** Says that props have come or gone, of which no event tells. */
  invalidate(): void {
    this.#stale = true;
    this.#moves = undefined;
  }

  hear(event: AnyEvent): void {
    const { prop, life } = event;
    this.#stale ||= !UNSEEN.has(event.type);
    this.#marks.hear(event);
    if (event.type === "shard_made") {
      this.#shards.set(pieceKey(event.piece), pieceGeometry(event.geometry));
    } else if (event.type === "piece_shrinking") {
      this.#shrinking.add(pieceKey(event.piece));
    } else if (event.type === "piece_removed") {
      this.#shrinking.delete(pieceKey(event.piece));
    } else if (event.type === "cracks") {
      const key = `${prop} ${event.pane}`;
      const ends = new THREE.Float32BufferAttribute(event.lines.flat(2), 3);
      this.#cracks.get(key)?.geometry.dispose();
      this.#cracks.set(key, {
        prop,
        life,
        geometry: new THREE.BufferGeometry().setAttribute("position", ends),
      });
    }
  }

  /** Takes in the world as it is after a step, an action or a jump in time. Returns whether anything changed. */
  update(world: World, playing: Show): boolean {
    const moves = world.drainMoved();
    // Blending rounds, so what has just stopped is put exactly where the world has it.
    const stale =
      this.#stale || this.#shrinking.size > 0 || (moves.count === 0 && Boolean(this.#moves?.moves.count));
    if (stale) this.#rebuild(world, playing);
    const riders = Array.from(
      { length: moves.count },
      (_, entry) => this.#riders.get(objectKey(moves.object(entry))) ?? [],
    );
    this.#moves = { moves, riders, poses: new Float32Array(moves.current.length) };
    return stale || moves.count > 0;
  }

  /** Draws what moves `share` of the way through the latest tick. Returns whether there is any such thing. */
  blend(share: number): boolean {
    if (!this.#moves) return false;
    const { moves, poses, riders } = this.#moves;
    moves.blended(share, poses);
    for (const [entry, own] of riders.entries()) {
      for (const { node, offset } of own) {
        node.quaternion.fromArray(poses, 7 * entry + 3);
        node.position
          .copy(offset)
          .applyQuaternion(node.quaternion)
          .add(scratch.fromArray(poses, 7 * entry));
      }
    }
    return moves.count > 0;
  }

  #rebuild(world: World, { cast, sceneryAt }: Show): void {
    const old = this.#nodes;
    [this.#nodes, this.#riders, this.#stale] = [new Map(), new Map(), false];
    const show = (name: string, make: () => THREE.Object3D, at: Placement, prop?: PropId) => {
      const node = old.get(name) ?? make();
      node.userData.prop = prop;
      this.#nodes.set(name, node);
      place(node, at);
      return node;
    };
    const ride = (key: string, node: THREE.Object3D, offset = PIVOT) => {
      const riders = this.#riders.get(key) ?? [];
      riders.push({ node, offset });
      this.#riders.set(key, riders);
    };

    const { level, bodies } = sceneryAt(world.tick);
    for (const { shape, position, rotation, colour = PLASTER } of level.values()) {
      const pose: Pose = { translation: position ?? [0, 0, 0], rotation: rotation ?? [0, 0, 0, 1] };
      show(JSON.stringify([shape, pose]), () => sceneryMesh(shape, colour), { pose, scale: UNSCALED });
    }
    for (const [id, { shape }] of bodies) {
      const at = { pose: world.bodyPose(id), scale: UNSCALED };
      ride(
        `body ${id}`,
        show(JSON.stringify([id, shape]), () => sceneryMesh(shape, PAINT), at),
      );
    }

    const props = new Map(world.props().map((prop): [number, PropInfo] => [prop.id, prop]));
    for (const prop of props.values()) {
      const kind = cast.kindOf(prop);
      if (!kind || !isDrawnWhole(prop, kind)) continue;
      const { intact } = kind.model;
      ride(
        `prop ${prop.id}`,
        show(`${prop.id} ${intact.id}`, () => solid(intact, kind), prop, prop.id),
      );
    }
    for (const skin of old.values()) {
      if (skin instanceof THREE.SkinnedMesh) for (const bone of skin.skeleton.bones) bone.scale.setScalar(0);
    }
    for (const piece of world.pieces()) {
      const prop = props.get(piece.id.prop);
      const kind = prop && cast.kindOf(prop);
      if (!kind || (isDrawnWhole(prop, kind) && piece.state === "attached")) continue;
      const { id, source } = piece;
      // A chip is a second copy of a piece, and so cannot be a bone of the skin.
      if ("baked" in source && source.baked.index === id.index) {
        const name = `${id.prop} ${id.life} ${kind.model.merged.geometry.id}`;
        const skin = this.#nodes.get(name) ?? old.get(name) ?? skinOf(kind);
        this.#nodes.set(name, skin);
        skin.userData.prop = id.prop;
        const bone = skin.children[id.index];
        place(bone, piece);
        ride(objectKey(piece.carrier), bone, new THREE.Vector3(...piece.offset));
        continue;
      }
      const geometry = this.#geometryOf(piece, kind);
      if (!geometry) continue;
      const node = show(`${pieceKey(piece.id)} ${geometry.id}`, () => solid(geometry, kind), piece, id.prop);
      ride(objectKey(piece.carrier), node, new THREE.Vector3(...piece.offset));
    }
    for (const { prop: id, life, geometry } of this.#cracks.values()) {
      const prop = props.get(id);
      if (prop?.life !== life || !prop.destroyed) continue;
      ride(
        `prop ${id}`,
        show(`${geometry.id}`, () => new THREE.LineSegments(geometry, CRACK), prop),
      );
    }
    for (const mark of this.#marks.all.values()) {
      const prop = props.get(mark.prop);
      if (!prop) continue;
      ride(
        `prop ${prop.id}`,
        show(`${mark.geometry.id}`, () => Marks.draw(mark), { pose: prop.pose, scale: UNSCALED }, prop.id),
      );
    }
    for (const [name, node] of old) {
      if (this.#nodes.has(name)) continue;
      if (node instanceof THREE.SkinnedMesh) node.skeleton.dispose();
      // What is no prop's is scenery, which has a geometry of its own.
      else if (node instanceof THREE.Mesh && node.userData.prop === undefined) node.geometry.dispose();
    }
    this.root.clear();
    for (const node of this.#nodes.values()) this.root.add(node);
  }

  #geometryOf({ source }: PieceInfo, kind: Kind): THREE.BufferGeometry | undefined {
    if ("baked" in source) return kind.model.piece(source.baked.index);
    if ("shard" in source) return this.#shards.get(pieceKey(source.shard));
    // A scattered mesh is the host's own. Its box stands in for it.
    const entry = kind.profile.debris.at(source.scatter.entry);
    // An edit has taken it off the list since it was thrown.
    if (!entry) return undefined;
    const [x, y, z] = entry.size_cm.map((side) => side / 100);
    const key = `box ${x} ${y} ${z}`;
    if (!this.#boxes.has(key)) {
      const geometry = UNIT_BOX.clone().scale(x, y, z);
      geometry.groups = [{ start: 0, count: 36, materialIndex: 0 }];
      this.#boxes.set(key, geometry);
    }
    return this.#boxes.get(key);
  }
}

function isDrawnWhole({ intact, structure }: PropInfo, { model }: Kind): boolean {
  return intact && !(structure && model.bricks);
}

function place(node: THREE.Object3D, { pose, scale }: Placement): void {
  node.position.fromArray(pose.translation);
  node.quaternion.fromArray(pose.rotation);
  node.scale.fromArray(scale);
}

function solid(geometry: THREE.BufferGeometry, { model: { materials } }: Kind): THREE.Mesh {
  return withShadows(new THREE.Mesh(geometry, materials));
}

/** Draws a whole break with one call for each material. Its children are its bones, each hidden until placed. */
function skinOf({ model: { merged, materials } }: Kind): THREE.SkinnedMesh {
  const skin = withShadows(new THREE.SkinnedMesh(merged.geometry, materials));
  const bones = Array.from({ length: merged.count }, () => new THREE.Bone());
  for (const bone of bones) bone.scale.setScalar(0);
  skin.add(...bones);
  const unmoved = bones.map(() => new THREE.Matrix4());
  skin.bind(new THREE.Skeleton(bones, unmoved), new THREE.Matrix4());
  // Its pieces fly anywhere, and measuring them in each frame would cost more than drawing them.
  skin.frustumCulled = false;
  skin.boundingSphere = new THREE.Sphere(PIVOT, Number.MAX_SAFE_INTEGER);
  return skin;
}

function withShadows<Drawn extends THREE.Mesh<THREE.BufferGeometry, THREE.Material[]>>(mesh: Drawn): Drawn {
  const { geometry, material } = mesh;
  mesh.castShadow = geometry.groups.some(({ materialIndex = 0 }) => material[materialIndex].opacity > 0.5);
  mesh.receiveShadow = true;
  return mesh;
}
