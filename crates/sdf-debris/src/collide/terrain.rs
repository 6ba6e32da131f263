//! The points at which a hull touches smooth ground, found for all its triangles together.
//!
//! On such ground only two things can touch: the hull's corners on a triangle, and a ridge on the hull's underside.
//! Neither needs a search for a normal, since all are near to that of the ground.

use super::patch::{Candidate, EDGE_SLACK, Patch};
use crate::convex::{Convex, Face};
use crate::facet::Facet;
use crate::lanes::{Lanes, greater, lesser};
use crate::math::{Transform, V3, Wide};

/// A ridge bears a hull if the way from it to the hull is within 45° of the ground's normal, of which this is the cosine.
const BEARS: f32 = 0.7;
/// A ridge may lie along a face that is within 18° of level, of which this is the cosine.
const LIES_FLAT: f32 = 0.95;
/// Over a ridge, the spaces above its two triangles leave a gap. Each is widened by this many metres for each in height.
pub(crate) const FLARE: f32 = 0.25;
/// The search along a ridge ends once its gap is known to within this many metres, or after so many rounds.
const PRECISION: f32 = 1.0e-4;
const MAX_ROUNDS: usize = 6;

/// A hull with more corners than this meets each triangle by itself.
pub(crate) const MAX_CORNERS: usize = u64::BITS as usize;

/// A hull over ground, in the space of that.
pub(crate) struct Footprint<'a> {
    pub(crate) hull: &'a Convex,
    pub(crate) at: Transform,
    /// How far the coming step moves it, and how much nearer it may get besides in metres.
    pub(crate) travel: V3,
    pub(crate) slack: f32,
    /// How far it may drift before its points are found anew, in metres. A point that is deeper than this may have
    /// come from the other side.
    pub(crate) margin: f32,
}

/// How a hull stands to one triangle.
pub(crate) enum Footing {
    /// Out of reach, by this gap in metres over a plane that has all of the triangle behind it.
    Apart { normal: V3, gap: f32 },
    /// Its points, if it has any, are in the patch.
    Near,
    /// It does not simply lie on the triangle.
    Unclear,
}

/// The patch of all the triangles so far. It is kept from one hull to the next for the sake of its memory.
#[derive(Default)]
pub(crate) struct Terrain {
    pub(crate) patch: Patch,
    /// That of each point of the patch.
    normals: Vec<V3>,
    /// The hull's corners from its origin, each in every lane.
    corners: Vec<Wide>,
}

impl Terrain {
    #[inline]
    pub(crate) fn begin(&mut self, footprint: &Footprint) {
        debug_assert!(footprint.hull.corners.len() <= MAX_CORNERS, "each corner has a bit");
        self.patch.clear();
        self.normals.clear();
        self.corners.clear();
        self.corners.extend(footprint.hull.corners.iter().map(|&corner| footprint.at.rotate(corner).wide()));
    }

