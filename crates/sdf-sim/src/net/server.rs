//! What a server notes for its clients.

use std::collections::BTreeSet;

use sdf_physics::BodyState;

use super::update::{Entry, Update, UpdateCursor};
use crate::api::Object;
use crate::collections::encode;
use crate::state::{Change, Gameplay};

/// The update that is being written.
#[derive(Clone)]
pub(crate) struct Server {
    cursor: UpdateCursor,
    /// Its entries so far, encoded.
    bytes: Vec<u8>,
    /// The tick of the last entry.
    tick: u64,
    /// Only the latest move of each is written, and not before a change could depend on it.
    moved: BTreeSet<Object>,
    /// Whether the change in hand is to be written if it succeeds.
    sends_change: bool,
}

impl Server {
    pub(crate) fn new(gameplay: &Gameplay) -> Self {
        let cursor = UpdateCursor { next: 0, start: gameplay.hash(), entries: 0 };
        Self { cursor, bytes: Vec::new(), tick: gameplay.tick(), moved: BTreeSet::new(), sends_change: false }
    }

    /// Where a client that joins now takes up the updates.
    pub(crate) fn cursor(&self) -> UpdateCursor {
        self.cursor
    }

    pub(crate) fn note_move(&mut self, object: Object) {
        self.moved.insert(object);
    }

    pub(crate) fn before_change(&mut self, change: &Change, gameplay: &Gameplay) {
        let has_body = |prop| gameplay.handle(Object::Prop(prop)).is_some();
        // A client has no solver, so what only tells the solver what to do is sent as the move that comes of it.
        self.sends_change = match change {
            Change::Pushed(pushed) => {
                self.note_move(pushed.object);
                false
            }
            Change::Launched(launched) => {
                self.note_move(launched.object);
                false
            }
            Change::PropMoved(moved) => moved.teleport || !has_body(moved.prop),
            Change::BodyMoved(moved) => {
                moved.teleport || !gameplay.carried_by(moved.body).iter().all(|&(prop, _)| has_body(prop))
            }
            _ => true,
        };
        if self.sends_change {
            self.catch_up(gameplay);
        }
    }

    pub(crate) fn after_change(&mut self, change: &Change) {
        if self.sends_change {
            self.write(&Entry::Changed(Box::new(change.clone())));
        }
    }

    /// The update that brings a client to where `gameplay` is. The next one starts from there.
    pub(crate) fn take_update(&mut self, gameplay: &Gameplay) -> Vec<u8> {
        self.catch_up(gameplay);
        let (UpdateCursor { next: number, start, .. }, end) = (self.cursor, gameplay.hash());
        self.cursor = UpdateCursor { next: number + 1, start: end, entries: 0 };
        Update::seal(number, start, end, &std::mem::take(&mut self.bytes))
    }

    /// Writes what steps have done since the last entry.
    fn catch_up(&mut self, gameplay: &Gameplay) {
        if self.tick != gameplay.tick() {
            self.tick = gameplay.tick();
            self.write(&Entry::Tick(self.tick));
        }
        for object in std::mem::take(&mut self.moved) {
            let Some((state, fall)) = gameplay.motion_of(object) else { continue };
            let BodyState { pose, velocity, spin, asleep } = state;
            // By bits, since -0 and 0 hash differently.
            let moves = velocity.iter().chain(&spin).any(|part| part.to_bits() != 0);
            self.write(&Entry::Moved {
                object,
                pose,
                motion: moves.then_some([velocity, spin]),
                asleep,
                fall,
            });
        }
    }

    fn write(&mut self, entry: &Entry) {
        self.bytes.extend(encode(entry));
        self.cursor.entries += 1;
    }
}
