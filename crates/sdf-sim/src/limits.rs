//! How much one world holds. `docs/limits.md` lists every limit.

/// The most props in one world. The same limit holds for host bodies, and for level shapes.
pub const MAX_PROPS: usize = 1_000_000;
/// The most triangles, or points, of one shape of the level or a body.
pub(crate) const MAX_TRIANGLES: usize = 10_000_000;
