//! The normal along which two shapes are apart, or along which they overlap least.
//!
//! Shapes that overlap are moved apart along a guess until they are just clear. The direction between their nearest
//! points is then a better guess, since they overlap no more along it. A round or two of that ends at a local
//! least. Starting from the last step's normal, a thin piece so stays on the side that it came from.

use super::gjk::{Features, nearest};
use crate::convex::Convex;
use crate::lanes::greater;
use crate::math::{Transform, V3};

/// How far clear the shapes are moved, in metres. It is well above the rounding of their corners.
const CLEARANCE: f32 = 5.0e-4;
/// The rounds end when the overlap has shrunk by less than this, in metres...
const SETTLED: f32 = 1.0e-4;
/// ...or after this many. The next step goes on from there.
const MAX_ROUNDS: usize = 6;

/// Two shapes, with the second's pose in the space of the first.
#[derive(Clone, Copy)]
pub(crate) struct Couple<'a> {
    pub(crate) a: &'a Convex,
    pub(crate) b: &'a Convex,
    pub(crate) at: Transform,
}

#[derive(Clone, Copy)]
pub(crate) struct Separation {
    /// From the first shape to the second, of unit length.
    pub(crate) normal: V3,
    /// Along that, in metres; negative for an overlap.
    pub(crate) gap: f32,
    /// Where the first shape is nearest or deepest. It means nothing if the gap is out of reach.
    pub(crate) point: V3,
}

impl Couple<'_> {
    /// The gap between the hulls of their corners along a unit vector, in metres.
    #[inline(always)]
    pub(crate) fn gap_along(&self, axis: V3) -> f32 {
        axis.dot(self.at.position) - self.b.extent(self.at.unrotate(-axis)) - self.a.extent(axis)
    }

    /// `reach` gives the widest gap that matters along an axis. A wider one may be given as less than it is.
    ///
    /// `guess` is a unit vector. An overlap along it of up to `trusted` metres is taken to be a real one.
    #[inline]
    pub(crate) fn separation(
        &self,
        guess: V3,
        trusted: f32,
        reach: impl Fn(V3) -> f32,
        features: &mut Features,
    ) -> Separation {
        debug_assert!(self.b.rounding == 0.0, "only the first shape can be round");
        let rounding = self.a.rounding;
        let gap = self.gap_along(guess);
        let is_wide = |axis: V3, gap: f32| gap > reach(axis) + rounding;
        let found = if is_wide(guess, gap) {
            Separation { normal: guess, gap, point: V3::ZERO }
        } else if (-trusted..CLEARANCE).contains(&gap) {
            self.descend(guess, gap, features)
        } else if let Some(apart) = nearest(self.a, self.b, &self.at, guess, &is_wide, features) {
            Separation { normal: apart.normal, gap: apart.gap, point: apart.point }
        } else {
            let (normal, gap) = self.best_face(guess, gap);
            self.descend(normal, gap, features)
        };
        Separation { gap: found.gap - rounding, point: found.point + found.normal * rounding, ..found }
    }

    /// From a normal and the gap along it, to the nearby normal along which the gap is widest.
    fn descend(&self, mut normal: V3, mut gap: f32, features: &mut Features) -> Separation {
        let mut point = None;
        for _ in 0..MAX_ROUNDS {
            let lift = normal * greater(CLEARANCE - gap, 0.0);
            let mut lifted = self.at;
            lifted.position += lift;
            // Far from the origin, rounding can leave them touching even so.
            let Some(apart) = nearest(self.a, self.b, &lifted, normal, &|_, _| false, features) else {
                break;
            };
            let before = gap;
            (normal, gap, point) = (apart.normal, apart.gap - lift.dot(apart.normal), Some(apart.point));
            if gap - before < SETTLED || before >= CLEARANCE {
                break;
            }
        }
        let deepest = || self.at.to_outer(self.b.corners[self.b.support(self.at.unrotate(-normal)) as usize]);
        Separation { normal, gap, point: point.unwrap_or_else(|| deepest() - normal * gap) }
    }

    /// Of `guess` and the normals of all faces, the one with the widest gap, and that gap.
    fn best_face(&self, guess: V3, gap: f32) -> (V3, f32) {
        let mut best = (guess, gap);
        for face in &self.a.faces {
            let gap = face.height(self.at.position) - self.b.extent(self.at.unrotate(-face.normal));
            if gap > best.1 {
                best = (face.normal, gap);
            }
        }
        for face in &self.b.faces {
            let axis = -self.at.rotate(face.normal);
            let gap = axis.dot(self.at.position) - face.offset - self.a.extent(axis);
            if gap > best.1 {
                best = (axis, gap);
            }
        }
        best
    }
}
