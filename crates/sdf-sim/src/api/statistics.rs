//! How full the budgets are, and what they have cost. None of it is in either hash.

use serde::Serialize;

/// Totals run from the last [`World::reset_statistics`](crate::World::reset_statistics).
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// Pieces, and the breaks that show them.
    pub debris: DebrisStatistics,
    /// Sounds.
    pub audio: RequestStatistics,
    /// Visual effects.
    pub vfx: RequestStatistics,
    /// Marks.
    pub decals: DecalStatistics,
    /// Events that were dropped because their stream was full, and had not been taken for ten seconds.
    pub dropped_events: u64,
}

/// Pieces, and the breaks that show them.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DebrisStatistics {
    /// Pieces in motion now.
    pub live: u32,
    /// Frozen pieces now.
    pub settled: u32,
    /// The most that were in motion at once.
    pub peak_live: u32,
    /// Pieces that came loose.
    pub spawned: u64,
    /// Those that the budget of colliding pieces has made pass through other debris for a time.
    pub spawned_alone: u64,
    /// Pieces in motion that a budget removed.
    pub evicted_live: u64,
    /// Frozen pieces that a budget removed.
    pub evicted_settled: u64,
    /// Pieces that left the world.
    pub lost: u64,
    /// Breaks that showed pieces.
    pub presentations: u64,
    /// Breaks that would have, but for the budget.
    pub presentations_suppressed: u64,
    /// Breaks that have shown pieces since the last step ended.
    pub presentations_this_tick: u32,
}

/// Requests for sounds, or for visual effects.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RequestStatistics {
    /// Requests sent.
    pub requests: u64,
    /// Those marked for built-in playback.
    pub built_in_attempts: u64,
    /// Those that would have been, but for the budget.
    pub built_in_suppressed: u64,
    /// Those marked for built-in playback since the last step ended.
    pub built_in_attempts_this_tick: u32,
}

/// Marks.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DecalStatistics {
    /// Marks on props now.
    pub active: u32,
    /// Marks made.
    pub requests: u64,
    /// Marks removed by the budget, or by a prop's own limit.
    pub evicted: u64,
}
