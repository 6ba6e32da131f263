//! A closed surface, with the origin of each triangle.

use sdf_core::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Extent, Mass, Point, area_vector};

/// Where a solid's triangle came from, which decides how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// It lies on the source's triangle of this index.
    Skin(u32),
    /// Repair or hollowing made it.
    Fill,
    /// A cut made it.
    Cut {
        /// The name of the cutting plane.
        wall: u32,
        /// That plane's outward normal.
        normal: Vec3,
    },
}

impl Origin {
    /// The source's triangle, if it lies on one.
    pub fn skin(&self) -> Option<u32> {
        if let Self::Skin(triangle) = self { Some(*triangle) } else { None }
    }
}

/// Triangles that enclose a volume, wound anticlockwise seen from outside. Every edge has an opposite.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Solid {
    /// The corners.
    pub points: Vec<Point>,
    /// Indices into `points`.
    pub triangles: Vec<[u32; 3]>,
    /// One for each triangle.
    pub origins: Vec<Origin>,
}

/// The faces of a box whose corner `i` is on the high side of the axes whose bits are set in `i`.
const BOX_FACES: [[u32; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

impl Solid {
    /// A box.
    pub fn cuboid(extent: &Extent) -> Self {
        let corner =
            |index: usize| Point::from_fn(|axis, _| [extent.min, extent.max][index >> axis & 1][axis]);
        Self {
            points: (0..8).map(corner).collect(),
            triangles: BOX_FACES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
            origins: vec![Origin::Fill; 12],
        }
    }

    /// The corners of one triangle.
    pub fn corners(&self, triangle: usize) -> [Point; 3] {
        self.triangles[triangle].map(|point| self.points[point as usize])
    }

    /// The corners of each triangle.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = [Point; 3]> + Clone + '_ {
        (0..self.triangles.len()).map(|triangle| self.corners(triangle))
    }

    /// The smallest box round it.
    pub fn extent(&self) -> Extent {
        Extent::of(&self.points)
    }

    /// The enclosed volume in m³; negative if it is inside out.
    pub fn volume(&self) -> f64 {
        // Any apex gives the same sum. One on the solid keeps it exact far from the origin.
        let apex = self.points.first().copied().unwrap_or_default();
        self.faces().map(|[a, b, c]| (a - apex).dot(&(b - apex).cross(&(c - apex)))).sum::<f64>() / 6.0
    }

    /// The area of its surface, in m².
    pub fn area(&self) -> f64 {
        self.faces().map(|corners| area_vector(&corners).norm()).sum()
    }

    /// Its mass at `density` kg/m³.
    pub fn mass(&self, density: f64) -> Mass {
        Mass::of_surface(self.faces(), density)
    }

    /// Whether every edge is matched by one that runs the other way.
    pub fn is_closed(&self) -> bool {
        let sorted_edges = |step: usize| {
            let edges = self.triangles.iter().flat_map(|t| [0, 1, 2].map(|i| (t[i], t[(i + step) % 3])));
            let mut edges = Vec::from_iter(edges);
            edges.sort_unstable();
            edges
        };
        // A step of two corners forwards is one backwards, so this compares the edges with their reverses.
        sorted_edges(1) == sorted_edges(2)
    }

    /// Adds a convex polygon as a fan of triangles.
    pub(crate) fn push_convex(&mut self, polygon: &[u32], origin: Origin) {
        self.triangles.extend(polygon[1..].windows(2).map(|edge| [polygon[0], edge[0], edge[1]]));
        self.origins.resize(self.triangles.len(), origin);
    }

    /// The same shape as a tool, which leaves interior faces where it cuts.
    #[must_use]
    pub fn bare(mut self) -> Self {
        self.origins.fill(Origin::Fill);
        self
    }

    /// Reverses every triangle.
    pub fn turn_inside_out(&mut self) {
        for triangle in &mut self.triangles {
            triangle.swap(1, 2);
        }
    }

    /// Adds the other solid's triangles, sharing no corners.
    pub fn append(&mut self, other: &Self) {
        let first = self.points.len() as u32;
        self.points.extend(&other.points);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|point| point + first)));
        self.origins.extend(&other.origins);
    }

    /// One surface for each list of triangles, with only the corners that it uses.
    pub fn subsets(&self, groups: &[Vec<u32>]) -> Vec<Self> {
        // For each point: the last group that used it, and its index there. Nothing is cleared between groups.
        let mut renamed: Vec<Option<(usize, u32)>> = vec![None; self.points.len()];
        let subset = |(group, members): (usize, &Vec<u32>)| {
            let mut subset = Self::default();
            for &member in members {
                let triangle = self.triangles[member as usize].map(|point| match renamed[point as usize] {
                    Some((user, index)) if user == group => index,
                    _ => {
                        let index = subset.points.len() as u32;
                        subset.points.push(self.points[point as usize]);
                        renamed[point as usize] = Some((group, index));
                        index
                    }
                });
                subset.triangles.push(triangle);
                subset.origins.push(self.origins[member as usize]);
            }
            subset
        };
        groups.iter().enumerate().map(subset).collect()
    }
}
