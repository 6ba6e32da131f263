//! Joins crumbs to their neighbours, so that nothing is lost and nothing is too small to simulate.

use crate::bonds::{Seams, add_seam};
use crate::sampler::pad;
use crate::{DisjointSets, Extent, Solid, area_vector};

/// A piece with less than this share of the mean volume is a crumb, whatever its size.
const CRUMB_VOLUME: f64 = 0.02;
/// A piece that has grown to this many times its own volume is no longer among the smallest.
const GROWN: f64 = 2.0;

/// Merges pieces under `min_size` metres across, then the smallest bonded ones until at most `max_count` remain.
///
/// A piece counts as at least `thin_wall` metres thick behind its skin.
pub(crate) fn merge_crumbs(
    pieces: Vec<Solid>,
    seams: &Seams,
    min_size: f64,
    max_count: usize,
    thin_wall: f64,
) -> (Vec<Solid>, Seams) {
    let bulk = |piece: &Solid| {
        let skin = piece.faces().zip(&piece.origins).filter(|(_, origin)| origin.skin().is_some());
        let skin_area: f64 = skin.map(|(corners, _)| area_vector(&corners).norm()).sum();
        pad(piece.volume(), thin_wall * skin_area / 2.0)
    };
    let uncombined = Vec::from_iter(pieces.iter().map(bulk));
    // These three lists hold the sums for each merged set, at the index of its lowest member.
    let mut volumes = uncombined.clone();
    let mut extents = Vec::from_iter(pieces.iter().map(Solid::extent));
    let min_volume = CRUMB_VOLUME * volumes.iter().sum::<f64>() / pieces.len().min(max_count) as f64;
    let mut neighbours: Vec<Vec<(u32, f64)>> = vec![Vec::new(); pieces.len()];
    for (&[a, b], seam) in seams {
        neighbours[a as usize].push((b, seam.area));
        neighbours[b as usize].push((a, seam.area));
    }
    let mut smallest_first = Vec::from_iter(0..pieces.len());
    smallest_first.sort_by(|&a, &b| volumes[a].total_cmp(&volumes[b]));
    let mut sets = DisjointSets::new(pieces.len());
    let mut count = pieces.len();
    for piece in smallest_first {
        let own = sets.find(piece as u32) as usize;
        let crumb = volumes[own] < min_volume || extents[own].diagonal() < min_size;
        let surplus = count > max_count && volumes[own] < GROWN * uncombined[piece];
        if !crumb && !surplus {
            continue;
        }
        // It joins the neighbour with which it shares the largest face.
        let bonded = neighbours[own].iter().map(|&(other, area)| (sets.find(other) as usize, area));
        let bonded = bonded.filter(|(other, _)| *other != own).max_by(|a, b| a.1.total_cmp(&b.1));
        let host = match bonded {
            Some((other, _)) => other,
            // A crumb must go somewhere. A piece that is only one too many stays, rather than join what it does not touch.
            None if crumb => match nearest_set(own, &extents, &mut sets) {
                Some(other) => other,
                None => continue,
            },
            None => continue,
        };
        let (kept, absorbed) = (own.min(host), own.max(host));
        sets.join(own as u32, host as u32);
        debug_assert_eq!(sets.find(absorbed as u32) as usize, kept, "a set is named by its lowest member");
        volumes[kept] += volumes[absorbed];
        extents[kept] = extents[kept].union(&extents[absorbed]);
        let moved = std::mem::take(&mut neighbours[absorbed]);
        neighbours[kept].extend(moved);
        count -= 1;
    }
    regroup(&pieces, seams, &sets.group(0..pieces.len() as u32))
}

/// The other set with the box that is nearest to the middle of `own`, and among equals the nearest middle.
fn nearest_set(own: usize, extents: &[Extent], sets: &mut DisjointSets) -> Option<usize> {
    let centre = extents[own].centre();
    let nearness = |other: usize| {
        (extents[other].distance_squared(&centre), (extents[other].centre() - centre).norm_squared())
    };
    let others = (0..extents.len()).filter(|&other| sets.find(other as u32) as usize != own);
    let (_, nearest) = others
        .map(|other| (nearness(other), other))
        .min_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
    Some(sets.find(nearest as u32) as usize)
}

/// One solid for each group, and the seams that are left between them.
fn regroup(pieces: &[Solid], seams: &Seams, groups: &[Vec<u32>]) -> (Vec<Solid>, Seams) {
    let mut merged = vec![Solid::default(); groups.len()];
    let mut group_of = vec![0; pieces.len()];
    for (group, members) in groups.iter().enumerate() {
        for &member in members {
            merged[group].append(&pieces[member as usize]);
            group_of[member as usize] = group as u32;
        }
    }
    let mut outer_seams = Seams::new();
    for (pair, seam) in seams {
        let [from, to] = pair.map(|piece| group_of[piece as usize]);
        if from != to {
            add_seam(&mut outer_seams, [from, to], seam);
        }
    }
    (merged, outer_seams)
}
