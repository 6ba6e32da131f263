//! Collecting what has happened.

use sdf_core::{Error, PropId, Result};

use super::facade::World;
use crate::api::{AnyEvent, Authority, CosmeticEvent, Event, Moved, News};

impl World {
    /// Takes the gameplay events since the last call, in order. A [full](crate::Statistics::dropped_events) stream drops old ones.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + use<> {
        self.journal.outbox.take_events()
    }

    /// Takes the cosmetic events since the last call, in order. A [full](crate::Statistics::dropped_events) stream drops old ones.
    pub fn drain_cosmetic_events(&mut self) -> impl Iterator<Item = CosmeticEvent> + use<> {
        self.journal.outbox.take_cosmetic_events()
    }

    /// Takes the events of both streams, in the order in which they happened.
    pub fn drain_all_events(&mut self) -> impl Iterator<Item = AnyEvent> + use<> {
        self.journal.outbox.take_all_events().into_iter()
    }

    /// Takes what has become of gameplay's events since the last call: which are undone, new and confirmed, in that order.
    ///
    /// Call it once a frame, when the ticks of a rollback have been simulated again. An event that happens again is no
    /// news. It is a stream of its own, which starts at the first call of this or of [`World::confirm`] with the events
    /// not yet taken. From then on a tick that is simulated again does not repeat its sounds and effects either.
    pub fn drain_news(&mut self) -> impl Iterator<Item = News> + use<> {
        // A server and its clients never roll back.
        if self.settings().authority != Authority::Peer {
            self.journal.outbox.confirm(u64::MAX);
        }
        // The host is done with simulating again, so what has not happened again by now is undone.
        self.observers.effects.catch_up(&self.gameplay, &mut self.journal.outbox);
        self.journal.outbox.take_news().into_iter()
    }

    /// Promises that no snapshot from before `tick` will be restored. The events before it become confirmed news.
    pub fn confirm(&mut self, tick: u64) -> Result<()> {
        if tick > self.tick() {
            return Err(Error::value(
                "tick",
                format!("is {tick}, and the world has only reached {}", self.tick()),
            ));
        }
        self.journal.outbox.confirm(tick);
        Ok(())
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
