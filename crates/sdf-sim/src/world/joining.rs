//! Joining a game in progress.

use sdf_core::{Code, Error, Result};

use super::facade::World;
use crate::api::Authority;
use crate::net::{Audience, Joining};

impl World {
    /// Becomes the world whose [`Snapshot::to_bytes`](crate::Snapshot::to_bytes) these are, and goes on as it does.
    ///
    /// This world needs the same settings and assets. It loses its debris, and no earlier event is sent again, except
    /// that cracked glass is announced: read [`World::props`] and [`World::pieces`] for what to draw.
    ///
    /// Damaged bytes are refused, and so is a state that play could not have reached.
    pub fn join(&mut self, bytes: &[u8]) -> Result<()> {
        let joining = Joining::from_bytes(bytes)?;
        if let Some(reason) = self.why_it_cannot_join(&joining) {
            return Err(Error::new(Code::WrongState, reason));
        }
        let cursor = joining.cursor;
        let joined = joining.unpack(&self.gameplay)?;
        self.gameplay.replace(joined, &mut self.journal.outbox);
        self.journal.moved.clear();
        if self.client.is_none() {
            self.journal.outbox.start_over(self.gameplay.tick());
        }
        self.observers.start_over(&self.gameplay, &mut self.journal.outbox);
        if let (Some(client), Some(cursor)) = (&mut self.client, cursor) {
            client.join(cursor);
        }
        self.take_in_what_is_due()
    }

    /// The hash that a snapshot's contents have, whatever it states. With it, a test can forge one that is believed.
    #[cfg(feature = "testing")]
    #[doc(hidden)]
    pub fn hash_after_joining(&self, bytes: &[u8]) -> Result<u64> {
        Ok(Joining::from_bytes(bytes)?.unpack_with_any_hash(&self.gameplay)?.hash())
    }

    fn why_it_cannot_join(&self, joining: &Joining) -> Option<&'static str> {
        let authority = self.settings().authority;
        if authority == Authority::Server {
            Some("a server cannot join; its clients would not hear of it")
        } else if self.receiver.is_some() {
            Some("this client has a connection, by which it joins")
        } else if authority == Authority::Client && joining.cursor.is_none() {
            Some("a client joins by its server's snapshot")
        } else if joining.from_client {
            Some("the snapshot is a client's; ask its server for one")
        } else if self.recorder.is_some() {
            Some("a recording must start at tick 0, so this world cannot join")
        } else if joining.settings != self.settings().shared() {
            Some(
                "the snapshot is of a world with another seed, tick rate, gravity, kill height or limit on chunks",
            )
        } else {
            None
        }
    }
}
