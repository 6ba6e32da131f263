//! What goes into a save.

use std::collections::{BTreeMap, BTreeSet};

use sdf_core::{PropId, Result, Vec3};
use sdf_physics::BodyState;

use super::gameplay::Gameplay;
use super::prop::Prop;
use super::supports::supports;
use crate::api::{Damage, Extras, Fate, Keep, Layout, PropBody, Save, SavedChunk, SavedMotion, SavedProp};
use crate::structure::{PieceLocation, Structure};

/// A prop has moved once it is this many metres from where it was placed: settling is no move.
const MOVED: f32 = 0.01;
/// Or once it has turned by about a degree, of which this is the cosine of half.
const TURNED: f32 = 0.99996;
/// Or if it has this speed in m/s, as when it has just been thrown.
const UNDER_WAY: f32 = 0.5;

pub(crate) fn save_all(gameplay: &Gameplay, keep: Keep) -> Save {
    let ids = gameplay.props.iter().map(|(id, _)| id).chain(gameplay.absent.iter().map(|(id, _)| id));
    let mut props = Vec::from_iter(ids.filter_map(|id| saved_state(gameplay, id, keep)));
    props.sort_by_key(|saved| saved.id);
    Save { region: None, props: props.into(), has_overrides: true }
}

pub(crate) fn save_region(gameplay: &Gameplay, region: &[PropId], keep: Keep) -> Result<Save> {
    let ids = BTreeSet::from_iter(region.iter().copied());
    for &id in ids.iter().filter(|&&id| !gameplay.absent.contains(id)) {
        gameplay.prop(id)?;
    }
    let props = ids.iter().filter_map(|&id| saved_state(gameplay, id, keep)).collect();
    Ok(Save { region: Some(ids.into_iter().collect()), props, has_overrides: true })
}

/// Of a prop that is in the world, or is remembered. `None` if it is as it was placed.
pub(crate) fn saved_state(gameplay: &Gameplay, id: PropId, keep: Keep) -> Option<SavedProp> {
    let (mut saved, is_hurt) = match gameplay.props.get(id) {
        Some(prop) => {
            let is_hurt = !prop.is_whole() || prop.condition != prop.prototype.rules.undamaged();
            (describe(gameplay, id), is_hurt)
        }
        // Its full health is not known, and to say too much of it does no harm.
        None => (SavedProp::clone(gameplay.absent.get(id)?), true),
    };
    if keep == Keep::Damage && !saved.destroyed {
        saved.motion = None;
        saved.extras.iter_mut().for_each(|extras| (extras.cut_loose, extras.carrier) = (false, None));
    }
    let has_extras =
        saved.extras.as_ref().is_some_and(|own| **own != Extras { group: own.group, ..Extras::default() });
    (is_hurt || has_extras || saved.damage.is_some() || saved.motion.is_some()).then_some(saved)
}

/// Whether play has left a prop that is in the world as it was placed. Its pose counts only if it simulates.
pub(crate) fn is_as_placed(gameplay: &Gameplay, id: PropId) -> bool {
    let prop = &gameplay.props[id];
    prop.is_whole()
        && prop.condition == prop.prototype.rules.undamaged()
        && !is_worn(gameplay, id)
        && !(prop.body == PropBody::Dynamic && has_moved(prop))
        && extras(gameplay, id) == Extras { group: prop.group, ..Extras::default() }
}

fn is_worn(gameplay: &Gameplay, id: PropId) -> bool {
    !gameplay.props[id].pane_health.is_empty()
        || gameplay.structures.get(id).is_some_and(|own| own.history != 0)
}

fn describe(gameplay: &Gameplay, id: PropId) -> SavedProp {
    let prop = &gameplay.props[id];
    // A prop that is fixed to a parent is wherever the host puts that.
    let has_own_place = prop.handle.is_some() && (prop.parent.is_none() || prop.picked_up);
    SavedProp {
        id,
        destroyed: !prop.is_whole(),
        health: prop.condition.health,
        stages: prop.stages.clone(),
        motion: (has_own_place && has_moved(prop)).then(|| Box::new(motion(&prop.state))),
        damage: damage(gameplay, id),
        extras: Some(extras(gameplay, id)).filter(|extras| *extras != Extras::default()).map(Box::new),
    }
}

