//! Saving, loading and recording.

use sdf_core::{Error, PropId, Result};

use crate::stored::Recorder;
use crate::{Authority, Command, LoadReport, Save, Settings, World};

impl World {
    /// The damage to every prop. With `poses`, also where props have moved to, and the chunks of structures.
    pub fn save(&self, poses: bool) -> Save {
        self.gameplay.save(None, poses).expect("only a region can name a prop that is not there")
    }

    /// The same for some props alone, such as those of a region that is about to be unloaded.
    pub fn save_region(&self, props: &[PropId], poses: bool) -> Result<Save> {
        self.gameplay.save(Some(props), poses)
    }

    /// [`Command::Load`]. Spawn the props first: a save holds their damage, not the level.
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
