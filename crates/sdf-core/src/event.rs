//! Gameplay events, which are the same on every peer.

use serde::{Deserialize, Serialize};

use crate::{Bounds, Hit, Loot, Power, PropId, Rejection, Vec3};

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

/// Names one event. Simulating a tick again gives its events the same ids, so a host can skip repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct EventId {
    /// The prop that it happened to.
    pub prop: PropId,
    /// The prop's life. Each reset starts a new one.
    pub life: u32,
    /// A number for the kind of event, which never changes between versions.
    pub kind: u8,
    /// Tells the events of one kind in one life apart.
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
        /// Links from the break that started its chain reaction; 0 for a direct hit.
        chain_depth: u32,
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
    StageChanged(StageChange),
    /// A valid hit that was not fatal asks for a flinch or a shake.
    Reaction {
        /// The hit's.
        power: Power,
        /// Where it landed, in the world.
        point: Vec3,
        /// The way it travelled: of unit length, or zero.
        direction: Vec3,
        /// The profile's share of the hit's impulse, capped, in N·s.
        impulse: f32,
        /// Whether the world gave the prop that impulse.
        applied: bool,
    },
    /// The break gave loot.
    Loot(Loot),
    /// The prop broke. Hide its intact mesh.
    Destroyed {
        /// How many simulating bodies were woken because they touched it.
        woken: u32,
        /// Pieces that stay where they were, as solid parts of the prop.
        standing: Vec<u32>,
        /// The profile's `geometry_collection_asset`, if the break shows the asset's pieces.
        geometry_collection: Option<String>,
        /// Where a host with its own physics should wake its bodies.
        wake_bounds: Option<Bounds>,
    },
    /// Pieces that were left standing came loose.
    Chipped {
        /// Their indices.
        pieces: Vec<u32>,
        /// All that stand now. A piece that is in neither list any more has cracked into shards.
        standing: Vec<u32>,
        /// Where a host with its own physics should wake its bodies.
        wake_bounds: Option<Bounds>,
    },
    /// Bonds of a structure broke.
    BondsBroken {
        /// The two pieces of each. An anchor has its one piece twice.
        bonds: Vec<[u32; 2]>,
        /// What broke them.
        cause: BondCause,
    },
    /// Pieces of a structure came away, or a chunk of it broke up or left the world.
    StructureChanged {
        /// The chunk that they were in, which is gone; absent if they stood.
        from_chunk: Option<u32>,
        /// The chunks that they are in now.
        chunks: Vec<Chunk>,
        /// Those that are debris now.
        loose: Vec<u32>,
        /// How many simulating bodies were woken because they touched what changed.
        woken: u32,
        /// Round the space that changed, for navigation.
        bounds: Bounds,
    },
    /// A chunk of a structure came to rest.
    ChunkSettled {
        /// Its index.
        chunk: u32,
        /// Round it, for navigation.
        bounds: Bounds,
    },
    /// A save put the prop in another state, and started a new life. Read how it looks now.
    Loaded,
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
            Self::StageChanged(_) => 3,
            Self::Destroyed { .. } => 4,
            Self::Chipped { .. } => 5,
            Self::Reset => 6,
            Self::PhysicsRefused { .. } => 7,
            Self::Lost => 8,
            Self::Reaction { .. } => 9,
            Self::Loot(_) => 10,
            Self::BondsBroken { .. } => 11,
            Self::StructureChanged { .. } => 12,
            Self::ChunkSettled { .. } => 13,
            Self::Loaded => 14,
        }
    }
}

/// A step from one damage stage to a worse one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StageChange {
    /// The stage before; -1 for none.
    pub previous: i32,
    /// The stage now: its rank by threshold, the highest threshold being 0.
    pub stage: i32,
    /// The stage's name in the profile.
    pub name: Option<String>,
    /// Health left, as a share of the maximum.
    pub health_ratio: f32,
    /// The mesh to show from now on; the current one stays if absent.
    pub mesh: Option<String>,
    /// The new material of each slot that gets one.
    pub materials: Vec<Option<String>>,
    /// Whether there is a `mesh`.
    pub mesh_applied: bool,
    /// How many slots get a material.
    pub material_overrides_applied: u32,
}

/// How a whole prop looks after the stages that it has been in. Those that it skipped leave no trace.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Appearance {
    /// The mesh to show instead of the asset's.
    pub mesh: Option<String>,
    /// The material to show in each slot instead of the mesh's own.
    pub materials: Vec<Option<String>>,
}

impl Appearance {
    /// Takes in one change.
    pub fn apply(&mut self, change: &StageChange) {
        self.mesh = change.mesh.clone().or(self.mesh.take());
        self.materials.resize(self.materials.len().max(change.materials.len()), None);
        for (shown, new) in self.materials.iter_mut().zip(&change.materials) {
            *shown = new.clone().or(shown.take());
        }
    }
}

/// What broke a structure's bonds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BondCause {
    /// A hit's damage.
    Hit,
    /// Weight, or a hit's impulse.
    Stress,
    /// The chunk that they were in landed.
    Landing,
    /// The level shape that they were anchored to was removed.
    Level,
}

/// Pieces of a structure that move as one body.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chunk {
    /// That of its [`SectionId`](crate::SectionId), whose pose is where the prop's pivot would be.
    pub index: u32,
    /// In order.
    pub pieces: Vec<u32>,
}
