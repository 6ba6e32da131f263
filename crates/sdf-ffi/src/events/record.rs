//! An event as C sees it: its kind, and the union of all that events carry.

use super::cosmetic::*;
use super::gameplay::*;
use crate::{EventId, PieceId};

/// What happened. Kinds below 64 are gameplay, the same on every peer. Later versions add kinds: skip those.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    HitAccepted = 0,
    HitRejected = 1,
    Landed = 2,
    StageChanged = 3,
    Destroyed = 4,
    Chipped = 5,
    /// The prop is whole again.
    Reset = 6,
    PhysicsRefused = 7,
    /// The prop left the world, and counts as destroyed until it is reset.
    Lost = 8,
    Reaction = 9,
    Loot = 10,
    BondsBroken = 11,
    StructureChanged = 12,
    ChunkSettled = 13,
    /// The prop was put in another state, and started a new life. Read how it looks now.
    Loaded = 14,
    Bumped = 15,
    /// The structure was placed where neither the level nor another structure holds it.
    Unsupported = 16,
    PieceSpawned = 64,
    /// A piece came to rest and was frozen.
    PieceSettled = 65,
    /// A frozen piece moves again.
    PieceThawed = 66,
    PieceRemoved = 67,
    /// A break shows no pieces, because this tick's budget was used up.
    PresentationSuppressed = 68,
    Decal = 69,
    DecalRemoved = 70,
    ShardMade = 71,
    Cracks = 72,
    PieceShrinking = 73,
    Audio = 128,
    Vfx = 144,
}

/// Only the member named as the event's kind counts. Some kinds have none.
#[repr(C)]
#[derive(Clone, Copy)]
pub union EventData {
    pub hit_accepted: HitAccepted,
    pub hit_rejected: HitRejected,
    pub landed: Landed,
    pub stage_changed: StageChange,
    pub destroyed: Destroyed,
    pub chipped: Chipped,
    pub physics_refused: PhysicsRefused,
    pub reaction: Reaction,
    pub loot: Loot,
    pub bonds_broken: BondsBroken,
    pub structure_changed: StructureChanged,
    pub chunk_settled: ChunkSettled,
    pub bumped: Bumped,
    pub piece_spawned: PieceSpawned,
    pub piece_settled: PieceId,
    pub piece_thawed: PieceId,
    pub piece_removed: PieceRemoved,
    pub decal: DecalRequest,
    pub decal_removed: DecalRemoved,
    pub shard_made: ShardMade,
    pub cracks: Cracks,
    pub piece_shrinking: PieceShrinking,
    pub audio: AudioRequest,
    pub vfx: VfxRequest,
    /// Keeps the size the same as members are added and grow.
    pub reserved: [u64; 19],
}

/// Something that happened.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Event {
    pub kind: EventKind,
    pub reserved: u32,
    /// The tick of the command or step that caused it.
    pub tick: u64,
    /// Its name, which includes the prop.
    pub id: EventId,
    pub data: EventData,
}

const _: () =
    assert!(size_of::<Event>() == 192, "an event has outgrown its room: put the new data behind a pointer");
