//! Convex hulls with a limit on their corners: Quickhull (Barber, Dobkin and Huhdanpaa, 1996), stopped early.
//!
//! Sidedness is decided exactly, on an integer grid, so the triangles always form a valid surface.

use nalgebra::Vector3;
use sdf_core::{Bounds, MAX_COORDINATE, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Extent, Mass, Origin, Point, Solid, area_vector};

/// Grid steps across the points. Three differences multiplied still fit in an `i64`.
const GRID: f64 = (1 << 19) as f64;
/// Points nearer to the hull than this many steps are left out; they would only add slivers.
const NEGLIGIBLE: f64 = GRID / 2000.0;
/// Points within this many steps of one plane have no volume.
const FLAT: f64 = 8.0;
/// A prism is taken as it is if it lies within this many of its smallest features of the origin.
const PRISM_STEPS: f64 = 1.0e5;
/// The most corners that a hull can have, which bounds the cost of one that was read from bytes.
pub(crate) const MAX_CORNERS: usize = 256;

type GridPoint = Vector3<i64>;

/// A convex collision shape with some volume.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hull {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

struct Face {
    corners: [u32; 3],
    normal: GridPoint,
    offset: i64,
    /// The points above this face that no earlier face claimed.
    above: Vec<u32>,
    /// The highest of them, after its height in grid steps.
    highest: Option<(f64, u32)>,
}

impl Face {
    fn new(grid: &[GridPoint], corners: [u32; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| grid[corner as usize]);
        let normal = (b - a).cross(&(c - a));
        Self { corners, normal, offset: normal.dot(&a), above: Vec::new(), highest: None }
    }

    fn height(&self, point: &GridPoint) -> i64 {
        self.normal.dot(point) - self.offset
    }

    /// Takes the candidates that are above it.
    fn claim(&mut self, grid: &[GridPoint], candidates: &mut Vec<u32>) {
        let length = self.normal.cast::<f64>().norm();
        candidates.retain(|&point| {
            let height = self.height(&grid[point as usize]) as f64 / length;
            // A point that is level with this face may stand far out from another.
            if height < NEGLIGIBLE {
                return true;
            }
            if self.highest.is_none_or(|(highest, _)| height > highest) {
                self.highest = Some((height, point));
            }
            self.above.push(point);
            false
        });
    }
}

impl Hull {
    /// The hull of the points, or of the `max_corners` that stand out most. `None` if they are flat or not finite.
    #[doc(hidden)]
    pub fn around(points: &[Point], max_corners: usize) -> Option<Self> {
        if !points.iter().flatten().all(|coordinate| coordinate.abs() <= MAX_COORDINATE.into()) {
            return None;
        }
        let extent = Extent::of(points);
        let steps_per_metre = GRID / extent.size().max();
        let grid =
            points.iter().map(|point| ((point - extent.min) * steps_per_metre).map(|steps| steps as i64));
        let grid = Vec::from_iter(grid);
        // Start from a tetrahedron, and hand each point outside it to a face that it is above.
        let [a, b, c, d] = first_tetrahedron(&grid)?;
        let mut faces =
            Vec::from([[a, b, c], [a, d, b], [b, d, c], [c, d, a]].map(|face| Face::new(&grid, face)));
        let mut candidates = Vec::from_iter(0..grid.len() as u32);
        for face in &mut faces {
            face.claim(&grid, &mut candidates);
        }
        // A convex surface of triangles has half as many corners as faces, plus two.
        while faces.len() / 2 + 2 < max_corners.min(MAX_CORNERS) {
            // Taking the highest point of all each time is what makes stopping early a good approximation.
            let highest = faces.iter().filter_map(|face| face.highest).max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, apex)) = highest else { break };
            add_corner(&grid, &mut faces, apex);
        }
        // The hull keeps the points as they were given. The grid only chose them.
        let mut used = Vec::from_iter(faces.iter().flat_map(|face| face.corners));
        used.sort_unstable();
        used.dedup();
        let rename = |corner: u32| used.partition_point(|&other| other < corner) as u32;
        let hull = Self {
            points: used.iter().map(|&corner| points[corner as usize].cast()).collect(),
            triangles: faces.iter().map(|face| face.corners.map(rename)).collect(),
        };
        // A corner that lies on a straight edge can stand out on the grid, and then makes a face with no area.
        let middle = |face: &Face| {
            let corners = face.corners.map(|corner| hull.points[rename(corner) as usize].cast::<f64>());
            let across =
                |corner: usize| (corners[(corner + 1) % 3] - corners[(corner + 2) % 3]).norm_squared();
            let widest = (0..3).max_by(|&a, &b| across(a).total_cmp(&across(b)))?;
            (area_vector(&corners).norm_squared() == 0.0).then_some(face.corners[widest])
        };
        if let Some(needless) = faces.iter().find_map(middle) {
            let rest =
                used.iter().filter(|&&corner| corner != needless).map(|&corner| points[corner as usize]);
            return Self::around(&Vec::from_iter(rest), max_corners);
        }
        hull.is_valid().then_some(hull)
    }

    /// The hull of a prism's corners, found many times as quickly as by [`Hull::around`].
    ///
    /// `edges` are those from the top to the base, in order round a convex top that they leave square, and anticlockwise
    /// seen from above.
    pub(crate) fn of_prism(edges: &[[Point; 2]], max_corners: usize) -> Option<Self> {
        let (points, count) = (edges.as_flattened(), edges.len());
        // Twice what `around` leaves out. A corner that stands out less makes faces that are too fine to collide.
        let least = 2.0 * NEGLIGIBLE / GRID * Extent::of(points).size().max();
        let stands_out = |corner: usize| {
            let [before, own, after] = [count - 1, 0, 1].map(|step| edges[(corner + step) % count]);
            let (chord, rise) = (after[0] - before[0], own[0] - own[1]);
            rise.norm() > least
                && (own[0] - before[0]).cross(&chord).dot(&rise) > least * chord.norm() * rise.norm()
        };
        // Far from the origin, `f32` would round the corners into each other.
        let farthest = f64::from(MAX_COORDINATE).min(least * PRISM_STEPS);
        let is_plain = (3..=max_corners.min(MAX_CORNERS) / 2).contains(&count)
            && least > f64::from(f32::EPSILON)
            && points.iter().flatten().all(|coordinate| coordinate.abs() <= farthest)
            && (0..count).all(stands_out);
        if !is_plain {
            return Self::around(points, max_corners);
        }
        // The top's corners have the even numbers, and those under them the next.
        let mut triangles = Vec::with_capacity(4 * count - 4);
        for top in (0..2 * count as u32).step_by(2) {
            let next = (top + 2) % (2 * count as u32);
            triangles.extend([[top + 1, next + 1, next], [top + 1, next, top]]);
            if top != 0 && next != 0 {
                triangles.extend([[0, top, next], [1, next + 1, top + 1]]);
            }
        }
        let hull = Self { points: points.iter().map(|point| point.cast()).collect(), triangles };
        debug_assert!(hull.is_valid(), "a prism whose corners all stand out is a hull");
        Some(hull)
    }

    /// The corners, in metres.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// The faces, as indices into [`Hull::points`], wound anticlockwise seen from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The smallest box round it, in metres.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::of(self.points.iter().copied())
    }

    /// The hull stretched along each axis, then moved by `offset` metres. A negative factor mirrors it.
    #[must_use]
    pub fn transformed(&self, scale: &Vec3, offset: &Vec3) -> Self {
        let mirrored = scale.product() < 0.0;
        Self {
            points: self.points.iter().map(|point| point.component_mul(scale) + offset).collect(),
            triangles: self
                .triangles
                .iter()
                .map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] })
                .collect(),
        }
    }

    /// Its mass at `density` kg/m³.
    #[doc(hidden)]
    pub fn mass(&self, density: f64) -> Mass {
        self.to_solid().mass(density)
    }

    /// The same shape as a solid.
    #[doc(hidden)]
    pub fn to_solid(&self) -> Solid {
        Solid {
            points: self.points.iter().map(|point| point.cast()).collect(),
            triangles: self.triangles.clone(),
            origins: vec![Origin::Fill; self.triangles.len()],
        }
    }

    /// Whether a physics engine can take it: in range, closed like a ball, with a volume and no point-like face.
    #[doc(hidden)]
    pub fn is_valid(&self) -> bool {
        let count = self.points.len();
        let in_range = (4..=MAX_CORNERS).contains(&count)
            && self.triangles.len() == 2 * count - 4
            && self.points.iter().flatten().all(|coordinate| coordinate.abs() <= MAX_COORDINATE)
            && self.triangles.as_flattened().iter().all(|&corner| (corner as usize) < count);
        let solid = self.to_solid();
        in_range
            && solid.is_closed()
            && solid.volume() > 0.0
            && solid.faces().all(|corners| area_vector(&corners).norm_squared() > 0.0)
    }
}

