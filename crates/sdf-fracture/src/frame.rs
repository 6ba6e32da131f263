//! A solid's own axes: the box that fits it, longest side first.

use crate::geometry::longest;
use crate::{Extent, Point, Solid, area_vector};

/// A box along the faces replaces the upright one if it has less than this share of its volume.
const FACES_FIT: f64 = 0.92;
/// A box along the principal axes must do better still, since it may lie at any angle.
const PRINCIPAL_FIT: f64 = 0.85;
/// A face stands well off another if the cosine between them is below this: 37°.
const STANDS_OFF: f64 = 0.8;
/// Each later axis counts as shorter by this share, so that rounding never orders equal sides.
const HANDICAP: f64 = 0.03;
/// An edge runs along an axis if the cosine between them is above this: within 6°.
const ALONG: f64 = 0.995;
/// A face is about square if its width is over this share of its length.
const SQUARE: f64 = 0.7;
/// Grooves show as this many times as many lines across the face as along it, and `SPARE_LINES` more.
const GROOVED: f64 = 1.5;
/// One edge, counted from both of its sides.
const SPARE_LINES: f64 = 2.0;

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// Of unit length and square to each other.
    pub(crate) axes: [Point; 3],
    /// The full size along each axis, largest first.
    pub(crate) size: [f64; 3],
    pub(crate) centre: Point,
}

impl Frame {
    /// Along the prop's axes, unless the solid's faces or its principal axes fit clearly better.
    pub(crate) fn of(solid: &Solid) -> Self {
        // Among equal sides the earlier wins, so that boards lie level.
        let square = Self::along([Point::x(), Point::z(), Point::y()], &solid.points);
        let principal = Self::along(solid.mass(1.0).axes(), &solid.points);
        let by_faces = Self::face_axes(solid).map(|axes| Self::along(axes, &solid.points));
        let best = by_faces.filter(|frame| frame.volume() < FACES_FIT * square.volume()).unwrap_or(square);
        // The principal axes of a cube or a square panel are arbitrary, so they come last.
        if principal.volume() < PRINCIPAL_FIT * best.volume() { principal } else { best }
    }

    /// Square to the largest triangle, and to the largest of those that stand well off it.
    fn face_axes(solid: &Solid) -> Option<[Point; 3]> {
        let facings = || solid.faces().map(|corners| area_vector(&corners));
        let first = longest(facings())?.try_normalize(0.0)?;
        let steep = facings().filter(|facing| facing.dot(&first).abs() < STANDS_OFF * facing.norm());
        let second = longest(steep)?.cross(&first).try_normalize(0.0)?;
        Some([second, first.cross(&second), first])
    }

    fn along(axes: [Point; 3], points: &[Point]) -> Self {
        let local = Vec::from_iter(points.iter().map(|point| Point::from(axes.map(|axis| axis.dot(point)))));
        let extent = Extent::of(&local);
        let mut order = [0, 1, 2];
        let rank = |axis: usize| extent.size()[axis] * (1.0 - HANDICAP * axis as f64);
        order.sort_by(|&a, &b| rank(b).total_cmp(&rank(a)));
        Self {
            axes: order.map(|axis| axes[axis]),
            size: order.map(|axis| extent.size()[axis]),
            centre: (0..3).map(|axis| axes[axis] * extent.centre()[axis]).sum(),
        }
    }

    /// The same box with no side shorter than `least`.
    pub(crate) fn thickened(self, least: f64) -> Self {
        Self { size: self.size.map(|side| side.max(least)), ..self }
    }

    /// The same box, its first axis along the grooves in the solid's skin if its face is about square.
    pub(crate) fn along_grooves(mut self, solid: &Solid) -> Self {
        // How many edges run the whole way along an axis, counted from both of their sides.
        let lines = |axis: usize| {
            let skin = solid.faces().zip(&solid.origins).filter(|(_, origin)| origin.skin().is_some());
            let edges = skin.flat_map(|([a, b, c], _)| [b - a, c - b, a - c]);
            let lengths = edges.map(|edge| (edge.dot(&self.axes[axis]).abs(), edge.norm()));
            lengths.filter(|(along, whole)| *along > ALONG * whole).map(|(along, _)| along).sum::<f64>()
                / self.size[axis]
        };
        if self.size[1] > SQUARE * self.size[0] && lines(1) > GROOVED * lines(0) + SPARE_LINES {
            self.axes.swap(0, 1);
            self.size.swap(0, 1);
        }
        self
    }

    pub(crate) fn volume(&self) -> f64 {
        self.size.iter().product()
    }

    /// The point `share` of the way along an axis, from 0 to 1, on the box's middle line.
    pub(crate) fn at(&self, axis: usize, share: f64) -> Point {
        self.centre + self.axes[axis] * ((share - 0.5) * self.size[axis])
    }

    pub(crate) fn corners(&self) -> Vec<Point> {
        let offset = |corner: usize, axis: usize| self.at(axis, (corner >> axis & 1) as f64) - self.centre;
        (0..8).map(|corner| self.centre + (0..3).map(|axis| offset(corner, axis)).sum::<Point>()).collect()
    }
}
