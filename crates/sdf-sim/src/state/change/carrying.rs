//! A prop is picked up, and let go.

use sdf_core::{BodyId, Pose, PropId, Result};
use serde::{Deserialize, Serialize};

use super::apply::Apply;
use super::props::teleport_prop;
use crate::api::{BodyKind, PropBody};
use crate::state::gameplay::Gameplay;
use crate::state::grip::loosen_grip;
use crate::state::journal::Journal;
use crate::state::validate::is_pose;

/// A body takes hold of a prop that simulates, or of one that some body has picked up already.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PickedUp {
    pub(crate) prop: PropId,
    pub(crate) body: BodyId,
    /// Where the prop sits, in the body's space.
    pub(crate) offset: Pose,
}

impl Apply for PickedUp {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        let Some((prop, body)) = gameplay.props.get(self.prop).zip(gameplay.bodies.get(self.body)) else {
            return false;
        };
        prop.is_loose()
            && !matches!(body.kind, BodyKind::Dynamic { .. })
            && is_pose(&self.offset)
            && is_pose(&(body.state.pose * self.offset))
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let Self { prop: id, body, offset } = *self;
        if let Some(earlier) = gameplay.props[id].parent {
            gameplay.carried.remove(&(earlier, id));
        }
        gameplay.carried.insert((body, id), offset);
        gameplay.props.edit(id, |prop| {
            (prop.parent, prop.picked_up, prop.body) = (Some(body), true, PropBody::Host);
        });
        teleport_prop(gameplay, id, gameplay.bodies[body].state.pose * offset, journal);
        Ok(())
    }
}

/// A prop that was picked up follows its physics mode again, from this pose.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LetGo {
    pub(crate) prop: PropId,
    pub(crate) pose: Pose,
}

impl Apply for LetGo {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.props.get(self.prop).is_some_and(|prop| prop.picked_up) && is_pose(&self.pose)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        loosen_grip(gameplay, self.prop);
        teleport_prop(gameplay, self.prop, self.pose, journal);
        Ok(())
    }
}
