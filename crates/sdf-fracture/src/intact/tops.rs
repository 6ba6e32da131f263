//! Probes over the level surfaces that things are set on, where a hull must fit far better than elsewhere.

use super::probe::{Facet, Probe, Scale};
use crate::{Field, Point, Solid, area_vector, closest_point};

/// A face is level if the cosine between its normal and the vertical is above this: within 10°.
const LEVEL: f64 = 0.985;
/// The distance between samples, in cells.
const SPACING: f64 = 1.5;
/// The most samples. A stack of a thousand sheets gets them farther apart, rather than take minutes.
const MAX_SAMPLES: f64 = 10_000.0;
/// The radius of the smallest thing that is set down, in cells. No probe is wider.
pub(super) const WIDEST_PROBE: f64 = 1.25;
/// That thing fits if this share of its radius is clear. It rests on the surface, so never quite all is.
const FITS: f64 = 0.9;
/// What the probe just over a sample weighs. So a patch 2 samples wide is worth a hull.
const SURFACE_WEIGHT: f64 = 60.0;
/// The heights of the probes that keep the room over a sample clear, in radii of the smallest thing.
const ROOM_HEIGHTS: [f64; 2] = [1.0, 3.0];
/// What each of those weighs.
const ROOM_WEIGHT: f64 = 25.0;
/// The steps of Roberts's R2 sequence, which spreads points evenly over a square.
const R2_STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_3];

/// `is_open` says whether a point that is clear of the surface can be reached, as the shelves of a shut cupboard cannot.
pub(super) fn probes(
    solid: &Solid,
    field: &Field,
    scale: Scale,
    is_open: impl Fn(&Point) -> bool,
) -> Vec<Probe> {
    let radius = WIDEST_PROBE * scale.cell;
    let mut probes = Vec::new();
    for facet in samples(solid, SPACING * scale.cell) {
        let facet = Facet { point: clear_of_walls(solid, field, facet.point, radius), ..facet };
        let above = |height: f64| facet.point + Point::y() * height;
        let fits = |height: f64| field.distance(&above(height), radius) >= FITS * radius;
        let is_reached = |height: f64| fits(height) && is_open(&above(height));
        if !fits(radius)
            || !is_flat(field, &facet.point, scale)
            || !(is_open(&above(radius)) || is_reached(2.0 * radius))
        {
            continue;
        }
        let over_top =
            |centre, radius, weight, behind| Probe { centre, radius, weight, behind, is_over_top: true };
        probes.push(over_top(above(scale.top_slack), 0.0, SURFACE_WEIGHT, Some(facet)));
        // Once another board is in the way, whatever is higher is not over this one.
        for centre in
            ROOM_HEIGHTS.into_iter().map(|radii| radii * radius).take_while(|&height| fits(height)).map(above)
        {
            probes.push(over_top(
                centre,
                field.distance(&centre, radius) - scale.top_slack,
                ROOM_WEIGHT,
                None,
            ));
        }
    }
    probes
}

/// The point of a top, moved away from any wall until a ball on it just touches that. So walls are lined with probes.
fn clear_of_walls(solid: &Solid, field: &Field, mut point: Point, radius: f64) -> Point {
    // A corner has two walls.
    for _ in 0..2 {
        let centre = point + Point::y() * radius;
        let Some(wall) = field.nearest(&centre, FITS * radius) else { break };
        let away = centre - closest_point(&solid.corners(wall), &centre);
        let Some(level) = Point::new(away.x, 0.0, away.z).try_normalize(0.0) else { break };
        point += level * ((radius * radius - away.y * away.y).sqrt() - away.xz().norm());
    }
    point
}

/// Points on the level faces, about `spacing` apart.
fn samples(solid: &Solid, spacing: f64) -> Vec<Facet> {
    let level = solid.faces().map(|corners| (corners, area_vector(&corners)));
    let level = level.filter(|(_, facing)| facing.y > LEVEL * facing.norm());
    let each =
        (spacing * spacing).max(level.clone().map(|(_, facing)| facing.norm()).sum::<f64>() / MAX_SAMPLES);
    let mut samples = Vec::new();
    // The area that has gone by since the last sample, so that small triangles get their share.
    let mut owed = 0.0;
    for ([a, b, c], facing) in level {
        owed += facing.norm();
        while owed >= each {
            owed -= each;
            let [u, v] = R2_STEPS.map(|step| (0.5 + step * samples.len() as f64).fract());
            // The half of the square that is past the diagonal is folded back over the triangle.
            let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
            samples.push(Facet { point: a + (b - a) * u + (c - a) * v, normal: facing.normalize() });
        }
    }
    samples
}

/// Whether the surface goes on level on two sides at least, as it does even at the corner of a table. A ledge or a fold does not.
fn is_flat(field: &Field, point: &Point, scale: Scale) -> bool {
    let is_on_surface = field.nearest(point, scale.level()).is_some();
    let goes_on =
        |way: &Point| field.nearest(&(point + way * WIDEST_PROBE * scale.cell), scale.level()).is_some();
    is_on_surface && [Point::x(), Point::z()].iter().all(|way| goes_on(way) || goes_on(&-way))
}
