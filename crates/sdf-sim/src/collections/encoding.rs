//! Values as bytes, and as hashes of those bytes.

use serde::Serialize;
use xxhash_rust::xxh64::xxh64;

/// The compact form in which values are hashed and sent, the same on every platform.
pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("plain lists and numbers always encode")
}

/// A hash of any serializable value, the same on every platform.
pub(crate) fn digest(value: &impl Serialize) -> u64 {
    // Most values fit on the stack, which saves an allocation for each body that moves in a tick.
    match postcard::to_slice(value, &mut [0; 256]) {
        Ok(bytes) => xxh64(bytes, 0),
        Err(_) => xxh64(&encode(value), 0),
    }
}
