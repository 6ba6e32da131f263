//! Patterns of stacked planes: slices and bricks.

use sdf_core::Random;

use crate::frame::Frame;
use crate::geometry::Cell;
use crate::{HalfSpace, Solid};

/// A brick's length over its height.
const BRICK_LENGTH: f64 = 2.0;
/// A brick's depth over its height.
const BRICK_DEPTH: f64 = 1.5;
/// Each height of brick that is tried is this share of the last.
const NEXT_HEIGHT: f64 = 0.97;
/// At least this share of the bricks is taken to hold something, however little of its box the prop fills.
const MIN_FILLED: f64 = 0.5;
/// A cut strays from its even place by up to this share of a slice.
const SLICE_JITTER: f64 = 0.2;
/// Across the prop's width, a cut's tilt moves it by up to this share of a slice.
const SLICE_TILT: f64 = 0.25;
/// The steepest tilt, as a slope, so that thick slices still look parallel.
const MAX_TILT: f64 = 0.15;

/// Divides `cell` at each plane in turn. The results never overlap, even where the planes cross.
pub(crate) fn between(cell: &[HalfSpace], planes: &[HalfSpace]) -> Vec<Cell> {
    let stretch = |index: usize| {
        let earlier = planes[..index].iter().rev().map(HalfSpace::opposite);
        cell.iter().copied().chain(planes.get(index).copied()).chain(earlier).collect()
    };
    (0..=planes.len()).map(stretch).collect()
}

pub(super) fn slices(solid: &Solid, count: usize, random: &mut Random) -> Vec<Cell> {
    let frame = Frame::of(solid);
    // Tilted as far as keeps neighbours from crossing inside the prop.
    let tilt = (SLICE_TILT * frame.size[0] / count as f64 / frame.size[1]).min(MAX_TILT);
    let plane = |cut: usize| {
        let point = frame.at(0, (cut as f64 + random.between(-SLICE_JITTER, SLICE_JITTER)) / count as f64);
        HalfSpace::new(frame.axes[0] + random.in_ball() * tilt, point)
    };
    let planes = Vec::from_iter((1..count).map(plane));
    (0..count).map(|slice| slab(&planes, slice)).collect()
}

/// The space between planes `index - 1` and `index`, which must not cross inside the prop.
fn slab(planes: &[HalfSpace], index: usize) -> Cell {
    let floor = index.checked_sub(1).map(|below| planes[below].opposite());
    planes.get(index).copied().into_iter().chain(floor).collect()
}

pub(super) fn bricks(solid: &Solid, count: usize) -> Vec<Cell> {
    let extent = solid.extent();
    let size = extent.size();
    let (run, depth) = if size.x >= size.z { (0, 2) } else { (2, 0) };
    let counts_at = |height: f64| {
        [size.y, size[run] / BRICK_LENGTH, size[depth] / BRICK_DEPTH]
            .map(|side| (side / height).round().max(1.0))
    };
    // Only some of the bricks hold anything, and every other course has one more.
    let filled = (solid.volume() / size.product()).sqrt().max(MIN_FILLED);
    let miss = |[courses, along, deep]: &[f64; 3]| {
        let ratio = (courses * along + (courses / 2.0).floor()) * deep * filled / count as f64;
        ratio.max(1.0 / ratio)
    };
    // Counts are whole, so no formula gives the height. Many are tried, and the nearest count wins.
    let heights = std::iter::successors(Some(size.max()), |height| Some(height * NEXT_HEIGHT));
    let layouts =
        heights.take_while(|height| height * BRICK_LENGTH * count as f64 > size.max() / 2.0).map(counts_at);
    let nearest = layouts.min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or([1.0; 3]);
    let [courses, along, deep] = nearest.map(|count| count as usize);
    let joints = |axis: usize, count: usize, offset: bool| {
        let shares = (usize::from(!offset)..count)
            .map(|joint| (joint as f64 + if offset { 0.5 } else { 0.0 }) / count as f64);
        Vec::from_iter(shares.map(|share| HalfSpace::below(axis, extent.min[axis] + size[axis] * share)))
    };
    let (beds, leaves) = (joints(1, courses, false), joints(depth, deep, false));
    let mut cells = Vec::new();
    for (course, leaf) in (0..courses).flat_map(|course| (0..deep).map(move |leaf| (course, leaf))) {
        let ends = joints(run, along, (course + leaf) % 2 == 1);
        cells.extend(
            (0..=ends.len())
                .map(|brick| [slab(&beds, course), slab(&ends, brick), slab(&leaves, leaf)].concat()),
        );
    }
    cells
}
