//! Late join and server-led play. Transport is the host's.

use crate::handles::Handle;
use crate::memory::{answer, answer_if_asked, slice};
use crate::{Bool, List, Snapshot, Status, World};

/// Peers can play together if this is the same, whichever language each is written in.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_simulation_version() -> u32 {
    sdf_sim::SIMULATION_VERSION
}

/// Bytes for a late peer's `sdf_join`. Only the same simulation version reads them, so never store them.
///
/// Assets are left out. So are the level's shapes unless `level` is set: the peer then adds them itself first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_snapshot_bytes(
    snapshot: Snapshot,
    level: Bool,
    out: *mut List<u8>,
) -> Status {
    let encode =
        if level.get() { sdf_sim::Snapshot::to_bytes } else { sdf_sim::Snapshot::to_bytes_without_level };
    answer(out, || snapshot.with(|held| Ok(held.results.renew().copy(&encode(&held.snapshot)))))
}

/// Becomes the world whose snapshot these bytes are. It needs the same settings and assets.
///
/// No earlier event is sent again: read the props and pieces for what to draw. Bytes that are damaged, or that
/// hold a state that play could not reach, are refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_join(world: World, bytes: *const u8, bytes_count: usize) -> Status {
    world.call(|held| Ok(held.edit().join(slice("bytes", bytes, bytes_count)?)?))
}

/// On a server: all that has changed since the last call, for every client's `sdf_follow`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_take_update(world: World, out: *mut List<u8>) -> Status {
    world.answer(out, |held| {
        let update = held.edit().take_update()?;
        Ok(held.results.renew().copy(&update))
    })
}

/// On a client: takes in one of its server's updates, in any order. Gives how many now wait for an earlier one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_follow(
    world: World,
    bytes: *const u8,
    bytes_count: usize,
    out_or_null: *mut u32,
) -> Status {
    answer_if_asked(out_or_null, || {
        world.with(|held| Ok(held.edit().follow(slice("bytes", bytes, bytes_count)?)?))
    })
}
