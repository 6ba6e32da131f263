//! How full the budgets are, and what they have cost.

use crate::memory::Growing;
use crate::{AudioRequest, Status, VfxRequest, World};

/// Totals run from the last `sdf_reset_statistics`. None of it is in either hash.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Statistics {
    pub struct_size: u32,
    /// Pieces in motion now.
    pub live_pieces: u32,
    /// Frozen pieces now.
    pub settled_pieces: u32,
    /// The most that were in motion at once.
    pub peak_live_pieces: u32,
    pub spawned_pieces: u64,
    /// Those that came loose past the budget of colliding pieces, and so pass through other debris.
    pub spawned_alone_pieces: u64,
    /// Pieces in motion that a budget removed.
    pub evicted_live_pieces: u64,
    /// Frozen pieces that a budget removed.
    pub evicted_settled_pieces: u64,
    /// Pieces that left the world.
    pub lost_pieces: u64,
    /// Breaks that showed pieces.
    pub presentations: u64,
    /// Breaks that would have, but for the budget.
    pub presentations_suppressed: u64,
    pub audio_requests: u64,
    /// Those marked for playback.
    pub audio_attempts: u64,
    /// Those that would have been, but for the budget.
    pub audio_suppressed: u64,
    pub vfx_requests: u64,
    pub vfx_attempts: u64,
    pub vfx_suppressed: u64,
    pub decal_requests: u64,
    /// Marks removed by the budget, or by a prop's own limit.
    pub evicted_decals: u64,
    /// Marks on props now.
    pub active_decals: u32,
    /// This and the next two count from the end of the last step.
    pub presentations_this_tick: u32,
    pub audio_attempts_this_tick: u32,
    pub vfx_attempts_this_tick: u32,
    /// Events that were dropped because their stream was full, and had not been taken for ten seconds.
    pub dropped_events: u64,
}

impl Growing for Statistics {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, dropped_events);
}

/// How full the budgets are, and what they have cost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_statistics(world: World, out: *mut Statistics) -> Status {
    world.fill(out, |held| {
        let sdf_sim::Statistics { debris, audio, vfx, decals, dropped_events, .. } = held.world.statistics();
        Ok(Statistics {
            struct_size: 0,
            live_pieces: debris.live,
            settled_pieces: debris.settled,
            peak_live_pieces: debris.peak_live,
            spawned_pieces: debris.spawned,
            spawned_alone_pieces: debris.spawned_alone,
            evicted_live_pieces: debris.evicted_live,
            evicted_settled_pieces: debris.evicted_settled,
            lost_pieces: debris.lost,
            presentations: debris.presentations,
            presentations_suppressed: debris.presentations_suppressed,
            audio_requests: audio.requests,
            audio_attempts: audio.built_in_attempts,
            audio_suppressed: audio.built_in_suppressed,
            vfx_requests: vfx.requests,
            vfx_attempts: vfx.built_in_attempts,
            vfx_suppressed: vfx.built_in_suppressed,
            decal_requests: decals.requests,
            evicted_decals: decals.evicted,
            active_decals: decals.active,
            presentations_this_tick: debris.presentations_this_tick,
            audio_attempts_this_tick: audio.built_in_attempts_this_tick,
            vfx_attempts_this_tick: vfx.built_in_attempts_this_tick,
            dropped_events,
        })
    })
}

/// Clears the totals. Pieces, marks and this tick's share of each budget stay as they are.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_reset_statistics(world: World) -> Status {
    world.call(|held| {
        held.world.reset_statistics();
        Ok(())
    })
}

/// The latest requests, for a debug display.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LastRequests {
    pub struct_size: u32,
    pub audio_or_null: *const AudioRequest,
    pub vfx_or_null: *const VfxRequest,
}

impl Growing for LastRequests {}

/// The latest request for a sound, and that for a visual effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_last_requests(world: World, out: *mut LastRequests) -> Status {
    world.fill(out, |held| {
        let (outward, arena) = (held.convention.to_host(), held.results.renew());
        let audio = outward.convert(held.world.last_audio_request().cloned());
        let vfx = outward.convert(held.world.last_vfx_request().cloned());
        Ok(LastRequests {
            struct_size: 0,
            audio_or_null: arena.one_or_null(audio.map(|audio| AudioRequest::new(&audio, arena))),
            vfx_or_null: arena.one_or_null(vfx.map(|vfx| VfxRequest::new(&vfx, arena))),
        })
    })
}
