//! A world whose authority is `server`.

use sdf_core::{Code, Error, Result};

use super::facade::World;

impl World {
    /// On a server: all that has changed since the last call, for every client's [`World::follow`].
    ///
    /// Call it as often as you send. Changes pile up until then, but of each thing's moves only the latest is kept.
    pub fn take_update(&mut self) -> Result<Vec<u8>> {
        match &mut self.observers.server {
            Some(server) => Ok(server.take_update(&self.gameplay)),
            None => Err(Error::new(Code::WrongState, "only a world whose authority is `server` has updates")),
        }
    }
}
