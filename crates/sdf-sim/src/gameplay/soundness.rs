//! Whether gameplay that was read from a snapshot is a state that play could have reached, as far as the rules rely on it.

use sdf_core::{Condition, Pose, PropId, SectionId, Vec3};
use sdf_physics::{BodyState, Motion};

use super::{Gameplay, Prop, Section};
use crate::shard::Shard;
use crate::structure::Place;
use crate::{Object, PropBody};

/// Counters that were read stay below these, so that counting on cannot overflow.
pub(crate) const MAX_COUNT: u32 = u32::MAX / 2;
pub(super) const MAX_TICK: u64 = u64::MAX / 2;

pub(super) fn is_pose(pose: &Pose) -> bool {
    BodyState::at(*pose).is_valid()
}

pub(super) fn is_point(point: &Vec3) -> bool {
    is_pose(&Pose::from(*point))
}

pub(super) fn is_amount(amount: f32) -> bool {
    amount >= 0.0 && amount.is_finite()
}

/// Whether they are in order, with none twice.
pub(super) fn ascend(indices: impl IntoIterator<Item = u32>) -> bool {
    indices.into_iter().is_sorted_by(|a, b| a < b)
}

impl Prop {
    pub(super) fn can_be_in(&self, Condition { health, stage }: Condition) -> bool {
        is_amount(health)
            && stage.is_none_or(|stage| (stage as usize) < self.form.rules.profile().damage_stages.len())
    }

    pub(super) fn has_pane(&self, pane: u32) -> bool {
        self.form.cracks() && self.form.graph.is_none() && (pane as usize) < self.form.asset.panes.len()
    }

    pub(super) fn can_have(&self, shard: &Shard) -> bool {
        self.has_pane(shard.pane)
            && (self.form.pieces.len() as u32..MAX_COUNT).contains(&shard.index)
            && shard.outline.is_valid()
    }

    /// Whether it can take its pieces from another asset.
    pub(super) fn can_swap(&self) -> bool {
        !self.form.cracks() && self.form.graph.is_none()
    }

    fn is_valid(&self, tick: u64) -> bool {
        let standing = self.standing.as_deref().unwrap_or_default();
        let baked = self.broken_form().asset.pieces.len();
        let parts = ascend(standing.iter().copied())
            && ascend(self.shards.iter().map(|shard| shard.index))
            && standing.iter().all(|&index| (index as usize) < baked || self.shard(index).is_some())
            && self.shards.iter().all(|shard| {
                self.can_have(shard)
                    && shard.index < self.next_shard
                    && standing.binary_search(&shard.index).is_ok()
            })
            && (self.broken_into.is_none() || (self.can_swap() && !self.is_whole()));
        let as_structure = standing.is_empty()
            && self.handle.is_none()
            && self.parent.is_none()
            && self.body == PropBody::Fixed;
        parts
            && (self.form.graph.is_none() || as_structure)
            && (self.form.pieces.len() as u32..MAX_COUNT).contains(&self.next_shard)
            && self.next_crack < MAX_COUNT
            && self.can_be_in(self.condition)
            && self
                .stages
                .iter()
                .all(|&(stage, health)| self.can_be_in(Condition { health, stage: Some(stage) }))
            && self.pane_health.iter().all(|(&pane, &health)| self.has_pane(pane) && is_amount(health))
            && self.loaded_at.is_none_or(|loaded| loaded <= tick)
            && self.state.is_valid()
            && self.fall.is_valid()
            && is_pose(&self.placed)
            && is_point(&self.loot_point)
    }
}

impl Gameplay {
    /// Its space is checked apart, as it is unpacked.
    pub(super) fn is_valid(&self) -> bool {
        let prop_fits = |(id, prop): (PropId, &Prop)| {
            prop.is_valid(self.tick)
                && prop.form.graph.is_some() == self.structures.get(id).is_some()
                && prop.parent.is_none_or(|parent| self.carried.contains_key(&(parent, id)))
        };
        self.tick < MAX_TICK
            && self.props.range(..).all(prop_fits)
            && self.bodies.range(..).all(|(_, body)| body.state.is_valid() && body.motion.is_valid())
            && self.level.range(..).all(|(_, scenery)| is_pose(&scenery.pose))
            && self.structures.range(..).all(|(_, structure)| structure.is_valid())
            && self.sections.range(..).all(|(id, section)| self.section_fits(id, section))
            && self.solving.iter().all(|&id| self.structures.get(id).is_some())
            && self.waiting.range(..).all(|(object, _)| self.has(object))
            && self.carried.iter().all(|(&(body, id), offset)| {
                self.bodies.get(body).is_some()
                    && self.props.get(id).is_some_and(|prop| prop.parent == Some(body))
                    && is_pose(offset)
            })
    }

    /// Whether it is a prop, a host's body or a section of this world.
    pub(super) fn has(&self, object: Object) -> bool {
        match object {
            Object::Prop(id) => self.props.get(id).is_some(),
            other => self.handle(other).is_some(),
        }
    }

    fn section_fits(&self, id: SectionId, section: &Section) -> bool {
        let Some(structure) = self.structures.get(id.prop) else { return false };
        let stands = (id.index as usize) < structure.graph.clusters.len();
        let place = if stands { Place::Standing } else { Place::Chunk(id.index) };
        structure.all_at(place, section.pieces.iter().copied())
            && (!stands || section.pieces.iter().all(|&piece| structure.graph.cluster_of(piece) == id.index))
            && id.index < structure.next_section
            && section
                .fall
                .map_or(stands && matches!(section.motion, Motion::Fixed), |fall| !stands && fall.is_valid())
            && section.state.is_valid()
            && section.motion.is_valid()
            && is_point(&section.centre)
    }
}
