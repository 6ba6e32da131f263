//! What gameplay events carry.

use sdf_sim as sim;

use crate::results::Arena;
use crate::{
    BondCause, Bool, Bounds, Hit, List, LootMode, Object, Optional, PhysicsStatus, PiecePair, Power,
    Rejection, Text, Vec3,
};

/// A hit passed the gates.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct HitAccepted {
    /// With its point filled in.
    pub hit: *const Hit,
    pub health_lost: f32,
    /// Health left.
    pub health: f32,
    /// Links from the break that started its chain reaction; 0 for a direct hit.
    pub chain_depth: u32,
}

/// A hit had no effect.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct HitRejected {
    pub hit: *const Hit,
    pub reason: Rejection,
}

/// A prop with fall damage landed. Its hit follows, if the fall did damage.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Landed {
    /// How far the centre of mass dropped.
    pub height_cm: f32,
    pub damage: f32,
}

/// A step from one damage stage to a worse one.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StageChange {
    /// The stage before; -1 for none.
    pub previous: i32,
    /// The stage now: its rank by threshold, the highest threshold being 0.
    pub stage: i32,
    /// Health left, as a share of the maximum.
    pub health_ratio: f32,
    /// How many slots get a material.
    pub material_overrides_applied: u32,
    /// The stage's name in the profile.
    pub name: Text,
    /// The mesh to show from now on; the current one stays if null.
    pub mesh: Text,
    /// The new material of each slot that gets one.
    pub materials: List<Text>,
}

impl StageChange {
    pub(crate) fn new(change: &sim::StageChange, arena: &Arena) -> Self {
        Self {
            previous: change.previous,
            stage: change.stage,
            health_ratio: change.health_ratio,
            material_overrides_applied: change.material_overrides_applied,
            name: arena.name(&change.name),
            mesh: arena.name(&change.mesh),
            materials: arena.names(&change.materials),
        }
    }
}

/// The prop broke. Hide its intact mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Destroyed {
    /// Pieces that stay where they were. Draw each at its centre of mass in the prop's space.
    pub standing: List<u32>,
    /// The profile's `geometry_collection_asset`, if the break shows the asset's pieces.
    pub geometry_collection: Text,
    /// How many simulating bodies were woken because they touched it.
    pub woken: u32,
    /// Where a host with its own physics should wake its bodies.
    pub wake_bounds: Optional<Bounds>,
}

/// Pieces that were left standing came loose.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Chipped {
    pub pieces: List<u32>,
    /// All that stand now. A piece that is in neither list any more has cracked into shards.
    pub standing: List<u32>,
    /// Where a host with its own physics should wake its bodies.
    pub wake_bounds: Optional<Bounds>,
}

/// The prop was asked to simulate and cannot.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PhysicsRefused {
    pub status: PhysicsStatus,
}

/// A valid hit that was not fatal asks for a flinch or a shake.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Reaction {
    pub power: Power,
    pub point: Vec3,
    /// Of unit length, or zero.
    pub direction: Vec3,
    /// The profile's share of the hit's impulse, capped.
    pub impulse: f32,
    /// Whether the world gave the prop that impulse.
    pub applied: Bool,
}

/// The loot of one break.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Loot {
    pub mode: LootMode,
    /// The prop's loot point plus the profile's offset, in the world.
    pub point: Vec3,
    /// The same on every peer, for a host that rolls its own loot.
    pub seed: u32,
    /// The chosen entry's place in `loot_actors`; -1 if none was chosen.
    pub selected_index: i32,
    /// Who struck the fatal hit.
    pub instigator: Optional<u64>,
    /// That hit's tags.
    pub tags: List<Text>,
    /// Where to spawn each one; empty if the entry failed its chance.
    pub drops: List<Vec3>,
    /// The host's things to reveal.
    pub reveal: List<u64>,
    /// What the chosen entry names.
    pub actor_class: Text,
}

/// Bonds of a structure broke.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BondsBroken {
    pub bonds: List<PiecePair>,
    pub cause: BondCause,
}

/// Pieces of a structure that move as one body.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Chunk {
    /// That of its section, whose pose is where the prop's pivot would be.
    pub index: u32,
    pub reserved: [u32; 3],
    pub pieces: List<u32>,
}

/// Pieces of a structure came away, or a chunk of it broke up or left the world.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StructureChanged {
    /// The chunk that they were in, which is gone; absent if they stood.
    pub from_chunk: Optional<u32>,
    /// The chunks that they are in now.
    pub chunks: List<Chunk>,
    /// Those that are debris now.
    pub loose: List<u32>,
    /// How many simulating bodies were woken because they touched what changed.
    pub woken: u32,
    /// Round the space that changed, for navigation.
    pub bounds: Bounds,
}

/// A chunk of a structure came to rest.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ChunkSettled {
    pub chunk: u32,
    /// Round it, for navigation.
    pub bounds: Bounds,
}

/// The prop ran into something, or something into it. Between two props, each sends its own.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Bumped {
    /// What it met.
    pub other: Object,
    /// Who set the striker moving.
    pub instigator: Optional<u64>,
    pub point: Vec3,
    /// Out of the other there.
    pub normal: Vec3,
    /// How fast the two closed in.
    pub speed: f32,
    /// What the two lost between them, in joules in every convention.
    pub energy: f32,
    /// Whether the prop brought more of that speed than the other did.
    pub is_striker: Bool,
}
