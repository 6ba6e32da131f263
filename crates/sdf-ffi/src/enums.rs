//! The enums. Their numbers never change.

use std::mem::MaybeUninit;

use sdf_sim as sim;

use crate::status::{Fault, Result};

/// An engine's axes, units and winding.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// Metres, right-handed, Y up; front faces anticlockwise.
    Gltf = 0,
    /// The same with front faces clockwise.
    Godot = 1,
    /// Metres, left-handed, Y up: glTF's X negated. Front faces clockwise, and V upwards.
    Unity = 2,
    /// Centimetres, left-handed, Z up: glTF's Y and Z swapped. Front faces anticlockwise.
    Unreal = 3,
}

/// Who decides gameplay.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authority {
    /// This world does: alone, or in step with others that get the same commands.
    Peer = 0,
    /// This world does, and keeps what changed for its clients.
    Server = 1,
    /// A server does. This world only places its level, and its steps play what the server has sent.
    Client = 2,
}

/// Who simulates debris. Gameplay is the same in every mode.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebrisMode {
    /// The world does.
    Simulated = 0,
    /// The host does: the world announces each piece, and forgets it.
    Host = 1,
    /// Nobody, as on a server.
    Off = 2,
}

/// What kind of blow a hit is. Power decides whether it counts, and damage how much health it takes.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Power {
    /// A nudge or a short fall.
    VeryLight = 0,
    /// A kick or a dagger.
    Light = 1,
    /// A sword.
    Medium = 2,
    /// A hammer.
    Heavy = 3,
    /// An explosion.
    Massive = 4,
}

/// What moves a prop.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropBody {
    /// Nothing.
    Fixed = 0,
    /// The world's physics.
    Dynamic = 1,
    /// The host, by `sdf_move_prop` or through a parent body.
    Host = 2,
}

/// One prop's exception to its profile's physics mode.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhysicsOverride {
    UseProfile = 0,
    ForceStatic = 1,
    ForceSimulated = 2,
}

/// What a sound or an effect is for.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    LightImpact = 0,
    HeavyImpact = 1,
    Break = 2,
    /// One of the prop's pieces struck something.
    DebrisImpact = 3,
    /// The host asked for an effect.
    Custom = 4,
}

/// What a host body is.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    /// A character that the host moves. Landing on one does no fall damage.
    Pawn = 0,
    /// A platform or door that the host moves.
    Kinematic = 1,
    /// An object that the world simulates.
    Dynamic = 2,
}

/// Which fields of a shape count.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeKind {
    /// `size`.
    Box = 0,
    /// `radius`.
    Ball = 1,
    /// `radius` and `height`. It stands along the up axis.
    Capsule = 2,
    /// The convex hull of `points`, or of the 64 that stand out most.
    Hull = 3,
    /// `points` and `triangles`, which collide from both sides. Not for a dynamic body.
    Mesh = 4,
    /// `heights`, `columns` and `extent`. Not for a dynamic body.
    Heightfield = 5,
}

/// How a probe reaches.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProbeKind {
    /// The first thing along a line.
    Ray = 0,
    /// Everything that a shape touches between two poses. Walls shelter props from its attack.
    Sweep = 1,
    /// Everything near a point.
    Blast = 2,
    /// Several rays from one point, each a hit of its own.
    Rays = 3,
}

/// What an object is.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Level = 0,
    /// A prop, or what still stands of it.
    Prop = 1,
    Body = 2,
    /// A loose piece.
    Piece = 3,
    /// A rigid part of a structure.
    Section = 4,
}

/// How a gameplay event stands, for a host that rolls back.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewsStatus {
    /// It has happened, as far as this peer knows. Show it.
    New = 0,
    /// A rollback took it back, and it did not happen again. Stop showing it.
    Undone = 1,
    /// No rollback can take it back. Give its loot.
    Confirmed = 2,
}

/// Whether a client shows its server's game.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConnectionState {
    /// The server's state has yet to arrive.
    Joining = 0,
    /// It keeps up.
    Live = 1,
    /// It is more than a second behind, or nothing has been heard for that long. It recovers by itself when it can.
    Behind = 2,
}

/// Which events to take.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Both streams, in the order in which they happened.
    All = 0,
    /// Those that are the same on every peer.
    Gameplay = 1,
    /// Debris, sounds, effects and marks.
    Cosmetic = 2,
}

/// What a piece is made from.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    /// One of an asset's pieces: see `sdf_get_piece_geometry`.
    Baked = 0,
    /// A mesh of the host's, named in the asset's `scatter_meshes`.
    Scatter = 1,
    /// A shard of glass, whose geometry came in an event.
    Shard = 2,
}

/// What a hit did.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutcomeKind {
    /// Nothing changed.
    Rejected = 0,
    /// It counted, and the prop is still whole.
    Survived = 1,
    Destroyed = 2,
    /// The prop was broken already, and pieces that still stood were knocked out.
    Chipped = 3,
}

/// Why a hit had no effect.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// It did have one.
    None = 0,
    /// Nothing of the prop is left to hit.
    Destroyed = 1,
    /// This attack has hit the prop before.
    RepeatedAttack = 2,
    /// It was slower than `minimum_impact_speed_cm_s`.
    Speed = 3,
    /// It was weaker than `minimum_destruction_power`.
    Power = 4,
    /// It would have been fatal, but there are no pieces and no fallback.
    NoPresentation = 5,
    /// It struck a window where there is no glass.
    NoGlass = 6,
    /// The prop's profile is `invulnerable`.
    Invulnerable = 7,
    /// Something solid stands between the attack and the prop.
    Sheltered = 8,
}

