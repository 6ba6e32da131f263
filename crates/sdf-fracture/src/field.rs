//! How far inside a triangle soup a point is: distance, and the fast winding number (Barill et al., 2018).

use std::num::NonZeroUsize;

use crate::geometry::solid_angle;
use crate::{Extent, Point, area_vector, closest_point};

/// The most triangles in a leaf. Testing a few costs less than another level of boxes.
const LEAF_SIZE: usize = 6;
/// A group of triangles counts as one dipole from this many of its radii away.
const FAR: f64 = 2.5;

/// A tree of boxes over triangles that need not be closed.
pub struct Field {
    /// Each with its place in the order given.
    faces: Vec<([Point; 3], usize)>,
    nodes: Vec<Node>,
}

/// A squared distance, and the triangle at it.
type Nearest = (f64, Option<usize>);

struct Node {
    extent: Extent,
    /// The triangles' area-weighted centre, their reach from it squared, and their summed area vectors.
    centre: Point,
    reach_squared: f64,
    dipole: Point,
    faces: std::ops::Range<usize>,
    /// The first child follows its parent; this is the second. A leaf has neither.
    second: Option<NonZeroUsize>,
}

impl Field {
    /// Builds the tree.
    pub fn new(faces: impl IntoIterator<Item = [Point; 3]>) -> Self {
        let mut field = Self { faces: faces.into_iter().zip(0..).collect(), nodes: Vec::new() };
        field.build(0..field.faces.len());
        field
    }

    fn build(&mut self, range: std::ops::Range<usize>) {
        let faces = &mut self.faces[range.clone()];
        let extent = Extent::of(faces.iter().flat_map(|(corners, _)| corners));
        // From afar, the triangles look like one patch at their centre, with the sum of their area vectors.
        let mut dipole = Point::zeros();
        let mut moment = Point::zeros();
        let mut area = 0.0;
        for (corners, _) in faces.iter() {
            let facing = area_vector(corners);
            dipole += facing;
            moment += corners.iter().sum::<Point>() * (facing.norm() / 3.0);
            area += facing.norm();
        }
        let centre = if area > 0.0 { moment / area } else { extent.centre() };
        let reach_squared = faces
            .iter()
            .flat_map(|(corners, _)| corners)
            .map(|corner| (corner - centre).norm_squared())
            .fold(0.0, f64::max);
        let own = self.nodes.len();
        self.nodes.push(Node { extent, centre, reach_squared, dipole, faces: range.clone(), second: None });
        if faces.len() > LEAF_SIZE {
            let axis = extent.size().imax();
            let along = |([a, b, c], _): &([Point; 3], usize)| a[axis] + b[axis] + c[axis];
            // A stable sort: the order of ties would otherwise be up to the standard library's version.
            faces.sort_by(|a, b| along(a).total_cmp(&along(b)));
            let middle = range.start + faces.len() / 2;
            self.build(range.start..middle);
            self.nodes[own].second = NonZeroUsize::new(self.nodes.len());
            self.build(middle..range.end);
        }
    }

    /// About 1 inside and 0 outside, and in between near holes.
    pub fn winding_number(&self, point: &Point) -> f64 {
        self.solid_angle(0, point) / (4.0 * std::f64::consts::PI)
    }

    fn solid_angle(&self, index: usize, eye: &Point) -> f64 {
        let node = &self.nodes[index];
        let towards = node.centre - eye;
        let distance_squared = towards.norm_squared();
        if distance_squared > FAR * FAR * node.reach_squared {
            towards.dot(&node.dipole) / (distance_squared * distance_squared.sqrt())
        } else if let Some(second) = node.second {
            self.solid_angle(index + 1, eye) + self.solid_angle(second.get(), eye)
        } else {
            self.faces[node.faces.clone()].iter().map(|(corners, _)| solid_angle(corners, eye)).sum()
        }
    }

    /// The distance to the nearest triangle, or `limit` if that is less.
    pub fn distance(&self, point: &Point, limit: f64) -> f64 {
        self.search(0, point, (limit * limit, None)).0.sqrt()
    }

    /// The index of the nearest triangle, if one is within `limit`.
    pub fn nearest(&self, point: &Point, limit: f64) -> Option<usize> {
        self.search(0, point, (limit * limit, None)).1
    }

    /// Whether a ray leaves without meeting a triangle, from either side.
    pub fn escapes(&self, origin: &Point, direction: &Point) -> bool {
        !self.blocks(0, origin, direction)
    }

    fn blocks(&self, index: usize, origin: &Point, direction: &Point) -> bool {
        let node = &self.nodes[index];
        // The ray misses the box if it leaves one pair of its sides before it has entered all three.
        let [low, high] =
            [node.extent.min, node.extent.max].map(|corner| (corner - origin).component_div(direction));
        if low.inf(&high).max().max(0.0) > low.sup(&high).min() {
            return false;
        }
        if let Some(second) = node.second {
            return self.blocks(index + 1, origin, direction) || self.blocks(second.get(), origin, direction);
        }
        self.faces[node.faces.clone()].iter().any(|(corners, _)| {
            // The ray meets the triangle if it is within the three planes through its origin and each edge.
            let [a, b, c] = corners.map(|corner| corner - origin);
            let side = a.dot(&b.cross(&c));
            side != 0.0
                && [(a, b), (b, c), (c, a)]
                    .iter()
                    .all(|(from, to)| from.cross(to).dot(direction) * side >= 0.0)
        })
    }

    fn search(&self, index: usize, point: &Point, best: Nearest) -> Nearest {
        let node = &self.nodes[index];
        let Some(second) = node.second else {
            let faces = self.faces[node.faces.clone()].iter();
            let found = faces
                .map(|(corners, face)| ((closest_point(corners, point) - point).norm_squared(), Some(*face)));
            return found.fold(best, |best, next| if next.0 < best.0 { next } else { best });
        };
        // The nearer child goes first, since what it finds may rule the other out.
        let mut children =
            [index + 1, second.get()].map(|child| (self.nodes[child].extent.distance_squared(point), child));
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        let visit = |best: Nearest, (gap, child): (f64, usize)| {
            if gap < best.0 { self.search(child, point, best) } else { best }
        };
        children.into_iter().fold(best, visit)
    }
}

#[cfg(test)]
mod tests;
