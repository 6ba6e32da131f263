//! Gameplay events as a host that rolls back needs them.

use serde::Serialize;

use super::convention::{Conversion, Convert};
use super::event::Event;

/// What has become of a gameplay event. See [`World::drain_news`](crate::World::drain_news).
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct News {
    /// Each event is first new, and later either undone or confirmed.
    pub status: NewsStatus,
    /// The event.
    pub event: Event,
}

/// How a gameplay event stands. There will never be a fourth way.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NewsStatus {
    /// It has happened, as far as this peer knows. Show it.
    New,
    /// A rollback took it back, and it did not happen again. Stop showing it.
    Undone,
    /// No rollback can take it back. Give its loot.
    Confirmed,
}

impl Convert for News {
    fn convert_by(&mut self, by: Conversion) {
        self.event.convert_by(by);
    }
}
