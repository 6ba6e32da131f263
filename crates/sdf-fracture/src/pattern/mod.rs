//! Where to cut: each pattern divides space into convex cells.

mod layers;
mod sites;
mod voronoi;

use sdf_core::Random;

pub(crate) use layers::between;
pub(crate) use sites::even_sites;
pub(crate) use voronoi::voronoi;

use crate::{HalfSpace, Pattern, Point, Sampler, Solid};

/// A convex region: what lies inside all of its half-spaces.
pub(crate) type Cell = Vec<HalfSpace>;

/// About `count` cells that fill the solid, for the patterns that treat it as one lump.
pub(crate) fn cells(
    pattern: Pattern,
    solid: &Solid,
    count: usize,
    focus: &Point,
    random: &mut Random,
) -> Vec<Cell> {
    let sites = match pattern {
        Pattern::Slices => return layers::slices(solid, count, random),
        Pattern::Bricks => return layers::bricks(solid, count),
        Pattern::Radial => sites::web(solid, count, focus, random),
        Pattern::Impact => sites::crowded(&Sampler::new(solid), count, focus, random),
        Pattern::Clustered => sites::clustered(&Sampler::new(solid), count, random),
        _ => {
            let inside = Sampler::new(solid);
            even_sites(count, || inside.draw(random))
        }
    };
    voronoi(&sites, &solid.extent())
}
