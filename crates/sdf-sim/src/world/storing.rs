//! Saving, loading and recording.

use sdf_core::{Error, PropId, Result};

use super::facade::World;
use super::recording::Recorder;
use crate::api::{Authority, Command, Keep, LoadReport, Save, Settings};
use crate::state::save;

impl World {
    /// The damage to every prop.
    pub fn save(&self, keep: Keep) -> Save {
        save::save_all(&self.gameplay, keep)
    }

    /// The same for some props alone, such as those of a region that is about to be unloaded.
    pub fn save_region(&self, props: &[PropId], keep: Keep) -> Result<Save> {
        save::save_region(&self.gameplay, props, keep)
    }

    /// Applies a save: [`Command::Load`]. Spawn the props first: a save holds their damage, not the level.
    pub fn load(&mut self, save: &Save) -> Result<LoadReport> {
        let (_, report) = save::match_save(&self.gameplay, save)?;
        self.apply(Command::Load { save: save.clone() })?;
        Ok(report)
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
