//! Makes a saved state fit a prop whose profile, placement or asset may have been edited since.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sdf_fracture::DisjointSets;
use sdf_physics::BodyState;

use super::gameplay::Gameplay;
use super::objects::Fuse;
use super::prop::Prop;
use super::recutting::recut;
use super::validate::{ascend, can_have_been_in, has_pane, is_amount, is_fuse, is_point, is_pose};
use crate::api::{Damage, Extras, MAX_COUNT, SavedMotion, SavedProp, Settings};
use crate::prototype::Prototype;
use crate::structure::Structure;

#[derive(PartialEq)]
pub(crate) enum Pieces {
    AsSaved,
    Changed,
}

/// Makes a [sound](is_sound) state one that [`fits`] its prop, which is in the world.
pub(crate) fn fit(gameplay: &Gameplay, saved: &mut SavedProp) -> Pieces {
    let (prop, structure) = (&gameplay.props[saved.id], gameplay.structures.get(saved.id));
    let mut pieces = Pieces::AsSaved;
    if let Some(mut damage) = saved.damage.take() {
        stretch_shards(&mut damage, prop);
        let digest = if damage.layout.is_some() { Prototype::cut_digest } else { Prototype::geometry_digest };
        let is_same =
            source_of(gameplay, prop, &damage).is_some_and(|source| digest(&source) == damage.geometry);
        let fits_by_number = damage_fits(gameplay, saved, &damage);
        if !is_same || !fits_by_number {
            pieces = Pieces::Changed;
            // The first format has nothing but numbers to go by, and a new density or scale leaves those as they were.
            if !(damage.layout.is_none() && fits_by_number && seems_cut_alike(&damage, prop, structure)) {
                damage = Box::new(recut(&damage, &mut saved.destroyed, &prop.prototype));
            }
        }
        // Only fitting needs it, and clients are sent the rest.
        damage.layout = None;
        saved.damage = Some(damage);
    }
    saved.stages.retain(|&(stage, _)| (stage as usize) < prop.prototype.profile().damage_stages.len());
    let full = prop.prototype.rules.undamaged().health;
    saved.health = match saved.health {
        _ if saved.destroyed => 0.0,
        0.0 => full,
        health => health.min(full),
    };
    saved.motion.take_if(|_| (prop.parent.is_some() && !prop.picked_up) || structure.is_some());
    saved.extras.iter_mut().for_each(|extras| extras.cut_loose &= structure.is_none());
    debug_assert!(fits(gameplay, saved), "whatever was saved, what comes of it can be loaded");
    pieces
}

/// Whether damage that [fits](damage_fits) by its numbers also makes sense in this asset, as it would not in other cuts.
fn seems_cut_alike(damage: &Damage, prop: &Prop, structure: Option<&Structure>) -> bool {
    if let Some(structure) = structure {
        let worn = BTreeMap::from_iter(damage.worn.iter().copied());
        let mut bonds_of_gone =
            damage.gone.iter().flat_map(|&piece| &structure.graph.neighbours[piece as usize]);
        return bonds_of_gone.all(|(_, bond)| worn.get(bond) == Some(&0.0));
    }
    // What stands must hang together, and so must the hole.
    let (asset, stands) = (&prop.prototype.asset, |piece: u32| damage.standing.binary_search(&piece).is_ok());
    let mut parts = DisjointSets::new(asset.pieces.len());
    for bond in asset.bonds.iter().filter(|bond| stands(bond.pieces[0]) == stands(bond.pieces[1])) {
        parts.join(bond.pieces[0], bond.pieces[1]);
    }
    asset.panes.is_empty()
        && (0..asset.pieces.len() as u32).filter(|&piece| parts.find(piece) == piece).count() <= 2
}

/// Shards are kept at their prop's scale.
fn stretch_shards(damage: &mut Damage, prop: &Prop) {
    let Some(then) = damage.layout.as_ref().map(|layout| layout.scale).filter(|&then| then != prop.scale)
    else {
        return;
    };
    for (pane, outline) in &mut damage.shards {
        if let Some(pane) = prop.prototype.asset.panes.get(*pane as usize) {
            *outline = outline.stretched(&pane.stretch(&prop.scale).component_div(&pane.stretch(&then)));
        }
    }
    damage.shards.retain(|(_, outline)| outline.is_valid());
}

/// What the pieces of the damage are those of. `None` if that is an asset that the prop cannot now break into.
pub(super) fn source_of(gameplay: &Gameplay, prop: &Prop, damage: &Damage) -> Option<Arc<Prototype>> {
    let Some(asset) = damage.into else { return Some(prop.prototype.clone()) };
    gameplay.catalog.prototype(asset, &prop.scale).ok().filter(|_| prop.can_break_into_another_asset())
}

