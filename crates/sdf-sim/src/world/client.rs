//! A world whose authority is `client`.

use sdf_core::{Code, Error, Result};

use super::facade::World;
use crate::net::{Client, Stage, Update};

impl World {
    /// On a client: takes in one of its server's updates. Each must arrive, but in any order and any number of times.
    ///
    /// Returns how many now wait for an earlier one, or for the client to [`join`](World::join). After
    /// [`Code::OutOfSync`], join again.
    #[doc(alias = "apply_update")]
    pub fn follow(&mut self, update: &[u8]) -> Result<u32> {
        let (Some(client), None) = (&mut self.client, &self.receiver) else {
            return Err(Error::new(
                Code::WrongState,
                "only a world whose authority is `client`, and that has no connection, follows updates",
            ));
        };
        client.receive(Update::from_bytes(update)?, self.gameplay.catalog())?;
        self.take_in_what_is_due()?;
        Ok(self.client.as_ref().map_or(0, Client::waiting))
    }

    /// Does nothing unless this is a client.
    pub(super) fn take_in_what_is_due(&mut self) -> Result<()> {
        let Self { gameplay, journal, observers, client: Some(client), .. } = self else { return Ok(()) };
        // A client need never be stepped.
        journal.keep_first_moves();
        journal.outbox.keep_short(gameplay.tick(), gameplay.settings());
        client.take_due(&mut Stage { gameplay, journal, audience: observers })
    }
}
