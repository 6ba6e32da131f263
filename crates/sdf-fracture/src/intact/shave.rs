//! Planes a little off the side of a hull that reaches over a top, as one does along the inside of a curved rim.
//!
//! A hull that is slightly too small shows nowhere. One that is slightly too large pushes away what was set beside it.

use super::air::Air;
use super::budget::{CLOUD_CORNERS, TRIAL_CORNERS};
use crate::geometry::width_along;
use crate::{HalfSpace, Hull, Point, area_vector};

/// A face is a side if the cosine between its normal and the vertical is under this: steeper than 45°.
const STEEP: f64 = 0.7;
/// The most that is planed off at once, in cells.
const MAX_DEPTH: f64 = 1.5;
/// The most that this may take off the hull's length and height, in cells. More would open a gap in a thin wall.
const MAX_LOSS: f64 = 0.75;
/// The most cuts on one hull.
const MAX_CUTS: usize = 3;

pub(super) fn shaved(mut cloud: Vec<Point>, air: &Air) -> Vec<Point> {
    let tops = air.over_tops();
    for _ in 0..MAX_CUTS {
        let Some(smaller) = shaved_once(&cloud, air, &tops) else { break };
        cloud = smaller;
    }
    cloud
}

/// The deepest cut that frees a probe and does no harm.
fn shaved_once(cloud: &[Point], air: &Air, tops: &[u32]) -> Option<Vec<Point>> {
    let (hull, cell) = (Hull::around(cloud, CLOUD_CORNERS)?, air.scale.cell);
    let solid = hull.to_solid();
    let coarse = Hull::around(cloud, TRIAL_CORNERS)?.to_solid();
    let normals = coarse.faces().filter_map(|corners| area_vector(&corners).try_normalize(0.0));
    let outermost = |normal: Point| {
        let corner = solid.points.iter().max_by(|a, b| a.dot(&normal).total_cmp(&b.dot(&normal)))?;
        Some(HalfSpace::new(normal, *corner))
    };
    let sides = Vec::from_iter(normals.filter(|normal| normal.y.abs() < STEEP).filter_map(outermost));

    // Each probe is freed by pushing in the side that it is nearest to.
    let mut cuts = Vec::from_iter(air.swallowed(&hull, tops).into_iter().filter_map(|index| {
        let probe = air.probe(index);
        let depths = sides.iter().map(|side| (probe.radius - side.distance(&probe.centre), side));
        depths.min_by(|a, b| a.0.total_cmp(&b.0))
    }));
    cuts.retain(|(depth, _)| (air.scale.level()..MAX_DEPTH * cell).contains(depth));
    cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
    cuts.into_iter().find_map(|(depth, side)| {
        let left = solid.clipped(&[side.pushed(-depth)]).points;
        let along = side.normal.cross(&Point::y()).normalize();
        let keeps =
            |way: &Point| width_along(&left, way) >= width_along(&solid.points, way) - MAX_LOSS * cell;
        let is_stout = width_along(&left, &side.normal) >= depth;
        (is_stout && keeps(&along) && keeps(&Point::y())).then_some(left)
    })
}
