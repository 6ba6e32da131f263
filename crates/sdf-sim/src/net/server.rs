//! A server's log, and the two ways in which it goes out: as updates, and to the feeds of its connections.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use sdf_core::ConnectionId;

use super::entry::Entry;
use super::feed::Feed;
use super::log::Log;
use super::stream::deflate;
use super::update::{UpdateCursor, UpdateWriter};
use crate::api::{LevelDef, Object, ShapeDef};
use crate::collections::encode;
use crate::state::change::LevelAdded;
use crate::state::{Change, Gameplay, Placement};

/// Entries are handed to the feeds once they take this many bytes, even if the host asks for no packets.
const FULL_BATCH: usize = 1 << 16;
/// The least time from one check of a connected client's hash to the next, in seconds.
const CHECK_INTERVAL: f32 = 2.0;

#[derive(Clone)]
pub(crate) struct Server {
    log: Log,
    /// Whether the change in hand is to be written if it succeeds.
    sends_change: bool,
    updates: UpdateWriter,
    pub(crate) feeds: BTreeMap<ConnectionId, Feed>,
    /// The entries that the feeds have yet to be given, encoded.
    batch: Vec<u8>,
    /// The tick of the last check, and whether anything has been written since.
    checked: (u64, bool),
}

impl Server {
    pub(crate) fn new(gameplay: &Gameplay) -> Self {
        Self {
            log: Log::new(gameplay),
            sends_change: false,
            updates: UpdateWriter::new(gameplay),
            feeds: BTreeMap::new(),
            batch: Vec::new(),
            checked: (gameplay.tick(), false),
        }
    }

    /// Where a client that joins now takes up the updates.
    pub(crate) fn cursor(&self) -> UpdateCursor {
        self.updates.cursor()
    }

    /// The physics step has just moved these objects.
    pub(crate) fn note_step(&mut self, moved: impl Iterator<Item = Object>, gameplay: &Gameplay) {
        for object in moved {
            self.note_move(object, gameplay);
        }
        self.log.note_step();
    }

    fn note_move(&mut self, object: Object, gameplay: &Gameplay) {
        self.log.note_move(object, gameplay);
        self.updates.note_move(object);
    }

    /// Call it once the tick has been counted.
    pub(crate) fn end_tick(&mut self, gameplay: &Gameplay) {
        self.log.end_tick(gameplay);
        self.pass_on(gameplay);
    }

    pub(crate) fn before_change(&mut self, change: &Change, gameplay: &Gameplay) {
        let has_body = |prop| gameplay.handle(Object::Prop(prop)).is_some();
        // A client has no solver, so what only concerns the solver is sent as the move that comes of it.
        let (sends_change, moves) = match change {
            Change::Pushed(pushed) => (false, Some(pushed.object)),
            Change::Launched(launched) => (false, Some(launched.object)),
            Change::Pressing(pressing) => (false, Some(pressing.mover)),
            Change::PropMoved(moved) => (moved.teleport || !has_body(moved.prop), None),
            Change::BodyMoved(moved) => (
                moved.teleport || !gameplay.carried_by(moved.body).iter().all(|&(prop, _)| has_body(prop)),
                None,
            ),
            _ => (true, None),
        };
        self.sends_change = sends_change;
        if let Some(object) = moves {
            self.note_move(object, gameplay);
        }
        if sends_change {
            self.log.prepare_for(change, gameplay);
            self.pass_on(gameplay);
        }
    }

    pub(crate) fn after_change(&mut self, change: &Change, gameplay: &Gameplay) {
        if self.sends_change {
            self.log.write(Entry::of_change(change), gameplay);
            self.pass_on(gameplay);
        }
    }

    /// The update that brings a client to where `gameplay` is. The next one starts from there.
    pub(crate) fn take_update(&mut self, gameplay: &Gameplay) -> Vec<u8> {
        self.log.tell_time(gameplay);
        self.pass_on(gameplay);
        self.updates.take(gameplay)
    }

    /// `None` if there is no such connection.
    pub(crate) fn take_packets(
        &mut self,
        id: ConnectionId,
        now: f64,
        gameplay: &Gameplay,
    ) -> Option<Vec<Vec<u8>>> {
        if self.feeds.get(&id)?.is_paused_at(gameplay.tick()) {
            // What is in mid-air is as good as at rest, and clients may as well have it to the last bit.
            self.log.tell_all_moves(gameplay);
            self.pass_on(gameplay);
        }
        let (checked_at, has_changed) = self.checked;
        if has_changed && gameplay.tick() >= checked_at + gameplay.settings().ticks(CHECK_INTERVAL) {
            let moving = Vec::from_iter(self.log.moving().keys().copied());
            let hash = gameplay.hash_without_motion_of(&moving).to_le_bytes();
            self.log.tell_time(gameplay);
            self.pass_on(gameplay);
            // An update has a hash of its own.
            self.batch.extend(encode(&Entry::Check { moving, hash }));
            self.checked = (gameplay.tick(), false);
        }
        self.feed_batch();
        Some(self.feeds.get_mut(&id)?.take_packets(now, gameplay, self.log.moving()))
    }

    fn pass_on(&mut self, gameplay: &Gameplay) {
        for entry in std::mem::take(&mut self.log.fresh) {
            let bytes = encode(&entry);
            self.updates.write(&entry, &bytes);
            if let Entry::Changed(change) = &entry
                && let Change::LevelAdded(added) = &**change
            {
                self.feed_shape(added, &bytes, gameplay);
            } else if !self.feeds.is_empty() {
                self.batch.extend(entry.rounded(gameplay).map_or(bytes, |rounded| encode(&rounded)));
                self.checked.1 = true;
            }
        }
        if self.batch.len() >= FULL_BATCH {
            self.feed_batch();
        }
    }

    /// A shape may be megabytes, so a client that has it is only told to use its own. `bytes` are those of the whole entry.
    fn feed_shape(&mut self, added: &LevelAdded, bytes: &[u8], gameplay: &Gameplay) {
        self.feed_batch();
        let (digest, whole) = (Placement::digest_of(gameplay, added.level), LazyCell::new(|| deflate(bytes)));
        let bare = LazyCell::new(|| {
            let def = LevelDef { shape: ShapeDef::Ball(0.0), ..added.def };
            deflate(&encode(&Entry::LevelReturned(Box::new(LevelAdded { level: added.level, def }))))
        });
        for feed in self.feeds.values_mut() {
            feed.push_shape(if feed.has_placed(digest) { &bare } else { &whole });
        }
    }

    /// It is compressed once, however many clients there are.
    fn feed_batch(&mut self) {
        if !self.batch.is_empty() {
            let message = deflate(&std::mem::take(&mut self.batch));
            for feed in self.feeds.values_mut() {
                feed.push(&message);
            }
        }
    }
}
