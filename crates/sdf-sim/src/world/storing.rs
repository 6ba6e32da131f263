//! Saving, loading and recording.

use sdf_core::{Error, PropId, Result};

use super::facade::World;
use super::recording::Recorder;
use crate::api::{Authority, Command, Keep, LoadReport, Save, Settings};
use crate::state::save;

impl World {
    /// What play has done to every prop, whether it is in the world or unloaded. `Keep::default()` keeps everything.
    pub fn save(&self, keep: Keep) -> Save {
        save::save_all(&self.gameplay, keep)
    }

    /// The same for some props alone.
    pub fn save_region(&self, props: &[PropId], keep: Keep) -> Result<Save> {
        save::save_region(&self.gameplay, props, keep)
    }

    /// Applies a save: [`Command::Load`]. It holds the damage to props, not the level, and they may be spawned before or after.
    pub fn load(&mut self, save: &Save) -> Result<LoadReport> {
        self.apply(Command::Load { save: save.clone() })?;
        Ok(std::mem::take(&mut self.journal.load))
    }

    /// [`World::new`], for a world that keeps a recording of all that is done to it.
    pub fn recorded(settings: Settings) -> Result<Self> {
        if settings.authority == Authority::Client {
            return Err(Error::value("authority", "a client has no commands to record; record its server"));
        }
        Ok(Self { recorder: Some(Recorder::new(&settings)), ..Self::new(settings)? })
    }

    /// The recording from byte `start` on, for [`replay`](crate::replay); `None` unless the world keeps one.
    ///
    /// To outlive a crash, append to a file each frame, passing its length so far.
    pub fn recording(&self, start: usize) -> Option<Vec<u8>> {
        self.recorder.as_ref().map(|recorder| recorder.bytes_from(start))
    }
}
