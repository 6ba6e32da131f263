//! Simple collision for intact props: whether an artist's hulls will do, and a hull to use when they will not.

use sdf_core::Bounds;
use sdf_fracture::{Extent, HalfSpace, Hull, Point, Solid};

/// Hulls that span less of the mesh than this were most likely modelled at the wrong scale.
const MIN_SPAN: f32 = 0.25;
/// The thickness given to the hull of a flat mesh, in metres.
const FLAT_THICKNESS: f64 = 0.004;
/// No polytope of 26 faces has more corners.
const DOP_CORNERS: usize = 48;
/// A mesh is flat along an axis if its size there is no more than this share of its largest.
const FLAT_SHARE: f64 = 1.0e-4;
/// A corner lies on a plane if it is this near, as a share of the diagonal. That is well above rounding.
const ON_PLANE: f64 = 1.0e-9;

/// Whether the hulls together span at least a quarter of `mesh` along every axis.
pub fn spans_enough(hulls: &[Hull], mesh: &Bounds) -> bool {
    let spanned = hulls.iter().filter_map(Hull::bounds).reduce(|a, b| a.union(&b));
    spanned.is_some_and(|spanned| spanned.size() >= mesh.size() * MIN_SPAN)
}

/// The 26-DOP of the points: their box, with its 12 edges and 8 corners planed off as far as they allow.
///
/// `None` if there are no points, or they lie on one line.
pub fn dop26(points: &[Point]) -> Option<Hull> {
    if points.is_empty() {
        return None;
    }
    // A flat mesh is given a thickness, since a hull needs a volume.
    let mut extent = Extent::of(points);
    let flat_axes =
        Vec::from_iter((0..3).filter(|&axis| extent.size()[axis] <= FLAT_SHARE * extent.size().max()));
    let padding = match flat_axes[..] {
        [] => Point::zeros(),
        [axis] => Point::ith(axis, FLAT_THICKNESS / 2.0),
        _ => return None,
    };
    extent.min -= padding;
    extent.max += padding;

    // The 26 directions are the vectors of -1, 0 and 1 but for zero. Each has a plane through its outermost point.
    let directions =
        (0..27).map(|code| Point::from([code % 3, code / 3 % 3, code / 9].map(|step| f64::from(step - 1))));
    let planes = Vec::from_iter(directions.filter(|direction| direction.norm_squared() > 0.0).filter_map(
        |direction| {
            let outermost = points.iter().max_by(|a, b| a.dot(&direction).total_cmp(&b.dot(&direction)))?;
            Some(HalfSpace::new(direction, outermost + padding.component_mul(&direction)))
        },
    ));
    // Clipping also leaves points along the edges, which would use up the hull's corners.
    let mut corners = Solid::cuboid(&extent.grown(extent.diagonal())).clipped(&planes).points;
    corners.retain(|corner| {
        planes.iter().filter(|plane| plane.distance(corner).abs() < ON_PLANE * extent.diagonal()).count() >= 3
    });
    Hull::around(&corners, DOP_CORNERS)
}
