//! Collecting what has happened.

use sdf_core::PropId;

use super::facade::World;
use crate::api::{AnyEvent, CosmeticEvent, Event, Moved};

impl World {
    /// Takes the gameplay events since the last call, in order. They pile up until taken.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + use<> {
        self.journal.outbox.take_events()
    }

    /// Takes the cosmetic events since the last call, in order. They pile up until taken.
    pub fn drain_cosmetic_events(&mut self) -> impl Iterator<Item = CosmeticEvent> + use<> {
        self.journal.outbox.take_cosmetic_events()
    }

    /// Takes the events of both streams, in the order in which they happened.
    pub fn drain_all_events(&mut self) -> impl Iterator<Item = AnyEvent> + use<> {
        self.journal.outbox.take_all_events().into_iter()
    }

    /// One prop's events of both streams that have not been taken yet, in order. They stay to be taken.
    pub fn events_of(&self, prop: PropId) -> impl Iterator<Item = AnyEvent> + use<> {
        self.journal.outbox.events_of(prop).into_iter()
    }

    /// Takes the latest move of everything that moved since the last call.
    pub fn drain_moved(&mut self) -> impl Iterator<Item = Moved> + use<> {
        std::mem::take(&mut self.journal.outbox.moved).into_values().chain(self.observers.debris.take_moves())
    }
}
