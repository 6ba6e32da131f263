//! Up to four points of contact with one normal. They are fixed in the two bodies, and serve until those drift.

use super::patch::{Candidate, Patch};
use super::separation::Separation;
use crate::lanes::{greater, lesser};
use crate::math::{Frame, Transform, V3};

pub(crate) const MAX_POINTS: usize = 4;
/// A point whose gap is this much wider than the least counts half as much, in metres, unless the shapes close fast.
const LEVEL: f32 = 5.0e-4;
/// A point that is nearer than this share of the margin to those already chosen adds nothing.
const DISTINCT: f32 = 0.25;
/// Impulses and points carry over to a new normal that is within 18° of the old one, of which this is the cosine.
const SAME_NORMAL: f32 = 0.95;
/// Points that have served for this many steps are found anew after only [`STALE_DRIFT`] of the margin. So a piece comes
/// to rest on contacts that are true.
const STALE_AGE: u32 = 6;
const STALE_DRIFT: f32 = 0.2;

/// A point of contact, in the space of each body.
#[derive(Clone, Copy, Default)]
pub(crate) struct Anchors {
    pub(crate) on_a: V3,
    pub(crate) on_b: V3,
}

#[derive(Clone)]
pub(crate) struct Manifold {
    /// From the first body to the second, in the space of the first, as is `tangent`.
    pub(crate) normal: V3,
    pub(crate) tangent: V3,
    pub(crate) points: [Anchors; MAX_POINTS],
    pub(crate) count: usize,
    /// Where friction acts.
    pub(crate) middle: Anchors,
    /// How far the points are from there, in metres. It is the arm of the friction against twisting.
    pub(crate) spread: f32,
    /// The impulse at each point in the last substep, from which the next step starts.
    pub(crate) pushes: [f32; MAX_POINTS],
    /// The same for friction: along the tangent, across it, and about the normal.
    pub(crate) friction: [f32; 3],
    pub(crate) outcome: Outcome,
    /// The second body's pose when the points were found, and the steps since.
    found_at: Frame,
    age: u32,
}

/// What came of a contact in the last step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outcome {
    /// In the world.
    pub(crate) normal: V3,
    /// The least gap at the end, in metres.
    pub(crate) gap: f32,
    /// Whether it pushed at any time.
    pub(crate) pushed: bool,
}

impl Manifold {
    pub(crate) fn empty(found_at: Frame) -> Self {
        Self {
            normal: V3::ZERO,
            tangent: V3::ZERO,
            points: Default::default(),
            count: 0,
            middle: Anchors::default(),
            spread: 0.0,
            pushes: [0.0; MAX_POINTS],
            friction: [0.0; 3],
            outcome: Outcome::default(),
            found_at,
            age: 0,
        }
    }

    /// The sum of the impulses in the last substep.
    pub(crate) fn push(&self) -> f32 {
        self.pushes.iter().sum()
    }

    /// Whether it serves for one more step, which is then counted. The second body is `at` this pose, has this
    /// `radius`, and is about to move by up to `travel` against the first.
    #[inline(always)]
    pub(crate) fn serves_again(&mut self, at: Frame, radius: f32, travel: f32, margin: f32) -> bool {
        self.age = self.age.saturating_add(1);
        let allowed = if self.age < STALE_AGE { margin } else { STALE_DRIFT * margin };
        travel < margin && self.found_at.drift(at, radius) < allowed
    }

    /// Offers the patch its old points that still hold along `normal`. They steady a piece that rests on several
    /// small faces or on something round, of which one search finds only a part.
    pub(crate) fn offer_points(&self, patch: &mut Patch, at: &Transform, normal: V3, margin: f32) {
        if self.normal.dot(normal) < SAME_NORMAL {
            return;
        }
        let least = patch.least_gap();
        for anchors in &self.points[..self.count] {
            let point = at.to_outer(anchors.on_b);
            let (gap, distance) = ((point - anchors.on_a).dot(normal), (point - anchors.on_a).square());
            let slid = distance - gap * gap;
            if (least..margin).contains(&gap) && slid < STALE_DRIFT * STALE_DRIFT * margin * margin {
                patch.candidates.push(Candidate { point, gap });
            }
        }
    }

    /// Takes the best of the patch's points, and hands the old impulses on to them.
    ///
    /// The second body is at `frame`, which `at` is the same as. In this step it may close by `closing` metres.
    pub(crate) fn renew(
        &mut self,
        patch: &Patch,
        normal: V3,
        (frame, at): (Frame, &Transform),
        closing: f32,
        margin: f32,
    ) {
        let mut new = Self { normal, tangent: normal.perpendicular(), ..Self::empty(frame) };
        let (chosen, count) = choose(&patch.candidates, normal, LEVEL + closing, DISTINCT * margin);
        let (chosen, anchors) = (&chosen[..count], |point: V3, gap: f32| Anchors {
            on_a: point - normal * gap,
            on_b: at.to_inner(point),
        });
        new.count = count;
        if let Some(deepest) = chosen.first() {
            // Friction acts among the points that bear the load, and not among those that only may.
            let (mut middle, mut total, mut weights) = (V3::ZERO, 0.0, [0.0; MAX_POINTS]);
            for (index, candidate) in chosen.iter().enumerate() {
                new.points[index] = anchors(candidate.point, candidate.gap);
                let raised = (candidate.gap - deepest.gap) / (2.0 * LEVEL);
                weights[index] = 1.0 / (1.0 + raised * raised);
                middle += (candidate.point - deepest.point) * weights[index];
                total += weights[index];
            }
            let middle = deepest.point + middle * (1.0 / total);
            new.middle = anchors(middle, deepest.gap);
            let arms = chosen
                .iter()
                .zip(weights)
                .map(|(candidate, weight)| (candidate.point - middle).square() * weight);
            new.spread = (arms.sum::<f32>() / total).sqrt();
            new.outcome.gap = deepest.gap;
            if self.normal.dot(normal) >= SAME_NORMAL {
                new.inherit(self);
            }
        }
        *self = new;
    }

