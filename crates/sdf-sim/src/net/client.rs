//! How a client puts its server's updates in order, and takes them in without running a rule.

use std::collections::BTreeMap;

use sdf_core::{Code, Error, Result};
use sdf_physics::BodyState;

use super::update::{Entry, Update, UpdateCursor};
use crate::prototype::Catalog;
use crate::state::{Change, Context, Gameplay, Journal, Observer};

/// A client keeps at most this many updates that came before their turn: over a minute's worth at 60 a second.
const MAX_EARLY: usize = 4096;

#[derive(Clone)]
pub(crate) struct Client {
    cursor: UpdateCursor,
    /// Whether it has joined, and has not gone astray since.
    following: bool,
    /// The updates that have yet to be taken in, by number.
    queue: BTreeMap<u64, Update>,
}

impl Client {
    pub(crate) fn new(gameplay: &Gameplay) -> Self {
        let cursor = UpdateCursor { next: 0, start: gameplay.hash(), entries: 0 };
        Self { cursor, following: false, queue: BTreeMap::new() }
    }

    pub(crate) fn is_following(&self) -> bool {
        self.following
    }

    /// How many updates wait for an earlier one, or for a join.
    pub(crate) fn waiting(&self) -> u32 {
        self.queue.len() as u32
    }

    /// Goes on from a snapshot, which has all that the updates before `cursor` had.
    pub(crate) fn join(&mut self, cursor: UpdateCursor) {
        self.queue = self.queue.split_off(&cursor.next);
        self.cursor = cursor;
        self.following = true;
    }

    /// Keeps an update until its turn, unless that is past.
    pub(crate) fn receive(&mut self, update: Update, catalog: &Catalog) -> Result<()> {
        let next = self.cursor.next;
        // A client that is not following may yet join by an earlier snapshot.
        if self.following && update.number < next {
            return Ok(());
        }
        // Found now, a missing asset can be added and the update given again. Partway through, it would be too late.
        for change in update.changes() {
            let asset = match change {
                Change::Spawned(spawned) => Some(spawned.def.asset),
                Change::ProfileSet(set) => Some(set.asset),
                Change::Broke(broke) => broke.plan.into,
                Change::Loaded(loaded) => loaded.state.as_ref().and_then(|saved| saved.damage.as_ref()?.into),
                _ => None,
            };
            if let Some(asset) = asset {
                catalog.get(asset)?;
            }
        }
        if update.number > next && self.queue.len() >= MAX_EARLY && !self.queue.contains_key(&update.number) {
            let message = format!("{MAX_EARLY} updates wait for update {next}; send it again, or join again");
            return Err(Error::new(Code::OutOfSync, message));
        }
        self.queue.insert(update.number, update);
        Ok(())
    }

    /// Passes the entries of each update whose turn has come to `replay`, which returns the hash that they led to, or
    /// `None` if one of them could not be taken in. After an error the client must join again.
    pub(crate) fn take_due(&mut self, mut replay: impl FnMut(Vec<Entry>) -> Option<u64>) -> Result<()> {
        while self.following
            && let Some(update) = self.queue.remove(&self.cursor.next)
        {
            let Update { number, start, end, mut entries } = update;
            self.following = start == self.cursor.start;
            if self.following {
                entries.drain(..entries.len().min(self.cursor.entries as usize));
                self.cursor = UpdateCursor { next: number.wrapping_add(1), start: end, entries: 0 };
                self.following = replay(entries) == Some(end);
            }
            if !self.following {
                let message = format!("update {number} is for a world in another state; join again");
                return Err(Error::new(Code::OutOfSync, message));
            }
        }
        Ok(())
    }
}

/// Returns false, with nothing altered, if the entry cannot have come from a world that was just as this one is.
pub(crate) fn take_in(
    entry: Entry,
    gameplay: &mut Gameplay,
    journal: &mut Journal,
    observer: &mut dyn Observer,
) -> bool {
    match entry {
        Entry::Tick(tick) => gameplay.replicate_tick(tick),
        Entry::Moved { object, pose, motion, asleep, fall } => {
            let [velocity, spin] = motion.unwrap_or_default();
            gameplay.replicate_move(object, BodyState { pose, velocity, spin, asleep }, fall, journal)
        }
        Entry::Changed(change) => Context::new(gameplay, journal, observer).commit_if_valid(*change),
    }
}
