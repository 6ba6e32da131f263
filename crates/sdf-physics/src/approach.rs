//! What a moving body is about to run into, found before the solver stops it.
//!
//! A cast says when two shapes first touch, but its normal cannot be trusted: a crate that slides over the seam of two
//! floor tiles meets the second head on. So the body is then set a little way into the other, and the shortest way out
//! is taken as the normal. Over a seam that is straight up. It also serves a body that turns, which a cast cannot do.

use parry3d::query::{self, ShapeCastOptions};
use sdf_core::vectors::{small_turn, unit};
use sdf_core::{Pose, Vec3};

use crate::convert::{from_vector, to_pose, to_vector};
use crate::{Handle, Space};

/// A body that the host moves touches what it comes this near, in metres. Character controllers stop about that short.
const SKIN: f32 = 0.02;
/// A body that simulates looks this many steps ahead. In one step it could stop a hair short, and gravity and the solver
/// would then have it there, at rest, before it was seen to arrive.
const STEPS_AHEAD: f32 = 1.5;
/// How far a body is set into another, in metres.
const DEPTH: f32 = 0.01;
/// A body that is narrower than this, in metres, is set in by less, or its middle could come out behind a pane.
const SMALL: f32 = 4.0 * DEPTH;
/// A body that only grazes another is carried at most this far to get that deep, in metres.
const MAX_NUDGE: f32 = 0.1;
/// A body that the host turns is tried each time that its rim has gone this far, in metres, or it would skip small things.
const TURN_STRIDE: f32 = 0.04;
/// But at most this many times in a step.
const MAX_STRIDES: f32 = 16.0;
/// A shallower overlap is that of things at rest on each other, in metres.
const RESTING_DEPTH: f32 = 0.003;
/// What lies this close behind a body braces it, in metres.
const BRACING_GAP: f32 = 0.03;
/// A brace faces the push at least this squarely, as a cosine. Friction holds a wedge up to about 60°.
const BRACING_COSINE: f32 = 0.5;

/// A meeting in the coming step.
#[derive(Clone, Copy, Debug)]
pub struct Approach {
    /// The body that is met.
    pub other: Handle,
    /// How far the mover goes before it, relative to the other, in metres.
    pub travel: Vec3,
    /// Whether the two touch already.
    pub were_touching: bool,
    /// How deep the mover is in the other by then, at the least, in metres.
    pub depth: f32,
    /// On the other, in the world.
    pub point: Vec3,
    /// Out of the other there.
    pub normal: Vec3,
    /// The mover's velocity at the point, relative to the other's, in m/s.
    pub velocity: Vec3,
    /// The part of that which is into the surface. It is 0 or less for bodies that only touch.
    pub speed: f32,
}

/// How a body moves through the coming step.
#[derive(Clone, Copy)]
struct Flight {
    /// What it turns about, in the world.
    centre: Vec3,
    /// In m/s.
    velocity: Vec3,
    /// The velocity that it strikes with. A controller cuts the last move short, so the move before counts too.
    striking: Vec3,
    /// In rad/s.
    spin: Vec3,
    /// The most speed that its spin gives any point of it, in m/s.
    rim_speed: f32,
    /// It touches what it comes this near, in metres.
    skin: f32,
    /// How far ahead it looks, in seconds.
    horizon: f32,
}

