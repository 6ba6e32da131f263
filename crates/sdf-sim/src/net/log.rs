//! Turns what happens in a server's gameplay into entries.

use std::collections::BTreeMap;

use super::entry::{Entry, Reads, Stamp, reads};
use crate::api::Object;
use crate::state::{Change, Gameplay};

#[derive(Clone)]
pub(super) struct Log {
    /// The entries that the server has yet to pass on.
    pub(super) fresh: Vec<Entry>,
    /// That of the last entry.
    stamp: Stamp,
    /// Whether this tick's physics step has been taken.
    stepped: bool,
    /// The objects whose motion is not as the log has told it, each with the last moment at which it was.
    moving: BTreeMap<Object, u64>,
}

impl Log {
    pub(super) fn new(gameplay: &Gameplay) -> Self {
        let stamp = Stamp { tick: gameplay.tick(), stepped: false };
        Self { fresh: Vec::new(), stamp, stepped: false, moving: BTreeMap::new() }
    }

    pub(super) fn moving(&self) -> &BTreeMap<Object, u64> {
        &self.moving
    }

    fn now(&self, gameplay: &Gameplay) -> Stamp {
        Stamp { tick: gameplay.tick(), stepped: self.stepped }
    }

    pub(super) fn note_move(&mut self, object: Object, gameplay: &Gameplay) {
        let moment = self.now(gameplay).moment();
        self.moving.entry(object).or_insert(moment);
    }

    /// Call it after noting the moves of the step.
    pub(super) fn note_step(&mut self) {
        self.stepped = true;
    }

    /// Tells where things have come to rest.
    pub(super) fn end_tick(&mut self, gameplay: &Gameplay) {
        self.stepped = false;
        let rests = |&object: &Object| gameplay.motion_of(object).is_none_or(|(state, _)| state.asleep);
        self.tell_moves(Vec::from_iter(self.moving.keys().copied().filter(rests)), gameplay);
    }

    /// Tells the motion that a change is about to read.
    pub(super) fn prepare_for(&mut self, change: &Change, gameplay: &Gameplay) {
        match reads(change, gameplay) {
            Reads::These(objects) => self.tell_moves(objects, gameplay),
            Reads::All => self.tell_all_moves(gameplay),
        }
    }

    pub(super) fn tell_all_moves(&mut self, gameplay: &Gameplay) {
        self.tell_moves(self.moving.keys().copied().collect(), gameplay);
    }

    fn tell_moves(&mut self, objects: Vec<Object>, gameplay: &Gameplay) {
        let now = self.now(gameplay).moment();
        for object in objects {
            if let Some(since) = self.moving.remove(&object)
                && let Some(entry) = Entry::of_move(gameplay, object, now - since)
            {
                self.write(entry, gameplay);
            }
        }
    }

    pub(super) fn write(&mut self, entry: Entry, gameplay: &Gameplay) {
        self.tell_time(gameplay);
        self.fresh.push(entry);
    }

    pub(super) fn tell_time(&mut self, gameplay: &Gameplay) {
        let now = self.now(gameplay);
        if std::mem::replace(&mut self.stamp, now) != now {
            self.fresh.push(now.entry());
        }
    }
}