/// What happens to an intact prop's body when it is spawned.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhysicsMode {
    KeepExisting = 0,
    Static = 1,
    Simulated = 2,
}

/// What applying a prop's physics mode did. A refusal leaves its body as it arrived.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhysicsStatus {
    /// The mode was changed while the prop was broken; the next reset applies it.
    NotApplied = 0,
    KeptExisting = 1,
    AppliedStatic = 2,
    AppliedSimulated = 3,
    /// The asset has no intact geometry.
    RefusedNoIntact = 4,
    /// The prop has a parent body.
    RefusedIntactNotRoot = 5,
    /// The prop is `composite`.
    RefusedMultipleDestructibles = 6,
    /// The asset has no usable hulls.
    RefusedNoSimpleCollision = 7,
    /// The asset collides as its triangles.
    RefusedComplexAsSimple = 8,
    /// The prop has no mass that the solver can use.
    RefusedByPhysicsEngine = 9,
}

/// What a break gives the player.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LootMode {
    Disabled = 0,
    /// A request, which the host fills as it likes.
    ExternalOnly = 1,
    /// One weighted choice from `loot_actors`.
    SpawnLoot = 2,
    /// Things already in the level are shown.
    RevealExistingActor = 3,
}

/// What broke a structure's bonds.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BondCause {
    Hit = 0,
    /// Weight, or a hit's impulse.
    Stress = 1,
    /// The chunk that they were in landed.
    Landing = 2,
    /// The level shape that they were anchored to was removed.
    Level = 3,
}

/// Why a piece or a mark was removed.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    Lifetime = 0,
    /// A budget was full.
    Evicted = 1,
    /// It left the world.
    Lost = 2,
    /// It broke into its second-level pieces, which are spawned next.
    Split = 3,
    /// Its prop was reset or despawned, or the prop that it marked broke.
    Cleared = 4,
    /// A rollback took its break back.
    Undone = 5,
}

/// What a piece is doing.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceState {
    Moving = 0,
    Settled = 1,
    /// It still stands as a part of its prop.
    Attached = 2,
}

/// An enum that the caller passes in, as any number.
pub(crate) trait Choice: Copy {
    /// What each of its values means to us.
    type Meaning;

    fn meaning(number: u32) -> Option<Self::Meaning>;

    unsafe fn read(place: &str, given: MaybeUninit<Self>) -> Result<Self::Meaning> {
        const { assert!(size_of::<Self>() == size_of::<u32>()) };
        let number = given.as_ptr().cast::<u32>().read();
        Self::meaning(number)
            .ok_or_else(|| Fault::argument(place, format!("{number} is not one of its values")))
    }
}

macro_rules! given {
    ($home:ident, $($name:ident: $($value:ident)*;)*) => {$(
        impl Choice for $name {
            type Meaning = $home::$name;

            fn meaning(number: u32) -> Option<Self::Meaning> {
                $(if number == Self::$value as u32 {
                    return Some($home::$name::$value);
                })*
                None
            }
        }
    )*};
}

macro_rules! reported {
    ($($name:ident: $($value:ident)*;)*) => {$(
        impl From<sim::$name> for $name {
            fn from(value: sim::$name) -> Self {
                match value {
                    $(sim::$name::$value => Self::$value,)*
                    #[allow(unreachable_patterns, reason = "only some of the enums can grow")]
                    other => unreachable!("{other:?} has no name in C"),
                }
            }
        }
    )*};
}

macro_rules! given_and_reported {
    ($($enums:tt)*) => {
        given!(sim, $($enums)*);
        reported!($($enums)*);
    };
}

given_and_reported! {
    Convention: Gltf Godot Unity Unreal;
    Authority: Peer Server Client;
    DebrisMode: Simulated Host Off;
    Power: VeryLight Light Medium Heavy Massive;
    PropBody: Fixed Dynamic Host;
    PhysicsOverride: UseProfile ForceStatic ForceSimulated;
    Cue: LightImpact HeavyImpact Break DebrisImpact Custom;
}

given! {
    crate,
    BodyKind: Pawn Kinematic Dynamic;
    ShapeKind: Box Ball Capsule Hull Mesh Heightfield;
    ProbeKind: Ray Sweep Blast Rays;
    ObjectKind: Level Prop Body Piece Section;
    Stream: All Gameplay Cosmetic;
}

reported! {
    NewsStatus: New Undone Confirmed;
    ConnectionState: Joining Live Behind;
    Rejection: Destroyed RepeatedAttack Speed Power NoPresentation NoGlass Invulnerable Sheltered;
    PhysicsMode: KeepExisting Static Simulated;
    PhysicsStatus: NotApplied KeptExisting AppliedStatic AppliedSimulated RefusedNoIntact
        RefusedIntactNotRoot RefusedMultipleDestructibles RefusedNoSimpleCollision RefusedComplexAsSimple
        RefusedByPhysicsEngine;
    LootMode: Disabled ExternalOnly SpawnLoot RevealExistingActor;
    BondCause: Hit Stress Landing Level;
    Removal: Lifetime Evicted Lost Split Cleared Undone;
    PieceState: Moving Settled Attached;
}
