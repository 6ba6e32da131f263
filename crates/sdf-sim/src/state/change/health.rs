//! What hits, falls and healing do to a prop, short of breaking it.

use sdf_core::{Condition, Hit, PropId, Result};
use serde::{Deserialize, Serialize};

use super::apply::{Apply, announce};
use crate::api::EventKind;
use crate::state::gameplay::Gameplay;
use crate::state::journal::Journal;
use crate::state::supports::judge_as_it_stands;
use crate::state::validate::{can_be_in, has_pane, is_amount, is_hit};

/// A hit passed the gates. What it does follows in other changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct HitTaken {
    pub(crate) prop: PropId,
    pub(crate) hit: Hit,
    pub(crate) health_lost: f32,
    /// What it leaves.
    pub(crate) health: f32,
    pub(crate) fatal: bool,
    pub(crate) chain_depth: u32,
}

impl Apply for HitTaken {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        let left = Condition { health: self.health, stage: None };
        gameplay.props.get(self.prop).is_some_and(|prop| can_be_in(prop, left)) && is_hit(&self.hit)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let Self { prop, health_lost, health, chain_depth, .. } = *self;
        gameplay.props.edit(prop, |prop| prop.count_hit(&self.hit));
        judge_as_it_stands(gameplay, prop);
        let event = EventKind::HitAccepted { hit: self.hit.clone(), health_lost, health, chain_depth };
        announce(gameplay, prop, event, journal);
        Ok(())
    }
}

/// A hit or healing leaves a prop in this condition.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ConditionSet {
    pub(crate) prop: PropId,
    pub(crate) condition: Condition,
}

impl Apply for ConditionSet {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.props.get(self.prop).is_some_and(|prop| can_be_in(prop, self.condition))
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let Self { prop: id, condition } = *self;
        let previous = gameplay.props[id].condition.stage;
        gameplay.props.edit(id, |prop| prop.condition = condition);
        if let Some(stage) = condition.stage
            && condition.stage != previous
        {
            gameplay.props.edit(id, |prop| prop.stages.push((stage, condition.health)));
            let change = gameplay.props[id].prototype.rules.stage_change(previous, stage, condition.health);
            announce(gameplay, id, EventKind::StageChanged(change), journal);
        }
        Ok(())
    }
}

/// A pane of a window is left with this health.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PaneWorn {
    pub(crate) prop: PropId,
    pub(crate) pane: u32,
    pub(crate) health: f32,
}

impl Apply for PaneWorn {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.props.get(self.prop).is_some_and(|prop| has_pane(prop, self.pane)) && is_amount(self.health)
    }

    fn apply(&self, gameplay: &mut Gameplay, _: &mut Journal) -> Result<()> {
        gameplay.props.edit(self.prop, |prop| prop.pane_health.insert(self.pane, self.health));
        Ok(())
    }
}

/// A landing did damage. Its hit follows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fell {
    pub(crate) prop: PropId,
    pub(crate) height_cm: f32,
    pub(crate) damage: f32,
}

impl Apply for Fell {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.props.contains(self.prop)
    }

    fn apply(&self, gameplay: &mut Gameplay, _: &mut Journal) -> Result<()> {
        gameplay.props.edit(self.prop, |prop| {
            prop.last_fall_height_cm = self.height_cm;
            prop.last_fall_damage = self.damage;
        });
        Ok(())
    }
}
