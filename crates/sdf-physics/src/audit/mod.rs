//! Checks Rapier's part of a packed space before Rapier reads it.
//!
//! Rapier trusts its own lists: a wrong index in one can panic, loop for ever, or reach outside of memory. Its fields are
//! private, so the bytes are first read into copies of its structs, which must match this version of it field for
//! field. A number that must be in some range has a type that refuses any other. What is left is to check that the
//! lists agree with each other, and each file here does that for one of Rapier's parts.

mod arena;
mod bodies;
mod contacts;
mod graph;
mod islands;
mod numbers;
mod tree;

use serde::Deserialize;

use self::bodies::{Bodies, Colliders, Sets};
use self::contacts::NarrowPhase;
use self::islands::Islands;
use self::tree::BroadPhase;

#[derive(Deserialize)]
struct Memory {
    islands: Islands,
    broad_phase: BroadPhase,
    narrow_phase: NarrowPhase,
    bodies: Bodies,
    colliders: Colliders,
}

/// Whether these bytes are a state that Rapier could be in, as this crate uses it, between two steps.
pub(crate) fn is_sound(bytes: &[u8]) -> bool {
    let Ok(Memory { islands, broad_phase, narrow_phase, bodies, colliders }) = postcard::from_bytes(bytes)
    else {
        return false;
    };
    // Each check relies on those before it.
    Sets::checked(&bodies, &colliders).is_some_and(|sets| {
        broad_phase.is_sound(&sets) && narrow_phase.is_sound(&sets) && islands.is_sound(&sets, &narrow_phase)
    })
}

#[cfg(test)]
mod tests;
