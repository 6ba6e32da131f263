//! Joins convex parts, the cheapest pair first, until each hull that is left is worth having.

use super::air::Air;
use super::budget::{CLOUD_CORNERS, TRIAL_CORNERS, WORTH_A_HULL};
use crate::fit::padded_hull;
use crate::{Extent, Hull, Point, map_each};

/// The most hulls for one prop. Past it, parts are joined whatever they swallow.
pub(super) const MAX_HULLS: usize = 32;
/// Parts whose boxes are this near, in cells, are tried together.
const NEAR: f64 = 3.0;
/// What a cell of added volume costs even where there is no probe. Of two free joins, it picks the snugger.
const VOLUME_WEIGHT: f64 = 0.02;

struct Part {
    cloud: Vec<Point>,
    extent: Extent,
    volume: f64,
}

/// Two parts, by index, and what one hull round both would cost.
struct Join {
    parts: [usize; 2],
    cost: f64,
    /// Whether the cost is that of the hull that would be kept. A coarser one is quicker, but may miss a low bump.
    is_exact: bool,
}

impl Part {
    fn of(hull: &Hull) -> Self {
        let solid = hull.to_solid();
        Self { extent: solid.extent(), volume: solid.volume(), cloud: solid.points }
    }

    fn hull_with(&self, other: &Self, corners: usize) -> Option<Hull> {
        padded_hull(&[&self.cloud[..], &other.cloud].concat(), corners)
    }

    /// All that the hull swallows counts, and not only what this join adds. Else it could creep across a hollow.
    fn cost_with(&self, other: &Self, corners: usize, air: &Air, free: &[u32]) -> Option<f64> {
        let (both, cell) = (self.hull_with(other, corners)?, air.scale.cell);
        let added_cells = (both.to_solid().volume() - self.volume - other.volume) / (cell * cell * cell);
        Some(air.weight(&air.swallowed(&both, free)) + VOLUME_WEIGHT * added_cells.max(0.0))
    }
}

pub(super) fn merged(clouds: Vec<Vec<Point>>, air: &Air) -> Vec<Vec<Point>> {
    let hulls = Vec::from_iter(clouds.iter().filter_map(|cloud| padded_hull(cloud, CLOUD_CORNERS)));
    // What splitting could not free is lost whatever is joined.
    let mut free = air.all();
    for hull in &hulls {
        let lost = air.swallowed(hull, &free);
        free.retain(|probe| lost.binary_search(probe).is_err());
    }
    // A part that has been joined leaves its place empty, so that the indices in the joins stay true.
    let mut parts = Vec::from_iter(hulls.iter().map(|hull| Some(Part::of(hull))));
    let mut reach = NEAR * air.scale.cell;
    let joins_of = |parts: &[Option<Part>], new: usize, reach: f64| {
        let join = |&old: &usize| {
            let (a, b) = (parts[old].as_ref()?, parts[new].as_ref()?);
            let cost = a
                .extent
                .grown(reach)
                .overlaps(&b.extent)
                .then(|| a.cost_with(b, TRIAL_CORNERS, air, &free))??;
            Some(Join { parts: [old, new], cost, is_exact: false })
        };
        map_each(&Vec::from_iter(0..new), join).into_iter().flatten()
    };
    let all_joins = |parts: &[Option<Part>], reach| {
        Vec::from_iter((0..parts.len()).flat_map(|new| joins_of(parts, new, reach)))
    };
    let mut joins = all_joins(&parts, reach);
    loop {
        let too_many = parts.iter().flatten().count() > MAX_HULLS;
        if too_many && joins.is_empty() && reach.is_finite() {
            // The parts are scattered, and must be joined across the gaps.
            reach = f64::INFINITY;
            joins = all_joins(&parts, reach);
        }
        let cheapest = joins.iter_mut().min_by(|a, b| a.cost.total_cmp(&b.cost));
        let Some(join) = cheapest.filter(|join| too_many || join.cost < WORTH_A_HULL) else {
            return parts.into_iter().flatten().map(|part| part.cloud).collect();
        };
        let pair = join.parts;
        let [a, b] =
            pair.map(|index| parts[index].as_ref().expect("a join goes when either of its parts does"));
        if !std::mem::replace(&mut join.is_exact, true) {
            join.cost = a.cost_with(b, CLOUD_CORNERS, air, &free).unwrap_or(join.cost);
            continue;
        }
        let joined = a.hull_with(b, CLOUD_CORNERS).or_else(|| a.hull_with(b, TRIAL_CORNERS));
        for index in pair {
            parts[index] = None;
        }
        joins.retain(|join| !join.parts.iter().any(|part| pair.contains(part)));
        parts.push(joined.as_ref().map(Part::of));
        joins.extend(joins_of(&parts, parts.len() - 1, reach));
    }
}
