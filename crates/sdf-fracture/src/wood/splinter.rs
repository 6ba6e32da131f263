//! Snaps a strip of wood so that both of its new ends are splinters.

use sdf_core::Random;

use crate::frame::Frame;
use crate::geometry::span;
use crate::{HalfSpace, Origin, Point, Solid, area_vector};

/// The fewest and the most slopes across a break. Two make one tooth.
const SLOPES: [usize; 2] = [4, 11];
/// A slope is about this many times as wide as the wood is thick.
const SLOPE_WIDTH: f64 = 0.5;
/// The longest tooth reaches this many slopes' widths past the line of the break, to each side.
const TOOTH_LENGTH: f64 = 5.0;
/// It also reaches no more than this share of the way to the next break, or to the strip's end.
const MAX_REACH: f64 = 0.22;
/// The shortest tooth has this share of the length of the longest.
const SHORTEST_TOOTH: f64 = 0.08;
/// A tooth strays from its even place by up to this share of a slope.
const TOOTH_JITTER: f64 = 0.42;
/// The cutter stands this share of the strip's width clear of it all round.
const MARGIN: f64 = 0.03;
/// The two ends add up to the strip within this share, unless the cut has failed.
const LOSS: f64 = 5.0e-7;

/// The two ends of `strip`, behind the plane and before it. `stretch` is the length of a piece along the grain.
///
/// `None` if the jagged cut fails, and a flat one must do.
pub(super) fn snap(
    strip: &Solid,
    plane: &HalfSpace,
    frame: &Frame,
    stretch: f64,
    random: &mut Random,
) -> Option<[Solid; 2]> {
    let spans = frame.axes.map(|axis| span(strip.points.iter().map(|point| axis.dot(point))));
    let [length, width, thickness] = spans.map(|(low, high)| high - low);
    let slopes = ((width / (SLOPE_WIDTH * thickness)) as usize).clamp(SLOPES[0], SLOPES[1]);
    let reach = (TOOTH_LENGTH * width / slopes as f64).min(MAX_REACH * stretch);
    // The break is a zigzag on each face of the strip. A row of it is a point on both.
    let rows = Vec::from_iter((0..=slopes).map(|row| {
        let jitter = if row % slopes == 0 { 0.0 } else { random.between(-TOOTH_JITTER, TOOTH_JITTER) };
        let across =
            spans[1].0 + width * (-MARGIN + (1.0 + 2.0 * MARGIN) * (row as f64 + jitter) / slopes as f64);
        [spans[2].0 - MARGIN * thickness, spans[2].1 + MARGIN * thickness].map(|through| {
            let beside = frame.axes[1] * across + frame.axes[2] * through;
            // Most are short and a few long, or the break would look like a saw.
            let chance = random.unit();
            let tooth = reach
                * (SHORTEST_TOOTH + (1.0 - SHORTEST_TOOTH) * chance * chance * chance)
                * if row % 2 == 0 { 1.0 } else { -1.0 };
            beside + frame.axes[0] * (tooth - plane.distance(&beside) / plane.normal.dot(&frame.axes[0]))
        })
    }));
    let (first, last) = span(rows.as_flattened().iter().map(|point| frame.axes[0].dot(point)));
    let ends = [first.min(spans[0].0) - length, last.max(spans[0].1) + length];
    let [behind, before] =
        ends.map(|end| strip.intersection(&cutter(&rows, &frame.axes[0], end, plane.wall)));
    let halves = [behind?, before?];
    let sum: f64 = halves.iter().map(Solid::volume).sum();
    ((sum - strip.volume()).abs() <= LOSS * sum).then_some(halves)
}

/// The solid between the zigzag and the plane that is at `end` along the `grain`.
fn cutter(rows: &[[Point; 2]], grain: &Point, end: f64, wall: u32) -> Solid {
    let zigzag = rows.as_flattened();
    let mut solid = Solid::default();
    solid.points.extend(zigzag);
    solid.points.extend(zigzag.iter().map(|point| point + grain * (end - grain.dot(point))));
    let count = zigzag.len() as u32;
    for near in (0..count - 2).step_by(2) {
        solid.push_convex(&[near, near + 2, near + 3, near + 1], Origin::Fill);
        solid.push_convex(&[near + 1, near + 3, near + 2, near].map(|point| point + count), Origin::Fill);
    }
    // The rim runs along one face of the strip and back along the other.
    let rim = Vec::from_iter((0..count).step_by(2).chain((1..count).step_by(2).rev()));
    for (&from, &to) in rim.iter().zip(rim.iter().cycle().skip(1)) {
        solid.push_convex(&[to, from, from + count, to + count], Origin::Fill);
    }
    if solid.volume() < 0.0 {
        solid.turn_inside_out();
    }
    let origin = |corners| Origin::Cut {
        wall,
        normal: area_vector(&corners).try_normalize(0.0).unwrap_or(*grain).cast(),
    };
    solid.origins = solid.faces().map(origin).collect();
    solid
}
