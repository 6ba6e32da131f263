//! Finds the legs and boards in furniture that was modelled as one lump.

use crate::clip::Stock;
use crate::frame::Frame;
use crate::{HalfSpace, Point, Solid, area_vector};

/// A solid that fills this share of its own box is one board, or one turned leg.
const BOARD_LIKE: f64 = 0.62;
/// A cut must raise the mean of that share by this much.
const WORTH_CUTTING: f64 = 0.04;
/// Heights along an axis are sorted into this many bins, and the fullest few are tried.
const BINS: usize = 48;
const TRIED_PER_SIDE: usize = 3;
/// Finer meshes are judged as they are: they are sculptures, not joinery.
const MAX_TRIANGLES: usize = 20_000;
/// A member whose thickness is under this share of its length is a shaving.
const SHAVING: f64 = 0.004;
/// What each shaving takes off a cut's mean fill.
const SHAVING_COST: f64 = 0.02;
/// What each other member takes off it, so that of two equal cuts the one with fewer members wins.
const MEMBER_COST: f64 = 0.002;
/// A face lies square to an axis if the cosine between them is above this: within 14°.
const SQUARE: f64 = 0.97;
/// A face past this share of the way along an axis is the lump's outside, and no joint.
const OUTER: f64 = 0.99;
/// A cut clears its face by this share of the lump's size, so that it leaves no film behind.
const CLEARANCE: f64 = 1.0e-5;

/// Cuts along the lump's large flat faces, where one member meets the next, up to `depth` times over.
pub(crate) fn into_boards(lump: Solid, depth: u32) -> Vec<Solid> {
    let frame = Frame::of(&lump);
    let volume = lump.volume();
    let fill = volume / frame.volume();
    if depth == 0 || fill >= BOARD_LIKE || lump.triangles.len() > MAX_TRIANGLES {
        return vec![lump];
    }
    let stock = Stock::new(&lump);
    // Each joint is tried, and judged by how well the members that it leaves fill their own boxes.
    let outcomes = joints(&lump, &frame).into_iter().filter_map(|plane| {
        let halves = [stock.clip(&plane)?, stock.clip(&plane.opposite())?];
        let members = Vec::from_iter(halves.into_iter().flat_map(|half| half.into_solid().islands()));
        let weighted_fill = |member: &Solid| {
            let (own, frame) = (member.volume(), Frame::of(member));
            // Shavings fill their boxes well, but nobody would call them boards.
            let shaving = frame.size[2] < SHAVING * frame.size[0];
            if shaving { -SHAVING_COST * volume } else { own * own / frame.volume() - MEMBER_COST * volume }
        };
        Some((members.iter().map(weighted_fill).sum::<f64>() / volume, members))
    });
    match outcomes
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|(mean_fill, _)| *mean_fill > fill + WORTH_CUTTING)
    {
        Some((_, members)) => members.into_iter().flat_map(|member| into_boards(member, depth - 1)).collect(),
        None => vec![lump],
    }
}

/// Planes just clear of the largest faces that lie square to the frame, other than its outer ones.
fn joints(lump: &Solid, frame: &Frame) -> Vec<HalfSpace> {
    let mut planes = Vec::new();
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let (outward, size) = (frame.axes[axis] * sign, frame.size[axis]);
        let share = |point: &Point| (point - frame.centre).dot(&outward) / size + 0.5;
        // For each bin: the area that faces outward, and the height of its farthest corner.
        let mut bins = [(0.0, 0.0_f64); BINS];
        for corners in lump.faces() {
            let facing = area_vector(&corners);
            let top = corners.iter().map(share).fold(0.0, f64::max);
            if facing.dot(&outward) > SQUARE * facing.norm() && top < OUTER {
                let bin = &mut bins[(top * BINS as f64) as usize];
                *bin = (bin.0 + facing.norm(), bin.1.max(top));
            }
        }
        bins.sort_by(|a, b| b.0.total_cmp(&a.0));
        let largest = bins.iter().take(TRIED_PER_SIDE).filter(|(area, _)| *area > 0.0);
        planes.extend(largest.map(|(_, top)| {
            HalfSpace::new(outward, frame.centre + outward * ((top - 0.5 + CLEARANCE) * size))
        }));
    }
    planes
}
