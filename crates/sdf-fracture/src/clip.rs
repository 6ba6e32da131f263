//! Cuts a solid down to a convex cell, one plane at a time (Sutherland and Hodgman, 1974, with caps).
//!
//! A corner is in or out, never on the plane, and a cut edge gets one new corner, so the result is closed
//! whatever the rounding. Caps stay outlines until the end; cutting them as triangles would multiply those.

use std::collections::BTreeMap;

use manifold_rust::linalg::Vec2;
use manifold_rust::polygon::triangulate_idx;
use manifold_rust::types::PolyVert;

use crate::geometry::tangents;
use crate::{HalfSpace, Origin, Point, Solid};

/// Tells the triangulator to work out its tolerance from the size of the outlines.
const OWN_TOLERANCE: f64 = -1.0;

impl Solid {
    /// What lies inside all the half-spaces, closed with flat faces.
    #[must_use]
    pub fn clipped(&self, cell: &[HalfSpace]) -> Self {
        Stock::new(self).clipped(cell).into_solid()
    }
}

/// A solid in the middle of being cut.
#[derive(Clone)]
pub(crate) struct Stock<'a> {
    origins: &'a [Origin],
    points: Vec<Point>,
    /// What is left of the solid's triangles: convex polygons, one after another.
    corners: Vec<u32>,
    /// For each polygon, where it ends in `corners` and which triangle it was.
    polygons: Vec<(u32, u32)>,
    caps: Vec<Cap>,
}

/// A flat face of any shape, as its directed edges in no order.
#[derive(Clone)]
struct Cap {
    plane: HalfSpace,
    edges: Vec<[u32; 2]>,
}

impl Cap {
    fn origin(&self) -> Origin {
        Origin::Cut { wall: self.plane.wall, normal: self.plane.normal.cast() }
    }
}

impl<'a> Stock<'a> {
    pub(crate) fn new(solid: &'a Solid) -> Self {
        Self {
            origins: &solid.origins,
            points: solid.points.clone(),
            corners: solid.triangles.as_flattened().to_vec(),
            polygons: (0..solid.triangles.len() as u32)
                .map(|triangle| (3 * triangle + 3, triangle))
                .collect(),
            caps: Vec::new(),
        }
    }

    pub(crate) fn points(&self) -> &[Point] {
        &self.points
    }

    /// The planes that have left a face.
    pub(crate) fn walls(&self) -> impl Iterator<Item = HalfSpace> + '_ {
        self.caps.iter().map(|cap| cap.plane)
    }

    /// What lies inside every half-space.
    pub(crate) fn clipped(&self, cell: &[HalfSpace]) -> Self {
        // The stock is not copied until a plane takes something off it.
        let mut so_far: Option<Self> = None;
        for plane in cell {
            if let Some(smaller) = so_far.as_ref().unwrap_or(self).clip(plane) {
                so_far = Some(smaller);
            }
        }
        so_far.unwrap_or_else(|| self.clone())
    }

    /// What lies inside the half-space; `None` if that is everything.
    pub(crate) fn clip(&self, plane: &HalfSpace) -> Option<Self> {
        let mut cut = Cut::new(&self.points, plane)?;
        let mut corners = Vec::with_capacity(self.corners.len());
        let mut polygons = Vec::with_capacity(self.polygons.len());
        let mut start = 0;
        for &(end, triangle) in &self.polygons {
            let before = corners.len();
            cut.polygon(&self.corners[start..end as usize], &mut corners);
            if corners.len() > before {
                polygons.push((corners.len() as u32, triangle));
            }
            start = end as usize;
        }
        // The older caps are cut too. What they and the polygons left open is the new cap.
        let mut caps = Vec::from_iter(self.caps.iter().map(|cap| cut.cap(cap, plane)));
        caps.push(Cap { plane: *plane, edges: cut.rim });
        caps.retain(|cap| !cap.edges.is_empty());
        Some(Self { origins: self.origins, points: cut.kept, corners, polygons, caps })
    }

    /// The faces of a convex stock, each as one polygon.
    pub(crate) fn convex_faces(&self) -> Vec<(Vec<u32>, Origin)> {
        let caps = self
            .caps
            .iter()
            .flat_map(|cap| outlines(cap.edges.clone()).into_iter().map(|outline| (outline, cap.origin())));
        self.polygons().map(|(polygon, origin)| (polygon.to_vec(), origin)).chain(caps).collect()
    }

    /// The corners of what is left of the solid's own surface.
    pub(crate) fn surface_points(&self) -> impl Iterator<Item = &Point> {
        self.corners.iter().map(|&corner| &self.points[corner as usize])
    }

    fn polygons(&self) -> impl Iterator<Item = (&[u32], Origin)> {
        let starts = std::iter::once(0).chain(self.polygons.iter().map(|(end, _)| *end));
        let polygon = |(start, &(end, triangle)): (u32, &(u32, u32))| {
            (&self.corners[start as usize..end as usize], self.origins[triangle as usize])
        };
        starts.zip(&self.polygons).map(polygon)
    }

    pub(crate) fn into_solid(self) -> Solid {
        let mut solid = Solid::default();
        for (polygon, origin) in self.polygons() {
            solid.push_convex(polygon, origin);
        }
        for cap in self.caps {
            let origin = cap.origin();
            solid.triangles.extend(triangulate(&self.points, &outlines(cap.edges), &cap.plane.normal));
            solid.origins.resize(solid.triangles.len(), origin);
        }
        solid.points = self.points;
        solid
    }
}

