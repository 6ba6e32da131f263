//! Follows a body's fall and measures the drop when it lands.
//!
//! Rapier's collision events come too early, too late and for near misses, so the contacts are polled.

use sdf_core::Vec3;
use serde::{Deserialize, Serialize};

use crate::convert::from_vector;
use crate::{BodyState, Contact, Handle, Space};

/// A body is falling once it descends faster than this, in m/s.
const FALLING_SPEED: f32 = 0.15;
/// A surface faces up when its normal's upward part is at least this.
const FACES_UP: f32 = 0.5;
/// Contacts support a body when they bear this share of its weight. Bodies that fall together bear none.
const BEARS_WEIGHT: f32 = 0.25;
/// Bodies nearer than this touch, in metres. The solver also pushes on bodies that are only about to.
const TOUCHING: f32 = 0.002;

/// A contact that takes this share of the speed into it has struck, even if the body has bounced clear again.
const STOPPING: f32 = 0.25;

/// The state of one body's fall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fall {
    /// The centre of mass's greatest height since it was last supported, in metres.
    apex: f32,
    falling: bool,
}

/// The end of a fall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landing {
    /// From the apex to where the centre of mass was on first touch, in metres.
    pub drop: f32,
    /// The speed into the surface, in m/s.
    pub speed: f32,
    /// Where it touched.
    pub point: Vec3,
    /// The surface's normal.
    pub normal: Vec3,
}

impl Fall {
    /// No fall yet, with the centre of mass at this height.
    pub fn from_height(apex: f32) -> Self {
        Self { apex, falling: false }
    }

    /// Whether it is finite, for one that was read from bytes.
    pub fn is_valid(&self) -> bool {
        self.apex.is_finite()
    }

    /// Takes in the step that moved the body from `before`. Contacts whose tag fails `counts` are ignored.
    pub fn follow<T: Copy + Ord + Send + Sync>(
        &mut self,
        space: &Space<T>,
        handle: Handle,
        before: &BodyState,
        counts: impl Fn(T) -> bool,
    ) -> Option<Landing> {
        let body = space.body(handle)?;
        let up = space.up();
        let now = space.state(handle);
        let centre = from_vector(body.local_center_of_mass());
        let height = now.point(&centre).dot(&up);
        let step = space.step_length();

        let pushing_up = |contact: &Contact<T>| contact.impulse > 0.0 && contact.normal.dot(&up) >= FACES_UP;
        // A contact's gap is that of the step's start. So one with a gap still counts if it stopped the body, or
        // if the two touch now.
        let touching = |contact: &Contact<T>| {
            let momentum = -before.velocity.dot(&contact.normal) * body.mass();
            contact.gap <= TOUCHING
                || (momentum > 0.0 && contact.impulse >= STOPPING * momentum)
                || space.within(contact.other, space.shape(handle), &now.pose, TOUCHING)
        };

        // Sum what holds the body up. The contact with the least gap is the one that it met first.
        let mut lift = 0.0;
        let mut moment = Vec3::zeros();
        let mut nearest: Option<Contact<T>> = None;
        for contact in space.contacts(handle) {
            if !(pushing_up(&contact) && counts(contact.tag) && touching(&contact)) {
                continue;
            }
            lift += contact.impulse;
            moment += contact.point * contact.impulse;
            if !nearest.is_some_and(|other| other.gap <= contact.gap) {
                nearest = Some(contact);
            }
        }
        let weight = body.mass() * space.active.rapier.gravity.length() * step;
        let Some(contact) = nearest.filter(|_| lift >= BEARS_WEIGHT * weight) else {
            // It is in the air, and may still be on its way up.
            self.apex = self.apex.max(height);
            self.falling |= now.velocity.dot(&up) < -FALLING_SPEED;
            return None;
        };
        debug_assert!(lift > 0.0, "the point of a landing is divided by it");

        // It is supported, so any later fall is measured from here.
        let Self { apex, falling } = std::mem::replace(self, Self::from_height(height));

        // The step began with a gap, or already too deep. Carry the centre along its path to the first touch.
        let speed = -before.velocity.dot(&contact.normal);
        let time_to_touch = if speed > 0.0 { (contact.gap / speed).clamp(-step, step) } else { 0.0 };
        let height_at_touch = (before.point(&centre) + before.velocity * time_to_touch).dot(&up);
        falling.then(|| Landing {
            drop: (apex - height_at_touch).max(0.0),
            speed: speed.max(0.0),
            point: moment / lift,
            normal: contact.normal,
        })
    }
}

#[cfg(test)]
mod tests;
