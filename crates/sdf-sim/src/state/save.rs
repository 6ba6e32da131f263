//! What goes into a save, and what of a save fits the props as they are now.

use std::collections::{BTreeMap, BTreeSet};

use sdf_core::{Pose, PropId, Result, check};

use super::gameplay::Gameplay;
use super::prop::Prop;
use super::validate::{can_have_been_in, has_pane, is_amount, is_pose};
use crate::api::{Damage, Keep, LoadReport, MAX_COUNT, Save, SavedProp};
use crate::structure::{PieceLocation, Structure};

/// A prop has moved once it is this many metres from where it was placed: settling is no move.
const MOVED: f32 = 0.01;
/// Or once it has turned by about a degree, of which this is the cosine of half.
const TURNED: f32 = 0.99996;

pub(crate) fn save_all(gameplay: &Gameplay, keep: Keep) -> Save {
    let props = gameplay.props.iter().filter_map(|(id, _)| saved_state(gameplay, id, keep));
    Save { region: None, props: props.collect() }
}

pub(crate) fn save_region(gameplay: &Gameplay, region: &[PropId], keep: Keep) -> Result<Save> {
    let ids = BTreeSet::from_iter(region.iter().copied());
    for &id in &ids {
        gameplay.prop(id)?;
    }
    let props = ids.iter().filter_map(|&id| saved_state(gameplay, id, keep)).collect();
    Ok(Save { region: Some(ids.into_iter().collect()), props })
}

/// `None` if the prop is as it was placed.
pub(crate) fn saved_state(gameplay: &Gameplay, id: PropId, keep: Keep) -> Option<SavedProp> {
    let prop = &gameplay.props[id];
    let poses = keep == Keep::DamageAndPoses;
    let damage = saved_damage(gameplay, id, poses);
    // A prop that is fixed to a parent is wherever the host puts that.
    let pose =
        (poses && has_moved(prop) && (prop.parent.is_none() || prop.picked_up)).then_some(prop.state.pose);
    let unhurt = prop.is_whole() && prop.condition == prop.prototype.rules.undamaged();
    if unhurt && damage.is_none() && pose.is_none() {
        return None;
    }
    let (destroyed, health) = (!prop.is_whole(), prop.condition.health);
    Some(SavedProp { id, destroyed, health, stages: prop.stages.clone(), pose, damage })
}

fn has_moved(prop: &Prop) -> bool {
    let (now, placed) = (&prop.state.pose, &prop.placed);
    (now.translation.vector - placed.translation.vector).norm() > MOVED
        || now.rotation.coords.dot(&placed.rotation.coords).abs() < TURNED
}

/// `None` if there is none that depends on the prop's pieces.
fn saved_damage(gameplay: &Gameplay, id: PropId, poses: bool) -> Option<Box<Damage>> {
    let prop = &gameplay.props[id];
    let standing = prop.standing.as_deref().unwrap_or_default();
    let mut damage = Damage {
        standing: standing.iter().copied().filter(|&index| prop.shard(index).is_none()).collect(),
        shards: prop.shards.iter().map(|shard| (shard.pane, shard.outline.clone())).collect(),
        pane_health: prop.pane_health.iter().map(|(&pane, &health)| (pane, health)).collect(),
        ..Damage::default()
    };
    if let Some(structure) = gameplay.structures.get(id) {
        let bonds = (0..).zip(structure.integrity.iter().copied());
        damage.worn = bonds.filter(|&(_, left)| left < 1.0).collect();
        // Without their poses, the pieces of chunks are as good as gone.
        let is_gone = |piece: &u32| match structure.locations[*piece as usize] {
            PieceLocation::Standing => false,
            PieceLocation::Chunk(_) => !poses,
            PieceLocation::Gone => true,
        };
        damage.gone = (0..structure.locations.len() as u32).filter(is_gone).collect();
    }
    let chunks = gameplay.sections_of(id).filter(|(_, section)| poses && section.is_chunk());
    damage.chunks = chunks.map(|(_, chunk)| (chunk.pieces.to_vec(), chunk.state.pose)).collect();
    // An empty record of damage marks a fixed prop that has fallen whole from its building.
    if damage.is_empty() && !(poses && prop.cut_loose && prop.is_whole()) {
        return None;
    }
    damage.geometry = prop.piece_source().geometry_digest();
    damage.next_crack = prop.next_crack;
    Some(Box::new(damage))
}

