//! How much one world holds. `docs/limits.md` lists every limit.

use sdf_core::Result;
use sdf_core::limits::at_most;

/// The most props in one world. The same limit holds for host bodies, and for level shapes.
pub const MAX_PROPS: usize = 1_000_000;
/// The most that a world's limit on chunks can be.
pub(super) const MAX_CHUNKS: u32 = 65_536;
/// The most threads that step one world.
pub(super) const MAX_THREADS: u32 = 64;
/// The most triangles, or points, of one shape of the level or a body.
const MAX_TRIANGLES: usize = 10_000_000;
/// Counters that were read from bytes stay below this, so that counting on cannot overflow.
pub(crate) const MAX_COUNT: u32 = u32::MAX / 2;
/// The same for a tick.
pub(crate) const MAX_TICK: u64 = u64::MAX / 2;

/// Refuses a shape, at the field `place`, that has too many points or triangles.
pub(crate) fn check_shape_size(place: &str, count: usize, things: &str) -> Result<()> {
    at_most(count, MAX_TRIANGLES, things).map_err(|error| error.at(place))
}
