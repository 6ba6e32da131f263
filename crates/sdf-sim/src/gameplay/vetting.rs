//! Whether a change that came in an update is one that the rules could have decided in this state.
//!
//! Carrying a change out takes its ids, indices and numbers on trust, as do debris and effects.

use std::collections::BTreeSet;

use sdf_core::{Condition, Hit, PropId, SectionId};
use sdf_physics::BodyState;

use super::soundness::{MAX_COUNT, ascend, is_amount, is_point, is_pose};
use super::{Break, Change, Crack, Gameplay, Prop};
use crate::Chunk;
use crate::structure::Place;

impl Gameplay {
    /// What is added is checked as it is built.
    pub(super) fn admits(&self, change: &Change) -> bool {
        let of_prop = |id: PropId, fits: &dyn Fn(&Prop) -> bool| self.props.get(id).is_some_and(fits);
        match *change {
            Change::Spawned(id, _) => self.props.get(id).is_none(),
            Change::Despawned { prop, .. }
            | Change::RevealAdded(prop, _)
            | Change::Fell { prop, .. }
            | Change::Lost(prop)
            | Change::Reset(prop)
            | Change::Overridden(prop, _)
            | Change::Noticed(prop, _) => self.props.get(prop).is_some(),
            Change::Conditioned(id, condition) => of_prop(id, &|prop| prop.can_be_in(condition)),
            Change::Struck { prop, ref hit, health, .. } => {
                of_prop(prop, &|prop| prop.can_be_in(Condition { health, stage: None })) && is_hit(hit)
            }
            Change::PaneWorn { prop, pane, health } => {
                of_prop(prop, &|prop| prop.has_pane(pane)) && is_amount(health)
            }
            Change::Swept(_, ref hit) => is_hit(hit),
            Change::Pressing(..) => true,
            Change::Broke(id, ref plan) => plan.is_valid() && of_prop(id, &|prop| self.can_break(prop, plan)),
            Change::Worn { prop, ref bonds, push, .. } => {
                self.structures.get(prop).is_some_and(|structure| structure.can_wear(bonds, push))
            }
            Change::Regrouped { prop, from_chunk, ref chunks, ref loose } => {
                self.can_regroup(prop, from_chunk, chunks, loose)
            }
            Change::Crumbled(id, ref plan) => {
                plan.is_valid()
                    && plan.only_crumbles()
                    && self
                        .structures
                        .get(id)
                        .is_some_and(|structure| structure.all_at(Place::Gone, plan.loose.iter().copied()))
            }
            Change::Loaded { prop, changes, ref state } => of_prop(prop, &|own| {
                state.as_ref().is_none_or(|saved| changes && saved.fits(own, self.structures.get(prop)))
            }),
            Change::PropMoved { prop, ref pose, .. } => {
                of_prop(prop, &|prop| prop.form.graph.is_none()) && is_pose(pose)
            }
            // A server sends the move that comes of it.
            Change::Pushed { .. } => false,
            Change::LevelAdded(id, _) => self.level.get(id).is_none(),
            Change::LevelRemoved { level, .. } => self.level.get(level).is_some(),
            Change::BodyAdded(id, _) => self.bodies.get(id).is_none(),
            Change::BodyMoved { body, ref pose, .. } => self.bodies.get(body).is_some() && is_pose(pose),
            Change::BodyParked(id) | Change::BodyRemoved(id) => self.bodies.get(id).is_some(),
        }
    }

    /// Each piece must be there now, and end up loose or standing but not both.
    fn can_break(&self, prop: &Prop, plan: &Break) -> bool {
        if prop.form.graph.is_some() {
            return plan.only_crumbles() && plan.loose.is_empty();
        }
        let mut present = match plan.into.map(|asset| self.catalog.get(asset)) {
            None => BTreeSet::from_iter(prop.present()),
            Some(Ok((asset, _))) if prop.is_whole() && prop.can_swap() => {
                (0..asset.pieces.len() as u32).collect()
            }
            Some(_) => return false,
        };
        let shards = plan.crack.iter().flat_map(|crack| &crack.shards).map(|shard| shard.index);
        present.extend(shards.filter(|&index| index >= prop.next_shard));
        let presented = match &plan.crack {
            _ if plan.scatters => prop.is_whole() && plan.standing.is_empty() && plan.crack.is_none(),
            Some(crack) => crack.fits(prop),
            None => prop.shards.is_empty(),
        };
        presented && plan.loose.iter().chain(&plan.standing).all(|piece| present.remove(piece))
    }

    fn can_regroup(&self, prop: PropId, from_chunk: Option<u32>, chunks: &[Chunk], loose: &[u32]) -> bool {
        let Some(structure) = self.structures.get(prop) else { return false };
        let moving = chunks.iter().flat_map(|chunk| &chunk.pieces).chain(loose).copied();
        let is_chunk =
            |index| self.sections.get(SectionId { prop, index }).is_some_and(|chunk| chunk.fall.is_some());
        from_chunk.is_none_or(is_chunk)
            && structure.all_at(from_chunk.map_or(Place::Standing, Place::Chunk), moving)
            && (structure.next_section..)
                .zip(chunks)
                .all(|(index, chunk)| chunk.index == index && index < MAX_COUNT && !chunk.pieces.is_empty())
    }
}

/// Looser than [`Hit::check`], since the rules work out hits of their own.
fn is_hit(hit: &Hit) -> bool {
    [hit.impulse, hit.speed, hit.radius, Some(hit.damage)].into_iter().flatten().all(f32::is_finite)
        && [hit.point, hit.direction, hit.normal].iter().flatten().all(is_point)
}

impl Break {
    fn is_valid(&self) -> bool {
        is_hit(&self.hit)
            && BodyState { pose: self.pose, velocity: self.velocity, spin: self.spin, asleep: false }
                .is_valid()
            && [self.point, self.centre].iter().all(is_point)
            && [self.radius, self.landing_speed].into_iter().all(f32::is_finite)
            && ascend(self.loose.iter().copied())
            && ascend(self.standing.iter().copied())
    }

    fn only_crumbles(&self) -> bool {
        self.into.is_none() && self.crack.is_none() && !self.scatters && self.standing.is_empty()
    }
}

impl Crack {
    fn fits(&self, prop: &Prop) -> bool {
        prop.has_pane(self.pane)
            && self.first_new == prop.next_shard
            && self.next_crack < MAX_COUNT
            && ascend(self.shards.iter().map(|shard| shard.index))
            && self.shards.iter().all(|shard| prop.can_have(shard))
    }
}