fn extras(gameplay: &Gameplay, id: PropId) -> Extras {
    let prop = &gameplay.props[id];
    Extras {
        physics: (prop.physics != prop.placed_physics).then_some(prop.physics),
        revealed: prop.reveal.iter().skip(prop.placed_reveals as usize).copied().collect(),
        cut_loose: prop.cut_loose,
        group: prop.group,
        asset: prop.placed_asset.map(|_| prop.asset),
        carrier: prop.parent.filter(|_| prop.picked_up).map(|body| (body, gameplay.carried[&(body, id)])),
        fuse: gameplay.fuses.get(id).map(|fuse| fuse.save(gameplay.tick, &gameplay.settings)),
    }
}

fn motion(&BodyState { pose, velocity, spin, .. }: &BodyState) -> SavedMotion {
    SavedMotion { pose, velocity, spin }
}

fn has_moved(prop: &Prop) -> bool {
    let (now, placed) = (&prop.state.pose, &prop.placed);
    (now.translation.vector - placed.translation.vector).norm() > MOVED
        || now.rotation.coords.dot(&placed.rotation.coords).abs() < TURNED
        || (prop.is_loose() && prop.state.velocity.norm() > UNDER_WAY)
}

/// `None` if its pieces are untouched, or all gone.
fn damage(gameplay: &Gameplay, id: PropId) -> Option<Box<Damage>> {
    let (prop, structure) = (&gameplay.props[id], gameplay.structures.get(id));
    let has_something_to_tell = if prop.is_whole() { is_worn(gameplay, id) } else { gameplay.is_solid(id) };
    if !has_something_to_tell {
        return None;
    }
    let chunks = Vec::from_iter(gameplay.sections_of(id).filter(|(_, section)| section.is_chunk()));
    let places = BTreeMap::from_iter(chunks.iter().map(|(section, _)| section.index).zip(0..));
    let fate = |piece: u32| match structure.map(|own| own.locations[piece as usize]) {
        Some(PieceLocation::Standing) => Fate::Standing,
        Some(PieceLocation::Chunk(index)) => {
            places.get(&index).map_or(Fate::Gone, |&place| Fate::Chunk(place))
        }
        None if prop.standing.as_ref().is_none_or(|own| own.binary_search(&piece).is_ok()) => Fate::Standing,
        Some(PieceLocation::Gone) | None => Fate::Gone,
    };
    let source = prop.piece_source();
    let pieces = (0..).zip(&source.asset.pieces).map(|(index, piece)| (piece.mass.centre(), fate(index)));
    let pieces: Vec<(Vec3, Fate)> = pieces.collect();

    let standing = prop.standing.iter().flat_map(|own| own.iter().copied());
    let bonds = structure.into_iter().flat_map(|own| (0..).zip(own.integrity.iter().copied()));
    let gone = (0..).zip(&pieces).filter(|(_, (_, fate))| structure.is_some() && *fate == Fate::Gone);
    let chunks = chunks.iter().map(|(_, chunk)| SavedChunk {
        pieces: chunk.pieces.to_vec(),
        centre: chunk.centre.component_div(&prop.scale),
        motion: motion(&chunk.state),
        health: chunk.looseness.map_or(1.0, |looseness| looseness.health),
        asleep: gameplay.is_settled_chunk(chunk.handle),
    });
    Some(Box::new(Damage {
        geometry: source.cut_digest(),
        into: prop.broken_into,
        layout: Some(Layout::new(prop.scale, &pieces, structure.map_or_else(Vec::new, wear))),
        standing: standing.filter(|&index| prop.shard(index).is_none()).collect(),
        shards: prop.shards.iter().map(|shard| (shard.pane, shard.outline.clone())).collect(),
        next_crack: prop.next_crack,
        pane_health: prop.pane_health.iter().map(|(&pane, &health)| (pane, health)).collect(),
        worn: bonds.filter(|&(_, left)| left < 1.0).collect(),
        gone: gone.map(|(piece, _)| piece).collect(),
        chunks: chunks.collect(),
        supports: structure.map_or_else(Vec::new, |_| supports(gameplay, id)),
    }))
}

/// See [`Layout::wear`].
fn wear(structure: &Structure) -> Vec<(u32, u8)> {
    let of_piece = |piece: u32| {
        let bonds = structure.graph.neighbours[piece as usize]
            .iter()
            .map(|&(_, bond)| structure.integrity[bond as usize]);
        let holding = Vec::from_iter(bonds.filter(|&left| left > 0.0));
        let level = (holding.iter().sum::<f32>() / holding.len() as f32 * f32::from(u8::MAX)).ceil() as u8;
        (!holding.is_empty() && level < u8::MAX).then_some((piece, level))
    };
    structure.graph.pieces().filter_map(of_piece).collect()
}
