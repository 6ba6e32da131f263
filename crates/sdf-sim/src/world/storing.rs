//! Saving, loading and recording.

use sdf_core::{Error, PropId, Result};

use crate::stored::Recorder;
use crate::{Authority, Command, Keep, LoadReport, Save, Settings, World};

impl World {
    /// The damage to every prop.
    pub fn save(&self, keep: Keep) -> Save {
        self.gameplay
            .save(None, keep == Keep::DamageAndPoses)
            .expect("only a region can name a prop that is not there")
    }

    /// The same for some props alone, such as those of a region that is about to be unloaded.
    pub fn save_region(&self, props: &[PropId], keep: Keep) -> Result<Save> {
        self.gameplay.save(Some(props), keep == Keep::DamageAndPoses)
    }

    /// Applies a save: [`Command::Load`]. Spawn the props first: a save holds their damage, not the level.
    pub fn load(&mut self, save: &Save) -> Result<LoadReport> {
        let (_, report) = self.gameplay.match_save(save)?;
        self.apply(Command::Load { save: save.clone() }).map(|_| report)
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