impl Flight {
    /// A body that starts at `start`, turned as it is after `seconds`, and moved by `shift`.
    fn pose(&self, start: &Pose, seconds: f32, shift: Vec3) -> Pose {
        let turn = small_turn(self.spin * seconds);
        let position = self.centre + turn * (start.translation.vector - self.centre) + shift;
        Pose::from_parts(position.into(), turn * start.rotation)
    }
}

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// The `wanted` bodies that this one touches in the coming step, in the order met and then by tag. It leaves out
    /// each that it cannot close on at `least_speed` m/s, and so costs nothing for a body with under half that speed.
    pub fn approaches(&self, handle: Handle, least_speed: f32, wanted: impl Fn(T) -> bool) -> Vec<Approach> {
        let flight = self.flight(handle);
        // Of two bodies that close in, the faster has at least half the speed, and it finds the other.
        if flight.striking.norm() + flight.rim_speed < least_speed / 2.0 {
            return Vec::new();
        }
        self.approaches_in(handle, &flight, least_speed, wanted)
    }

    /// The bodies that keep this one from giving way along the unit vector `direction`.
    pub fn braces(&self, handle: Handle, direction: &Vec3) -> Vec<Handle> {
        let speed = BRACING_GAP / (STEPS_AHEAD * self.step_length());
        let velocity = direction * speed;
        let flight = Flight {
            velocity,
            striking: velocity,
            spin: Vec3::zeros(),
            rim_speed: 0.0,
            ..self.flight(handle)
        };
        let mut met = self.approaches_in(handle, &flight, 0.0, |_| true);
        met.retain(|met| met.speed > 0.0 && -direction.dot(&met.normal) >= BRACING_COSINE);
        met.into_iter().map(|met| met.other).collect()
    }

    fn flight(&self, handle: Handle) -> Flight {
        let (state, mut velocity) = (self.state(handle), self.next_velocity(handle));
        let is_hosted = !self.is_dynamic(handle);
        let centre = match self.body(handle) {
            Some(body) if !is_hosted => from_vector(body.center_of_mass()),
            _ => state.pose.translation.vector,
        };
        let (before, mut spin) = if state.asleep { Default::default() } else { (state.velocity, state.spin) };
        if is_hosted {
            spin = self.next_spin(handle);
        } else {
            velocity = velocity.cap_magnitude(self.top_speed());
        }
        let mut rim_speed = 0.0;
        if spin != Vec3::zeros() {
            let bounds = self.bounds(handle);
            rim_speed = spin.norm() * (centre - bounds.min).abs().sup(&(bounds.max - centre).abs()).norm();
        }
        let striking = if is_hosted && before.norm() > velocity.norm() { before } else { velocity };
        let (skin, steps) = if is_hosted { (SKIN, 1.0) } else { (0.0, STEPS_AHEAD) };
        Flight { centre, velocity, striking, spin, rim_speed, skin, horizon: steps * self.step_length() }
    }

    fn approaches_in(
        &self,
        handle: Handle,
        flight: &Flight,
        least_speed: f32,
        wanted: impl Fn(T) -> bool,
    ) -> Vec<Approach> {
        let (step, bounds) = (flight.horizon, self.bounds(handle));
        let turn = (flight.rim_speed * step).min(bounds.size().norm());
        let mut met = Vec::new();
        self.for_each_near(&bounds.swept(flight.velocity * step).grown(flight.skin + turn), |other| {
            if other == handle || !wanted(self.tag(other)) || !self.layers(handle).meet(self.layers(other)) {
                return;
            }
            let theirs = self.flight(other);
            if (flight.striking - theirs.velocity).norm() + flight.rim_speed + theirs.rim_speed >= least_speed
            {
                met.extend(self.approach(handle, flight, other, &theirs));
            }
        });
        met.sort_by(|a, b| {
            a.travel.norm().total_cmp(&b.travel.norm()).then(self.tag(a.other).cmp(&self.tag(b.other)))
        });
        met
    }

    fn approach(&self, handle: Handle, flight: &Flight, other: Handle, theirs: &Flight) -> Option<Approach> {
        let (step, start) = (flight.horizon, self.state(handle).pose);
        let shapes = [handle, other].map(|body| self.shape(body).unfolded());
        let (shape, their_shape) = (&*shapes[0], &*shapes[1]);
        let their_pose = to_pose(&self.state(other).pose);
        // All is taken as the other body sees it.
        let (velocity, striking) = (flight.velocity - theirs.velocity, flight.striking - theirs.velocity);

        let options =
            ShapeCastOptions { max_time_of_impact: step, target_distance: flight.skin, ..Default::default() };
        let (still, moving) = (Default::default(), to_vector(&velocity));
        let cast =
            query::cast_shapes(&their_pose, still, their_shape, &to_pose(&start), moving, shape, options);
        let first_touch = match cast {
            Ok(Some(hit)) => Some((hit.time_of_impact, from_vector(their_pose.rotation * hit.normal1))),
            // A cast finds nothing without travel, and a controller may have stopped the body already.
            _ if velocity == Vec3::zeros() && self.within(other, self.shape(handle), &start, flight.skin) => {
                Some((0.0, -unit(striking)))
            }
            _ => None,
        };

        let smallness = (self.bounds(handle).size().max() / SMALL).min(1.0);
        let meeting = |seconds: f32, nudge: Vec3| {
            let travel = velocity * seconds;
            let shift = travel + nudge;
            let pose = to_pose(&flight.pose(&start, seconds, shift));
            let contact = query::contact(&their_pose, their_shape, &pose, shape, flight.skin).ok()??;
            let (point, normal) = (from_vector(contact.point1), from_vector(contact.normal1));
            let velocity = striking + flight.spin.cross(&(point - flight.centre - shift))
                - theirs.spin.cross(&(point - theirs.centre));
            let speed = if contact.dist < -RESTING_DEPTH * smallness { -velocity.dot(&normal) } else { 0.0 };
            Some(Approach {
                other,
                travel,
                were_touching: false,
                depth: -contact.dist - nudge.norm(),
                point,
                normal,
                velocity,
                speed,
            })
        };
        let harder = |a: &Approach, b: &Approach| a.speed.total_cmp(&b.speed);
        let on_the_way = || {
            let turn = if self.is_dynamic(handle) { 0.0 } else { flight.rim_speed * step };
            let strides = (turn / TURN_STRIDE + 1.0).min(MAX_STRIDES) as u32;
            let times = (1..=strides).map(|stride| step * stride as f32 / strides as f32);
            times.filter_map(|seconds| meeting(seconds, Vec3::zeros())).max_by(harder)
        };
        let Some((seconds, normal)) = first_touch else {
            return if flight.rim_speed > 0.0 { on_the_way() } else { None };
        };
        let squareness = (-unit(striking).dot(&normal)).max(0.0);
        let nudge = unit(striking) * ((flight.skin + DEPTH * smallness) / squareness).min(MAX_NUDGE);
        let first = meeting(seconds, nudge);
        // What it touches from the start, such as the floor of a room's mesh, hides what it comes to later.
        let has_way_to_go =
            seconds == 0.0 && (flight.rim_speed > 0.0 || velocity.norm() * step > nudge.norm());
        let later = if has_way_to_go { on_the_way() } else { None };
        let hardest = first.into_iter().chain(later).max_by(harder)?;
        Some(Approach { travel: velocity * seconds, were_touching: seconds == 0.0, ..hardest })
    }
}
