//! Draws points evenly from inside a solid, however thin it is, by threading it with lines along each axis.

use sdf_core::Random;

use crate::{Extent, Point, Solid};

/// Lines across each side of the solid's box.
const LINES: usize = 40;
/// Where a line sits in its grid square. Off centre, so that it misses the diagonals of boxes.
const INSET: [f64; 2] = [0.482_913, 0.537_261];
/// The most that padding multiplies a thickness by.
const MAX_PADDING: f64 = 10.0;

/// Where a line passes through the surface.
struct Crossing {
    /// The line's column and row.
    line: [usize; 2],
    /// The coordinate along the line, in metres.
    depth: f64,
    /// 1 going in, and -1 coming out.
    winding: i32,
}

/// A source of points inside one solid.
pub struct Sampler<'a> {
    solid: &'a Solid,
    /// Each stretch of line inside the solid, with the volume that it and those before it stand for.
    stretches: Vec<([Point; 2], f64)>,
}

impl<'a> Sampler<'a> {
    /// Prepares to draw from a solid, which must have triangles.
    pub fn new(solid: &'a Solid) -> Self {
        Self::padded(solid, 0.0)
    }

    /// The same, but a thin wall gets as many points as if it were `thickness` metres thick.
    pub(crate) fn padded(solid: &'a Solid, thickness: f64) -> Self {
        let extent = solid.extent();
        let mut sampler = Self { solid, stretches: Vec::new() };
        for axis in 0..3 {
            sampler.thread(&extent, axis, thickness);
        }
        sampler
    }

    /// One point.
    pub fn draw(&self, random: &mut Random) -> Point {
        let Some((_, total)) = self.stretches.last() else {
            // Every line missed, so the solid is little more than its surface.
            let [a, b, c] = self.solid.corners(random.index(self.solid.triangles.len()));
            return a.lerp(&b, random.unit()).lerp(&c, random.unit());
        };
        // A stretch is picked in proportion to the volume that it stands for.
        let target = random.unit() * total;
        let ([from, to], _) = self.stretches[self.stretches.partition_point(|(_, so_far)| *so_far < target)];
        from.lerp(&to, random.unit())
    }

    fn thread(&mut self, extent: &Extent, axis: usize, thickness: f64) {
        let sides = [(axis + 1) % 3, (axis + 2) % 3];
        let step = sides.map(|side| extent.size()[side] / LINES as f64);
        let to_grid =
            |point: &Point| [0, 1].map(|i| (point[sides[i]] - extent.min[sides[i]]) / step[i] - INSET[i]);
        // Each triangle is rasterized onto the grid of lines.
        let mut crossings = Vec::new();
        for corners in self.solid.faces() {
            let flat = corners.each_ref().map(to_grid);
            let [columns, rows] = [0, 1].map(|i| {
                let (low, high) =
                    (flat[0][i].min(flat[1][i]).min(flat[2][i]), flat[0][i].max(flat[1][i]).max(flat[2][i]));
                low.ceil() as usize..((high + 1.0) as usize).min(LINES)
            });
            for line in columns.flat_map(|column| rows.clone().map(move |row| [column, row])) {
                let to = flat.map(|[u, v]| [u - line[0] as f64, v - line[1] as f64]);
                // Barycentric weights: the line is in the triangle if all have the sign of their sum.
                let weights =
                    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| to[i][0] * to[j][1] - to[i][1] * to[j][0]);
                let sum: f64 = weights.iter().sum();
                if weights.iter().all(|weight| weight * sum > 0.0) {
                    let depth = (0..3).map(|i| corners[i][axis] * weights[i]).sum::<f64>() / sum;
                    crossings.push(Crossing { line, depth, winding: if sum < 0.0 { 1 } else { -1 } });
                }
            }
        }
        // Along each line, a stretch is inside where more crossings have gone in than have come out.
        crossings.sort_by(|a, b| a.line.cmp(&b.line).then(a.depth.total_cmp(&b.depth)));
        for on_line in crossings.chunk_by(|a, b| a.line == b.line) {
            let mut base = extent.min;
            for i in 0..2 {
                base[sides[i]] += (on_line[0].line[i] as f64 + INSET[i]) * step[i];
            }
            let mut winding = 0;
            for pair in on_line.windows(2) {
                winding += pair[0].winding;
                if winding > 0 {
                    let ends = [pair[0].depth, pair[1].depth]
                        .map(|depth| base + Point::ith(axis, depth - base[axis]));
                    let before = self.stretches.last().map_or(0.0, |(_, so_far)| *so_far);
                    self.stretches.push((
                        ends,
                        before + pad(pair[1].depth - pair[0].depth, thickness) * step[0] * step[1],
                    ));
                }
            }
        }
    }
}

/// `own` raised towards `wanted`. A film thinner than a thickened sheet is a sliver, and stays slight.
pub(crate) fn pad(own: f64, wanted: f64) -> f64 {
    own.max(wanted.min(MAX_PADDING * own))
}
