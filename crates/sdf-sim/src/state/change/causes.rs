//! What carries the cause of one hit on to later ones: who set a prop moving, and a chain that waits at a prop.

use sdf_core::{PropId, Result};
use serde::{Deserialize, Serialize};

use super::apply::Apply;
use crate::state::gameplay::Gameplay;
use crate::state::journal::Journal;
use crate::state::objects::Fuse;
use crate::state::prop::Blame;
use crate::state::validate::is_fuse;

/// Somebody answers for what these props do next, or nobody does.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Blamed {
    pub(crate) props: Vec<PropId>,
    pub(crate) blame: Option<Blame>,
}

impl Apply for Blamed {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        self.props.iter().all(|&id| gameplay.props.contains(id))
    }

    fn apply(&self, gameplay: &mut Gameplay, _: &mut Journal) -> Result<()> {
        for &id in &self.props {
            gameplay.props.edit(id, |prop| prop.blame = self.blame);
        }
        Ok(())
    }
}

/// A chain's hit starts to wait at a prop, or has done waiting.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FuseSet {
    pub(crate) prop: PropId,
    pub(crate) fuse: Option<Fuse>,
}

impl Apply for FuseSet {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.props.contains(self.prop) && self.fuse.as_ref().is_none_or(is_fuse)
    }

    fn apply(&self, gameplay: &mut Gameplay, _: &mut Journal) -> Result<()> {
        gameplay.fuses.remove(self.prop);
        if let Some(fuse) = &self.fuse {
            gameplay.fuses.insert(self.prop, fuse.clone());
        }
        Ok(())
    }
}
