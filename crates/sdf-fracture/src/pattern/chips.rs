//! Knocks corners off pieces, so that stone breaks into every size from boulders down to chips.

use sdf_core::{Random, Result};

use crate::carve::Carver;
use crate::geometry::span;
use crate::{HalfSpace, Point, Solid};

/// One piece in this many is a boulder, and the rest come off those.
pub(crate) const PIECES_PER_BOULDER: f64 = 2.4;
/// The least and the most that a chip aims for, as shares of the mean piece's volume. Each size class is as likely.
const VOLUMES: [f64; 2] = [0.004, 0.6];
/// The first guess at how far into a piece a cut goes, and the most that it may, as shares of its width.
const DEPTHS: [f64; 2] = [0.2, 0.5];
/// Corners that are compared for each chip. The sharpest gives a stubby one, where a blunt one would give a flake.
const CORNERS: usize = 4;
/// Cuts that are tried for each that is wanted. One fails where it takes too little, or several bits at once.
const TRIES: usize = 3;

/// Splits pieces until there are about `count`. No chip has a diagonal under `min_size` metres.
pub(crate) fn chip(
    mut pieces: Vec<Solid>,
    count: usize,
    min_size: f64,
    carver: Carver,
    random: &mut Random,
) -> Result<Vec<Solid>> {
    let (total, boulders) = (pieces.iter().map(Solid::volume).sum::<f64>(), pieces.len());
    for _ in 0..TRIES * count.saturating_sub(boulders) {
        if pieces.len() >= count || boulders == 0 {
            break;
        }
        let index = random.index(boulders);
        let share = libm::exp(random.between(libm::log(VOLUMES[0]), libm::log(VOLUMES[1])));
        let volume = share * total / count as f64;
        let cuts = (0..CORNERS)
            .filter_map(|_| cut_for(&pieces[index], random.in_ball().try_normalize(0.0)?, volume));
        let Some((_, plane)) = cuts.max_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
        let halves = carver.carve(&pieces[index], &[vec![plane], vec![plane.opposite()]])?;
        let Ok([rest, chip]) = <[Solid; 2]>::try_from(halves) else { continue };
        if [&rest, &chip]
            .iter()
            .all(|half| half.volume() > volume / 4.0 && half.extent().diagonal() > min_size)
        {
            pieces[index] = rest;
            pieces.push(chip);
        }
    }
    Ok(pieces)
}

/// The plane that takes about `volume` off the piece's corner in this direction, with its depth in metres.
fn cut_for(piece: &Solid, outward: Point, volume: f64) -> Option<(f64, HalfSpace)> {
    let (low, high) = span(piece.points.iter().map(|point| outward.dot(point)));
    let plane = |depth: f64| HalfSpace::new(outward, outward * (high - depth));
    let mut depth = DEPTHS[0] * (high - low);
    // A corner's volume grows about with the cube of the depth, so two corrections are enough.
    for _ in 0..2 {
        let taken = Some(piece.clipped(&[plane(depth).opposite()]).volume()).filter(|taken| *taken > 0.0)?;
        depth = (depth * libm::cbrt(volume / taken)).min(DEPTHS[1] * (high - low));
    }
    Some((depth, plane(depth)))
}
