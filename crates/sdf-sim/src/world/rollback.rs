//! Taking gameplay back to an earlier tick, while debris stays in the present.

use sdf_core::{Code, Error, Result};

use super::facade::World;
use super::recording::Recorder;
use crate::api::Authority;
use crate::net::{Joining, Server, UpdateCursor};
use crate::state::{Bookmark, Gameplay};

/// An exact copy of a world's gameplay, which shares its assets. For a copy with debris, clone the world.
#[derive(Clone)]
pub struct Snapshot {
    gameplay: Gameplay,
    recorder: Option<Recorder>,
    events: Bookmark,
    /// If it is a server's.
    cursor: Option<UpdateCursor>,
}

impl Snapshot {
    /// [`World::tick`] when it was taken.
    pub fn tick(&self) -> u64 {
        self.gameplay.tick()
    }

    /// [`World::hash`] when it was taken.
    pub fn hash(&self) -> u64 {
        self.gameplay.hash()
    }

    /// Bytes for [`World::join`], on any platform. They serve one [`SIMULATION_VERSION`](crate::SIMULATION_VERSION),
    /// so never store them.
    ///
    /// Assets are left out.
    pub fn to_bytes(&self) -> Vec<u8> {
        Joining::new(&self.gameplay, self.cursor, true).to_bytes()
    }

    /// The same without the level's shapes, for a peer that adds those itself first.
    pub fn to_bytes_without_level(&self) -> Vec<u8> {
        Joining::new(&self.gameplay, self.cursor, false).to_bytes()
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Snapshot").field("tick", &self.tick()).finish_non_exhaustive()
    }
}

impl World {
    /// Gameplay as it is now, for [`World::restore`] or for a peer that joins. A client's is of use for neither.
    pub fn snapshot(&self) -> Snapshot {
        let cursor = self.observers.server.as_ref().map(Server::cursor);
        let events = self.journal.outbox.bookmark(self.tick());
        Snapshot { gameplay: self.gameplay.clone(), recorder: self.recorder.clone(), events, cursor }
    }

    /// Puts gameplay back as it was. Assets that have been added since stay, and untaken events of the ticks since go.
    ///
    /// Debris stands still until gameplay is on the same tick again. A break that happens again meanwhile keeps the
    /// pieces that it has, and one that does not loses them at the next step after that.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        if self.settings().authority != Authority::Peer
            || snapshot.gameplay.settings().authority == Authority::Client
        {
            return Err(Error::new(
                Code::WrongState,
                "a server and its clients cannot roll back; load a save",
            ));
        }
        if self.settings().shared() != snapshot.gameplay.settings().shared() {
            return Err(Error::new(Code::WrongState, "the snapshot is of a world with other settings"));
        }
        if self.recorder.is_some() && snapshot.recorder.is_none() {
            let message = "this world keeps a recording, and the snapshot is of one that does not, so nothing leads to it";
            return Err(Error::new(Code::WrongState, message));
        }
        let confirmed = self.journal.outbox.confirmed();
        if snapshot.tick() < confirmed {
            let message = format!(
                "the snapshot is of tick {}, and tick {confirmed} has been confirmed",
                snapshot.tick()
            );
            return Err(Error::new(Code::WrongState, message));
        }
        let Self { gameplay, journal, observers, .. } = self;
        journal.outbox.rewind(&snapshot.events);
        let abandoned = gameplay.replace(snapshot.gameplay.clone(), &mut journal.outbox);
        let later_assets = gameplay.add_assets_of(&abandoned);
        observers.debris.rewind(&abandoned, gameplay);
        observers.effects.rewind(&abandoned, gameplay);

        if let (Some(own), Some(then)) = (&mut self.recorder, &snapshot.recorder) {
            own.go_back_to(then);
            // A replay keeps every asset that was added, but may now pass a removal that this world has outlived.
            if own.has_removals {
                later_assets.into_iter().for_each(|id| self.record_asset(id));
            }
        }
        Ok(())
    }
}
