//! Which outlines can be a pane's.

use super::outline::{Corner, Flat, Outline, loop_area, loop_surrounds};

/// The narrowest pane, in metres.
const MIN_WIDTH: f64 = 0.001;
/// The most corners of a pane. Every edge is compared with every other.
const MAX_CORNERS: usize = 4096;

/// Why an outline cannot be a pane's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OutlineFault {
    TooManyCorners,
    CrossesItself,
    NoArea,
    TooNarrow,
    StrayHole,
}

impl OutlineFault {
    /// What follows "the pane" in an error.
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::TooManyCorners => "has over 4,096 corners; simplify its outline",
            Self::CrossesItself => "has an outline that crosses itself",
            Self::NoArea => "has no area",
            Self::TooNarrow => "has no area, or is under a millimetre wide",
            Self::StrayHole => "has a hole that is not within its glass",
        }
    }
}

/// The outline's first fault, if it has one.
pub(crate) fn fault_in(outline: &Outline) -> Option<OutlineFault> {
    let edges = Vec::from_iter(outline.edges().map(|(from, to)| [from.at, to]));
    if edges.len() > MAX_CORNERS {
        return Some(OutlineFault::TooManyCorners);
    }
    // Two edges cross if each has the ends of the other on its two sides.
    let parts =
        |[a, b]: &[Flat; 2], [c, d]: &[Flat; 2]| (b - a).perp(&(c - a)) * (b - a).perp(&(d - a)) < 0.0;
    for (index, edge) in edges.iter().enumerate() {
        if edges[..index].iter().any(|other| parts(edge, other) && parts(other, edge)) {
            return Some(OutlineFault::CrossesItself);
        }
    }
    let Some((rim, holes)) = outline.loops.split_first() else { return Some(OutlineFault::NoArea) };
    // A strip's area is its width times half of its perimeter.
    if outline.loops.iter().any(|ring| ring.len() < 3)
        || edges.iter().any(|[from, to]| from == to)
        || outline.area() < MIN_WIDTH * outline.perimeter() / 2.0
    {
        return Some(OutlineFault::TooNarrow);
    }
    // No edges cross, so one point of a hole tells where all of it is.
    let misplaced = |(index, hole): (usize, &Vec<Corner>)| {
        let probe = (hole[0].at + hole[1].at) / 2.0;
        loop_area(hole) >= 0.0
            || !loop_surrounds(rim, &probe)
            || holes.iter().enumerate().any(|(other, ring)| other != index && loop_surrounds(ring, &probe))
    };
    holes.iter().enumerate().any(misplaced).then_some(OutlineFault::StrayHole)
}
