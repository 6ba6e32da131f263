//! Follows a body's fall and measures the drop when it lands.
//!
//! Rapier's collision events come too early, too late and for near misses, so the contacts are polled.

use sdf_core::Vec3;
use serde::{Deserialize, Serialize};

use crate::convert::{from_vector, to_vector};
use crate::{BodyState, Contact, Handle, Space};

/// A body is falling once it descends faster than this, in m/s.
const FALLING_SPEED: f32 = 0.15;
/// A surface faces up when its normal's upward part is at least this.
pub const FACES_UP: f32 = 0.5;
/// Contacts support a body when they bear this share of its weight. Bodies that fall together bear none.
const BEARS_WEIGHT: f32 = 0.25;
/// Bodies nearer than this touch, in metres. The solver also pushes on bodies that are only about to.
const TOUCHING: f32 = 0.002;

/// A contact that takes this share of the speed into it has struck, even if the body has bounced clear again.
const STOPPING: f32 = 0.25;
/// A dynamic body that is this many times heavier than what lands on it hardly feels that, and so serves as a deck.
const DECK_WEIGHT: f32 = 10.0;
/// A deck is looked for under this many lighter bodies.
const MAX_LAYERS: usize = 4;
/// A deck that is slower than this, in m/s, is still. Bodies at rest tremble by less.
const DECK_SPEED: f32 = 0.05;
/// A body that never sank in the world has fallen if it dropped by this much against a rising deck, in metres.
const DROP_ON_RISING_DECK: f32 = 0.01;

/// The state of one body's fall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fall {
    /// The centre of mass's greatest height since it was last supported, in metres.
    apex: f32,
    falling: bool,
    /// `None` while it is supported.
    flight: Option<Flight>,
}

/// What is needed to measure a fall against a deck, whose speed is not known until the landing. Speeds are upward, in m/s.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Flight {
    /// The greatest that the body has had in the air.
    top_speed: f32,
    /// The one that it had at its apex: about 0, unless it left a deck that was sinking or is rising still.
    apex_speed: f32,
    /// In seconds.
    since_apex: f32,
}

impl Flight {
    /// How much farther the body has dropped for someone who rises at `deck_speed`, under `gravity` m/s².
    fn extra_drop(&self, deck_speed: f32, gravity: f32) -> f32 {
        // For them its apex is where it matched their speed, or came nearest to that.
        let fall_to = |speed: f32| (deck_speed - speed) * (deck_speed - speed) / (2.0 * gravity);
        let between_apexes = if self.apex_speed > deck_speed {
            fall_to(self.apex_speed)
        } else {
            fall_to(self.apex_speed) - fall_to(self.top_speed.min(deck_speed))
        };
        deck_speed * self.since_apex + between_apexes
    }
}

/// The end of a fall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landing {
    /// From the apex to where the centre of mass was on first touch, in metres. On a moving deck, as seen from that.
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
        Self { apex, falling: false, flight: None }
    }

    /// Whether it is finite, for one that was read from bytes.
    pub fn is_valid(&self) -> bool {
        let is_finite =
            |flight: Flight| (flight.top_speed + flight.apex_speed + flight.since_apex).is_finite();
        self.apex.is_finite() && self.flight.is_none_or(is_finite)
    }

    /// Takes in the step that moved the body from `before`. Contacts whose tag fails `counts` are ignored.
    pub fn follow<T: Copy + Ord + Send + Sync>(
        &mut self,
        space: &Space<T>,
        handle: Handle,
        before: &BodyState,
        counts: impl Fn(T) -> bool,
    ) -> Option<Landing> {
        let body = space.body(handle).filter(|_| space.knows_contacts(handle))?;
        let up = space.up();
        let now = space.state(handle);
        let centre = from_vector(body.local_center_of_mass());
        let height = now.point(&centre).dot(&up);
        let step = space.step_length();

        let rise = before.velocity.dot(&up);
        let mut flight = self.flight.unwrap_or(Flight { top_speed: rise, apex_speed: rise, since_apex: 0.0 });
        flight.top_speed = flight.top_speed.max(rise);

        let pushing_up = |contact: &Contact<T>| contact.impulse > 0.0 && contact.normal.dot(&up) >= FACES_UP;
        // A contact's gap is that of the step's start. So one with a gap still counts if it stopped the body, or
        // if the two touch now.
        let touching = |contact: &Contact<T>| {
            let has_stopped_it = || {
                let speed = (deck_velocity(space, handle, contact) - before.velocity).dot(&contact.normal);
                speed > 0.0 && contact.impulse >= STOPPING * speed * body.mass()
            };
            contact.gap <= TOUCHING
                || has_stopped_it()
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
            flight.since_apex += step;
            if height > self.apex {
                let apex_speed = now.velocity.dot(&up);
                flight = Flight { top_speed: flight.top_speed.max(apex_speed), apex_speed, since_apex: 0.0 };
                self.apex = height;
            }
            self.flight = Some(flight);
            self.falling |= now.velocity.dot(&up) < -FALLING_SPEED;
            return None;
        };
        debug_assert!(lift > 0.0, "the point of a landing is divided by it");

        // It is supported, so any later fall is measured from here.
        let Self { apex, falling, flight: was_in_flight } =
            std::mem::replace(self, Self::from_height(height));
        was_in_flight?;

        // The step began with a gap, or already too deep. Carry the centre along its path to the first touch.
        let deck = deck_velocity(space, handle, &contact);
        let speed = (deck - before.velocity).dot(&contact.normal);
        let time_to_touch = if speed > 0.0 { (contact.gap / speed).clamp(-step, step) } else { 0.0 };
        let height_at_touch = (before.point(&centre) + before.velocity * time_to_touch).dot(&up);
        let mut drop = apex - height_at_touch;
        let (deck_speed, gravity) = (deck.dot(&up), space.gravity().norm());
        if deck_speed != 0.0 && gravity > 0.0 {
            flight.since_apex += time_to_touch;
            drop += flight.extra_drop(deck_speed, gravity);
        }
        (falling || (deck_speed > 0.0 && drop > DROP_ON_RISING_DECK)).then(|| Landing {
            drop: drop.max(0.0),
            speed: speed.max(0.0),
            point: moment / lift,
            normal: contact.normal,
        })
    }
}

/// The velocity of the deck that `body` has a contact with, in m/s; zero if that is still.
///
/// A light thing that is landed on is knocked about, so what counts is the deck that it lies on in turn.
fn deck_velocity<T: Copy + Ord + Send + Sync>(space: &Space<T>, body: Handle, contact: &Contact<T>) -> Vec3 {
    let is_light =
        |other| space.mass(other).zip(space.mass(body)).is_some_and(|(kg, own)| kg < DECK_WEIGHT * own);
    let mut deck = contact.other;
    for _ in 0..MAX_LAYERS {
        if !is_light(deck) {
            let velocity = space.body(deck).map(|deck| deck.velocity_at_point(to_vector(&contact.point)));
            return velocity
                .map(from_vector)
                .filter(|velocity| velocity.norm() > DECK_SPEED)
                .unwrap_or_default();
        }
        let beneath = space.contacts(deck).filter(|contact| contact.normal.dot(&space.up()) >= FACES_UP);
        let Some(bearer) = beneath.max_by(|a, b| a.impulse.total_cmp(&b.impulse)) else { break };
        deck = bearer.other;
    }
    Vec3::zeros()
}

#[cfg(test)]
mod tests;
