//! Whether what was read from bytes is a state that play could have reached, as far as the rules rely on it.

use sdf_core::{Condition, Hit, Pose, PropId, SectionId, Vec3};
use sdf_physics::{BodyState, Motion};

use super::gameplay::Gameplay;
use super::objects::{Fuse, Section};
use super::prop::Prop;
use crate::api::{MAX_COUNT, MAX_TICK, Object, PropBody};
use crate::prototype::{Kind, Shard};
use crate::structure::PieceLocation;

pub(super) fn is_pose(pose: &Pose) -> bool {
    BodyState::at(*pose).is_valid()
}

pub(super) fn is_point(point: &Vec3) -> bool {
    is_pose(&Pose::from(*point))
}

pub(super) fn is_amount(amount: f32) -> bool {
    amount >= 0.0 && amount.is_finite()
}

/// Looser than [`Hit::check`], since the rules work out hits of their own.
pub(super) fn is_hit(hit: &Hit) -> bool {
    [hit.impulse, hit.speed, hit.radius, Some(hit.damage)].into_iter().flatten().all(f32::is_finite)
        && [hit.point, hit.direction, hit.normal].iter().flatten().all(is_point)
}

pub(super) fn is_fuse(fuse: &Fuse) -> bool {
    is_hit(&fuse.hit) && fuse.depth <= fuse.max_depth && fuse.max_depth < MAX_COUNT
}

/// Whether they are in order, with none twice.
pub(super) fn ascend(indices: impl IntoIterator<Item = u32>) -> bool {
    indices.into_iter().is_sorted_by(|a, b| a < b)
}

pub(super) fn can_be_in(prop: &Prop, Condition { health, stage }: Condition) -> bool {
    is_amount(health)
        && stage.is_none_or(|stage| (stage as usize) < prop.prototype.profile().damage_stages.len())
}

/// Whether each is one of the prop's damage stages, with a health that it could have had there.
pub(super) fn can_have_been_in(prop: &Prop, stages: &[(u32, f32)]) -> bool {
    stages.iter().all(|&(stage, health)| can_be_in(prop, Condition { health, stage: Some(stage) }))
}

pub(super) fn has_pane(prop: &Prop, pane: u32) -> bool {
    matches!(prop.prototype.kind, Kind::Glass) && prop.pane_indices().contains(&pane)
}

pub(super) fn can_have_shard(prop: &Prop, shard: &Shard) -> bool {
    has_pane(prop, shard.pane) && is_shard_index(prop, shard.index) && shard.outline.is_valid()
}

/// Shards are numbered after the baked pieces.
fn is_shard_index(prop: &Prop, index: u32) -> bool {
    (prop.prototype.pieces.len() as u32..MAX_COUNT).contains(&index)
}

/// Its space is checked apart, as it is unpacked.
pub(super) fn is_valid(gameplay: &Gameplay) -> bool {
    let Gameplay { tick, props, bodies, level, structures, sections, carried, waiting, .. } = gameplay;
    let prop_fits = |(id, prop): (PropId, &Prop)| {
        is_valid_prop(prop, *tick)
            && prop.prototype.is_structure() == structures.contains(id)
            && prop.parent.is_none_or(|parent| carried.contains_key(&(parent, id)))
    };
    let exists = |object| match object {
        Object::Prop(id) => props.contains(id),
        other => gameplay.handle(other).is_some(),
    };
    *tick < MAX_TICK
        && props.iter().all(prop_fits)
        && bodies
            .iter()
            .all(|(_, body)| body.state.is_valid() && body.motion.is_valid() && body.footwork.is_valid())
        && level.iter().all(|(_, shape)| is_pose(&shape.pose))
        && structures.iter().all(|(_, structure)| structure.is_valid())
        && sections.iter().all(|(id, section)| is_valid_section(gameplay, id, section))
        && gameplay.unchecked.iter().all(|&id| props.contains(id))
        && gameplay.disturbed.iter().all(|&id| structures.contains(id))
        && gameplay
            .solves
            .iter()
            .all(|(key, solve)| solve.members.first() == Some(key) && solve.fits(structures))
        && gameplay.fuses.iter().all(|(id, fuse)| props.contains(id) && is_fuse(fuse))
        && waiting.iter().all(|(object, _)| exists(object))
        && carried.iter().all(|(&(body, id), offset)| {
            bodies.contains(body)
                && props.get(id).is_some_and(|prop| prop.parent == Some(body))
                && is_pose(offset)
        })
}

fn is_valid_prop(prop: &Prop, tick: u64) -> bool {
    has_valid_parts(prop)
        && is_shard_index(prop, prop.next_shard)
        && prop.next_crack < MAX_COUNT
        && can_be_in(prop, prop.condition)
        && can_have_been_in(prop, &prop.stages)
        && prop.pane_health.iter().all(|(&pane, &health)| has_pane(prop, pane) && is_amount(health))
        && prop.placed_at <= tick
        && prop.loaded_at.is_none_or(|loaded| loaded <= tick)
        && (!prop.picked_up || prop.parent.is_some())
        && prop.state.is_valid()
        && prop.fall.is_valid()
        && prop.summit.is_finite()
        && is_pose(&prop.placed)
        && is_point(&prop.loot_point)
}

/// Whether each piece that stands is a baked one or a shard, and each shard stands.
fn has_valid_parts(prop: &Prop) -> bool {
    let standing = prop.standing.as_deref().unwrap_or_default();
    let baked = prop.piece_source().asset.pieces.len();
    let shard_stands = |shard: &Shard| {
        can_have_shard(prop, shard)
            && shard.index < prop.next_shard
            && standing.binary_search(&shard.index).is_ok()
    };
    // A structure's pieces and bodies are its sections', and it never moves.
    let fits_a_structure =
        standing.is_empty() && prop.handle.is_none() && prop.parent.is_none() && prop.body == PropBody::Fixed;
    ascend(standing.iter().copied())
        && ascend(prop.shards.iter().map(|shard| shard.index))
        && standing.iter().all(|&index| (index as usize) < baked || prop.shard(index).is_some())
        && prop.shards.iter().all(|shard| shard_stands(shard))
        && (prop.broken_into.is_none() || (prop.can_break_into_another_asset() && !prop.is_whole()))
        && (!prop.prototype.is_structure() || fits_a_structure)
}

fn is_valid_section(gameplay: &Gameplay, id: SectionId, section: &Section) -> bool {
    let Some(prop) = gameplay.props.get(id.prop) else { return false };
    let pieces = || section.pieces.iter().copied();
    let fits_its_index = match gameplay.structures.get(id.prop) {
        // What stands has the first indices, and chunks the rest.
        Some(structure) if (id.index as usize) < structure.graph.clusters.len() => {
            let is_of_it =
                |piece| id.index == if structure.is_intact() { 0 } else { structure.graph.cluster_of(piece) };
            structure.all_at(PieceLocation::Standing, pieces())
                && pieces().all(is_of_it)
                && !section.is_chunk()
                && matches!(section.motion, Motion::Fixed)
        }
        Some(structure) => {
            structure.all_at(PieceLocation::Chunk(id.index), pieces())
                && section.pieces.is_sorted()
                && section.is_chunk()
                && id.index < structure.next_section
        }
        None => section.lone_piece() == Some(id.index) && !prop.is_whole(),
    };
    fits_its_index
        && section.looseness.is_none_or(|own| own.since <= gameplay.tick && (0.0..=1.0).contains(&own.health))
        && section.state.is_valid()
        && section.motion.is_valid()
        && is_point(&section.centre)
}