/// Whether its numbers are ones that some prop could have had.
pub(crate) fn is_sound(saved: &SavedProp) -> bool {
    let moves = |&SavedMotion { pose, velocity, spin }: &SavedMotion| {
        BodyState { pose, velocity, spin, asleep: false }.is_valid()
    };
    let is_sound_damage = |damage: &Damage| {
        damage.next_crack < MAX_COUNT
            && damage.shards.iter().all(|(_, outline)| outline.is_valid())
            && damage.pane_health.iter().all(|&(_, health)| is_amount(health))
            && damage.worn.iter().all(|(_, left)| (0.0..=1.0).contains(left))
            && damage.chunks.iter().all(|chunk| {
                moves(&chunk.motion) && is_point(&chunk.centre) && (0.0..=1.0).contains(&chunk.health)
            })
            && damage.layout.iter().all(|layout| layout.centres().all(|centre| is_point(&centre)))
    };
    let are_sound_extras = |extras: &Extras| {
        extras.carrier.is_none_or(|(_, offset)| is_pose(&offset))
            && extras.fuse.iter().all(|fuse| {
                is_amount(fuse.seconds_left) && is_fuse(&Fuse::load(fuse, 0, &Settings::default()))
            })
    };
    is_amount(saved.health)
        && saved.extras.as_deref().is_none_or(are_sound_extras)
        && saved.stages.iter().all(|&(_, health)| is_amount(health))
        && saved.motion.as_deref().is_none_or(moves)
        && saved.damage.as_deref().is_none_or(is_sound_damage)
}

/// Whether every index and number in a saved state is one that its prop, which is in the world, could have had.
pub(super) fn fits(gameplay: &Gameplay, saved: &SavedProp) -> bool {
    let can_move = !gameplay.structures.contains(saved.id);
    is_sound(saved)
        && can_have_been_in(&gameplay.props[saved.id], &saved.stages)
        && (can_move || (saved.motion.is_none() && saved.extras.iter().all(|extras| !extras.cut_loose)))
        && saved.damage.as_ref().is_none_or(|damage| damage_fits(gameplay, saved, damage))
}

fn damage_fits(gameplay: &Gameplay, saved: &SavedProp, damage: &Damage) -> bool {
    let (prop, structure) = (&gameplay.props[saved.id], gameplay.structures.get(saved.id));
    let Some(source) = source_of(gameplay, prop, damage) else { return false };
    // First, since the other checks index by these pieces. Rubble may be of the second level.
    let first_level = source.asset.pieces.len();
    let of_rubble = if structure.is_some() { first_level } else { source.pieces.len() };
    let in_chunks = damage.chunks.iter().flat_map(|chunk| &chunk.pieces).map(|piece| (piece, of_rubble));
    let mut pieces =
        damage.standing.iter().chain(&damage.gone).map(|piece| (piece, first_level)).chain(in_chunks);
    let mut seen = BTreeSet::new();
    if !pieces.all(|(&piece, count)| (piece as usize) < count && seen.insert(piece)) {
        return false;
    }
    let fits_its_kind = match structure {
        Some(structure) => {
            damage.standing.is_empty()
                && damage.chunks.iter().all(|chunk| !chunk.pieces.is_empty())
                && structure.can_wear(&damage.worn, None)
                && chunks_are_free(damage, structure)
        }
        None => {
            damage.worn.is_empty()
                && damage.gone.is_empty()
                && (saved.destroyed || (damage.chunks.is_empty() && damage.into.is_none()))
                && damage.chunks.iter().all(|chunk| chunk.pieces.len() == 1)
                && ascend(damage.chunks.iter().map(|chunk| chunk.pieces[0]))
        }
    };
    fits_its_kind
        && damage.standing.is_sorted()
        && damage.shards.iter().all(|(pane, _)| has_pane(prop, *pane))
        && damage.pane_health.iter().all(|&(pane, _)| has_pane(prop, pane))
}

/// Whether every bond from a chunk to another, or to what stands, is broken.
fn chunks_are_free(damage: &Damage, structure: &Structure) -> bool {
    let worn = BTreeMap::from_iter(damage.worn.iter().copied());
    let gone = BTreeSet::from_iter(&damage.gone);
    damage.chunks.iter().all(|chunk| {
        let own = BTreeSet::from_iter(&chunk.pieces);
        let mut bonds = chunk.pieces.iter().flat_map(|&piece| &structure.graph.neighbours[piece as usize]);
        bonds.all(|(other, bond)| own.contains(other) || gone.contains(other) || worn.get(bond) == Some(&0.0))
    })
}
