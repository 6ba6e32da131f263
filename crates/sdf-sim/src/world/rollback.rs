//! Taking gameplay back to an earlier tick, while debris stays in the present.

use std::collections::BTreeMap;

use sdf_core::{Code, Error, Result};

use crate::gameplay::Gameplay;
use crate::stored::{Joining, Place, Recorder};
use crate::{Authority, Object, World};

/// An exact copy of a world's gameplay, which shares its assets. For a copy with debris, clone the world.
#[derive(Clone)]
pub struct Snapshot {
    gameplay: Gameplay,
    recorder: Option<Recorder>,
    place: Option<Place>,
}

impl Snapshot {
    /// [`World::tick`] when it was taken.
    pub fn tick(&self) -> u64 {
        self.gameplay.tick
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
        self.encode(true)
    }

    /// The same without the level's shapes, for a peer that adds those itself first.
    pub fn to_bytes_without_level(&self) -> Vec<u8> {
        self.encode(false)
    }

    fn encode(&self, level: bool) -> Vec<u8> {
        let (settings, gameplay) = (self.gameplay.settings.shared(), self.gameplay.pack(level));
        let from_client = self.gameplay.settings.authority == Authority::Client;
        Joining { settings, from_client, hash: self.hash(), place: self.place, gameplay }.to_bytes()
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
        Snapshot { gameplay: self.gameplay.clone(), recorder: self.recorder.clone(), place: self.place() }
    }

    /// Puts gameplay back as it was, with its assets and its recording.
    ///
    /// Debris stands still until gameplay is on the same tick again. A break that happens again meanwhile keeps the
    /// pieces that it has, and one that does not loses them at the next step after that.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        if self.settings().authority != Authority::Peer
            || snapshot.gameplay.settings.authority == Authority::Client
        {
            return Err(Error::new(
                Code::WrongState,
                "a server and its clients cannot roll back; load a save",
            ));
        }
        if self.settings().shared() != snapshot.gameplay.settings.shared() {
            return Err(Error::new(Code::WrongState, "the snapshot is of a world with other settings"));
        }
        let abandoned = self.replace_gameplay(snapshot.gameplay.clone());
        self.recorder = snapshot.recorder.clone();
        self.debris.rewind(&abandoned, &self.gameplay);
        Ok(())
    }

    /// Keeps this world's own settings, and reports each pose that changes. Returns what was replaced.
    pub(super) fn replace_gameplay(&mut self, gameplay: Gameplay) -> Gameplay {
        let abandoned = std::mem::replace(&mut self.gameplay, gameplay);
        self.gameplay.settings = abandoned.settings.clone();
        let (mut shown, outbox) =
            (BTreeMap::from_iter(abandoned.poses_unlike(&self.gameplay)), &mut self.journal.outbox);
        for (object, pose) in self.gameplay.poses_unlike(&abandoned) {
            if shown.remove(&object) != Some(pose) {
                outbox.report_move(object, pose, pose);
            }
        }
        shown.keys().for_each(|gone: &Object| _ = outbox.moved.remove(gone));
        abandoned
    }
}
