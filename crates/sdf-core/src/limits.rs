//! The limits on input that more than one crate names. `docs/limits.md` lists them all.

use crate::{Code, Error, Result};

/// The largest coordinate or size, in metres. Out there `f32` resolves only 8 mm.
pub const MAX_COORDINATE: f32 = 1.0e5;
/// The most entries in a list of a profile, a hit, a probe or a prop.
pub const MAX_LIST: usize = 1024;
/// The longest name or tag, in bytes.
pub const MAX_NAME: usize = 1024;

/// Refuses a `count` of `things` that is past `limit`, and names the limit.
pub fn at_most(count: usize, limit: usize, things: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(Error::new(Code::Unsupported, format!("{count} {things} are past the limit of {limit}")))
}
