//! Fits the simplest collision that passes for a whole prop.
//!
//! The open air round the prop is filled with probes, and a hull is judged by those that it swallows. The surface is
//! split until its parts' hulls swallow next to none, and the parts are then joined again wherever that costs little.

mod air;
mod budget;
mod convex;
mod feet;
mod merge;
mod probe;
mod round;
mod shave;
mod split;
mod tops;
mod turned;

use air::Air;
use budget::WORTH_A_HULL;
use probe::Scale;
use round::Axis;

use crate::fit::padded_hull;
use crate::{Field, Hull, Point, Solid, area_vector};

/// The weight of probes over tops that a hull may swallow for the sake of being round.
const ROUNDING_COST: f64 = 8.0 * WORTH_A_HULL;
/// Corners of a finished hull, besides those of its level top and bottom. A contact's cost grows with them.
const HULL_CORNERS: usize = 24;
/// The same for a part of a round prop, whose outer side must stay round.
const ARCH_CORNERS: usize = 40;
/// A triangle is a sliver if its height is under this share of its length.
const SLIVER: f64 = 2.0e-4;
/// A solid that fills this share of a hull leaves no room in it for any probe.
const FILLS: f64 = 0.999;

/// What a whole prop collides as.
#[derive(Clone, Debug, PartialEq)]
pub enum Fit {
    /// The hull that was offered.
    Offered,
    /// Hulls that follow its shape, of which the widest are round, so that it rolls.
    Round(Vec<Hull>),
    /// Hulls that follow its shape.
    Hulls(Vec<Hull>),
}

/// The simplest collision that fits `solid`, whose centre of mass is at `centre`. `offered` is a hull round all of it.
pub fn simplest_fit(solid: &Solid, centre: &Point, offered: &Hull) -> Fit {
    let axis = Axis::of(&solid.points);
    if axis.is_none() && solid.volume() >= FILLS * offered.to_solid().volume() {
        return Fit::Offered;
    }
    let field = Field::new(solid.faces());
    let mut air = Air::around(solid, &field, offered);
    let Some(axis) = axis else {
        let scale = air.scale;
        if air.weight(&air.all()) < WORTH_A_HULL && feet::stands(&[offered.to_solid().points], centre, scale)
        {
            return Fit::Offered;
        }
        return Fit::Hulls(standing_hulls(solid, centre, &air));
    };

    axis.close_narrow_mouth(&mut air, &field);
    if !axis.is_upright() {
        // Nothing is set on a log, and a hull for its uppermost flat would stop it rolling.
        air.probes.retain(|probe| !probe.is_over_top);
    }
    let mut clouds = convex_clouds(solid, &air, axis.frame());
    if let [cloud] = &clouds[..]
        && let Some(ball) = round::ball(cloud, air.scale)
    {
        return Fit::Round(vec![ball]);
    }
    // What lies on its side is meant to roll, and a foot would stop it.
    if axis.is_upright() {
        feet::add(&mut clouds, centre, air.scale);
    }
    let whole = axis.outline(&clouds.concat(), air.scale);
    // A low bump at one side of a lid would become a second lid.
    let tops = air.over_tops();
    let leaves_tops_clear = |hull: &Hull| air.weight(&air.swallowed(hull, &tops)) < ROUNDING_COST;
    let hull = |cloud: &Vec<Point>| {
        axis.rounded(cloud, air.scale).filter(leaves_tops_clear).or_else(|| match &whole {
            Some(whole) => finished(&axis.arched(cloud, whole), ARCH_CORNERS, air.scale),
            None => finished(cloud, HULL_CORNERS, air.scale),
        })
    };
    let split = Vec::from_iter(clouds.iter().filter_map(hull));
    let turned = turned::hulls(solid, &axis, &air, &split);
    Fit::Round(turned.map_or(split, |hulls| hulls.into_iter().map(without_slivers).collect()))
}

/// Hulls that follow `solid` into every hollow that matters, with none made round. The rest is as for [`simplest_fit`].
pub fn fitted_hulls(solid: &Solid, centre: &Point, outer: &Hull) -> Vec<Hull> {
    standing_hulls(solid, centre, &Air::around(solid, &Field::new(solid.faces()), outer))
}

fn standing_hulls(solid: &Solid, centre: &Point, air: &Air) -> Vec<Hull> {
    let mut clouds = convex_clouds(solid, air, [Point::x(), Point::y(), Point::z()]);
    feet::add(&mut clouds, centre, air.scale);
    clouds.iter().filter_map(|cloud| finished(cloud, HULL_CORNERS, air.scale)).collect()
}

/// The corners of each nearly convex part. Cuts are tried across the directions in `frame`, and along the solid's faces.
fn convex_clouds(solid: &Solid, air: &Air, frame: [Point; 3]) -> Vec<Vec<Point>> {
    let clouds = merge::merged(split::parts(solid, air, frame), air);
    let mut clouds = Vec::from_iter(clouds.into_iter().map(|cloud| shave::shaved(cloud, air)));
    // Repair may have thickened a sheet to below the floor that the mesh stands on.
    for point in clouds.iter_mut().flatten() {
        point.y = point.y.max(air.floor);
    }
    clouds
}

/// A hull of few corners that keeps the cloud's top and bottom level, and at their true heights.
///
/// Left to choose, a hull takes the corners that stand out most. Those may be on a bevel, and then it would tilt.
fn finished(cloud: &[Point], limit: usize, scale: Scale) -> Option<Hull> {
    let (low, high) = crate::geometry::span(cloud.iter().map(|point| point.y));
    // The two bands must not meet in a thin board.
    let band = scale.level().min((high - low) / 4.0);
    let mut corners = padded_hull(cloud, limit)?.to_solid().points;
    for height in [low, high] {
        let is_level = |point: &Point| (point.y - height).abs() <= band;
        let level = cloud.iter().filter(|point| is_level(point));
        let level = Vec::from_iter(level.map(|point| Point::new(point.x, height, point.z)));
        for corner in corners.iter_mut().filter(|corner| is_level(corner)) {
            corner.y = height;
        }
        corners.extend(feet::outline(&level));
    }
    Some(without_slivers(padded_hull(&corners, corners.len())?))
}

/// The hull less each corner that lies on a straight edge. Its face has no true normal, and would part a flat top in two.
fn without_slivers(hull: Hull) -> Hull {
    let solid = hull.to_solid();
    let needless = |corners: [Point; 3]| {
        let across = |corner: usize| (corners[(corner + 1) % 3] - corners[(corner + 2) % 3]).norm_squared();
        let middle = (0..3).max_by(|&a, &b| across(a).total_cmp(&across(b)))?;
        (2.0 * area_vector(&corners).norm() < SLIVER * across(middle)).then_some(corners[middle])
    };
    let Some(needless) = solid.faces().find_map(needless) else { return hull };
    let rest = Vec::from_iter(solid.points.iter().copied().filter(|&point| point != needless));
    Hull::around(&rest, rest.len()).map_or(hull, without_slivers)
}

#[cfg(test)]
mod tests;
