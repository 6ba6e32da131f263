//! Finds the faces that pieces share, by overlapping the triangles on the two sides of each wall.

use std::collections::BTreeMap;

use crate::parallel::map_each;
use crate::{Extent, HalfSpace, Origin, Point, Solid, area_vector};

/// Triangles count as face to face when their normals' dot product is below this.
const FACING: f64 = -0.9;
/// Up to this many pairs of triangles are simply all compared.
const FEW_PAIRS: usize = 1024;
/// A seam smaller than this share of the gap squared is rounding.
const MIN_AREA: f64 = 1.0e-6;

/// Sums over the face that two pieces share.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seam {
    pub(crate) area: f64,
    /// Position times area.
    pub(crate) moment: Point,
    /// Normal times area, from the lower-numbered piece to the higher.
    pub(crate) normal: Point,
}

/// Seams by their two pieces, the lower index first.
pub(crate) type Seams = BTreeMap<[u32; 2], Seam>;

/// Adds `seam`, whose normal points from `from` to `to`.
pub(crate) fn add_seam(seams: &mut Seams, [from, to]: [u32; 2], seam: &Seam) {
    debug_assert_ne!(from, to, "a seam joins two pieces");
    let sum = seams.entry([from.min(to), from.max(to)]).or_default();
    sum.area += seam.area;
    sum.moment += seam.moment;
    sum.normal += if from < to { seam.normal } else { -seam.normal };
}

struct Facet {
    piece: u32,
    corners: [Point; 3],
    normal: Point,
    extent: Extent,
}

/// The seams between pieces whose faces lie within `gap` metres of each other.
///
/// Only cut faces are compared, unless the pieces come from parts that `abut`.
pub(crate) fn find_seams(pieces: &[Solid], gap: f64, abut: bool) -> Seams {
    // Two cut faces can meet only if one plane made both, so each wall is searched alone. Parts that abut may
    // meet anywhere, and all their faces go under `None`.
    let mut walls: BTreeMap<Option<u32>, Vec<Facet>> = BTreeMap::new();
    for (piece, solid) in (0..).zip(pieces) {
        for (corners, origin) in solid.faces().zip(&solid.origins) {
            let wall = if let Origin::Cut { wall, .. } = origin { Some(*wall) } else { None };
            if (wall.is_some() || abut)
                && let Some(normal) = area_vector(&corners).try_normalize(0.0)
            {
                let facet = Facet { piece, corners, normal, extent: Extent::of(&corners).grown(gap / 2.0) };
                walls.entry(wall.filter(|_| !abut)).or_default().push(facet);
            }
        }
    }
    let walls = Vec::from_iter(walls.into_values());
    let mut seams = Seams::new();
    for (pair, seam) in map_each(&walls, |facets| seams_among(facets, gap)).iter().flatten() {
        add_seam(&mut seams, *pair, seam);
    }
    // Pieces that meet only along an edge overlap by rounding alone.
    seams.retain(|_, seam| seam.area > MIN_AREA * gap * gap);
    seams
}

/// The facets must be in order of their pieces.
fn seams_among(facets: &[Facet], gap: f64) -> Seams {
    debug_assert!(facets.is_sorted_by_key(|facet| facet.piece), "each piece must be one run");
    let pieces = facets.chunk_by(|a, b| a.piece == b.piece).map(Vec::from_iter);
    let pieces = Vec::from_iter(pieces.map(|facets| (extent_of(&facets), facets)));
    let mut seams = Seams::new();
    for (index, (extent, a)) in pieces.iter().enumerate() {
        for (_, b) in pieces[index + 1..].iter().filter(|(other, _)| other.overlaps(extent)) {
            add_overlaps(a, b, gap, &mut seams);
        }
    }
    seams
}

fn extent_of(facets: &[&Facet]) -> Extent {
    Extent::of(facets.iter().flat_map(|facet| [&facet.extent.min, &facet.extent.max]))
}

/// Halves the longer list until few pairs are left to compare.
fn add_overlaps(a: &[&Facet], b: &[&Facet], gap: f64, seams: &mut Seams) {
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    // Dropping what is out of the other list's reach is what makes halving pay.
    let reach = extent_of(short);
    let mut long = Vec::from_iter(long.iter().copied().filter(|facet| facet.extent.overlaps(&reach)));
    if long.len() * short.len() > FEW_PAIRS {
        let axis = extent_of(&long).size().imax();
        long.sort_by(|a, b| a.extent.centre()[axis].total_cmp(&b.extent.centre()[axis]));
        for half in long.chunks(long.len().div_ceil(2)) {
            add_overlaps(short, half, gap, seams);
        }
        return;
    }
    for (a, b) in long.iter().flat_map(|a| short.iter().map(move |b| (a, b))) {
        if a.normal.dot(&b.normal) < FACING
            && a.extent.overlaps(&b.extent)
            && let Some(seam) = overlap(a, b, gap)
        {
            add_seam(seams, [a.piece, b.piece], &seam);
        }
    }
}

/// The part of `b` that lies in front of `a`, if it is within `gap` of it.
fn overlap(a: &Facet, b: &Facet, gap: f64) -> Option<Seam> {
    // Trim it to the prism that stands on `a`.
    let mut polygon = b.corners.to_vec();
    for side in 0..3 {
        let along = a.corners[(side + 1) % 3] - a.corners[side];
        polygon = HalfSpace::new(along.cross(&a.normal), a.corners[side]).trim(&polygon);
    }
    // What is left is convex, so a fan of triangles gives its area and its middle.
    let (first, rest) = polygon.split_first()?;
    let mut seam = Seam::default();
    for edge in rest.windows(2) {
        let area = area_vector(&[*first, edge[0], edge[1]]).norm();
        seam.area += area;
        seam.moment += (first + edge[0] + edge[1]) * (area / 3.0);
    }
    seam.normal = a.normal * seam.area;
    // The prism has no ends, so the two may yet be far apart.
    let distance = a.normal.dot(&(seam.moment / seam.area - a.corners[0])).abs();
    (seam.area > 0.0 && distance <= gap).then_some(seam)
}

#[cfg(test)]
mod tests;
