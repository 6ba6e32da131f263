//! Events: one struct of a fixed size, whose kind says which member of its union counts.

mod cosmetic;
mod gameplay;

use std::mem::MaybeUninit;

use sdf_sim::{self as sim, AnyEvent};

pub use cosmetic::*;
pub use gameplay::*;

use crate::enums::Choice;
use crate::results::Arena;
use crate::{EventId, List, PieceId, PropId, Status, Stream, Text, World};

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
    pub piece_spawned: PieceSpawned,
    pub piece_settled: PieceId,
    pub piece_thawed: PieceId,
    pub piece_removed: PieceRemoved,
    pub decal: DecalRequest,
    pub decal_removed: DecalRemoved,
    pub shard_made: ShardMade,
    pub cracks: Cracks,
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

fn lend(events: impl Iterator<Item = AnyEvent>, convention: sim::Convention, arena: &Arena) -> List<Event> {
    let outward = convention.to_host();
    arena.list(events.map(|event| {
        let mut data = EventData { reserved: [0; _] };
        let (kind, tick, id) = match outward.convert(event) {
            AnyEvent::Gameplay(event) => {
                (gameplay::describe(event.kind, &mut data, arena), event.tick, event.id)
            }
            AnyEvent::Cosmetic(event) => {
                (cosmetic::describe(event.kind, &mut data, outward, arena), event.tick, event.id)
            }
        };
        Event { kind, reserved: 0, tick, id: id.into(), data }
    }))
}

/// Takes the events since the last call, in order. They pile up until taken, so a server must take the cosmetic ones too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_drain_events(
    world: World,
    stream: MaybeUninit<Stream>,
    out: *mut List<Event>,
) -> Status {
    world.answer(out, |held| {
        let (stream, world) = (Stream::read("stream", stream)?, &mut held.world);
        let arena = held.results.renew();
        Ok(match stream {
            Stream::All => lend(world.drain_all_events(), held.convention, arena),
            Stream::Gameplay => lend(world.drain_events().map(AnyEvent::Gameplay), held.convention, arena),
            Stream::Cosmetic => {
                lend(world.drain_cosmetic_events().map(AnyEvent::Cosmetic), held.convention, arena)
            }
        })
    })
}

/// One prop's events that have not been taken yet, in order. They stay to be taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_peek_events(world: World, prop: PropId, out: *mut List<Event>) -> Status {
    world.answer(out, |held| {
        Ok(lend(held.world.events_of(sim::PropId(prop)), held.convention, held.results.renew()))
    })
}

/// A kind's name as `sdf run` prints it, such as "hit_accepted"; "unknown" if it is none. It is never freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_event_name(kind: MaybeUninit<EventKind>) -> Text {
    const NAMES: [(EventKind, &std::ffi::CStr); 26] = [
        (EventKind::HitAccepted, c"hit_accepted"),
        (EventKind::HitRejected, c"hit_rejected"),
        (EventKind::Landed, c"landed"),
        (EventKind::StageChanged, c"stage_changed"),
        (EventKind::Destroyed, c"destroyed"),
        (EventKind::Chipped, c"chipped"),
        (EventKind::Reset, c"reset"),
        (EventKind::PhysicsRefused, c"physics_refused"),
        (EventKind::Lost, c"lost"),
        (EventKind::Reaction, c"reaction"),
        (EventKind::Loot, c"loot"),
        (EventKind::BondsBroken, c"bonds_broken"),
        (EventKind::StructureChanged, c"structure_changed"),
        (EventKind::ChunkSettled, c"chunk_settled"),
        (EventKind::Loaded, c"loaded"),
        (EventKind::PieceSpawned, c"piece_spawned"),
        (EventKind::PieceSettled, c"piece_settled"),
        (EventKind::PieceThawed, c"piece_thawed"),
        (EventKind::PieceRemoved, c"piece_removed"),
        (EventKind::PresentationSuppressed, c"presentation_suppressed"),
        (EventKind::Decal, c"decal"),
        (EventKind::DecalRemoved, c"decal_removed"),
        (EventKind::ShardMade, c"shard_made"),
        (EventKind::Cracks, c"cracks"),
        (EventKind::Audio, c"audio"),
        (EventKind::Vfx, c"vfx"),
    ];
    let number = kind.as_ptr().cast::<u32>().read();
    NAMES.iter().find(|(kind, _)| *kind as u32 == number).map_or(c"unknown", |(_, name)| name).as_ptr()
}
