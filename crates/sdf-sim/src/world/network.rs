//! Joining a game in progress, and play that a server leads. Transport is the host's.

use std::collections::BTreeMap;

use sdf_core::{Code, Error, Result};

use crate::stored::{Joining, Place, Update};
use crate::{Authority, Command, World};

/// A client keeps at most this many updates that came before their turn: over a minute's worth at 60 a second.
const MAX_EARLY: usize = 4096;

#[derive(Clone)]
pub(super) struct Link {
    place: Place,
    /// Whether a client has joined, and has not gone astray since.
    following: bool,
    /// By number.
    early: BTreeMap<u64, Update>,
}

impl Link {
    pub(super) fn new(hash: u64) -> Self {
        Self { place: Place { next: 0, start: hash, entries: 0 }, following: false, early: BTreeMap::new() }
    }
}

fn refuse<T>(message: &str) -> Result<T> {
    Err(Error::new(Code::WrongState, message))
}

impl World {
    /// Becomes the world whose [`Snapshot::to_bytes`](crate::Snapshot::to_bytes) these are, and goes on as it does.
    ///
    /// This world needs the same settings and assets. It loses its debris, and no earlier event is sent again, except
    /// that cracked glass is announced: read [`World::props`] and [`World::pieces`] for what to draw.
    ///
    /// Damaged bytes are refused, and so is a state that is not sound. A peer, unlike a client, has to take the physics
    /// engine's memory on trust, so let it join only by the snapshot of a peer that you trust.
    pub fn join(&mut self, bytes: &[u8]) -> Result<()> {
        let (joining, authority) = (Joining::from_bytes(bytes)?, self.settings().authority);
        match authority {
            Authority::Server => return refuse("a server cannot join; its clients would not hear of it"),
            Authority::Client if joining.place.is_none() => {
                return refuse("a client joins by its server's snapshot");
            }
            _ if joining.from_client => return refuse("the snapshot is a client's; ask its server for one"),
            _ if self.recorder.is_some() => {
                return refuse("a recording must start at tick 0, so this world cannot join");
            }
            _ if joining.settings != self.settings().shared() => {
                return refuse(
                    "the snapshot is of a world with another seed, tick rate, gravity or kill height",
                );
            }
            _ => {}
        }
        let gameplay = self.gameplay.unpack(joining.gameplay).map_err(|error| match error.code() {
            // What the host can put right is an asset or a level shape that this world lacks.
            Code::UnknownId => error,
            _ => Joining::damaged(),
        })?;
        let gameplay = gameplay.ok_or_else(Joining::damaged)?;
        if gameplay.hash() != joining.hash {
            let (found, stated) = (gameplay.hash(), joining.hash);
            let message =
                format!("the snapshot is damaged: its state has the hash {found:016x}, not {stated:016x}");
            return Err(Error::new(Code::Stored, message));
        }
        self.replace_gameplay(gameplay);
        self.journal.moved.clear();
        self.debris.start_over(&self.gameplay, &mut self.journal.outbox);
        self.journal.effects.start_over(&self.gameplay, &mut self.journal.outbox);
        if let Some(place) = joining.place.filter(|_| authority == Authority::Client) {
            let early = self.link.early.split_off(&place.next);
            self.link = Link { place, following: true, early };
        }
        self.take_in_what_is_due()
    }

    /// On a server: all that has changed since the last call, for every client's [`World::follow`].
    ///
    /// Call it as often as you send. Changes pile up until then, but of each thing's moves only the latest is kept.
    pub fn take_update(&mut self) -> Result<Vec<u8>> {
        let Some(log) = &mut self.journal.log else {
            return refuse("only a world whose authority is `server` has updates");
        };
        let (Place { next, start, .. }, end) = (self.link.place, self.gameplay.hash());
        self.link.place = Place { next: next + 1, start: end, entries: 0 };
        Ok(Update::seal(next, [start, end], &log.take(&self.gameplay)))
    }

    /// On a client: takes in one of its server's updates. Each must arrive, but in any order and any number of times.
    ///
    /// Returns how many now wait for an earlier one, or for the client to [`join`](World::join). After
    /// [`Code::OutOfSync`], join again.
    pub fn follow(&mut self, update: &[u8]) -> Result<u32> {
        if self.settings().authority != Authority::Client {
            return refuse("only a world whose authority is `client` follows updates");
        }
        let (update, Link { place, following, early }) = (Update::from_bytes(update)?, &mut self.link);
        if update.number >= place.next || !*following {
            update
                .entries
                .iter()
                .filter_map(|entry| entry.asset())
                .try_for_each(|id| self.gameplay.catalog.get(id).map(drop))?;
            if update.number > place.next && early.len() >= MAX_EARLY && !early.contains_key(&update.number) {
                let message = format!(
                    "{MAX_EARLY} updates wait for update {}; send it again, or join again",
                    place.next
                );
                return Err(Error::new(Code::OutOfSync, message));
            }
            early.insert(update.number, update);
        }
        self.take_in_what_is_due().map(|()| self.link.early.len() as u32)
    }

    fn take_in_what_is_due(&mut self) -> Result<()> {
        while self.link.following
            && let Some(update) = self.link.early.remove(&self.link.place.next)
        {
            self.take_in(update).inspect_err(|_| self.link.following = false)?;
        }
        Ok(())
    }

    fn take_in(&mut self, Update { number, hashes: [start, end], entries }: Update) -> Result<()> {
        let astray = || {
            Error::new(
                Code::OutOfSync,
                format!("update {number} is for a world in another state; join again"),
            )
        };
        let place = self.link.place;
        if start != place.start {
            return Err(astray());
        }
        let taken = entries.into_iter().skip(place.entries as usize).try_for_each(|entry| {
            let done = self.gameplay.take_in(entry, &mut self.journal);
            self.debris.observe(&self.gameplay, &mut self.journal);
            done
        });
        self.link.place = Place { next: number.wrapping_add(1), start: end, entries: 0 };
        taken.filter(|()| self.hash() == end).ok_or_else(astray)
    }

    pub(super) fn place(&self) -> Option<Place> {
        self.journal.log.as_ref().map(|log| Place { entries: log.len(), ..self.link.place })
    }

    pub(super) fn check_may_decide(&self, command: &Command) -> Result<()> {
        let prepares = !self.link.following && matches!(command, Command::AddLevel { .. });
        if self.settings().authority == Authority::Client && !prepares {
            return refuse(
                "a client takes no commands, except to add the level before it joins; send it to the server",
            );
        }
        Ok(())
    }

    pub(super) fn step_client(&mut self) {
        let Self { gameplay, debris, journal, workers, .. } = self;
        // Of the moves that came since the last step, each thing's first tells where its mirror is.
        journal.moved.sort_by_key(|(object, _)| *object);
        journal.moved.dedup_by_key(|(object, _)| *object);
        debris.step(gameplay, journal, workers);
        journal.moved.clear();
        debris.end_tick(debris.tick() + 1);
        journal.effects.end_tick();
    }
}