/// One plane's pass over a stock.
struct Cut<'a> {
    points: &'a [Point],
    distances: Vec<f64>,
    /// Each old point's index in `kept`, if it is inside.
    renamed: Vec<u32>,
    kept: Vec<Point>,
    /// The new corner on each cut edge, by its inner and outer end.
    crossings: BTreeMap<(u32, u32), u32>,
    /// The edges of the new cap.
    rim: Vec<[u32; 2]>,
}

/// In place of an index. An `Option` would double the list that every cut fills and reads.
const OUTSIDE: u32 = u32::MAX;

impl<'a> Cut<'a> {
    fn new(points: &'a [Point], plane: &HalfSpace) -> Option<Self> {
        let distances = Vec::from_iter(points.iter().map(|point| plane.distance(point)));
        if distances.iter().all(|&distance| distance <= 0.0) {
            return None;
        }
        let mut kept = Vec::with_capacity(points.len());
        let mut renamed = vec![OUTSIDE; points.len()];
        for (index, point) in points.iter().enumerate().filter(|(index, _)| distances[*index] <= 0.0) {
            renamed[index] = kept.len() as u32;
            kept.push(*point);
        }
        Some(Self { points, distances, renamed, kept, crossings: BTreeMap::new(), rim: Vec::new() })
    }

    fn inside(&self, point: u32) -> bool {
        self.renamed[point as usize] != OUTSIDE
    }

    /// The new corner on a cut edge. Both faces along the edge get the same one.
    fn crossing(&mut self, inner: u32, outer: u32) -> u32 {
        debug_assert!(self.inside(inner) && !self.inside(outer), "the edge must cross the plane, outwards");
        *self.crossings.entry((inner, outer)).or_insert_with(|| {
            let (inner, outer) = (inner as usize, outer as usize);
            let share = self.distances[inner] / (self.distances[inner] - self.distances[outer]);
            self.kept.push(self.points[inner] + (self.points[outer] - self.points[inner]) * share);
            self.kept.len() as u32 - 1
        })
    }

