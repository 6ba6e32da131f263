//! How a client puts its server's updates in order, and takes them in.

use std::collections::BTreeMap;

use sdf_core::{Code, Error, Result};

use super::entry::{Entry, Stage};
use super::update::{Update, UpdateCursor};
use super::welcome::Welcome;
use crate::prototype::Catalog;
use crate::state::Gameplay;

/// A client keeps at most this many updates that came before their turn: over a minute's worth at 60 a second.
const MAX_EARLY: usize = 4096;

#[derive(Clone)]
pub(crate) struct Client {
    cursor: UpdateCursor,
    has_joined: bool,
    /// Whether the last update whose turn came was refused.
    is_astray: bool,
    /// The updates that have yet to be taken in, by number.
    queue: BTreeMap<u64, Update>,
}

impl Client {
    pub(crate) fn new(gameplay: &Gameplay) -> Self {
        let cursor = UpdateCursor { next: 0, start: gameplay.hash(), entries: 0 };
        Self { cursor, has_joined: false, is_astray: false, queue: BTreeMap::new() }
    }

    /// Whether it has joined, and has not gone astray since.
    pub(crate) fn is_following(&self) -> bool {
        self.has_joined && !self.is_astray
    }

    /// How many updates wait for an earlier one, or for a join.
    pub(crate) fn waiting(&self) -> u32 {
        self.queue.len() as u32
    }

    /// Goes on from a snapshot, which has all that the updates before `cursor` had.
    pub(crate) fn join(&mut self, cursor: UpdateCursor) {
        self.queue = self.queue.split_off(&cursor.next);
        (self.cursor, self.has_joined, self.is_astray) = (cursor, true, false);
    }

    /// Keeps an update until its turn, unless that is past.
    pub(crate) fn receive(&mut self, update: Update, catalog: &Catalog) -> Result<()> {
        let next = self.cursor.next;
        // A client that is not following may yet join by an earlier snapshot.
        if self.is_following() && update.number < next {
            return Ok(());
        }
        let welcome = update.gap.as_ref().and_then(|(_, message)| Welcome::decode(message, None));
        // Found now, a missing asset can be added and the update given again.
        let of_state = welcome.iter().flat_map(|welcome| welcome.assets.iter().copied());
        for asset in update.entries.iter().filter_map(Entry::asset).chain(of_state) {
            catalog.get(asset)?;
        }
        if update.number > next && self.queue.len() >= MAX_EARLY && !self.queue.contains_key(&update.number) {
            let message = format!("{MAX_EARLY} updates wait for update {next}; send it again, or join again");
            return Err(Error::new(Code::OutOfSync, message));
        }
        self.queue.insert(update.number, update);
        Ok(())
    }

    /// Takes in each update whose turn has come. One that is refused changes nothing.
    pub(crate) fn take_due(&mut self, stage: &mut Stage) -> Result<()> {
        while self.has_joined
            && let Some(update) = self.queue.remove(&self.cursor.next)
        {
            let (number, end) = (update.number, update.end);
            self.is_astray = !self.take_in(update, stage);
            if self.is_astray {
                let message = format!("update {number} is for a world in another state; join again");
                return Err(Error::new(Code::OutOfSync, message));
            }
            self.cursor = UpdateCursor { next: number.wrapping_add(1), start: end, entries: 0 };
        }
        Ok(())
    }

    fn take_in(&self, update: Update, stage: &mut Stage) -> bool {
        if update.start != self.cursor.start {
            return false;
        }
        let dropped = update.gap.as_ref().map_or(0, |(dropped, _)| *dropped);
        let Some(known) = self.cursor.entries.checked_sub(dropped) else {
            let welcome = update.gap.and_then(|(_, message)| Welcome::decode(&message, None));
            return welcome
                .is_some_and(|welcome| welcome.hash() == update.end && welcome.take_in(None, stage));
        };
        let entries = &update.entries[known.min(update.entries.len() as u64) as usize..];
        let play = |stage: &mut Stage| {
            entries.iter().all(|entry| stage.take_in(entry.clone())) && stage.gameplay.hash() == update.end
        };
        stage.rehearse(play) && play(stage)
    }
}
