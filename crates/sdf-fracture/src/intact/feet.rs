//! Gives a prop a level base to stand on as it was modelled, though its legs are uneven or its underside is round.

use super::budget::CLOUD_CORNERS;
use super::probe::Scale;
use crate::geometry::{circle, span};
use crate::{Hull, Point};

/// A prop stands firmly if it must be tilted this far to topple, as a tangent: 6°.
const FIRM: f64 = 0.1;
/// The heights of underside that may be brought down to the floor, as shares of the prop's height. The least that serves is taken.
const FOOT_HEIGHTS: [f64; 5] = [0.01, 0.02, 0.04, 0.08, 0.16];
/// A prop that cannot stand firmly gets the lowest foot that gives it this share of what the highest would.
const NEARLY_BEST: f64 = 0.7;
/// Directions in which a base's width is measured.
const BEARINGS: usize = 32;
/// The most corners in the outline of a level face.
const OUTLINE_CORNERS: usize = 8;

/// Whether the clouds, as they are, stand firmly under `centre`.
pub(super) fn stands(clouds: &[Vec<Point>], centre: &Point, scale: Scale) -> bool {
    steadiness_as_modelled(clouds, centre, scale) >= FIRM
}

/// The tangent of the tilt at which the clouds topple, with no foot added.
pub(super) fn steadiness_as_modelled(clouds: &[Vec<Point>], centre: &Point, scale: Scale) -> f64 {
    steadiness(&soles(clouds, scale.level() / 4.0), centre)
}

/// Adds to the lowest clouds what they need to hold `centre` up.
pub(super) fn add(clouds: &mut [Vec<Point>], centre: &Point, scale: Scale) {
    let (floor, top) = span(clouds.iter().flatten().map(|point| point.y));
    let heights = [scale.level()].into_iter().chain(FOOT_HEIGHTS.map(|share| share * (top - floor)));
    let mut feet = Vec::from_iter(heights.map(|height| soles(clouds, height)));
    let best = feet.iter().map(|soles| steadiness(soles, centre)).fold(f64::MIN, f64::max);
    // If nothing holds it up, as with a sword on its point, it is left to topple.
    let enough = FIRM.min(NEARLY_BEST * best);
    let chosen = feet.iter().position(|soles| best > 0.0 && steadiness(soles, centre) >= enough);
    for (cloud, sole) in clouds.iter_mut().zip(feet.swap_remove(chosen.unwrap_or(0))) {
        cloud.extend(sole);
    }
}

/// For each cloud, the shadow on the floor of what lies within `height` of it.
fn soles(clouds: &[Vec<Point>], height: f64) -> Vec<Vec<Point>> {
    let (floor, _) = span(clouds.iter().flatten().map(|point| point.y));
    let ceiling = crate::HalfSpace::below(1, floor + height);
    let sole = |cloud: &Vec<Point>| {
        let is_low = cloud.iter().any(|point| ceiling.distance(point) < 0.0);
        let hull = is_low.then(|| Hull::around(cloud, CLOUD_CORNERS))??.to_solid();
        let low = hull.faces().flat_map(|corners| ceiling.trim(&corners));
        Some(low.map(|point| Point::new(point.x, floor, point.z)).collect())
    };
    clouds.iter().map(|cloud| sole(cloud).unwrap_or_default()).collect()
}

/// The tangent of the tilt at which `centre` passes the edge of the soles; negative if it is past already.
fn steadiness(soles: &[Vec<Point>], centre: &Point) -> f64 {
    let Some(floor) = soles.iter().flatten().next().map(|point| point.y) else { return f64::MIN };
    let reach = |way: Point| span(soles.iter().flatten().map(|point| (point - centre).dot(&way))).1;
    span(bearings(BEARINGS).map(reach)).0 / (centre.y - floor).max(f64::EPSILON)
}

/// The corners of a level face that reach farthest, all round.
pub(super) fn outline(face: &[Point]) -> impl Iterator<Item = Point> + '_ {
    // Half a step round, no bearing is square to a side of a box, whose corners then always win.
    let askew = bearings(2 * OUTLINE_CORNERS).skip(1).step_by(2);
    askew.filter_map(|way| face.iter().copied().max_by(|a, b| a.dot(&way).total_cmp(&b.dot(&way))))
}

/// Level unit vectors, evenly spread.
fn bearings(count: usize) -> impl Iterator<Item = Point> {
    circle(count, 0.0).map(|[x, z]| Point::new(x, 0.0, z))
}