/// Four points far apart, with the last below the plane of the first three.
fn first_tetrahedron(grid: &[GridPoint]) -> Option<[u32; 4]> {
    let farthest = |measure: &dyn Fn(Point) -> f64| {
        let scored = grid.iter().zip(0..).map(|(point, index)| (measure(point.cast()), index));
        scored
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|(distance, _)| *distance > FLAT)
            .map(|(_, index)| index)
    };
    let at = |index: u32| grid[index as usize].cast::<f64>();
    // Two ends of a long line, the point farthest from that line, and the point farthest from their plane.
    let a = farthest(&|point| (point - at(0)).norm())?;
    let b = farthest(&|point| (point - at(a)).norm())?;
    let along = (at(b) - at(a)).normalize();
    let c = farthest(&|point| (point - at(a)).cross(&along).norm())?;
    let normal = along.cross(&(at(c) - at(a))).normalize();
    let d = farthest(&|point| (point - at(a)).dot(&normal).abs())?;
    Some(if (at(d) - at(a)).dot(&normal) < 0.0 { [a, b, c, d] } else { [a, c, b, d] })
}

/// Replaces the faces that `apex` can see with a cone from their horizon.
fn add_corner(grid: &[GridPoint], faces: &mut Vec<Face>, apex: u32) {
    let mut edges = Vec::new();
    let mut orphans = Vec::new();
    faces.retain_mut(|face| {
        let seen = face.height(&grid[apex as usize]) > 0;
        if seen {
            let [a, b, c] = face.corners;
            edges.extend([[a, b], [b, c], [c, a]]);
            orphans.append(&mut face.above);
        }
        !seen
    });
    debug_assert!(!edges.is_empty(), "the apex is above the face that claimed it");
    // An edge between two removed faces is listed both ways. The rest are the horizon.
    let old = faces.len();
    for &[from, to] in edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from])) {
        let mut face = Face::new(grid, [from, to, apex]);
        face.claim(grid, &mut orphans);
        faces.push(face);
    }
    // Those that are barely above a new face may be well above an old one.
    orphans.retain(|&point| faces[old..].iter().any(|face| face.height(&grid[point as usize]) >= 0));
    if !orphans.is_empty() {
        for face in &mut faces[..old] {
            face.claim(grid, &mut orphans);
        }
    }
}

#[cfg(test)]
mod tests;