    /// Adds to `out` what is left of a convex polygon, and to the rim the edge along which it was cut.
    fn polygon(&mut self, polygon: &[u32], out: &mut Vec<u32>) {
        // Starting inside means that each exit comes before its entry.
        let Some(first) = polygon.iter().position(|&point| self.inside(point)) else { return };
        let mut exit = OUTSIDE;
        let mut from = polygon[first];
        for &to in polygon[first + 1..].iter().chain(&polygon[..=first]) {
            match (self.inside(from), self.inside(to)) {
                (true, true) => out.push(self.renamed[from as usize]),
                (true, false) => {
                    exit = self.crossing(from, to);
                    out.extend([self.renamed[from as usize], exit]);
                }
                (false, true) => {
                    let entry = self.crossing(to, from);
                    debug_assert_ne!(exit, OUTSIDE, "a polygon leaves before it comes back");
                    out.push(entry);
                    self.rim.push([entry, exit]);
                }
                (false, false) => {}
            }
            from = to;
        }
    }

    /// What is left of an older cap, which need not be convex, and so may be crossed many times.
    fn cap(&mut self, cap: &Cap, plane: &HalfSpace) -> Cap {
        let (mut edges, mut exits, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        for &[from, to] in &cap.edges {
            let (start, end) = (self.renamed[from as usize], self.renamed[to as usize]);
            match (self.inside(from), self.inside(to)) {
                (true, true) => edges.push([start, end]),
                (true, false) => {
                    let exit = self.crossing(from, to);
                    exits.push(exit);
                    edges.push([start, exit]);
                }
                (false, true) => {
                    let entry = self.crossing(to, from);
                    entries.push(entry);
                    edges.push([entry, end]);
                }
                (false, false) => {}
            }
        }
        // Along the line where the planes meet, exits and entries alternate. Any pairing is closed; this one is right.
        let line = cap.plane.normal.cross(&plane.normal);
        let along = |point: &u32| line.dot(&self.kept[*point as usize]);
        exits.sort_by(|a, b| along(a).total_cmp(&along(b)));
        entries.sort_by(|a, b| along(a).total_cmp(&along(b)));
        for (&exit, &entry) in exits.iter().zip(&entries) {
            edges.push([exit, entry]);
            self.rim.push([entry, exit]);
        }
        Cap { plane: cap.plane, edges }
    }
}

/// Strings directed edges into loops that visit no corner twice. Each corner must have as many edges in as out.
pub fn outlines(mut edges: Vec<[u32; 2]>) -> Vec<Vec<u32>> {
    // Sorted, the edges that leave one corner lie together, and can be found by bisection.
    edges.sort_unstable();
    let mut used = vec![false; edges.len()];
    let mut loops = Vec::new();
    let mut place_on_path = BTreeMap::new();
    for first in 0..edges.len() {
        let mut path: Vec<u32> = Vec::new();
        let mut next = Some(first).filter(|&edge| !used[edge]);
        while let Some(edge) = next {
            let [from, to] = edges[edge];
            used[edge] = true;
            place_on_path.insert(from, path.len());
            path.push(from);
            // Back at a corner of the path, the stretch since then is a loop. The walk goes on from that
            // corner.
            if let Some(&start) = place_on_path.get(&to) {
                let outline = path.split_off(start);
                for corner in &outline {
                    place_on_path.remove(corner);
                }
                loops.push(outline);
            }
            let leaving = edges.partition_point(|edge| edge[0] < to)..edges.len();
            next = leaving.take_while(|&edge| edges[edge][0] == to).find(|&edge| !used[edge]);
        }
    }
    loops
}

/// Fills outlines that run anticlockwise round `normal`, and clockwise round their holes.
pub fn triangulate(points: &[Point], outlines: &[Vec<u32>], normal: &Point) -> Vec<[u32; 3]> {
    let [across, up] = tangents(normal);
    let flatten = |&corner: &u32| {
        let point = points[corner as usize];
        PolyVert { pos: Vec2::new(across.dot(&point), up.dot(&point)), idx: corner as i32 }
    };
    let polygons = outlines.iter().filter(|outline| outline.len() > 2);
    let polygons = polygons.map(|outline| outline.iter().map(flatten).collect()).collect();
    let triangles = triangulate_idx(&polygons, OWN_TOLERANCE, false);
    triangles
        .into_iter()
        .map(|triangle| [triangle.x, triangle.y, triangle.z].map(|corner| corner as u32))
        .collect()
}

#[cfg(test)]
mod tests;
