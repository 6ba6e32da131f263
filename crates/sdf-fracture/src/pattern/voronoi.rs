//! Voronoi cells as lists of planes.

use std::collections::BTreeSet;

use crate::clip::Stock;
use crate::geometry::Cell;
use crate::parallel::map_each;
use crate::{Extent, HalfSpace, Point, Solid};

/// Cells are worked out this far past the extent, as a share of its diagonal, since noise moves their walls.
const MARGIN: f64 = 0.1;

/// The cell of each site, with only the planes that bound it within `extent`, nearest first.
pub(crate) fn voronoi(sites: &[Point], extent: &Extent) -> Vec<Cell> {
    let room = Solid::cuboid(&extent.grown(MARGIN * extent.diagonal()));
    // Two sites in one place would both claim the same cell.
    let mut seen = BTreeSet::new();
    let sites = Vec::from_iter(
        sites.iter().filter(|site| seen.insert(<[u64; 3]>::from(site.map(f64::to_bits)))).copied(),
    );
    let cells = map_each(&sites, |site| {
        let others = sites.iter().map(|other| ((other - site).norm(), other));
        let mut others = Vec::from_iter(others.filter(|(distance, _)| *distance > 0.0));
        others.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut cell = Stock::new(&room);
        let mut reach = f64::MAX;
        for (distance, other) in others {
            // The wall with a site is half way to it. Once that is past the farthest corner, no later site
            // can cut.
            if distance / 2.0 > reach {
                break;
            }
            if let Some(smaller) = cell.clip(&HalfSpace::new(other - site, (site + other) * 0.5)) {
                cell = smaller;
                reach = cell.points().iter().map(|point| (point - site).norm()).fold(0.0, f64::max);
            }
        }
        // A cell that misses the room has no walls left, which would read as all of space.
        (!cell.points().is_empty()).then(|| cell.walls().collect())
    });
    cells.into_iter().flatten().collect()
}
