//! Which pieces of a broken plain prop come loose, and which stay as its parts.

use sdf_core::Vec3;
use sdf_fracture::DisjointSets;

use crate::api::PropBody;
use crate::prototype::Prototype;
use crate::state::{Gameplay, Prop, level_under};

/// The radius of a hit that has none of its own, in metres.
pub(super) fn damage_radius(prop: &Prop) -> f32 {
    prop.prototype.rules.si().damage_radius * prop.scale.amax()
}

/// The loose and the standing pieces of `source` after a hit at `point`, in the prop's space.
///
/// A piece stands if the prop is fixed, the piece is beyond `radius`, and bonds join it to one on the level.
pub(super) fn split(
    gameplay: &Gameplay,
    prop: &Prop,
    source: &Prototype,
    point: &Vec3,
    radius: f32,
) -> (Vec<u32>, Vec<u32>) {
    let pieces = source.first_level();
    let present = if prop.is_whole() { (0..pieces.len() as u32).collect() } else { prop.present() };
    if prop.body != PropBody::Fixed {
        return (present, Vec::new());
    }
    let distance = |piece: u32| (pieces[piece as usize].centre - point).norm();
    // The nearest piece always goes, or a fatal hit could leave the prop looking whole.
    let radius = present.iter().map(|&piece| distance(piece)).fold(f32::MAX, f32::min).max(radius);
    split_by_support(gameplay, prop, source, present, |piece| distance(piece) > radius)
}

/// Divides pieces into those that fall, and those that are spared and are joined to the level by such pieces.
pub(super) fn split_by_support(
    gameplay: &Gameplay,
    prop: &Prop,
    source: &Prototype,
    present: Vec<u32>,
    is_spared: impl Fn(u32) -> bool,
) -> (Vec<u32>, Vec<u32>) {
    let pieces = source.first_level();
    let mut spared = vec![false; pieces.len()];
    for &piece in &present {
        spared[piece as usize] = is_spared(piece);
    }
    // The ground is one more member of the sets.
    let ground = pieces.len() as u32;
    let mut joined = DisjointSets::new(pieces.len() + 1);
    for [a, b] in source.asset.bonds.iter().map(|bond| bond.pieces) {
        if spared[a as usize] && spared[b as usize] {
            joined.join(a, b);
        }
    }
    for &piece in &present {
        // Looking for the level is dear, so it is not done for a piece that is known to stand.
        let in_doubt = spared[piece as usize] && joined.find(piece) != joined.find(ground);
        if in_doubt && level_under(gameplay, &prop.state.pose, &pieces[piece as usize]).is_some() {
            joined.join(piece, ground);
        }
    }
    present.into_iter().partition(|&piece| joined.find(piece) != joined.find(ground))
}
