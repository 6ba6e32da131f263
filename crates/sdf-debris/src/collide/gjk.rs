//! The nearest points of two hulls that are apart (Gilbert, Johnson and Keerthi, 1988).
//!
//! It looks for the point of the hulls' Minkowski difference that is nearest to the origin, by keeping a simplex of up
//! to three of that difference's corners. The simplex is in `f64`: a floor's edge can be ten thousand shards long.

use crate::convex::Convex;
use crate::math::{Transform, V3, Xyz};

/// The search ends when the distance is known to within this many metres.
const PRECISION: f64 = 2.0e-5;
/// Hulls that are nearer than this, in metres, give no direction that can be trusted.
const TOUCHING: f64 = 2.0e-5;
/// Rounding can make the search go round in a circle.
const MAX_ROUNDS: usize = 24;

type Point = Xyz<f64>;

/// The corners that spanned the nearest points last time. Starting from them, one round is usually enough.
#[derive(Clone, Copy, Default)]
pub(crate) struct Features {
    corners: [[u8; 2]; 3],
    count: u8,
}

/// What the search found.
pub(super) struct Nearest {
    /// From the first hull to the second, of unit length.
    pub(super) normal: V3,
    /// The gap along that, in metres.
    pub(super) gap: f32,
    /// On the first hull.
    pub(super) point: V3,
}

#[derive(Clone, Copy, Default)]
struct Vertex {
    /// The corner of the second hull less that of the first.
    offset: Point,
    corners: [u8; 2],
}

#[derive(Clone, Copy)]
struct Simplex {
    vertices: [Vertex; 3],
    /// The nearest point is the vertices weighted by these.
    weights: [f64; 3],
    count: usize,
    nearest: Point,
}

/// `None` if the hulls overlap. `at` is the pose of `b`, and `guess` points from `a` towards it.
///
/// It stops early, with a rough answer, once it has an axis and a gap along it that `is_wide`.
pub(super) fn nearest(
    a: &Convex,
    b: &Convex,
    at: &Transform,
    guess: V3,
    is_wide: &dyn Fn(V3, f32) -> bool,
    features: &mut Features,
) -> Option<Nearest> {
    let hulls = Hulls { a, b, at };
    let [first, second, third] = features.corners;
    let mut simplex = match features.count {
        0 => Simplex::point(hulls.vertex(hulls.support(guess))),
        1 => Simplex::point(hulls.vertex(first)),
        2 => Simplex::segment(hulls.vertex(first), hulls.vertex(second)),
        _ => Simplex::triangle(hulls.vertex(first), hulls.vertex(second), hulls.vertex(third)),
    };

    let mut rounds = 0;
    loop {
        let distance = simplex.nearest.square().sqrt();
        if distance.is_nan() || distance < TOUCHING {
            return None;
        }
        let direction = simplex.nearest * (1.0 / distance);
        let normal = direction.map(|part| part as f32);
        let next = hulls.vertex(hulls.support(normal));
        // The distance is no more than that of the simplex, and no less than the gap along its direction.
        let gap = next.offset.dot(direction);
        let is_known = simplex.vertices[..simplex.count].iter().any(|known| known.corners == next.corners);
        rounds += 1;
        if is_known || distance - gap < PRECISION || is_wide(normal, gap as f32) || rounds == MAX_ROUNDS {
            *features = Features {
                corners: simplex.vertices.map(|vertex| vertex.corners),
                count: simplex.count as u8,
            };
            let weighted = |index: usize| {
                a.corners[simplex.vertices[index].corners[0] as usize].map(f64::from) * simplex.weights[index]
            };
            let point = (weighted(0) + weighted(1) + weighted(2)).map(|part| part as f32);
            return Some(Nearest { normal, gap: gap as f32, point });
        }
        simplex = simplex.with(next)?;
    }
}

struct Hulls<'a> {
    a: &'a Convex,
    b: &'a Convex,
    at: &'a Transform,
}

impl Hulls<'_> {
    #[inline(always)]
    fn vertex(&self, corners: [u8; 2]) -> Vertex {
        let (on_a, on_b) = (self.a.corners[corners[0] as usize], self.b.corners[corners[1] as usize]);
        Vertex { offset: self.at.to_outer(on_b).map(f64::from) - on_a.map(f64::from), corners }
    }

    /// The corner of each that reaches farthest towards the other, along a direction from the first to the second.
    #[inline(always)]
    fn support(&self, direction: V3) -> [u8; 2] {
        [self.a.support(direction), self.b.support(self.at.unrotate(-direction))]
    }
}

impl Simplex {
    #[inline(always)]
    fn point(a: Vertex) -> Self {
        Self { vertices: [a; 3], weights: [1.0, 0.0, 0.0], count: 1, nearest: a.offset }
    }

    /// The part of a segment that is nearest to the origin.
    #[inline(always)]
    fn segment(a: Vertex, b: Vertex) -> Self {
        let along = b.offset - a.offset;
        let (reached, whole) = (-a.offset.dot(along), along.square());
        if reached <= 0.0 {
            Self::point(a)
        } else if reached >= whole {
            Self::point(b)
        } else {
            let share = reached / whole;
            Self {
                vertices: [a, b, a],
                weights: [1.0 - share, share, 0.0],
                count: 2,
                nearest: a.offset + along * share,
            }
        }
    }

    /// The same of a triangle.
    fn triangle(a: Vertex, b: Vertex, c: Vertex) -> Self {
        // Each corner's weight is the area of the triangle that the origin's shadow makes with the other two.
        let areas = [b.offset.cross(c.offset), c.offset.cross(a.offset), a.offset.cross(b.offset)];
        let normal = (b.offset - a.offset).cross(c.offset - a.offset);
        let weights = [areas[0].dot(normal), areas[1].dot(normal), areas[2].dot(normal)];
        if weights[0] > 0.0 && weights[1] > 0.0 && weights[2] > 0.0 {
            let scale = 1.0 / normal.square();
            let nearest = normal * (normal.dot(a.offset) * scale);
            let weights = [weights[0] * scale, weights[1] * scale, weights[2] * scale];
            return Self { vertices: [a, b, c], weights, count: 3, nearest };
        }
        // The nearest point is then on an edge that the shadow is beyond.
        let mut best = Self::point(a);
        for (weight, from, to) in [(weights[0], b, c), (weights[1], c, a), (weights[2], a, b)] {
            if weight <= 0.0 {
                best = best.or_nearer(Self::segment(from, to));
            }
        }
        best
    }

    #[inline(always)]
    fn or_nearer(self, other: Self) -> Self {
        if other.nearest.square() < self.nearest.square() { other } else { self }
    }

    /// The nearest part of this simplex with one more vertex. `None` if that holds the origin.
    #[inline(always)]
    fn with(&self, new: Vertex) -> Option<Self> {
        let [a, b, c] = self.vertices;
        match self.count {
            1 => Some(Self::segment(new, a)),
            2 => Some(Self::triangle(new, a, b)),
            _ => {
                // The new vertex was found towards the origin, so the old triangle need not be tried again.
                let mut best: Option<Self> = None;
                for (from, to, opposite) in [(a, b, c), (b, c, a), (c, a, b)] {
                    let normal = (from.offset - new.offset).cross(to.offset - new.offset);
                    let origin_is_outside =
                        normal.dot(new.offset) * normal.dot(opposite.offset - new.offset) >= 0.0;
                    if origin_is_outside {
                        let face = Self::triangle(new, from, to);
                        best = Some(best.map_or(face, |best| best.or_nearer(face)));
                    }
                }
                best
            }
        }
    }
}
