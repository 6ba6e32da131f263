//! Carries saved damage over to an asset that has been cut anew. Each piece shares the fate of the nearest old one.

use std::collections::BTreeMap;

use sdf_core::{Pose, Vec3};

use super::validate::is_pose;
use crate::api::{Damage, Fate, Layout, SavedChunk};
use crate::prototype::{Kind, Prototype};

/// The damage in the pieces of `new`. A prop that is no structure is `destroyed` if it comes to lack any.
pub(super) fn recut(old: &Damage, destroyed: &mut bool, new: &Prototype) -> Damage {
    let centres = Vec::from_iter(new.asset.pieces.iter().map(|piece| piece.mass.centre()));
    if matches!(new.kind, Kind::Glass) {
        return reglaze(old, centres.len() as u32, new.asset.panes.len() as u32);
    }
    let (mut fates, chunks) = match &old.layout {
        Some(layout) => (inherited_fates(layout, &centres), &old.chunks[..]),
        // There is no telling where its holes were. What was solid stays so.
        None if *destroyed && old.standing.is_empty() => (vec![Fate::Gone; centres.len()], &[][..]),
        None => (vec![Fate::Standing; centres.len()], &[][..]),
    };
    // Only a structure has chunks of several pieces.
    let places = if new.is_structure() { chunks.len() as u32 } else { 0 };
    for fate in fates.iter_mut().filter(|fate| matches!(fate, Fate::Chunk(place) if *place >= places)) {
        *fate = Fate::Gone;
    }
    let mut chunks = regather(chunks, &mut fates, &centres, &new.scale);

    let those = |wanted: Fate| {
        Vec::from_iter((0..).zip(&fates).filter(|(_, fate)| **fate == wanted).map(|(piece, _)| piece))
    };
    if let Kind::Structure(graph) = &new.kind {
        let is_cut = |pieces: [u32; 2]| fates[pieces[0] as usize] != fates[pieces[1] as usize];
        let wear = old.layout.as_ref().map(|layout| inherited_wear(layout, &centres));
        // By its less worn side, so that no bond is weaker than it was.
        let integrity = |pieces: [u32; 2]| match &wear {
            _ if is_cut(pieces) => 0.0,
            Some(wear) => wear[pieces[0] as usize].max(wear[pieces[1] as usize]),
            None => 1.0,
        };
        let bonds = (0..).zip(&graph.edges).map(|(bond, edge)| (bond, integrity(edge.pieces)));
        Damage {
            worn: bonds.filter(|&(_, left)| left < 1.0).collect(),
            supports: old.supports.clone(),
            gone: those(Fate::Gone),
            chunks,
            ..Damage::default()
        }
    } else {
        *destroyed |= fates.iter().any(|&fate| fate != Fate::Standing);
        chunks.sort_by_key(|chunk| chunk.pieces[0]);
        Damage { standing: those(Fate::Standing), chunks, ..Damage::default() }
    }
}

/// Shards are outlines in their panes, so they outlast any bake that leaves as many `pieces` and those `panes`.
fn reglaze(old: &Damage, pieces: u32, panes: u32) -> Damage {
    let has_same_panes = old.layout.as_ref().is_none_or(|layout| layout.pieces.len() == pieces as usize)
        && old.shards.iter().all(|&(pane, _)| pane < panes)
        && (!old.shards.is_empty() || !old.standing.is_empty());
    let mut new = Damage { next_crack: old.next_crack, standing: (0..pieces).collect(), ..Damage::default() };
    new.pane_health.extend(old.pane_health.iter().filter(|&&(pane, _)| pane < panes));
    if has_same_panes {
        new.standing.retain(|piece| old.standing.contains(piece));
        new.shards.clone_from(&old.shards);
    }
    new
}

