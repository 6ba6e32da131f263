//! Points, boxes and half-spaces in double precision.

/// A point or a direction, in metres.
pub type Point = nalgebra::Vector3<f64>;

/// A triangle's normal times its area.
pub fn area_vector([a, b, c]: &[Point; 3]) -> Point {
    (b - a).cross(&(c - a)) * 0.5
}

/// The point of a triangle that is nearest to `point`.
pub fn closest_point(corners: &[Point; 3], point: &Point) -> Point {
    let facing = area_vector(corners);
    let edges = [0, 1, 2].map(|i| (point - corners[i], corners[(i + 1) % 3] - corners[i]));
    // Within all three edges, the nearest point is straight down on the plane.
    if edges.iter().all(|(offset, edge)| edge.cross(offset).dot(&facing) > 0.0) {
        return point - facing * (edges[0].0.dot(&facing) / facing.norm_squared());
    }
    // Otherwise it is on an edge. These are the ways from each edge to the point.
    let [a, b, c] = edges.map(|(offset, edge)| {
        offset - edge * (offset.dot(&edge) / edge.norm_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
    });
    let shorter = |a: Point, b: Point| if b.norm_squared() < a.norm_squared() { b } else { a };
    point - shorter(shorter(a, b), c)
}

/// Two unit vectors that make a right-handed frame with the unit vector `normal`.
pub(crate) fn tangents(normal: &Point) -> [Point; 2] {
    // The axis least like the normal gives the cross product that is farthest from zero.
    let first = Point::ith(normal.iamin(), 1.0).cross(normal).normalize();
    [first, normal.cross(&first)]
}

/// The lowest and the highest of some numbers. With none, the lowest is above the highest.
pub(crate) fn span(numbers: impl IntoIterator<Item = f64>) -> (f64, f64) {
    numbers.into_iter().fold((f64::MAX, f64::MIN), |(low, high), number| (low.min(number), high.max(number)))
}

/// How wide the points are along the unit vector `direction`.
pub(crate) fn width_along(points: &[Point], direction: &Point) -> f64 {
    let (low, high) = span(points.iter().map(|point| point.dot(direction)));
    high - low
}

/// The longest of the vectors, and of equals the last.
pub(crate) fn longest(vectors: impl IntoIterator<Item = Point>) -> Option<Point> {
    vectors.into_iter().max_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))
}

/// An axis-aligned box. An empty one has `min` above `max`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    /// The lowest corner.
    pub min: Point,
    /// The highest corner.
    pub max: Point,
}

impl Extent {
    /// The smallest box round the points.
    pub fn of<'a>(points: impl IntoIterator<Item = &'a Point>) -> Self {
        let empty = Self { min: Point::repeat(f64::MAX), max: Point::repeat(f64::MIN) };
        points.into_iter().fold(empty, |so_far, point| so_far.union(&Self { min: *point, max: *point }))
    }

    /// The smallest box round both.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.inf(&other.min), max: self.max.sup(&other.max) }
    }

    /// The box with `margin` added on every side.
    #[must_use]
    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min.add_scalar(-margin), max: self.max.add_scalar(margin) }
    }

    /// The full size along each axis.
    pub fn size(&self) -> Point {
        self.max - self.min
    }

    /// The distance between opposite corners.
    pub fn diagonal(&self) -> f64 {
        self.size().norm()
    }

    /// The middle.
    pub fn centre(&self) -> Point {
        (self.min + self.max) * 0.5
    }

    /// Whether the two share any point.
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    /// The six half-spaces that bound it.
    pub fn sides(&self) -> Vec<HalfSpace> {
        let side = |axis: usize| {
            [HalfSpace::below(axis, self.max[axis]), HalfSpace::below(axis, self.min[axis]).opposite()]
        };
        (0..3).flat_map(side).collect()
    }

    /// The squared distance to a point; 0 inside.
    pub fn distance_squared(&self, point: &Point) -> f64 {
        (point - point.sup(&self.min).inf(&self.max)).norm_squared()
    }
}

/// A convex region: what lies inside all of its half-spaces.
pub(crate) type Cell = Vec<HalfSpace>;

/// Points evenly spread round the unit circle, as cosine and sine. The first is `phase` steps round.
pub(crate) fn circle(count: usize, phase: f64) -> impl Iterator<Item = [f64; 2]> {
    (0..count).map(move |step| {
        let (sine, cosine) = libm::sincos(std::f64::consts::TAU * (step as f64 + phase) / count as f64);
        [cosine, sine]
    })
}

/// The points behind a plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HalfSpace {
    /// Unit length, pointing out.
    pub(crate) normal: Point,
    pub(crate) offset: f64,
    /// Names the plane. Both of its sides have the same name, which is how pieces find their neighbours.
    pub(crate) wall: u32,
}

impl HalfSpace {
    /// What lies behind `point`, looking along `outward`.
    pub fn new(outward: Point, point: Point) -> Self {
        let normal = outward.normalize();
        let offset = normal.dot(&point);
        // Absolute values are the same from both sides. A clash of names only costs time.
        let mix = |hash: u64, part: f64| (hash ^ part.abs().to_bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let wall = [normal.x, normal.y, normal.z, offset].into_iter().fold(0, mix) >> 32;
        Self { normal, offset, wall: wall as u32 }
    }

    /// What lies below `height` along an axis.
    pub(crate) fn below(axis: usize, height: f64) -> Self {
        Self::new(Point::ith(axis, 1.0), Point::ith(axis, height))
    }

    /// How far the point is outside; negative inside.
    pub fn distance(&self, point: &Point) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// What is left of a convex polygon inside it.
    pub fn trim(&self, polygon: &[Point]) -> Vec<Point> {
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (start, end) = (self.distance(from), self.distance(to));
            if start < 0.0 {
                kept.push(*from);
            }
            if (start < 0.0) != (end < 0.0) {
                kept.push(from.lerp(to, start / (start - end)));
            }
        }
        kept
    }

    /// The other side of the same plane.
    #[must_use]
    pub fn opposite(&self) -> Self {
        Self { normal: -self.normal, offset: -self.offset, wall: self.wall }
    }

    /// The same wall, moved outwards by `distance`.
    #[must_use]
    pub fn pushed(&self, distance: f64) -> Self {
        Self { offset: self.offset + distance, ..*self }
    }
}

/// The signed solid angle of a triangle seen from `eye` (Van Oosterom and Strackee, 1983); positive from behind.
pub(crate) fn solid_angle(corners: &[Point; 3], eye: &Point) -> f64 {
    let [a, b, c] = corners.map(|corner| corner - eye);
    let [la, lb, lc] = [a.norm(), b.norm(), c.norm()];
    let spread = la * lb * lc + a.dot(&b) * lc + b.dot(&c) * la + c.dot(&a) * lb;
    2.0 * libm::atan2(a.dot(&b.cross(&c)), spread)
}