    /// `side` is 1 if the hull is on the side of the triangle's normal, and else -1.
    #[inline]
    pub(crate) fn add(&mut self, footprint: &Footprint, facet: &Facet, side: f32) -> Footing {
        let sides = Lanes::new([side, 1.0, 1.0, 1.0]);
        let (normals, origin) = (facet.normals * sides, facet.heights(footprint.at.position) * sides);
        // When one end of a piece is stopped, the other comes down up to twice as fast.
        let up = facet.normal(0) * side;
        let closing = greater(-up.dot(footprint.travel), 0.0);
        let (highest, margin) = (footprint.slack + 2.0 * closing, footprint.margin);
        let widest = EDGE_SLACK + FLARE * highest;
        let limits = Lanes::new([highest, widest, widest, widest]) - origin;
        let (mut least, mut most, mut low_corners) = (Lanes::splat(f32::MAX), Lanes::splat(f32::MIN), 0_u64);
        for (index, corner) in self.corners.iter().enumerate() {
            let heights = normals.dot(*corner);
            (least, most) = (least.min(heights), most.max(heights));
            low_corners |= u64::from(heights.above(limits).bits() == 0) << index;
        }
        let (least, most) = (least + origin, most + origin);
        // What it is about to move over matters little, as that is nearly level with what it is over now.
        let spare = least - Lanes::new([footprint.slack + closing, margin, margin, margin]);
        if spare.above(Lanes::ZERO).bits() != 0 {
            // The widest gap stays open longest.
            let lane = Lanes::splat(spare.greatest()).at_most(spare).lanes().next().unwrap_or(0);
            let normal = normals.map(|part| part.to_array()[lane]);
            return Footing::Apart { normal, gap: least.to_array()[lane] };
        }
        if most.to_array()[0] < 0.0 {
            return Footing::Unclear;
        }

        let (known, mut is_clear) = (self.normals.len(), true);
        while low_corners != 0 {
            let corner = self.corners[low_corners.trailing_zeros() as usize];
            low_corners &= low_corners - 1;
            let [gap, a, b, c] = (normals.dot(corner) + origin).to_array();
            if greater(a, greater(b, c)) <= EDGE_SLACK + FLARE * gap.abs() {
                is_clear &= gap >= -margin;
                let point = corner.map(|part| part.to_array()[0]) + footprint.at.position;
                self.patch.candidates.push(Candidate { point, gap });
                self.normals.push(up);
            }
        }
        let straddled = most.above(Lanes::splat(-margin)).bits();
        let mut ridges = facet.ridges[usize::from(side < 0.0)] & straddled;
        while is_clear && ridges != 0 {
            let edge = ridges.trailing_zeros() as usize - 1;
            ridges &= ridges - 1;
            is_clear =
                self.add_ridge(footprint, [facet.corners[edge], facet.corners[(edge + 1) % 3]], up, highest);
        }
        if is_clear {
            return Footing::Near;
        }
        self.patch.candidates.truncate(known);
        self.normals.truncate(known);
        Footing::Unclear
    }

    /// Adds the corners that are stuck through a triangle, seen from the piece's `core`. Returns whether there are any.
    pub(crate) fn add_pierced(&mut self, footprint: &Footprint, core: V3, facet: &Facet, side: f32) -> bool {
        let sides = Lanes::new([side, 1.0, 1.0, 1.0]);
        let (from, known) = (facet.heights(core) * sides, self.normals.len());
        for corner in &self.corners {
            let point = corner.map(|part| part.to_array()[0]) + footprint.at.position;
            let to = facet.heights(point) * sides;
            let (height, gap) = (from.to_array()[0], to.to_array()[0]);
            if height > 0.0 && gap < 0.0 {
                let [_, a, b, c] = (from + (to - from) * Lanes::splat(height / (height - gap))).to_array();
                if greater(a, greater(b, c)) <= EDGE_SLACK {
                    self.patch.candidates.push(Candidate { point, gap });
                    self.normals.push(facet.normal(0) * side);
                }
            }
        }
        self.normals.len() > known
    }

    /// Adds the points of a ridge that are nearest to the hull. Returns false if it is in the hull from the side,
    /// or deeper than the margin.
    fn add_ridge(&mut self, footprint: &Footprint, ends: [V3; 2], up: V3, highest: f32) -> bool {
        let Footprint { hull, at, .. } = footprint;
        let [start, end] = ends.map(|end| at.to_inner(end));
        let Some(nearest) = nearest_on_line(hull, start, end - start, highest) else { return true };
        let (down, along) = (at.unrotate(-up), end - start);
        if nearest.normal.dot(down) < BEARS || nearest.gap < -footprint.margin {
            return nearest.gap > 0.0;
        }
        let mut add = |share: f32, gap: f32, normal: V3| {
            let point = at.to_outer(start + along * share - normal * gap);
            self.patch.candidates.push(Candidate { point, gap });
            self.normals.push(at.rotate(-normal));
        };
        add(nearest.share, nearest.gap, nearest.normal);

        // A face that lies along the ridge would rock on that one point, so it gets the other end too.
        let [left, right] = nearest.faces;
        let face = if left.normal.dot(down) > right.normal.dot(down) { left } else { right };
        if face.normal.dot(down) > LIES_FLAT
            && let Some([first, last]) = shares_over(hull, face, start, along)
        {
            let share = if nearest.share - first > last - nearest.share { first } else { last };
            let gap = face.height(start + along * share);
            if gap <= highest {
                add(share, greater(gap, nearest.gap), face.normal);
            }
        }
        true
    }

