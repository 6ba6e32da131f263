//! An update: all that changed on a server between two calls for one.

use std::collections::BTreeSet;

use sdf_core::Result;
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::welcome::Welcome;
use crate::api::{Object, SIMULATION_VERSION};
use crate::collections::{Format, encode};
use crate::state::Gameplay;

const FORMAT: Format =
    Format { magic: "SDF_UPDT", version: SIMULATION_VERSION, noun: "update", transient: true };

/// Entries that nobody takes are dropped once they fill this many bytes. The next update then has the whole state.
const MAX_UNTAKEN: usize = 4 << 20;

/// How far a world has got through a server's updates.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct UpdateCursor {
    /// The number of the next update.
    pub(super) next: u64,
    /// The hash that it starts from.
    pub(super) start: u64,
    /// How many of its entries the world has in it already, as one that joined since the last update does.
    pub(super) entries: u64,
}

/// The update that is being written.
#[derive(Clone)]
pub(super) struct UpdateWriter {
    cursor: UpdateCursor,
    /// How many of its first entries have been dropped.
    dropped: u64,
    /// The rest, encoded.
    bytes: Vec<u8>,
    /// What has moved since the last entry about it, and since the last update.
    moved: BTreeSet<Object>,
}

impl UpdateWriter {
    pub(super) fn new(gameplay: &Gameplay) -> Self {
        let cursor = UpdateCursor { next: 0, start: gameplay.hash(), entries: 0 };
        Self { cursor, dropped: 0, bytes: Vec::new(), moved: BTreeSet::new() }
    }

    pub(super) fn cursor(&self) -> UpdateCursor {
        self.cursor
    }

    pub(super) fn note_move(&mut self, object: Object) {
        self.moved.insert(object);
    }

    /// `bytes` are the entry's.
    pub(super) fn write(&mut self, entry: &Entry, bytes: &[u8]) {
        if let Entry::Moved(moved) = entry {
            self.moved.remove(&moved.object);
        }
        self.bytes.extend_from_slice(bytes);
        self.cursor.entries += 1;
        if self.bytes.len() > MAX_UNTAKEN {
            (self.bytes, self.dropped) = (Vec::new(), self.cursor.entries);
        }
    }

    pub(super) fn take(&mut self, gameplay: &Gameplay) -> Vec<u8> {
        let (UpdateCursor { next: number, start, .. }, end) = (self.cursor, gameplay.hash());
        let (mut entries, dropped) = (std::mem::take(&mut self.bytes), std::mem::take(&mut self.dropped));
        for entry in std::mem::take(&mut self.moved)
            .into_iter()
            .filter_map(|object| Entry::of_move(gameplay, object, 0))
        {
            entries.extend(encode(&entry));
        }
        if dropped > 0 {
            entries.splice(..0, encode(&Entry::Gap { dropped, welcome: Welcome::encode(gameplay, &[]) }));
        }
        self.cursor = UpdateCursor { next: number + 1, start: end, entries: 0 };
        // As bytes, since postcard would spend ten on a number that is all noise.
        FORMAT.seal(&(number, [start, end].map(u64::to_le_bytes), entries))
    }
}

#[derive(Clone)]
pub(crate) struct Update {
    pub(super) number: u64,
    /// The server's hash before it.
    pub(super) start: u64,
    /// The server's hash after it.
    pub(super) end: u64,
    pub(super) entries: Vec<Entry>,
    /// How many entries before these were dropped, and the welcome for a client that lacks any of those.
    pub(super) gap: Option<(u64, Vec<u8>)>,
}

impl Update {
    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (number, hashes, mut rest): (u64, [[u8; 8]; 2], &[u8]) = FORMAT.unseal(bytes)?;
        let mut entries = Vec::new();
        while !rest.is_empty() {
            entries.push(Entry::take_from(&mut rest).ok_or_else(|| FORMAT.damaged())?);
        }
        let mut gap = None;
        if let Some(Entry::Gap { dropped, welcome }) = entries.first_mut() {
            gap = Some((*dropped, std::mem::take(welcome)));
            entries.remove(0);
        }
        let [start, end] = hashes.map(u64::from_le_bytes);
        Ok(Self { number, start, end, entries, gap })
    }
}
