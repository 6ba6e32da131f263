//! What the world keeps of the things that are not loaded.

use std::sync::Arc;

use sdf_core::{Pose, PropId, Result};
use serde::{Deserialize, Serialize};

use super::apply::Apply;
use crate::api::{Object, SavedProp};
use crate::state::fitting::is_sound;
use crate::state::gameplay::Gameplay;
use crate::state::holding::hold_at;
use crate::state::journal::Journal;
use crate::state::validate::is_pose;

/// A prop that is not in the world is to take this state when it is spawned, or none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Remembered {
    pub(crate) prop: PropId,
    pub(crate) state: Option<Arc<SavedProp>>,
}

impl Apply for Remembered {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        self.state
            .iter()
            .all(|saved| saved.id == self.prop && !gameplay.props.contains(self.prop) && is_sound(saved))
    }

    fn apply(&self, gameplay: &mut Gameplay, _: &mut Journal) -> Result<()> {
        match &self.state {
            Some(saved) => gameplay.absent.insert(self.prop, saved.clone()),
            None => drop(gameplay.absent.remove(self.prop)),
        }
        Ok(())
    }
}

/// Something that began to fall is put back at `pose`, and waits there for a support that is not loaded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Held {
    pub(crate) object: Object,
    pub(crate) pose: Pose,
    pub(crate) support: Object,
}

impl Apply for Held {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.simulates(self.object) && is_pose(&self.pose)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        hold_at(gameplay, self.object, self.pose, self.support, journal);
        Ok(())
    }
}
