//! Saves, recordings and snapshots.

use sdf_sim as sim;

use crate::commands::prop_ids;
use crate::handles::{Handle, impl_handle};
use crate::memory::{Growing, answer, fill, slice};
use crate::results::Results;
use crate::status::Fault;
use crate::{Bool, List, Optional, PropId, Snapshot, Status, World};

/// What play has done to every prop, unloaded ones included. Without `poses`, whole props load where they were placed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_save(world: World, poses: Bool, out: *mut List<u8>) -> Status {
    world.answer(out, |held| Ok(held.results.renew().copy(&held.world.save(keep(poses)).to_bytes())))
}

/// The same for some props alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_save_region(
    world: World,
    props: *const PropId,
    props_count: usize,
    poses: Bool,
    out: *mut List<u8>,
) -> Status {
    world.answer(out, |held| {
        let save = held.world.save_region(&prop_ids(props, props_count)?, keep(poses))?;
        Ok(held.results.renew().copy(&save.to_bytes()))
    })
}

/// What a load could not match. All else was loaded.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LoadReport {
    pub struct_size: u32,
    /// Props that the save has damage for, and the world does not have.
    pub missing: List<u64>,
    /// Props whose pieces have changed since. Their cracks, worn bonds and standing pieces were left out.
    pub changed: List<u64>,
}

impl Growing for LoadReport {}

/// Puts props in their saved state, with no effects and no loot. Spawn them first: a save holds only their damage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_load(
    world: World,
    bytes: *const u8,
    bytes_count: usize,
    out: *mut LoadReport,
) -> Status {
    world.fill(out, |held| {
        let report = held.edit().load(&sim::Save::from_bytes(slice("bytes", bytes, bytes_count)?)?)?;
        let arena = held.results.renew();
        let [missing, changed] =
            [report.missing, report.changed].map(|ids| arena.list(ids.iter().map(|id| id.0)));
        Ok(LoadReport { struct_size: 0, missing, changed })
    })
}

/// The recording from byte `start` on. To outlive a crash, append to a file each frame, passing its length so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_recording(world: World, start: u64, out: *mut List<u8>) -> Status {
    world.answer(out, |held| {
        let bytes = held.world.recording(start.try_into().unwrap_or(usize::MAX));
        let bytes =
            bytes.ok_or_else(|| Fault::new(Status::WrongState, "this world was made without `record`"))?;
        Ok(held.results.renew().copy(&bytes))
    })
}

/// What playing a recording showed.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Replay {
    pub struct_size: u32,
    /// Whether the bytes end within an entry, as after a crash.
    pub cut_short: Bool,
    /// That of the world that recorded it. Unless it is this library's, nothing was compared.
    pub simulation_version: u32,
    /// How many ticks were played.
    pub ticks: u64,
    /// The gameplay hash where it stopped.
    pub hash: u64,
    /// The tick that first came out differently. `sdf replay` says which part of the state did.
    pub first_difference: Optional<u64>,
    /// How many commands of another simulation version were passed over, because this one refuses them.
    pub refused: u64,
}

impl Growing for Replay {}

/// Plays a recording without debris, and compares every tick's hash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_replay(bytes: *const u8, bytes_count: usize, out: *mut Replay) -> Status {
    fill(out, || {
        let sim::Replay { ticks, hash, cut_short, difference, simulation_version, refused, .. } =
            sim::replay(slice("bytes", bytes, bytes_count)?)?;
        let first_difference = difference.map(|difference| difference.tick).into();
        Ok(Replay {
            struct_size: 0,
            cut_short: cut_short.into(),
            simulation_version,
            ticks,
            hash,
            first_difference,
            refused,
        })
    })
}

pub(crate) struct HeldSnapshot {
    pub(crate) snapshot: sim::Snapshot,
    pub(crate) results: Results,
}

impl_handle!(Snapshot holds HeldSnapshot, "snapshot");

/// Gameplay as it is now, for rollback or for a peer that joins.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_take_snapshot(world: World, out: *mut Snapshot) -> Status {
    world.answer(out, |held| {
        Ok(Snapshot::hold(HeldSnapshot { snapshot: held.world.snapshot(), results: Results::default() }))
    })
}

/// Puts gameplay back as it was. Debris stands still until gameplay is on the same tick again.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_restore(world: World, snapshot: Snapshot) -> Status {
    world.call(|held| snapshot.with(|taken| Ok(held.edit().restore(&taken.snapshot)?)))
}

/// The world's tick when the snapshot was taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_snapshot_tick(snapshot: Snapshot, out: *mut u64) -> Status {
    answer(out, || snapshot.with(|held| Ok(held.snapshot.tick())))
}

/// The world's hash when the snapshot was taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_snapshot_hash(snapshot: Snapshot, out: *mut u64) -> Status {
    answer(out, || snapshot.with(|held| Ok(held.snapshot.hash())))
}

/// Frees a snapshot. A handle of zero is let pass.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_destroy_snapshot(snapshot: Snapshot) -> Status {
    snapshot.destroy()
}

fn keep(poses: Bool) -> sdf_sim::Keep {
    if poses.get() { sdf_sim::Keep::DamageAndPoses } else { sdf_sim::Keep::Damage }
}