    /// The same with only the point where the two are nearest or deepest.
    #[inline]
    pub(crate) fn renew_at_point(&mut self, separation: &Separation, (frame, at): (Frame, &Transform)) {
        let Separation { normal, gap, point } = *separation;
        let anchors = Anchors { on_a: point, on_b: at.to_inner(point + normal * gap) };
        let (tangent, carries_over) = (normal.perpendicular(), self.normal.dot(normal) >= SAME_NORMAL);
        self.friction = if carries_over { self.friction_along(normal, tangent) } else { [0.0; 3] };
        self.pushes = [if carries_over { self.push() } else { 0.0 }, 0.0, 0.0, 0.0];
        (self.normal, self.tangent, self.points[0], self.count) = (normal, tangent, anchors, 1);
        (self.middle, self.spread, self.outcome.gap) = (anchors, 0.0, gap);
        // It is found in full as soon as they have slowed down.
        (self.found_at, self.age) = (frame, STALE_AGE);
    }

    /// Its friction, with another normal and tangent.
    #[inline(always)]
    fn friction_along(&self, normal: V3, tangent: V3) -> [f32; 3] {
        let drag = self.tangent * self.friction[0] + self.normal.cross(self.tangent) * self.friction[1];
        [drag.dot(tangent), drag.dot(normal.cross(tangent)), self.friction[2]]
    }

    /// Each old impulse goes to the nearest new point, so the load that the contact bears stays the same.
    fn inherit(&mut self, old: &Self) {
        for (anchors, push) in old.points.iter().zip(old.pushes).filter(|(_, push)| *push > 0.0) {
            let (mut nearest, mut least) = (0, f32::MAX);
            for (index, own) in self.points[..self.count].iter().enumerate() {
                let distance = (own.on_b - anchors.on_b).square();
                nearest = if distance < least { index } else { nearest };
                least = lesser(distance, least);
            }
            self.pushes[nearest] += push;
        }
        self.friction = old.friction_along(self.normal, self.tangent);
    }
}

/// The deepest point, the one farthest from it, the one farthest from their line, and the one farthest out of their
/// triangle.
///
/// A point counts for less the wider its gap is, by half at `level` metres. On the widest four alone, a round piece would
/// rock for ever. A point that stands out by less than `distinct` metres is left out.
#[inline(always)]
fn choose(
    candidates: &[Candidate],
    normal: V3,
    level: f32,
    distinct: f32,
) -> ([Candidate; MAX_POINTS], usize) {
    let Some(&deepest) =
        candidates.iter().reduce(|best, other| if other.gap < best.gap { other } else { best })
    else {
        return ([Candidate { point: V3::ZERO, gap: 0.0 }; MAX_POINTS], 0);
    };
    let mut chosen = [deepest; MAX_POINTS];
    if candidates.len() == 1 {
        return (chosen, 1);
    }
    let choice = Choice { candidates, deepest, level, distinct };
    let Some(second) = choice.best(|offset| offset.cross(normal).length()) else { return (chosen, 1) };
    chosen[1] = second;
    let along = second.point - deepest.point;
    let outward = |edge: V3| edge.cross(normal).unit().unwrap_or(V3::ZERO);
    let side = outward(along);
    let Some(third) = choice.best(|offset| offset.dot(side).abs()) else { return (chosen, 2) };
    chosen[2] = third;
    let apex = third.point - deepest.point;
    let turn = if apex.dot(side) > 0.0 { -1.0 } else { 1.0 };
    let sides = [side * turn, outward(apex - along) * turn, outward(-apex) * turn];
    let beyond = |offset: V3| {
        greater(offset.dot(sides[0]), greater((offset - apex).dot(sides[1]), offset.dot(sides[2])))
    };
    let Some(fourth) = choice.best(beyond) else { return (chosen, 3) };
    chosen[3] = fourth;
    (chosen, 4)
}

struct Choice<'a> {
    candidates: &'a [Candidate],
    deepest: Candidate,
    level: f32,
    distinct: f32,
}

impl Choice<'_> {
    /// The candidate that stands out most, by a `measure` in metres of its offset from the deepest.
    #[inline(always)]
    fn best(&self, measure: impl Fn(V3) -> f32) -> Option<Candidate> {
        let (mut best, mut highest) = (usize::MAX, 0.0);
        for (index, candidate) in self.candidates.iter().enumerate() {
            let distance = measure(candidate.point - self.deepest.point) - self.distinct;
            let score = distance / (self.level + candidate.gap - self.deepest.gap);
            best = if score > highest { index } else { best };
            highest = greater(score, highest);
        }
        self.candidates.get(best).copied()
    }
}
