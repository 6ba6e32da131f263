//! Gameplay events, which are the same on every peer.

use sdf_core::{Bounds, EventId, Hit, Loot, PhysicsStatus, Power, Rejection, StageChange, Vec3};
use serde::{Deserialize, Serialize};

use super::convention::{Conversion, Convert};
use super::object::Object;

/// Something that happened in gameplay.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", ts(rename = "GameplayEvent"))]
#[non_exhaustive]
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
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// A hit passed the gates.
    #[non_exhaustive]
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
    #[non_exhaustive]
    HitRejected {
        /// Why not.
        reason: Rejection,
        /// The hit.
        #[serde(flatten)]
        hit: Hit,
    },
    /// A prop with fall damage landed. Its hit follows, if the fall did damage.
    #[non_exhaustive]
    Landed {
        /// How far the centre of mass dropped.
        height_cm: f32,
        /// The fall formula's result.
        damage: f32,
    },
    /// The prop reached a worse damage stage.
    StageChanged(StageChange),
    /// A valid hit that was not fatal asks for a flinch or a shake.
    #[non_exhaustive]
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
    #[non_exhaustive]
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
    #[non_exhaustive]
    Chipped {
        /// Their indices.
        pieces: Vec<u32>,
        /// All that stand now. A piece that is in neither list any more has cracked into shards.
        standing: Vec<u32>,
        /// Where a host with its own physics should wake its bodies.
        wake_bounds: Option<Bounds>,
    },
    /// Bonds of a structure broke.
    #[non_exhaustive]
    BondsBroken {
        /// The two pieces of each. An anchor, or a joint with another structure, has its one piece twice.
        bonds: Vec<[u32; 2]>,
        /// What broke them.
        cause: BondCause,
    },
    /// Pieces of a structure came away, a broken prop left large rubble, or a chunk broke up or left the world.
    #[non_exhaustive]
    StructureChanged {
        /// The chunk that they were in, which is gone with all that it had; absent if they stood.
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
    /// A chunk came to rest.
    #[non_exhaustive]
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
    #[non_exhaustive]
    PhysicsRefused {
        /// Why not.
        status: PhysicsStatus,
    },
    /// The prop left the world, and counts as destroyed until it is reset.
    Lost,
    /// The prop ran into something, or something into it. Any hit that comes of it follows.
    Bumped(Bump),
    /// The structure was placed where neither the level nor another structure holds it. It stays there until it is hit.
    Unsupported,
}

/// A collision, as one prop has it. Between two props, each sends its own.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bump {
    /// What it met.
    pub other: Object,
    /// Where, in the world.
    pub point: Vec3,
    /// Out of the other there.
    pub normal: Vec3,
    /// How fast the two closed in, in m/s.
    pub speed: f32,
    /// What the two lost between them, in joules in every convention. A thrown brick has about 100.
    pub energy: f32,
    /// Whether the prop brought more of that speed than the other did.
    pub is_striker: bool,
    /// Who set the striker moving.
    pub instigator: Option<u64>,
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
            Self::Bumped(_) => 15,
            Self::Unsupported => 16,
        }
    }
}

/// What broke a structure's bonds.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BondCause {
    /// A hit's damage.
    Hit,
    /// Weight, a hit's impulse, or something that ran into it.
    Stress,
    /// The chunk that they were in landed.
    Landing,
    /// The level shape that they were anchored to was removed.
    Level,
}

/// Pieces of a structure that move as one body, or one large piece of any prop.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chunk {
    /// That of its [`SectionId`](crate::SectionId), whose pose is where the prop's pivot would be.
    pub index: u32,
    /// In order.
    pub pieces: Vec<u32>,
}

impl Convert for Event {
    fn convert_by(&mut self, by: Conversion) {
        match &mut self.kind {
            EventKind::HitAccepted { hit, .. } | EventKind::HitRejected { hit, .. } => hit.convert_by(by),
            EventKind::Reaction { point, direction, impulse, .. } => {
                (*point, *direction, *impulse) =
                    (by.vector(*point), by.direction(*direction), by.length(*impulse));
            }
            EventKind::Bumped(Bump { point, normal, speed, .. }) => {
                (*point, *normal, *speed) = (by.vector(*point), by.direction(*normal), by.length(*speed));
            }
            EventKind::Loot(loot) => by.vectors(loot.drops.iter_mut().chain([&mut loot.point])),
            EventKind::Destroyed { wake_bounds, .. } | EventKind::Chipped { wake_bounds, .. } => {
                wake_bounds.convert_by(by);
            }
            EventKind::StructureChanged { bounds, .. } | EventKind::ChunkSettled { bounds, .. } => {
                bounds.convert_by(by);
            }
            _ => {}
        }
    }
}
