//! The contact of one piece's hull with another's.

use crate::body::{Bodies, Rest, Sweep};
use crate::collide::{Couple, Patch};
use crate::contact::{Approach, Contact, SWING_SHARE};
use crate::lanes::{greater, lesser};
use crate::math::{Transform, V3};
use crate::timing::Timing;

/// A sleeper wakes if what strikes it would give it about this speed, in m/s...
const WAKING_SPEED: f32 = 0.3;
/// ...or if a piece is this deep in it, in metres.
const WAKING_DEPTH: f32 = 0.015;
/// Fast pieces get a whole manifold only once their gap is under this share of the margin.
const GLANCING_GAP: f32 = 0.3;

#[derive(Clone)]
pub(crate) struct Pair {
    /// The larger piece first, so that the smaller one's turning measures their drift.
    pub(crate) slots: [u32; 2],
    pub(crate) parts: [u16; 2],
    /// That of the smaller piece.
    margin: f32,
    pub(crate) contact: Contact,
}

impl Pair {
    /// One for each two hulls of two pieces.
    #[inline]
    pub(crate) fn for_each(
        bodies: &Bodies,
        sweeps: &[Sweep],
        [one, other]: [u32; 2],
        mut add: impl FnMut(Self),
    ) {
        let rank = |slot: u32| (bodies[slot].shape.radius, slot);
        let slots = if rank(one) > rank(other) { [one, other] } else { [other, one] };
        let (a, b) = (&*bodies[slots[0]].shape, &*bodies[slots[1]].shape);
        // Many are so far apart that the spheres round them show it.
        let (sweep_a, sweep_b) = (&sweeps[slots[0] as usize], &sweeps[slots[1] as usize]);
        let offset = sweep_b.position - sweep_a.position;
        let mut contact = Contact::new();
        if let Some(axis) = offset.unit() {
            let approach =
                Approach { offset, turned: sweep_a.turned + sweep_b.turned, travel: V3::ZERO, slack: 0.0 };
            contact.set_apart(axis, axis.dot(offset) - a.radius - b.radius, &approach);
        }
        for part_a in 0..a.parts.len() as u16 {
            for part_b in 0..b.parts.len() as u16 {
                add(Self { slots, parts: [part_a, part_b], margin: b.margin, contact: contact.clone() });
            }
        }
    }

    #[inline(always)]
    fn approach(&self, sweeps: &[Sweep], timing: &Timing) -> Approach {
        let (a, b) = (&sweeps[self.slots[0] as usize], &sweeps[self.slots[1] as usize]);
        Approach {
            offset: b.position - a.position,
            turned: a.turned + b.turned,
            travel: b.travel - a.travel,
            slack: self.margin + timing.fall + (a.turning + b.turning) * SWING_SHARE,
        }
    }

    /// Whether they are sure to stay apart in the coming step.
    #[inline(always)]
    pub(crate) fn is_clear(&self, sweeps: &[Sweep], timing: &Timing) -> bool {
        self.contact.is_clear(&self.approach(sweeps, timing))
    }

    /// Brings its contact up to date for the coming step.
    pub(crate) fn update(&mut self, bodies: &Bodies, sweeps: &[Sweep], timing: &Timing, patch: &mut Patch) {
        let (a, b, approach) =
            (&bodies[self.slots[0]], &bodies[self.slots[1]], self.approach(sweeps, timing));
        let (contact, margin, unturn) = (&mut self.contact, self.margin, a.frame.rotation.inverse());
        let (hull_a, hull_b) =
            (&a.shape.parts[self.parts[0] as usize], &b.shape.parts[self.parts[1] as usize]);
        if contact.manifold.is_none() {
            // The last axis mostly still parts them.
            let axis = contact.axis;
            let extents =
                hull_a.extent(unturn.rotate(axis)) + hull_b.extent(b.frame.rotation.inverse().rotate(-axis));
            let gap = axis.dot(approach.offset) - extents;
            if gap > approach.reach(axis) {
                return contact.set_apart(axis, gap, &approach);
            }
        }
        let frame = b.frame.seen_from(a.frame);
        let travel = approach.travel.length()
            + sweeps[self.slots[0] as usize].turning
            + sweeps[self.slots[1] as usize].turning;
        if contact
            .manifold
            .as_mut()
            .is_some_and(|own| own.serves_again(frame, b.shape.radius, travel, margin))
        {
            return;
        }
        let couple = Couple { a: hull_a, b: hull_b, at: Transform::new(frame) };
        let (guess, trusted) = match &contact.manifold {
            Some(manifold) => (manifold.normal, margin),
            None => (unturn.rotate(contact.axis).unit().unwrap_or(V3::Y), 0.0),
        };
        let approach_of_b = Approach { travel: unturn.rotate(approach.travel), ..approach };
        let separation =
            couple.separation(guess, trusted, |axis| approach_of_b.reach(axis), &mut contact.features);
        let (axis, reach) =
            (a.frame.rotation.rotate(separation.normal), approach_of_b.reach(separation.normal));
        if separation.gap > reach {
            return contact.set_apart(axis, separation.gap, &approach);
        }
        let manifold = contact.set_near(axis, frame);
        let is_fast = travel > margin;
        if is_fast && separation.gap > margin * GLANCING_GAP {
            // They may not even meet. One point keeps them from going through each other if they do.
            return manifold.renew_at_point(&separation, (frame, &couple.at));
        }
        patch.clear();
        patch.add_overlap(&couple, &separation, reach);
        if !is_fast {
            manifold.offer_points(patch, &couple.at, separation.normal, margin);
        }
        manifold.renew(patch, separation.normal, (frame, &couple.at), travel, margin);
    }

    /// The piece that sleeps, if the other is about to strike it or has sunk into it.
    #[inline]
    pub(crate) fn struck_sleeper(&self, bodies: &Bodies, timing: &Timing) -> Option<u32> {
        let manifold = self.contact.touching()?;
        let (a, b) = (&bodies[self.slots[0]], &bodies[self.slots[1]]);
        let (slot, sleeper, striker) = match (a.rest, b.rest) {
            (Rest::Asleep, _) => (self.slots[0], a, b),
            (_, Rest::Asleep) => (self.slots[1], b, a),
            _ => return None,
        };
        let (speed, gap) = (self.contact.axis.dot(a.velocity - b.velocity), manifold.outcome.gap);
        let share = lesser(sleeper.shape.inverse_mass / striker.shape.inverse_mass, 1.0);
        let is_struck = speed * share > WAKING_SPEED && speed * timing.step > greater(gap, 0.0);
        (is_struck || gap < -WAKING_DEPTH).then_some(slot)
    }
}
