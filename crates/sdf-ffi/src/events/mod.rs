//! Events: one struct of a fixed size, whose kind says which member of its union counts.

mod cosmetic;
mod describe;
mod gameplay;
mod record;

use std::mem::MaybeUninit;

use sdf_sim::{self as sim, AnyEvent};

pub use cosmetic::*;
pub use gameplay::*;
pub use record::*;

use crate::enums::Choice;
use crate::results::Arena;
use crate::{List, NewsStatus, PropId, Status, Stream, Text, World};

fn lend(events: impl Iterator<Item = AnyEvent>, convention: sim::Convention, arena: &Arena) -> List<Event> {
    arena.list(events.map(|event| lend_one(event, convention, arena)))
}

fn lend_one(event: AnyEvent, convention: sim::Convention, arena: &Arena) -> Event {
    let (outward, mut data) = (convention.to_host(), EventData { reserved: [0; _] });
    let (kind, tick, id) = match outward.convert(event) {
        AnyEvent::Gameplay(event) => (describe::gameplay(event.kind, &mut data, arena), event.tick, event.id),
        AnyEvent::Cosmetic(event) => {
            (describe::cosmetic(event.kind, &mut data, outward, arena), event.tick, event.id)
        }
    };
    Event { kind, reserved: 0, tick, id: id.into(), data }
}

/// Takes the events since the last call, in order. A stream that is full drops those that are over ten seconds old.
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

/// What has become of a gameplay event.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct News {
    /// Each event is first new, and later either undone or confirmed.
    pub status: NewsStatus,
    pub reserved: [u32; 3],
    pub event: Event,
}

/// Takes what has become of gameplay's events since the last call: which are undone, new and confirmed, in that order.
///
/// Call it once a frame, when the ticks of a rollback have been simulated again. It is a stream of its own, which starts
/// at the first call of this or of `sdf_confirm`. From then on no tick repeats its sounds and effects either.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_drain_news(world: World, out: *mut List<News>) -> Status {
    world.answer(out, |held| {
        let arena = held.results.renew();
        Ok(arena.list(held.world.drain_news().map(|news| News {
            status: news.status.into(),
            reserved: [0; 3],
            event: lend_one(AnyEvent::Gameplay(news.event), held.convention, arena),
        })))
    })
}

/// Promises that no snapshot from before `tick` will be restored. The events before it become confirmed news.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_confirm(world: World, tick: u64) -> Status {
    world.call(|held| Ok(held.world.confirm(tick)?))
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
    const NAMES: [(EventKind, &std::ffi::CStr); 29] = [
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
        (EventKind::Bumped, c"bumped"),
        (EventKind::Unsupported, c"unsupported"),
        (EventKind::PieceSpawned, c"piece_spawned"),
        (EventKind::PieceSettled, c"piece_settled"),
        (EventKind::PieceThawed, c"piece_thawed"),
        (EventKind::PieceRemoved, c"piece_removed"),
        (EventKind::PresentationSuppressed, c"presentation_suppressed"),
        (EventKind::Decal, c"decal"),
        (EventKind::DecalRemoved, c"decal_removed"),
        (EventKind::ShardMade, c"shard_made"),
        (EventKind::Cracks, c"cracks"),
        (EventKind::PieceShrinking, c"piece_shrinking"),
        (EventKind::Audio, c"audio"),
        (EventKind::Vfx, c"vfx"),
    ];
    let number = kind.as_ptr().cast::<u32>().read();
    NAMES.iter().find(|(kind, _)| *kind as u32 == number).map_or(c"unknown", |(_, name)| name).as_ptr()
}