/// The saved states that have a prop, made to fit it.
pub(crate) fn match_save(
    gameplay: &Gameplay,
    save: &Save,
) -> Result<(BTreeMap<PropId, SavedProp>, LoadReport)> {
    let (mut states, mut report) = (BTreeMap::new(), LoadReport::default());
    for mut saved in save.props.iter().cloned() {
        let Some(prop) = gameplay.props.get(saved.id) else {
            report.missing.push(saved.id);
            continue;
        };
        // It is about to be reset, and so to have its own asset's pieces.
        let own = prop.prototype.geometry_digest();
        if saved.damage.take_if(|damage| damage.geometry != own).is_some() {
            report.changed.push(saved.id);
            // A window without its cracks is better whole than gone, frame and all.
            saved.destroyed &= !prop.prototype.is_window();
        }
        adapt(&mut saved, prop)?;
        if !fits(&saved, prop, gameplay.structures.get(saved.id)) {
            return Err(Save::damaged());
        }
        states.insert(saved.id, saved);
    }
    Ok((states, report))
}

/// The prop's profile and placement may have been edited since the save was made.
fn adapt(saved: &mut SavedProp, prop: &Prop) -> Result<()> {
    saved.stages.retain(|&(stage, _)| (stage as usize) < prop.prototype.profile().damage_stages.len());
    let full = prop.prototype.rules.undamaged().health;
    saved.health = if saved.destroyed {
        0.0
    } else if saved.health > 0.0 {
        saved.health.min(full)
    } else {
        full
    };
    let can_move = prop.parent.is_none() && !prop.prototype.is_structure();
    saved.pose = match saved.pose {
        Some(pose) if can_move => Some(checked(pose)?),
        _ => None,
    };
    if let Some(damage) = &mut saved.damage {
        for (_, pose) in &mut damage.chunks {
            *pose = checked(*pose)?;
        }
    }
    Ok(())
}

fn checked(pose: Pose) -> Result<Pose> {
    check::pose(&pose.translation.vector, &pose.rotation).map_err(|_| Save::damaged())
}

/// Whether every index and number in a saved state is one that the prop could have had.
pub(super) fn fits(saved: &SavedProp, prop: &Prop, structure: Option<&Structure>) -> bool {
    is_amount(saved.health)
        && can_have_been_in(prop, &saved.stages)
        && saved.pose.is_none_or(|pose| is_pose(&pose) && structure.is_none())
        && saved.damage.as_ref().is_none_or(|damage| damage_fits(damage, prop, structure))
        && (saved.destroyed
            || structure.is_some()
            || saved.damage.as_ref().is_none_or(|own| own.chunks.is_empty()))
}

fn damage_fits(damage: &Damage, prop: &Prop, structure: Option<&Structure>) -> bool {
    // First, since the other checks index by these pieces.
    let first_level = prop.prototype.asset.pieces.len();
    let in_chunks = damage.chunks.iter().flat_map(|(pieces, _)| pieces);
    // Rubble may be of the second level.
    let of_rubble = if structure.is_some() { first_level } else { prop.prototype.pieces.len() };
    let pieces = damage.standing.iter().chain(&damage.gone).map(|piece| (piece, first_level));
    let mut seen = BTreeSet::new();
    for (&piece, count) in pieces.chain(in_chunks.map(|piece| (piece, of_rubble))) {
        if piece as usize >= count || !seen.insert(piece) {
            return false;
        }
    }
    let fits_its_kind = match structure {
        Some(structure) => {
            damage.standing.is_empty()
                && structure.can_wear(&damage.worn, None)
                && chunks_are_free(damage, structure)
        }
        None => {
            damage.worn.is_empty()
                && damage.gone.is_empty()
                && damage.chunks.iter().all(|(pieces, _)| pieces.len() == 1)
        }
    };
    fits_its_kind
        && damage.standing.is_sorted()
        && damage.next_crack < MAX_COUNT
        && damage.shards.iter().all(|(pane, outline)| has_pane(prop, *pane) && outline.is_valid())
        && damage.pane_health.iter().all(|&(pane, health)| has_pane(prop, pane) && is_amount(health))
        && damage.chunks.iter().all(|(pieces, pose)| !pieces.is_empty() && is_pose(pose))
}

/// Whether every bond from a chunk to another, or to what stands, is broken.
fn chunks_are_free(damage: &Damage, structure: &Structure) -> bool {
    let worn = BTreeMap::from_iter(damage.worn.iter().copied());
    let gone = BTreeSet::from_iter(&damage.gone);
    damage.chunks.iter().all(|(pieces, _)| {
        let own = BTreeSet::from_iter(pieces);
        let mut bonds = pieces.iter().flat_map(|&piece| &structure.graph.neighbours[piece as usize]);
        bonds.all(|(other, bond)| own.contains(other) || gone.contains(other) || worn.get(bond) == Some(&0.0))
    })
}
