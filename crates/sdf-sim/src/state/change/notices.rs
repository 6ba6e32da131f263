//! Changes that do no more than tell the host or debris what happened.

use sdf_core::{Bounds, Hit, Loot, Power, PropId, Rejection, Result, Vec3};
use serde::{Deserialize, Serialize};

use super::apply::{Apply, announce};
use crate::api::{Bump, EventKind, Probe};
use crate::state::gameplay::Gameplay;
use crate::state::journal::Journal;
use crate::state::validate::is_hit;

/// An attack passed through here, and pushes the debris in its reach.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Swept {
    pub(crate) probe: Probe,
    pub(crate) hit: Hit,
}

impl Apply for Swept {
    fn is_valid(&self, _: &Gameplay) -> bool {
        // The probe is checked whenever it is used.
        is_hit(&self.hit)
    }

    fn apply(&self, _: &mut Gameplay, _: &mut Journal) -> Result<()> {
        Ok(())
    }
}

/// A gameplay event that goes with no other change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Noticed {
    pub(crate) prop: PropId,
    pub(crate) notice: Notice,
}

impl Apply for Noticed {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        // A rejected hit goes on into sounds and effects. The rest are only passed to the host.
        gameplay.props.contains(self.prop)
            && !matches!(&self.notice, Notice::Rejected(_, hit) if !is_hit(hit))
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        if let Notice::Rejected(reason, hit) = &self.notice
            && !matches!(reason, Rejection::Destroyed | Rejection::RepeatedAttack)
        {
            gameplay.props.edit(self.prop, |prop| prop.remember_attack(hit, true));
        }
        announce(gameplay, self.prop, self.notice.clone().into(), journal);
        Ok(())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Notice {
    Rejected(Rejection, Hit),
    Landed { height_cm: f32, damage: f32 },
    Reaction { power: Power, point: Vec3, direction: Vec3, impulse: f32, applied: bool },
    Loot(Loot),
    ChunkSettled { chunk: u32, bounds: Bounds },
    Bumped(Bump),
    Unsupported,
}

impl From<Notice> for EventKind {
    fn from(notice: Notice) -> Self {
        match notice {
            Notice::Rejected(reason, hit) => Self::HitRejected { reason, hit },
            Notice::Landed { height_cm, damage } => Self::Landed { height_cm, damage },
            Notice::Reaction { power, point, direction, impulse, applied } => {
                Self::Reaction { power, point, direction, impulse, applied }
            }
            Notice::Bumped(bump) => Self::Bumped(bump),
            Notice::Unsupported => Self::Unsupported,
            Notice::Loot(loot) => Self::Loot(loot),
            Notice::ChunkSettled { chunk, bounds } => Self::ChunkSettled { chunk, bounds },
        }
    }
}
