//! Where to cut: each pattern divides space into convex cells.

mod chips;
mod layers;
mod sites;
mod voronoi;

use sdf_core::Random;

pub(crate) use chips::chip;
pub(crate) use layers::between;
pub(crate) use sites::even_sites;
pub(crate) use voronoi::voronoi;

use crate::frame::Frame;
use crate::geometry::Cell;
use crate::{Pattern, Point, Sampler, Solid};

/// A wall thinner than this share of the prop's diagonal counts as this thick, so that it gets its share of pieces.
pub(crate) const THIN_WALL: f64 = 0.015;

/// About `count` cells that fill the solid, for the patterns that treat it as one lump.
pub(crate) fn cells(
    pattern: Pattern,
    solid: &Solid,
    count: usize,
    focus: &Point,
    random: &mut Random,
) -> Vec<Cell> {
    let inside = || Sampler::padded(solid, THIN_WALL * solid.extent().diagonal());
    let sites = match pattern {
        Pattern::Slices => return layers::slices(solid, count, random),
        Pattern::Bricks => return layers::bricks(solid, count),
        Pattern::Radial => sites::web(&inside(), Frame::of(solid).axes, count, focus, random),
        Pattern::Impact => sites::crowded(&inside(), count, focus, random),
        Pattern::Clustered => sites::clustered(&inside(), count, random),
        // The rest come of `chip`.
        Pattern::Rubble => {
            let inside = inside();
            even_sites((count as f64 / chips::PIECES_PER_BOULDER).ceil() as usize, || inside.draw(random))
        }
        _ => {
            let inside = inside();
            even_sites(count, || inside.draw(random))
        }
    };
    voronoi(&sites, &solid.extent())
}
