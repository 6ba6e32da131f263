//! What the rules have decided. A change holds its result, so applying it needs no rule.

use std::sync::Arc;

use sdf_core::{
    AssetId, BodyId, Bounds, Condition, Hit, LevelId, Loot, Pose, Power, PropId, Rejection, Vec3,
};
use serde::{Deserialize, Serialize};

use crate::shard::Shard;
use crate::stored::SavedProp;
use crate::structure::Push;
use crate::{BodyDef, BondCause, Chunk, EventKind, LevelDef, Object, PhysicsOverride, Probe, PropDef};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Change {
    Spawned(PropId, PropDef),
    /// What touches a prop that is `unloaded` is held until it returns.
    Despawned {
        prop: PropId,
        unloaded: bool,
    },
    /// A valid hit or healing left a whole prop in this condition.
    Conditioned(PropId, Condition),
    /// A hit passed the gates, and leaves `health`. What it does follows.
    Struck {
        prop: PropId,
        hit: Hit,
        health_lost: f32,
        health: f32,
        fatal: bool,
        chain_depth: u32,
    },
    /// A pane of a window is left with this health.
    PaneWorn {
        prop: PropId,
        pane: u32,
        health: f32,
    },
    /// An attack passed through here. It concerns only debris.
    Swept(Probe, Hit),
    /// The props that a moving body has hit and not yet left.
    Pressing(Object, Vec<PropId>),
    RevealAdded(PropId, u64),
    Broke(PropId, Break),
    /// Bonds of a structure are left with this integrity, and a blow pushes on what stands.
    Worn {
        prop: PropId,
        bonds: Vec<(u32, f32)>,
        push: Option<Push>,
        cause: BondCause,
    },
    /// Pieces of a structure that stood, or all those of a chunk, go into new chunks or come loose.
    Regrouped {
        prop: PropId,
        from_chunk: Option<u32>,
        chunks: Vec<Chunk>,
        loose: Vec<u32>,
    },
    /// How those that came loose fly off. It concerns only debris and effects.
    Crumbled(PropId, Break),
    /// A landing did damage.
    Fell {
        prop: PropId,
        height_cm: f32,
        damage: f32,
    },
    /// A prop left the world.
    Lost(PropId),
    Reset(PropId),
    /// A prop is reset if it `changes`, and takes a saved state if it has one. A fall that starts now does it no harm.
    Loaded {
        prop: PropId,
        changes: bool,
        state: Option<SavedProp>,
    },
    Overridden(PropId, PhysicsOverride),
    PropMoved {
        prop: PropId,
        pose: Pose,
        teleport: bool,
    },
    Pushed {
        object: Object,
        impulse: Vec3,
        point: Option<Vec3>,
    },
    LevelAdded(LevelId, LevelDef),
    LevelRemoved {
        level: LevelId,
        unloaded: bool,
    },
    BodyAdded(BodyId, BodyDef),
    BodyMoved {
        body: BodyId,
        pose: Pose,
        teleport: bool,
    },
    /// A dynamic body left the world, and stays put until the host moves it.
    BodyParked(BodyId),
    BodyRemoved(BodyId),
    Noticed(PropId, Notice),
}

/// A gameplay event that goes with no other change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Notice {
    Rejected(Rejection, Hit),
    Landed { height_cm: f32, damage: f32 },
    Reaction { power: Power, point: Vec3, direction: Vec3, impulse: f32, applied: bool },
    Loot(Loot),
    ChunkSettled { chunk: u32, bounds: Bounds },
}

impl From<Notice> for EventKind {
    fn from(notice: Notice) -> Self {
        match notice {
            Notice::Rejected(reason, hit) => Self::HitRejected { reason, hit },
            Notice::Landed { height_cm, damage } => Self::Landed { height_cm, damage },
            Notice::Reaction { power, point, direction, impulse, applied } => {
                Self::Reaction { power, point, direction, impulse, applied }
            }
            Notice::Loot(loot) => Self::Loot(loot),
            Notice::ChunkSettled { chunk, bounds } => Self::ChunkSettled { chunk, bounds },
        }
    }
}

/// A prop, or more of what stood of it, comes apart.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Break {
    /// With its point and direction filled in.
    pub(crate) hit: Hit,
    /// The place on the prop that is nearest to that point, in the world.
    pub(crate) point: Vec3,
    /// Pieces within this many metres of the point are launched.
    pub(crate) radius: f32,
    /// The speed at which the prop itself struck a surface, in m/s; 0 unless it landed.
    pub(crate) landing_speed: f32,
    /// The pose, centre of mass and motion of what came apart. Loose pieces keep that motion.
    pub(crate) pose: Pose,
    pub(crate) centre: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) spin: Vec3,
    /// The asset to take the pieces from, if not the prop's own.
    pub(crate) into: Option<AssetId>,
    /// Whether a hit knocked the pieces out of a structure that stands round them.
    pub(crate) knocked_out: bool,
    /// Whether the profile's `debris` is thrown.
    pub(crate) scatters: bool,
    /// Piece indices, in order.
    pub(crate) loose: Vec<u32>,
    pub(crate) standing: Vec<u32>,
    pub(crate) crack: Option<Crack>,
}

/// What a hit made of one pane.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Crack {
    pub(crate) pane: u32,
    /// The pane's shards that are new or come loose, by index. Those from `first_new` on are new.
    pub(crate) shards: Vec<Arc<Shard>>,
    pub(crate) first_new: u32,
    pub(crate) next_crack: u32,
    /// The cracks in what stands, in the asset's space.
    pub(crate) lines: Vec<[Vec3; 2]>,
}
