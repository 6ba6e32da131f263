//! Probes over the level surfaces that things are set on, where a hull must fit far better than elsewhere.

use super::air::{Facet, Probe, Scale};
use crate::{Field, Point, Solid, area_vector};

/// A face is level if the cosine between its normal and the vertical is above this: within 10°.
const LEVEL: f64 = 0.985;
/// The distance between samples, in cells.
const SPACING: f64 = 1.5;
/// The radius of the smallest thing that is set down, in cells. No probe is wider.
pub(super) const WIDEST_PROBE: f64 = 1.25;
/// That thing fits if this share of its radius is clear. It rests on the surface, so never quite all is.
const FITS: f64 = 0.9;
/// What the probe just over a sample weighs. So a patch 2 samples wide is worth a hull.
const SURFACE_WEIGHT: f64 = 60.0;
/// The heights of the probes that keep the room over a sample clear, in radii of the smallest thing.
const ROOM_HEIGHTS: [f64; 2] = [1.0, 3.0];
/// What each of those weighs.
const ROOM_WEIGHT: f64 = 40.0;
/// The steps of Roberts's R2 sequence, which spreads points evenly over a square.
const R2_STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_3];

pub(super) fn probes(solid: &Solid, field: &Field, scale: Scale) -> Vec<Probe> {
    let radius = WIDEST_PROBE * scale.cell;
    let mut probes = Vec::new();
    for facet in samples(solid, SPACING * scale.cell) {
        let above = |height: f64| facet.point + Point::y() * height;
        let fits = field.distance(&above(radius), radius) >= FITS * radius;
        if !fits || !is_flat(field, &facet.point, scale) || !is_seen(field, &above(radius)) {
            continue;
        }
        let behind = Some(facet);
        probes.push(Probe { centre: above(scale.top_slack), radius: 0.0, weight: SURFACE_WEIGHT, behind });
        for height in ROOM_HEIGHTS {
            let centre = above(height * radius);
            let clearance = field.distance(&centre, radius);
            // Another board is in the way, and whatever is higher is not over this one.
            if clearance < FITS * radius {
                break;
            }
            probes.push(Probe {
                centre,
                radius: clearance - scale.top_slack,
                weight: ROOM_WEIGHT,
                behind: None,
            });
        }
    }
    probes
}

/// Points on the level faces, about `spacing` apart.
fn samples(solid: &Solid, spacing: f64) -> Vec<Facet> {
    let mut samples = Vec::new();
    // The area that has gone by since the last sample, so that small triangles get their share.
    let mut owed = 0.0;
    for corners @ [a, b, c] in solid.faces() {
        let facing = area_vector(&corners);
        if facing.y <= LEVEL * facing.norm() {
            continue;
        }
        owed += facing.norm();
        while owed >= spacing * spacing {
            owed -= spacing * spacing;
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
    let goes_on =
        |way: &Point| field.nearest(&(point + way * WIDEST_PROBE * scale.cell), scale.level()).is_some();
    [Point::x(), Point::z()].iter().all(|way| goes_on(way) || goes_on(&-way))
}

/// Whether there is a straight way in from above or from a side, as there is not to the shelves of a shut cupboard.
fn is_seen(field: &Field, point: &Point) -> bool {
    // Each way is a little askew, so that it does not run along a joint.
    let ways = [
        [0, 1, 0],
        [1, 0, 0],
        [-1, 0, 0],
        [0, 0, 1],
        [0, 0, -1],
        [1, 0, 1],
        [1, 0, -1],
        [-1, 0, 1],
        [-1, 0, -1],
    ];
    let askew = Point::new(0.03, 0.05, 0.07);
    ways.into_iter().any(|way| field.escapes(point, &(Point::from(way.map(f64::from)) + askew)))
}