    /// One normal for all the points. Those count most whose gaps are within `level` metres of the least.
    #[inline]
    pub(crate) fn normal(&self, level: f32) -> Option<V3> {
        let least = self.patch.least_gap();
        let mut sum = V3::ZERO;
        for (candidate, &normal) in self.patch.candidates.iter().zip(&self.normals) {
            let raised = (candidate.gap - least) / level;
            sum += normal * (1.0 / (1.0 + raised * raised));
        }
        sum.unit()
    }
}

/// Where a line is least far over the planes of a hull.
struct Nearest<'a> {
    /// Of the way along the line.
    share: f32,
    /// Out of the hull, and the gap along that in metres.
    normal: V3,
    gap: f32,
    /// Those that the line is over just before and just after.
    faces: [&'a Face; 2],
}

/// For the line from `start` to `along` past that. `None` if it is nowhere within `reach` metres.
///
/// The height over the highest plane falls and then rises along the line. So the least is no lower than where a falling
/// plane crosses a rising one, and each round replaces one of those two by the plane that is highest there.
#[inline(always)]
fn nearest_on_line<'a>(hull: &'a Convex, start: V3, along: V3, reach: f32) -> Option<Nearest<'a>> {
    let at_end = |share: f32, face: &'a Face, gap: f32| {
        (gap <= reach).then_some(Nearest { share, normal: face.normal, gap, faces: [face; 2] })
    };
    let (mut falling, height) = hull.face_under(start)?;
    if falling.normal.dot(along) >= 0.0 {
        return at_end(0.0, falling, height);
    }
    let (mut rising, height) = hull.face_under(start + along)?;
    if rising.normal.dot(along) <= 0.0 {
        return at_end(1.0, rising, height);
    }
    for round in 1.. {
        let (fall, rise) = (-falling.normal.dot(along), rising.normal.dot(along));
        let share = (falling.height(start) - rising.height(start)) / (fall + rise);
        let bound = falling.height(start) - fall * share;
        if bound > reach {
            break;
        }
        let (face, height) = hull.face_under(start + along * share)?;
        if height - bound < PRECISION || round == MAX_ROUNDS {
            // This blend of the two normals is square to the line.
            let blend = (falling.normal * rise + rising.normal * fall) * (1.0 / (fall + rise));
            let (normal, gap) =
                blend.unit().map_or((V3::ZERO, height), |normal| (normal, height / blend.length()));
            return (gap <= reach).then_some(Nearest { share, normal, gap, faces: [falling, rising] });
        }
        *(if face.normal.dot(along) < 0.0 { &mut falling } else { &mut rising }) = face;
    }
    None
}

/// The first and last shares of a line's length at which it is over a face.
#[inline(always)]
fn shares_over(hull: &Convex, face: &Face, start: V3, along: V3) -> Option<[f32; 2]> {
    let (mut first, mut last) = (0.0, 1.0);
    for edge in hull.rim(face) {
        let (beyond, rate) = (edge.outward.dot(start - edge.start), edge.outward.dot(along));
        if rate > 0.0 {
            last = lesser(last, -beyond / rate);
        } else if rate < 0.0 {
            first = greater(first, -beyond / rate);
        } else if beyond > 0.0 {
            return None;
        }
    }
    (first < last).then_some([first, last])
}

#[cfg(test)]
mod tests;
