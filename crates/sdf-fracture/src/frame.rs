//! A solid's own axes: the box that fits it, longest side first.

use crate::{Extent, Point, Solid, area_vector};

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
        let best = by_faces.filter(|frame| frame.volume() < 0.92 * square.volume()).unwrap_or(square);
        // The principal axes of a cube or a square panel are arbitrary, so they come last.
        if principal.volume() < 0.85 * best.volume() { principal } else { best }
    }

    /// Square to the largest triangle, and to the largest of those that stand well off it.
    fn face_axes(solid: &Solid) -> Option<[Point; 3]> {
        let facings = || solid.faces().map(|corners| area_vector(&corners));
        let larger = |a: &Point, b: &Point| a.norm_squared().total_cmp(&b.norm_squared());
        let first = facings().max_by(larger)?.try_normalize(0.0)?;
        let steep = facings().filter(|facing| facing.dot(&first).abs() < 0.8 * facing.norm());
        let second = steep.max_by(larger)?.cross(&first).try_normalize(0.0)?;
        Some([second, first.cross(&second), first])
    }

    fn along(axes: [Point; 3], points: &[Point]) -> Self {
        let local = Vec::from_iter(points.iter().map(|point| Point::from(axes.map(|axis| axis.dot(point)))));
        let extent = Extent::of(&local);
        let mut order = [0, 1, 2];
        let rank = |axis: usize| extent.size()[axis] * (1.0 - 0.03 * axis as f64);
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
            lengths.filter(|(along, whole)| *along > 0.995 * whole).map(|(along, _)| along).sum::<f64>()
                / self.size[axis]
        };
        if self.size[1] > 0.7 * self.size[0] && lines(1) > 1.5 * lines(0) + 2.0 {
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
