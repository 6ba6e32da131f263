//! Hulls for an open vessel that is the same all round, as a plate or a bowl is: a base, and rings of equal staves.
//!
//! Parts that are found by splitting differ a little from side to side. One such plate then sits askew in another,
//! and a stack of them leans more with each.

use super::air::Air;
use super::budget::WORTH_A_HULL;
use super::convex::Convex;
use super::round::Axis;
use crate::fit::padded_hull;
use crate::geometry::{circle, span};
use crate::hull::MAX_CORNERS;
use crate::{HalfSpace, Hull, Point, Solid};

/// The ways to build the wall, the cheapest first: how many rings, and how many staves in each.
const WALLS: [(usize, usize); 5] = [(1, 6), (1, 8), (1, 12), (2, 8), (2, 12)];
/// Flats round the outside, as many as any round hull has.
const SIDES: usize = 48;
/// The most corners in the section of a stave.
const SECTION_CORNERS: usize = 6;
/// The turned hulls may swallow this much more air than those that they replace.
const EVENNESS_WORTH: f64 = WORTH_A_HULL;
/// And there may be up to this many times as many of them.
const MAX_GROWTH: usize = 2;

/// `None` unless the solid is such a vessel, and fits them about as well as it does the `split` hulls.
pub(super) fn hulls(solid: &Solid, axis: &Axis, air: &Air, split: &[Hull]) -> Option<Vec<Hull>> {
    let (middle, mean_radius) = axis.vertical()?;
    let (bottom, rim) = span(solid.points.iter().map(|point| point.y.max(air.floor)));
    let floor = floor_height(solid, &middle)? + air.scale.level();
    let inside = Point::new(middle.x, (floor + rim) / 2.0, middle.z);
    let is_filled = split.iter().any(|hull| Convex::new(hull).touches(&inside, 0.0));
    if is_filled || floor <= bottom || rim - floor < air.scale.top_slack {
        return None;
    }
    let mut base = between(solid, bottom, floor);
    // The base stands as the split hulls do, with any foot that they were given.
    let corners = split.iter().flat_map(|hull| hull.to_solid().points);
    base.extend(corners.filter(|corner| corner.y <= bottom + air.scale.level() / 4.0));
    let base = axis.turned(&base, air.scale)?;

    let allowed = swallowed(split, air) + EVENNESS_WORTH;
    // The wall of a model with few sides lies between its corners and its flats, as with any round hull.
    let widest = span(solid.points.iter().map(|point| (point - middle).xz().norm())).1;
    let shrink = (mean_radius / widest).min(1.0);
    let mut walls = WALLS.into_iter().filter(|(rings, staves)| rings * staves < MAX_GROWTH * split.len());
    walls.find_map(|(rings, staves)| {
        let mut hulls = vec![base.clone()];
        let height = |ring: usize| floor + (rim - floor) * ring as f64 / rings as f64;
        for ring in 0..rings {
            let mut section = section(&between(solid, height(ring), height(ring + 1)), &middle);
            for [radius, _] in &mut section {
                *radius *= shrink;
            }
            for place in 0..staves {
                hulls.push(stave(&section, &middle, place, staves)?);
            }
        }
        (swallowed(&hulls, air) <= allowed).then_some(hulls)
    })
}

/// The height of the highest face over `middle`.
fn floor_height(solid: &Solid, middle: &Point) -> Option<f64> {
    let height = |corners: [Point; 3]| {
        let flat = corners.map(|corner| (corner - middle).xz());
        let weights = [0, 1, 2].map(|corner| flat[(corner + 1) % 3].perp(&flat[(corner + 2) % 3]));
        let (total, (least, most)) = (weights.iter().sum::<f64>(), span(weights));
        let sum = (0..3).map(|corner| weights[corner] * corners[corner].y).sum::<f64>();
        (total != 0.0 && (least >= 0.0 || most <= 0.0)).then(|| sum / total)
    };
    solid.faces().filter_map(height).max_by(f64::total_cmp)
}

/// The corners of the surface between two heights.
fn between(solid: &Solid, low: f64, high: f64) -> Vec<Point> {
    let (under, over) = (HalfSpace::below(1, high), HalfSpace::below(1, low).opposite());
    solid.faces().flat_map(|corners| over.trim(&under.trim(&corners))).collect()
}

/// The few corners, each a radius and a height, that best outline the points as seen round `middle`.
fn section(points: &[Point], middle: &Point) -> Vec<[f64; 2]> {
    let all = Vec::from_iter(points.iter().map(|point| [(point - middle).xz().norm(), point.y]));
    let mut kept = Vec::<[f64; 2]>::new();
    // The innermost and the outermost start it off. Then each corner is the one that stands farthest off a side.
    kept.extend(all.iter().min_by(|a, b| a[0].total_cmp(&b[0])));
    kept.extend(all.iter().max_by(|a, b| a[0].total_cmp(&b[0])));
    while (2..SECTION_CORNERS).contains(&kept.len()) {
        let sides = (0..kept.len()).map(|place| (place, kept[place], kept[(place + 1) % kept.len()]));
        let gains = sides.flat_map(|(place, from, to)| {
            let (run, rise) = (to[0] - from[0], to[1] - from[1]);
            all.iter().map(move |at| (rise * (at[0] - from[0]) - run * (at[1] - from[1]), place, *at))
        });
        match gains.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((area, place, corner)) if area > 0.0 => kept.insert(place + 1, corner),
            _ => break,
        }
    }
    kept
}

/// One of `count` equal parts of the ring that has this section.
fn stave(section: &[[f64; 2]], middle: &Point, place: usize, count: usize) -> Option<Hull> {
    let flats = SIDES / count;
    let bearings = circle(SIDES, 0.5).chain(circle(SIDES, 0.5)).skip(place * flats).take(flats + 1);
    let corners = bearings.flat_map(|[x, z]| {
        section.iter().map(move |&[radius, y]| Point::new(middle.x + x * radius, y, middle.z + z * radius))
    });
    padded_hull(&Vec::from_iter(corners), MAX_CORNERS)
}

/// The weight of the air that any of the hulls swallows.
fn swallowed(hulls: &[Hull], air: &Air) -> f64 {
    let all = air.all();
    let mut probes = Vec::from_iter(hulls.iter().flat_map(|hull| air.swallowed(hull, &all)));
    probes.sort_unstable();
    probes.dedup();
    air.weight(&probes)
}
