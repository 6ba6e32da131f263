//! What comparing two runs shows, and the version within which they can be compared.

use serde::Serialize;

/// Goes up whenever the same commands could give another hash, or snapshots or updates are laid out anew.
///
/// Peers must have the same. Saves, assets and recordings have format numbers of their own.
pub const SIMULATION_VERSION: u32 = 2;

/// What playing a recording showed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replay {
    /// How many ticks were played.
    pub ticks: u64,
    /// [`World::hash`](crate::World::hash) where it stopped.
    pub hash: u64,
    /// Whether the bytes end within an entry, as after a crash.
    pub cut_short: bool,
    /// That of the world that recorded it. Unless it is [`SIMULATION_VERSION`], nothing was compared.
    pub simulation_version: u32,
    /// How many commands of another simulation version were passed over, because this one refuses them.
    pub refused: u64,
    /// Where it first came out differently, at which it stopped.
    pub difference: Option<Difference>,
}

/// Where a replay parted from its recording, or a [`SyncTest`](crate::SyncTest) from its world.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The tick whose command or step differs.
    pub tick: u64,
    /// The parts of the state that differ, such as `props`; or why a command was refused.
    pub what: String,
}
