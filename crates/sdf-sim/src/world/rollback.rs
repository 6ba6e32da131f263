//! Taking gameplay back to an earlier tick, while debris stays in the present.

use std::collections::BTreeMap;

use sdf_core::{Code, Error, Result};

use crate::gameplay::Gameplay;
use crate::stored::Recorder;
use crate::{Object, Settings, World};

/// An exact copy of a world's gameplay, which shares its assets. For a copy with debris, clone the world.
#[derive(Clone)]
pub struct Snapshot {
    gameplay: Gameplay,
    recorder: Option<Recorder>,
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
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Snapshot").field("tick", &self.tick()).finish_non_exhaustive()
    }
}

impl World {
    /// Gameplay as it is now, for [`World::restore`].
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { gameplay: self.gameplay.clone(), recorder: self.recorder.clone() }
    }

    /// Puts gameplay back as it was, with its assets and its recording.
    ///
    /// Debris stands still until gameplay is on the same tick again. A break that happens again meanwhile keeps the
    /// pieces that it has, and one that does not loses them at the next step after that.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let own = self.gameplay.settings.clone();
        if own
            != (Settings {
                debris: own.debris,
                budgets: own.budgets.clone(),
                ..snapshot.gameplay.settings.clone()
            })
        {
            return Err(Error::new(Code::WrongState, "the snapshot is of a world with other settings"));
        }
        let abandoned = std::mem::replace(&mut self.gameplay, snapshot.gameplay.clone());
        (self.gameplay.settings, self.recorder) = (own, snapshot.recorder.clone());
        self.debris.rewind(&abandoned, &self.gameplay);
        let (mut shown, outbox) = (BTreeMap::from_iter(abandoned.poses()), &mut self.journal.outbox);
        for (object, pose) in self.gameplay.poses() {
            if shown.remove(&object) != Some(pose) {
                outbox.report_move(object, pose, pose);
            }
        }
        shown.keys().for_each(|gone: &Object| _ = outbox.moved.remove(gone));
        Ok(())
    }
}