fn inherited_fates(layout: &Layout, centres: &[Vec3]) -> Vec<Fate> {
    let old = Vec::from_iter(layout.centres());
    let (among_old, among_new) = (Nearest::among(&old), Nearest::among(centres));
    let fate_at =
        |centre| among_old.find(centre, |_| true).map_or(Fate::Standing, |piece| layout.pieces[piece].1);
    let mut fates = Vec::from_iter(centres.iter().map(fate_at));
    // A hole that is smaller than the new pieces is still a hole, and a stump still a stump. The stump comes last.
    for stands in [false, true] {
        let is_such = |fate: &Fate| (*fate == Fate::Standing) == stands;
        if !fates.iter().any(is_such)
            && let Some(first) = layout.pieces.iter().position(|(_, fate)| is_such(fate))
            && let Some(piece) = among_new.find(&old[first], |_| true)
        {
            fates[piece] = layout.pieces[first].1;
        }
    }
    fates
}

/// By new piece, the integrity that the bonds of the nearest old one had.
fn inherited_wear(layout: &Layout, centres: &[Vec3]) -> Vec<f32> {
    let (among_old, levels) =
        (Nearest::among(&Vec::from_iter(layout.centres())), BTreeMap::from_iter(layout.wear.iter().copied()));
    let level_at =
        |centre| among_old.find(centre, |_| true).and_then(|piece| levels.get(&(piece as u32)).copied());
    centres
        .iter()
        .map(|centre| f32::from(level_at(centre).unwrap_or(u8::MAX).max(1)) / f32::from(u8::MAX))
        .collect()
}

/// The chunks with their new pieces. One that has none takes the nearest that is gone, and lies where it did.
fn regather(old: &[SavedChunk], fates: &mut [Fate], centres: &[Vec3], scale: &Vec3) -> Vec<SavedChunk> {
    let mut chunks = Vec::from_iter(old.iter().map(|chunk| SavedChunk { pieces: Vec::new(), ..*chunk }));
    for (piece, fate) in (0..).zip(fates.iter()) {
        if let Fate::Chunk(place) = fate {
            chunks[*place as usize].pieces.push(piece);
        }
    }
    let (among_new, mut spare) =
        (Nearest::among(centres), fates.iter().filter(|&&fate| fate == Fate::Gone).count());
    for (place, chunk) in (0..).zip(&mut chunks).filter(|(_, chunk)| chunk.pieces.is_empty()) {
        if spare == 0 {
            break;
        }
        let Some(piece) = among_new.find(&chunk.centre, |piece| fates[piece] == Fate::Gone) else { break };
        let pose = chunk.motion.pose * Pose::from((chunk.centre - centres[piece]).component_mul(scale));
        if is_pose(&pose) {
            (fates[piece], chunk.pieces, chunk.motion.pose) = (Fate::Chunk(place), vec![piece as u32], pose);
            spare -= 1;
        }
    }
    chunks.retain(|chunk| !chunk.pieces.is_empty());
    chunks
}

/// Points in order along the axis on which they are most spread out, so that a search need not try them all.
struct Nearest {
    axis: usize,
    points: Vec<(Vec3, usize)>,
}

impl Nearest {
    fn among(points: &[Vec3]) -> Self {
        let axis = sdf_core::Bounds::of(points.iter().copied()).map_or(0, |bounds| bounds.size().imax());
        let mut points = Vec::from_iter(points.iter().copied().zip(0..));
        points.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
        Self { axis, points }
    }

    /// The place, in the list that was given, of the nearest point that is `wanted`.
    fn find(&self, target: &Vec3, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let (before, after) =
            self.points.split_at(self.points.partition_point(|(at, _)| at[self.axis] < target[self.axis]));
        let (mut nearest, mut least) = (None, f32::INFINITY);
        let outwards: [&mut dyn Iterator<Item = &(Vec3, usize)>; 2] =
            [&mut before.iter().rev(), &mut after.iter()];
        for side in outwards {
            for (at, place) in side {
                let apart = at - target;
                if apart[self.axis] * apart[self.axis] >= least {
                    break;
                }
                if apart.norm_squared() < least && wanted(*place) {
                    (nearest, least) = (Some(*place), apart.norm_squared());
                }
            }
        }
        nearest
    }
}
