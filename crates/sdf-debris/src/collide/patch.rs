//! The points at which two shapes touch, or nearly do.

use super::separation::{Couple, Separation};
use crate::convex::{Convex, Face};
use crate::lanes::{LANES, Lanes, greater, lesser};
use crate::math::V3;

/// Faces are clipped if one is within 25° of the normal, of which this is the cosine. Else two edges cross, at one point.
const FLAT_ENOUGH: f32 = 0.9;
/// A point this far past the edge of a face is still on it, in metres, so that none falls between two triangles.
pub(crate) const EDGE_SLACK: f32 = 2.0e-4;
/// The deepest point is added if the clipped ones miss its gap by more than this, in metres.
const MISSED: f32 = 2.5e-4;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// On the second shape, in the space of the first.
    pub(super) point: V3,
    /// Along the normal, in metres.
    pub(super) gap: f32,
}

/// It is kept from one couple to the next for the sake of its memory.
#[derive(Default)]
pub(crate) struct Patch {
    pub(super) candidates: Vec<Candidate>,
    polygon: Vec<V3>,
    clipped: Vec<V3>,
}

impl Patch {
    pub(crate) fn clear(&mut self) {
        self.candidates.clear();
    }

    /// The least gap of its points, in metres.
    pub(crate) fn least_gap(&self) -> f32 {
        self.candidates.iter().map(|candidate| candidate.gap).fold(f32::MAX, lesser)
    }

    /// Adds the second shape's corners that are over a face of the first, at heights from `lowest` to `highest`.
    /// So are those that are above its plane, and will be over it once they have moved by `lead`.
    ///
    /// Returns whether that is all of those at such heights.
    #[inline]
    pub(crate) fn add_corners(
        &mut self,
        couple: &Couple,
        face: &Face,
        [lowest, highest]: [f32; 2],
        lead: Option<V3>,
    ) -> bool {
        // Heights are measured in the second shape's space, which turns one vector instead of every corner.
        let (up, base) =
            (couple.at.unrotate(face.normal).wide(), Lanes::splat(face.height(couple.at.position)));
        let mut all_are_over = true;
        for (chunk, corners) in couple.b.wide_corners.iter().enumerate() {
            let heights = corners.dot(up) + base;
            for lane in heights.at_most(Lanes::splat(highest)).lanes() {
                let Some(&corner) = couple.b.corners.get(chunk * LANES + lane) else { break };
                let (point, gap) = (couple.at.to_outer(corner), heights.to_array()[lane]);
                let is_over = |point: V3| couple.a.is_over(face, point, EDGE_SLACK);
                if gap >= lowest
                    && (is_over(point) || lead.is_some_and(|lead| gap >= 0.0 && is_over(point + lead)))
                {
                    self.candidates.push(Candidate { point, gap });
                } else {
                    all_are_over = false;
                }
            }
        }
        all_are_over
    }

    /// Adds the second shape's lowest corner if it is under the plane of a face, as if no lower than `lowest`.
    pub(crate) fn add_lowest(&mut self, Couple { b, at, .. }: &Couple, face: &Face, lowest: f32) {
        let point = at.to_outer(b.corners[b.support(at.unrotate(-face.normal)) as usize]);
        if face.height(point) < 0.0 {
            self.candidates.push(Candidate { point, gap: greater(face.height(point), lowest) });
        }
    }

    /// Adds the corners of the area in which the two shapes face each other, where they are within `reach` metres.
    pub(crate) fn add_overlap(&mut self, couple: &Couple, separation: &Separation, reach: f32) {
        let (Couple { a, b, at }, normal) = (couple, separation.normal);
        if let Some(((face_a, cosine_a), (face_b, cosine_b))) =
            a.face_towards(normal).zip(b.face_towards(at.unrotate(-normal)))
            && greater(cosine_a, cosine_b) >= FLAT_ENOUGH
        {
            // The face that is squarer to the normal is the one to measure from. No point is deeper than the deepest.
            self.polygon.clear();
            if cosine_a >= cosine_b {
                self.polygon.extend(b.rim(face_b).iter().map(|edge| at.to_outer(edge.start)));
                self.clip(a, face_a);
                for &point in &self.polygon {
                    let gap = greater(face_a.height(point) / cosine_a, separation.gap);
                    if gap <= reach {
                        self.candidates.push(Candidate { point, gap });
                    }
                }
            } else {
                self.polygon.extend(a.rim(face_a).iter().map(|edge| at.to_inner(edge.start)));
                self.clip(b, face_b);
                for &point in &self.polygon {
                    let gap = greater(face_b.height(point) / cosine_b, separation.gap);
                    if gap <= reach {
                        self.candidates.push(Candidate { point: at.to_outer(point) + normal * gap, gap });
                    }
                }
            }
        }
        if self.least_gap() > separation.gap + MISSED {
            self.candidates
                .push(Candidate { point: separation.point + normal * separation.gap, gap: separation.gap });
        }
    }

    /// Cuts the polygon down to what is over a face (Sutherland and Hodgman, 1974).
    fn clip(&mut self, convex: &Convex, face: &Face) {
        for edge in convex.rim(face) {
            let Some(&last) = self.polygon.last() else { return };
            let beyond = |point: V3| edge.outward.dot(point - edge.start);
            let (mut from, mut from_beyond) = (last, beyond(last));
            self.clipped.clear();
            for &to in &self.polygon {
                let to_beyond = beyond(to);
                if (from_beyond > 0.0) != (to_beyond > 0.0) {
                    self.clipped.push(from + (to - from) * (from_beyond / (from_beyond - to_beyond)));
                }
                if to_beyond <= 0.0 {
                    self.clipped.push(to);
                }
                (from, from_beyond) = (to, to_beyond);
            }
            std::mem::swap(&mut self.polygon, &mut self.clipped);
        }
    }
}
