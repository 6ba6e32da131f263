// The host's engine: Jolt, behind the few calls that the example needs. It knows nothing of destruction.

import startJolt from "jolt-physics";
import type { Bounds, Hull, Pose, Vec3 } from "sdf-wasm";

const Jolt = await startJolt();
export type Body = InstanceType<typeof Jolt.Body>;
type Shape = InstanceType<typeof Jolt.Shape>;
type ShapeSettings = InstanceType<typeof Jolt.ShapeSettings>;

/** Debris ignores props, as in SDF's own physics, so that it cannot decide what breaks. */
const LAYERS = { level: 0, prop: 1, debris: 2 } as const;
/** A contact holds a body up if its normal is within about 45° of the vertical. */
const MIN_SUPPORT = 0.7;
/** Jolt's default of 5 cm would round a potsherd away. In metres. */
const CONVEX_RADIUS = 0.002;

export type BodyDef = {
  layer: keyof typeof LAYERS;
  hulls: Pick<Hull, "points">[];
  pose: Pose;
  scale?: Vec3;
  /** In kg. Without one the body is fixed. */
  mass?: number;
  velocity?: Vec3;
  spin?: Vec3;
};

/** Lends Jolt objects to `use`, and destroys them afterwards. */
function borrowing<T>(use: (own: <Made>(made: Made) => Made) => T): T {
  const owned: unknown[] = [];
  try {
    return use((made) => {
      owned.push(made);
      return made;
    });
  } finally {
    for (const made of owned.reverse()) Jolt.destroy(made);
  }
}

function settings(): InstanceType<typeof Jolt.JoltSettings> {
  const pairs = new Jolt.ObjectLayerPairFilterTable(3);
  pairs.EnableCollision(LAYERS.level, LAYERS.prop);
  pairs.EnableCollision(LAYERS.level, LAYERS.debris);
  pairs.EnableCollision(LAYERS.prop, LAYERS.prop);
  pairs.EnableCollision(LAYERS.debris, LAYERS.debris);
  const broad = new Jolt.BroadPhaseLayerInterfaceTable(3, 3);
  for (const layer of Object.values(LAYERS)) {
    borrowing((own) => broad.MapObjectToBroadPhaseLayer(layer, own(new Jolt.BroadPhaseLayer(layer))));
  }
  const made = new Jolt.JoltSettings();
  made.mObjectLayerPairFilter = pairs;
  made.mBroadPhaseLayerInterface = broad;
  made.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(broad, 3, pairs, 3);
  return made;
}

function build(from: ShapeSettings): Shape {
  const result = from.Create();
  if (result.HasError()) throw new Error(`Jolt refused a shape: ${result.GetError().c_str()}`);
  return result.Get();
}

export class Physics {
  readonly #jolt = borrowing((own) => new Jolt.JoltInterface(own(settings())));
  readonly #system = this.#jolt.GetPhysicsSystem();
  readonly #bodies = this.#system.GetBodyInterface();
  /** The ids of the bodies that met something beneath them in the last step. */
  readonly #caught = new Set<number>();

  constructor() {
    const listener = new Jolt.ContactListenerJS();
    listener.OnContactValidate = () => Jolt.ValidateResult_AcceptAllContactsForThisBodyPair;
    listener.OnContactPersisted = () => {};
    listener.OnContactRemoved = () => {};
    listener.OnContactAdded = (first: number, second: number, manifold: number) => {
      // The normal points from the first body to the second.
      const rise = Jolt.wrapPointer(manifold, Jolt.ContactManifold).mWorldSpaceNormal.GetY();
      const upper = Jolt.wrapPointer(rise > 0 ? second : first, Jolt.Body);
      if (Math.abs(rise) > MIN_SUPPORT) this.#caught.add(upper.GetID().GetIndexAndSequenceNumber());
    };
    this.#system.SetContactListener(listener);
    // The default of 2 cm is thicker than most pieces.
    const tuning = this.#system.GetPhysicsSettings();
    tuning.mPenetrationSlop = 0.002;
    this.#system.SetPhysicsSettings(tuning);
  }

  add({
    layer,
    hulls,
    pose,
    scale = [1, 1, 1],
    mass,
    velocity = [0, 0, 0],
    spin = [0, 0, 0],
  }: BodyDef): Body {
    return borrowing((own) => {
      const compound = own(new Jolt.StaticCompoundShapeSettings());
      for (const { points } of hulls) {
        const hull = own(new Jolt.ConvexHullShapeSettings());
        hull.mMaxConvexRadius = CONVEX_RADIUS;
        for (const [x, y, z] of points) {
          hull.mPoints.push_back(own(new Jolt.Vec3(x * scale[0], y * scale[1], z * scale[2])));
        }
        compound.AddShapeShape(own(new Jolt.Vec3(0, 0, 0)), own(new Jolt.Quat(0, 0, 0, 1)), build(hull), 0);
      }
      const motion = mass ? Jolt.EMotionType_Dynamic : Jolt.EMotionType_Static;
      const [at, turn] = [own(new Jolt.RVec3(...pose.translation)), own(new Jolt.Quat(...pose.rotation))];
      const def = own(new Jolt.BodyCreationSettings(build(compound), at, turn, motion, LAYERS[layer]));
      def.mFriction = 0.8;
      if (mass) {
        def.mOverrideMassProperties = Jolt.EOverrideMassProperties_CalculateInertia;
        def.mMassPropertiesOverride.mMass = mass;
        def.mMotionQuality = Jolt.EMotionQuality_LinearCast;
        def.mLinearVelocity = own(new Jolt.Vec3(...velocity));
        def.mAngularVelocity = own(new Jolt.Vec3(...spin));
        // With its true inertia, a thin sherd can rock for ever.
        if (layer === "debris") [def.mAngularDamping, def.mInertiaMultiplier] = [2, 3];
      }
      const body = this.#bodies.CreateBody(def);
      this.#bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);
      return body;
    });
  }

  remove(body: Body): void {
    this.#bodies.RemoveBody(body.GetID());
    this.#bodies.DestroyBody(body.GetID());
  }

  wake({ min, max }: Bounds): void {
    borrowing((own) => {
      const box = own(new Jolt.AABox(own(new Jolt.Vec3(...min)), own(new Jolt.Vec3(...max))));
      const everything = [own(new Jolt.BroadPhaseLayerFilter()), own(new Jolt.ObjectLayerFilter())] as const;
      this.#bodies.ActivateBodiesInAABox(box, ...everything);
    });
  }

  step(seconds: number): void {
    this.#caught.clear();
    this.#jolt.Step(seconds, 1);
  }

  /** Whether the body met something beneath it in the last step. */
  wasCaught(body: Body): boolean {
    return this.#caught.has(body.GetID().GetIndexAndSequenceNumber());
  }
}

export function poseOf(body: Body): Pose {
  const [at, turn] = [body.GetPosition(), body.GetRotation()];
  return {
    translation: [at.GetX(), at.GetY(), at.GetZ()],
    rotation: [turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()],
  };
}

/** The height of its centre of mass, in metres. */
export function heightOf(body: Body): number {
  return body.GetCenterOfMassPosition().GetY();
}
