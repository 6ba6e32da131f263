//! What a world tells its host. Gameplay events are the same on every peer; cosmetic ones need not be.

use serde::{Deserialize, Serialize};

use crate::{AssetId, Hit, PieceId, Pose, PropId, Rejection, Vec3};

/// What applying a prop's physics mode did. A refusal leaves the prop's body as it arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PhysicsStatus {
    /// The mode was changed while the prop was broken; the next reset applies it.
    NotApplied,
    /// The prop keeps the body that it arrived with.
    KeptExisting,
    /// Simulation is off.
    AppliedStatic,
    /// The prop simulates under the world's gravity.
    AppliedSimulated,
    /// The asset has no intact geometry.
    RefusedNoIntact,
    /// The prop is attached to a parent body.
    RefusedIntactNotRoot,
    /// The prop is one of several that form a single object.
    RefusedMultipleDestructibles,
    /// The asset has no hulls, or they span under a quarter of the mesh along some axis.
    RefusedNoSimpleCollision,
    /// The asset collides as its triangle mesh.
    RefusedComplexAsSimple,
    /// The prop has no mass that the solver can use.
    RefusedByPhysicsEngine,
}

/// Names one gameplay event. Simulating a tick again gives its events the same ids, so a host can skip repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct EventId {
    /// The prop that it happened to.
    pub prop: PropId,
    /// The prop's life. Each reset starts a new one.
    pub life: u32,
    /// [`EventKind::number`].
    pub kind: u8,
    /// How many events of this kind came before it in this life.
    pub ordinal: u32,
}

/// Something that happened in gameplay.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Event {
    /// The tick of the command or step that caused it.
    pub tick: u64,
    /// What happened.
    #[serde(flatten)]
    pub kind: EventKind,
    /// Its name, which includes the prop.
    #[serde(flatten)]
    pub id: EventId,
}

/// The kinds of gameplay event.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// A hit passed the gates.
    HitAccepted {
        /// The hit, with its point filled in.
        #[serde(flatten)]
        hit: Hit,
        /// Health taken.
        health_lost: f32,
        /// Health left.
        health: f32,
    },
    /// A hit had no effect.
    HitRejected {
        /// Why not.
        reason: Rejection,
        /// The hit.
        #[serde(flatten)]
        hit: Hit,
    },
    /// A prop with fall damage landed. Its hit follows, if the fall did damage.
    Landed {
        /// How far the centre of mass dropped.
        height_cm: f32,
        /// The fall formula's result.
        damage: f32,
    },
    /// The prop reached a worse damage stage.
    StageChanged {
        /// The stage before; -1 for none.
        previous: i32,
        /// The stage now: its rank by threshold, the highest threshold being 0.
        stage: i32,
        /// The stage's name in the profile.
        name: Option<String>,
        /// Health left, as a share of the maximum.
        health_ratio: f32,
    },
    /// The prop broke. Hide its intact mesh.
    Destroyed {
        /// How many simulating bodies were woken because they touched it.
        woken: u32,
        /// Pieces that stay where they were, as solid parts of the prop.
        standing: Vec<u32>,
    },
    /// Pieces that were left standing came loose.
    Chipped {
        /// Their indices in the asset.
        pieces: Vec<u32>,
    },
    /// The prop is whole again.
    Reset,
    /// The prop was asked to simulate and cannot.
    PhysicsRefused {
        /// Why not.
        status: PhysicsStatus,
    },
    /// The prop left the world, and counts as destroyed until it is reset.
    Lost,
}

impl EventKind {
    /// A number for the kind that never changes between versions.
    pub fn number(&self) -> u8 {
        match self {
            Self::HitAccepted { .. } => 0,
            Self::HitRejected { .. } => 1,
            Self::Landed { .. } => 2,
            Self::StageChanged { .. } => 3,
            Self::Destroyed { .. } => 4,
            Self::Chipped { .. } => 5,
            Self::Reset => 6,
            Self::PhysicsRefused { .. } => 7,
            Self::Lost => 8,
        }
    }
}

/// Something that happened to debris. Gameplay must never depend on it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CosmeticEvent {
    /// The tick of the command or step that caused it.
    pub tick: u64,
    /// What happened.
    #[serde(flatten)]
    pub kind: CosmeticKind,
}

/// The kinds of cosmetic event.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum CosmeticKind {
    /// A piece came loose. Draw its mesh at `pose`, with the prop's scale.
    PieceSpawned {
        /// Which one.
        #[serde(flatten)]
        piece: PieceId,
        /// The asset that holds its mesh.
        asset: AssetId,
        /// The pose of its centre of mass.
        pose: Pose,
        /// In m/s.
        velocity: Vec3,
        /// In rad/s.
        spin: Vec3,
        /// In kg.
        mass: f32,
    },
    /// A piece came to rest and was frozen.
    PieceSettled(PieceId),
    /// A frozen piece moves again, because what held it went.
    PieceThawed(PieceId),
    /// A piece is gone.
    PieceRemoved {
        /// Which one.
        #[serde(flatten)]
        piece: PieceId,
        /// Why.
        reason: Removal,
    },
    /// A break shows no pieces, because this tick's budget of presentations was used up.
    PresentationSuppressed {
        /// The prop that broke.
        prop: PropId,
    },
}

/// Why a piece was removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Removal {
    /// Its profile removes debris after the lifetime.
    Lifetime,
    /// A budget was full.
    Evicted,
    /// It left the world.
    Lost,
    /// It broke into its second-level pieces, which are spawned next.
    Split,
    /// Its prop was reset or despawned.
    Cleared,
}
