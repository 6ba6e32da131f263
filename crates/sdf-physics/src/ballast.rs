//! Makes a light body heavier to the solver for as long as a much heavier one lies on it.
//!
//! Rapier's contacts are springs whose stiffness follows the lighter mass, so a block sinks into a crate by a third of a
//! millimetre for each time that it outweighs it. Stiffer springs need eight times the solver's work to stay stable. A
//! body that is pinned under a load can hardly move, so its own mass makes little difference to anything else.

use std::collections::BTreeMap;

use rapier3d::prelude::{ColliderHandle, ContactManifold, ContactPair, MassProperties};

use crate::convert::to_vector;
use crate::{BodyMass, Handle, Motion, Space};

/// The solver is shown no body that lies on one this many times lighter. It then sinks by under 2 mm.
const MAX_RATIO: f32 = 4.0;
/// One body lies on another if the way to it is within 60° of straight down.
const BENEATH: f32 = 0.5;
/// And if their gap is less than this, in metres. It is wide, so that a load that trembles does not come and go.
const LYING_GAP: f32 = 0.01;
/// A body that is slower than this, in m/s, is taken to be lying on something.
const RESTING_SPEED: f32 = 0.5;
/// A body keeps this share of its mass from one step to the next as it sheds its ballast. A step starts from the pushes
/// of the last, which would make a body that was light again at once hop.
const KEPT_SHARE: f32 = 0.5;
/// Masses whose ratio is this near to 1 are the same, as Rapier stores them inverted.
const SAME_MASS: f32 = 0.001;

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Sets the solver's mass of each body that is awake, or is about to be landed on.
    pub(crate) fn adjust_ballast(&mut self) {
        let awake = Vec::from_iter(self.awake().filter_map(|body| Some((body, self.mass(body)?))));
        let lightest = awake.iter().map(|&(_, kg)| kg).fold(f32::MAX, f32::min);

        // By slot, the mass of the heaviest body that each bears, however many lie between.
        let mut loads = BTreeMap::new();
        // What a body lies on is awake with it, unless it has only just come there.
        let may_press = |&(body, kg): &(Handle, f32)| kg > MAX_RATIO * lightest || self.is_arriving(body);
        let mut pressing = Vec::from_iter(awake.iter().copied().filter(may_press));
        while let Some((upper, load)) = pressing.pop() {
            let is_news = |lower: Handle| {
                self.mass(lower).is_some_and(|kg| load > MAX_RATIO * kg)
                    && loads.get(&lower.0).is_none_or(|known| load > *known)
            };
            for lower in self.beneath(upper, is_news) {
                loads.insert(lower.0, load);
                pressing.push((lower, load));
            }
        }

        // A body may come twice, and must shed only once.
        let bodies = awake.iter().map(|&(body, _)| body).chain(loads.keys().map(|&slot| Handle(slot)));
        let edits =
            Vec::from_iter(bodies.filter_map(|body| self.ballasted(body, loads.get(&body.0).copied())));
        for (collider, mass) in edits {
            self.active_mut().rapier.colliders[collider].set_mass_properties(mass);
        }
    }

    /// The mass that a body should have under a `load` of so many kg. `None` if it has, since any edit wakes it anew.
    fn ballasted(&self, body: Handle, load: Option<f32>) -> Option<(ColliderHandle, MassProperties)> {
        let Motion::Dynamic(BodyMass(mut mass)) = self.record(body).stored.motion else { return None };
        // What is welded has the mass of the others to bear a load with.
        let collider = self.collider(body).filter(|&own| !self.active.is_welded(own))?;
        let (own, shown) = (mass.mass(), self.body(body)?.mass());
        let kg = load.map_or(own, |load| load / MAX_RATIO).max(shown * KEPT_SHARE);
        if kg != own {
            mass.set_mass(kg, true);
        }
        ((shown / kg - 1.0).abs() > SAME_MASS).then_some((collider, mass))
    }

    /// Whether the solver has a body as heavier than it is.
    pub(crate) fn is_ballasted(&self, body: Handle) -> bool {
        self.body(body).zip(self.mass(body)).is_some_and(|(shown, own)| shown.mass() / own > 1.0 + SAME_MASS)
    }

    /// Whether the contacts of the last step may miss what a body presses on in the next: it is new, or falls fast.
    fn is_arriving(&self, body: Handle) -> bool {
        let narrow_phase = &self.active.rapier.narrow_phase;
        self.next_velocity(body).dot(&self.up()) * self.step_length() < -LYING_GAP
            || self.collider(body).is_some_and(|own| narrow_phase.contact_pairs_with(own).next().is_none())
    }

    /// The `accept`ed bodies that `upper` lies on, or lands on in the coming step.
    pub(crate) fn beneath(&self, upper: Handle, accept: impl Fn(Handle) -> bool) -> Vec<Handle> {
        let Some(own) = self.collider(upper) else { return Vec::new() };
        let mut beneath = Vec::new();
        for pair in self.active.rapier.narrow_phase.contact_pairs_with(own) {
            let other = if pair.collider1 == own { pair.collider2 } else { pair.collider1 };
            // A bottle that is wedged between two boards does not bear its shelf, and ballasted it would shake that about.
            let bears =
                |&lower: &Handle| accept(lower) && self.lies_on(own, pair) && !self.lies_on(other, pair);
            beneath.extend(self.active.handle(other).filter(bears));
        }
        if self.is_arriving(upper) {
            // One that is in the air itself is knocked away, and needs its true mass for that.
            let is_in_the_way = |lower| {
                accept(lower)
                    && self.next_velocity(lower).norm() < RESTING_SPEED
                    && self.layers(upper).meet(self.layers(lower))
            };
            let travel = self.next_velocity(upper) * self.step_length();
            let met =
                self.sweep(self.shape(upper), &self.state(upper).pose, &travel, LYING_GAP, is_in_the_way);
            beneath
                .extend(met.iter().filter(|hit| hit.normal.dot(&self.up()) >= BENEATH).map(|hit| hit.handle));
        }
        beneath
    }

    /// Whether `upper` lies on the other body of the pair.
    fn lies_on(&self, upper: ColliderHandle, pair: &ContactPair) -> bool {
        // A patch's normal points out of the first body.
        let down = to_vector(&self.up()) * if pair.collider1 == upper { -1.0 } else { 1.0 };
        let bears = |patch: &ContactManifold| {
            patch.data.normal.dot(down) >= BENEATH
                && patch.data.solver_contacts.iter().any(|contact| contact.dist < LYING_GAP)
        };
        pair.solver_manifolds().iter().any(bears)
    }
}
