//! Collecting what has happened.

use sdf_core::PropId;

use super::facade::World;
use crate::api::{AnyEvent, CosmeticEvent, Event, Moved};
use crate::state::interleave;

impl World {
    /// Takes the gameplay events since the last call, in order. They pile up until taken.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + use<> {
        std::mem::take(&mut self.journal.outbox.events).into_iter().map(|(_, event)| event)
    }

    /// Takes the cosmetic events since the last call, in order. They pile up until taken.
    pub fn drain_cosmetic_events(&mut self) -> impl Iterator<Item = CosmeticEvent> + use<> {
        std::mem::take(&mut self.journal.outbox.cosmetic).into_iter().map(|(_, event)| event)
    }

    /// Takes the events of both streams, in the order in which they happened.
    pub fn drain_all_events(&mut self) -> impl Iterator<Item = AnyEvent> + use<> {
        let outbox = &mut self.journal.outbox;
        interleave(std::mem::take(&mut outbox.events), std::mem::take(&mut outbox.cosmetic)).into_iter()
    }

    /// One prop's events of both streams that have not been taken yet, in order. They stay to be taken.
    pub fn events_of(&self, prop: PropId) -> impl Iterator<Item = AnyEvent> + use<> {
        let outbox = &self.journal.outbox;
        let gameplay = outbox.events.iter().filter(|(_, event)| event.id.prop == prop).cloned();
        interleave(gameplay, outbox.cosmetic.iter().filter(|(_, event)| event.id.prop == prop).cloned())
            .into_iter()
    }

    /// Takes the latest move of everything that moved since the last call.
    pub fn drain_moved(&mut self) -> impl Iterator<Item = Moved> + use<> {
        std::mem::take(&mut self.journal.outbox.moved).into_values()
    }
}
