//! How a pawn pushes: with its mass at the first touch, and with a limited force from then on.
//!
//! To the solver a kinematic body has no end of mass, and would drive a pillar through a wall. So a pawn that moves has
//! no contacts there. Before each step it gives impulses to what is in its way, and walks into what does not yield.

use parry3d::query::PersistentQueryDispatcher;
use rapier3d::math::Vector;
use rapier3d::prelude::{ContactManifold, RigidBody, SolverContacts};
use sdf_core::Vec3;

use crate::convert::{from_vector, to_pose, to_vector};
use crate::dispatcher::Dispatcher;
use crate::pace::Gait;
use crate::{Handle, Motion, Space, Strength};

/// A body is underfoot if the way to it is within 45° of straight down. It is never pushed, so it cannot be tipped.
const UNDERFOOT: f32 = 0.707;
/// A round foot would roll up anything lower than this share of the pawn's width, as it would up a slope.
const ANKLE: f32 = 0.2;
/// A body lies on the floor that a pawn stands on if it reaches no more than this far below its feet, in metres.
const SAME_FLOOR: f32 = 0.03;
/// A body is light if this share of a pawn's push slides it: about 30 kg by default.
const LIGHT: f32 = 0.2;
/// What has less than this share of its mass, such as a cup on a stool, does not hold it up.
const RIDER: f32 = 0.25;
/// A body rides on a pawn if the way to it is within 60° of straight up.
const OVERHEAD: f32 = 0.5;
/// A pawn that overlaps a body by more than this, in metres, is inside it and has already struck it.
const INSIDE: f32 = 0.005;
/// The solver is shown no deeper overlap with a pawn than this, in metres, as it undoes one with any force.
const SHOWN_OVERLAP: f32 = 0.0005;
/// A pawn that slides stops 1 cm short of things, so it presses on those within this many metres.
const PRESSING_GAP: f32 = 0.02;
/// A pawn is blocked if it wanted to close in faster than it does by this much, in m/s.
const BLOCKED: f32 = 0.01;
/// A body is eased out of a pawn at this many m/s for each metre of overlap.
const EASING_RATE: f32 = 10.0;
/// And at no more than this, in m/s.
const MAX_EASING: f32 = 0.6;
/// Once a pawn has stood for this many seconds, it gives up on a body that does not move, so that the two can sleep.
const EASING_TIME: f32 = 0.5;
/// A pawn knocks with this share of its mass. Arms and legs give way, where a block of that mass would not.
const KNOCKING_SHARE: f32 = 0.5;
/// A steady push is made this share of the way from a body's centre of mass to its base. Any lower, and a drum that
/// lies on its side would skid instead of rolling.
const LOW_PUSH: f32 = 0.5;
/// This share of a shoved body's friction acts at its centre of mass, where it cannot trip it. With the rest, one whose
/// base reaches less far ahead than a third of that centre's height still topples.
const HELD_FRICTION: f32 = 0.5;
/// A body tips over an edge, and does not roll, if its centre rises at this share of the speed that the turn gives it.
const TIPPING_RISE: f32 = 0.25;
/// A body is steadied for as long as it would slide on from this speed at most, in m/s. One that is sent flying may tumble.
const STEADIED_SPEED: f32 = 3.0;
/// A pawn pushes as if it were no faster than this, in m/s, so that a leap across the level launches nothing.
const MAX_SPEED: f32 = 20.0;

/// Where a pawn is nearest to one convex part of a body.
#[derive(Clone, Copy)]
struct Touch {
    /// From the pawn to the body, of unit length.
    direction: Vec3,
    /// On the body, in the world.
    point: Vec3,
    /// In metres; negative for an overlap.
    gap: f32,
}

/// Leaves the solver only the contacts by which a pawn stops a body and cannot push it. `outward` is from the pawn.
pub(crate) fn limit_contacts(contacts: &mut SolverContacts, pawn: &RigidBody, outward: Vector, up: Vector) {
    let stands = pawn.next_position() == pawn.position();
    let travel = pawn.next_position().translation - pawn.translation();
    let carries = outward.dot(up) >= OVERHEAD && travel.dot(outward) <= SHOWN_OVERLAP;
    let is_inside = contacts.iter().any(|contact| contact.dist < -INSIDE);
    if !(stands || carries) || is_inside || outward.dot(up) <= -UNDERFOOT {
        contacts.clear();
    }
    for contact in contacts {
        contact.dist = contact.dist.max(-SHOWN_OVERLAP);
    }
}

/// Lessens the friction under a body that slides on from a shove, if a force is holding it level. `outward` is from the body.
pub(crate) fn ease_friction(friction: &mut f32, body: &RigidBody, outward: Vector, up: Vector) {
    if body.user_force() != Vector::ZERO && outward.dot(up) <= -UNDERFOOT {
        *friction *= 1.0 - HELD_FRICTION;
    }
}

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// `None` unless the body is a pawn.
    pub fn strength(&self, handle: Handle) -> Option<Strength> {
        if let Motion::Pawn(strength) = self.record(handle).stored.motion { Some(strength) } else { None }
    }

    /// Whether a pawn's push is enough to slide a body over a level floor.
    pub(crate) fn can_shove(&self, pawn: Handle, body: Handle) -> bool {
        self.strength(pawn)
            .zip(self.mass(body))
            .is_some_and(|(strength, kg)| kg * self.grip(body) < strength.newtons)
    }

    /// Whether a body lies at a pawn's feet and is so small, like a cup, that it is kicked away and never trodden on.
    pub(crate) fn is_trinket(&self, pawn: Handle, body: Handle) -> bool {
        let width = self.bounds(pawn).size().min();
        if !self.can_shove(pawn, body) || self.bounds(body).size().max() > width {
            return false;
        }
        let [base, top] = self.heights_over_feet(pawn, body);
        base > -SAME_FLOOR && top < ANKLE * width
    }

    /// Whether a body is so light that it never moves a pawn.
    pub(crate) fn is_light(&self, pawn: Handle, body: Handle) -> bool {
        let both = self.strength(pawn).zip(self.mass(body));
        both.is_some_and(|(strength, kg)| kg * self.grip(body) < LIGHT * strength.newtons)
    }

    /// Whether a body that stands in the way of a pawn's `travel` is so light that it will go along, and has the room to.
    pub(crate) fn gives_way(&self, pawn: Handle, body: Handle, travel: &Vec3) -> bool {
        let Some(kg) = self.mass(body).filter(|_| self.is_light(pawn, body)) else { return false };
        let ([base, top], up) = (self.heights_over_feet(pawn, body), self.up());
        let is_beside = base > -SAME_FLOOR && top > ANKLE * self.bounds(pawn).size().min();
        let level = travel - up * travel.dot(&up);
        if !is_beside || level == Vec3::zeros() {
            return false;
        }
        // One that the pawn has got into did not go along after all.
        if self.touches(pawn, body, 0.0).first().is_some_and(|touch| touch.gap < -PRESSING_GAP) {
            return false;
        }
        // It is lifted a little, or the floor would be all that it met.
        let mut pose = self.state(body).pose;
        pose.translation.vector += up * SAME_FLOOR;
        let is_firm = |other| {
            other != pawn
                && other != body
                && self.layers(body).meet(self.layers(other))
                && self.mass(other).is_none_or(|theirs| theirs > RIDER * kg)
        };
        self.sweep(self.shape(body), &pose, &level, 0.0, is_firm).is_empty()
    }

    /// How high the base and the top of a body are over a pawn's feet, in metres.
    fn heights_over_feet(&self, pawn: Handle, body: Handle) -> [f32; 2] {
        let up = self.up();
        let reach = |handle: Handle, way: Vec3| {
            let pose = self.state(handle).pose;
            pose.translation.vector.dot(&way) + self.shape(handle).reach_along(&pose.rotation, &way)
        };
        let depth_of_feet = reach(pawn, -up);
        [depth_of_feet - reach(body, -up), depth_of_feet + reach(body, up)]
    }

    /// How fast friction slows a body that slides over a level floor, in m/s².
    fn grip(&self, body: Handle) -> f32 {
        self.record(body).stored.surface.friction * self.gravity().norm()
    }

    /// Has each pawn that is awake push what is in its way in the coming step.
    pub(crate) fn shove(&mut self) {
        self.release_shoved();
        let mut pawns = Vec::from_iter(self.awake().filter_map(|body| Some((body, self.strength(body)?))));
        pawns.sort_by_key(|&(pawn, _)| self.tag(pawn));
        pawns.dedup_by_key(|&mut (pawn, _)| pawn);
        for (pawn, strength) in pawns {
            let Gait { actual, wanted } = self.gait(pawn);
            let gait =
                Gait { actual: actual.cap_magnitude(MAX_SPEED), wanted: wanted.cap_magnitude(MAX_SPEED) };
            let travel = gait.actual * self.step_length();
            let has_stopped = gait.wanted == Vec3::zeros()
                && self.body(pawn).is_some_and(|own| own.activation().time_since_can_sleep >= EASING_TIME);
            let is_jammed = |body| has_stopped && self.state(body).velocity.norm() < BLOCKED;
            let mut near = Vec::new();
            self.for_each_near(&self.bounds(pawn).swept(travel).grown(PRESSING_GAP), |body| {
                if self.is_dynamic(body) && self.layers(pawn).meet(self.layers(body)) && !is_jammed(body) {
                    near.push(body);
                }
            });
            near.sort_by_key(|&body| self.tag(body));
            for body in near {
                // The parts of one body share the force.
                let mut budget = strength.newtons * self.step_length();
                let touches = self.touches(pawn, body, travel.norm() + PRESSING_GAP);
                if let Some(touch) = touches.first().filter(|touch| gait.wanted.dot(&touch.direction) > 0.0)
                    && self.can_shove(pawn, body)
                {
                    self.steady(body, &touch.direction);
                    let speed = gait.wanted.dot(&touch.direction).min(STEADIED_SPEED);
                    self.shoved.insert(body.0, touch.direction * speed);
                }
                for touch in &touches {
                    self.shove_at(pawn, &gait, body, touch, KNOCKING_SHARE * strength.kg, &mut budget);
                }
            }
        }
        for (body, velocity) in self.shoved_bodies() {
            self.hold_level(body, &velocity);
        }
    }

    /// In the order of their tags.
    fn shoved_bodies(&self) -> Vec<(Handle, Vec3)> {
        let mut shoved =
            Vec::from_iter(self.shoved.iter().map(|(&slot, &velocity)| (Handle(slot), velocity)));
        shoved.sort_by_key(|&(body, _)| self.tag(body));
        shoved
    }

    /// Ends the last step's hold on what pawns have shoved, and forgets each that friction has had the time to stop.
    fn release_shoved(&mut self) {
        for (body, velocity) in self.shoved_bodies() {
            if let Some(collider) = self.collider(body).filter(|_| self.is_dynamic(body)) {
                let body = self.active_mut().body_mut(collider);
                body.reset_forces(false);
                body.reset_torques(false);
            }
            let speed = velocity.norm();
            let left = speed - self.grip(body) * self.step_length();
            if left > 0.0 && left < speed && !self.state(body).asleep {
                self.shoved.insert(body.0, velocity * (left / speed));
                self.steady(body, &velocity);
            } else {
                self.shoved.remove(&body.0);
            }
        }
    }

    /// Brakes a body that slides along `way` at its centre of mass, in place of what [`ease_friction`] takes from its base.
    ///
    /// In full, friction jams the front legs of a top-heavy table within one step, and it vaults over them.
    fn hold_level(&mut self, body: Handle, way: &Vec3) {
        let Motion::Dynamic(mass) = self.record(body).stored.motion else { return };
        let (state, up, grip) = (self.state(body), self.up(), self.grip(body));
        let Some(axis) = up.cross(way).try_normalize(0.0) else { return };
        let height = self.height_of_centre(body, &state.point(&mass.centre()));
        // What rolls does not slip, and is left to roll.
        let slip = state.velocity.dot(&axis.cross(&up)) - state.spin.dot(&axis) * height;
        let is_ground = |other| other != body && self.strength(other).is_none();
        if slip > 0.0 && !state.asleep && !self.beneath(body, is_ground).is_empty() {
            let friction = mass.0.mass() * grip.min(slip / self.step_length());
            let braking = to_vector(&(up.cross(&axis) * HELD_FRICTION * friction));
            self.edit_body(body, |body| body.add_force(braking, true));
        }
    }

    /// How far a body's centre of mass, which is at `centre`, is over its lowest point. In metres.
    fn height_of_centre(&self, body: Handle, centre: &Vec3) -> f32 {
        let (pose, up) = (self.state(body).pose, self.up());
        self.shape(body).reach_along(&pose.rotation, &-up) + (centre - pose.translation.vector).dot(&up)
    }

    /// Stops a body from going over in `direction`, as the hands that shove a table keep it level. Friction alone trips
    /// one that is top-heavy, and it then leans away from the pawn's low push.
    fn steady(&mut self, body: Handle, direction: &Vec3) {
        let (state, up) = (self.state(body), self.up());
        let Some(axis) = up.cross(direction).try_normalize(0.0) else { return };
        let (tilting, rising) = (state.spin.dot(&axis), state.velocity.dot(&up));
        let half_height = self.bounds(body).size().dot(&up.abs()) / 2.0;
        if tilting > 0.0 && rising > TIPPING_RISE * tilting * half_height {
            self.launch(
                body,
                &(state.velocity - up * rising.min(tilting * half_height)),
                &(state.spin - axis * tilting),
            );
        }
    }

    /// The parts of `body` within `reach` metres of the pawn, nearest first. None if the pawn stands on it.
    fn touches(&self, pawn: Handle, body: Handle, reach: f32) -> Vec<Touch> {
        let [own, other] = [pawn, body].map(|handle| to_pose(&self.state(handle).pose));
        let (mut patches, up) = (Vec::<ContactManifold>::new(), self.up());
        let shapes = [pawn, body].map(|handle| self.shape(handle).unfolded());
        // Shapes that Parry cannot collide have no contacts in the solver either.
        let _ = Dispatcher.contact_manifolds(
            &own.inv_mul(&other),
            &*shapes[0],
            &*shapes[1],
            reach,
            &mut patches,
            &mut None,
        );
        let mut touches = Vec::new();
        let is_trinket = !patches.is_empty() && self.is_trinket(pawn, body);
        for patch in &patches {
            let Some(nearest) = patch.find_deepest_contact() else { continue };
            let frame = other * patch.subshape_pos2().copied().unwrap_or_default();
            let direction = from_vector(frame.rotation * -patch.local_n2);
            let (rise, point) = (direction.dot(&up), frame * nearest.local_p2);
            // A runner is still far from a low edge one step before it treads on that, so the height must tell.
            let is_underfoot = rise <= -UNDERFOOT
                || shapes[0].as_capsule().is_some_and(|capsule| {
                    let under = |end: Vector| from_vector(own * end - point).dot(&up);
                    under(capsule.segment.a).min(under(capsule.segment.b))
                        > UNDERFOOT * (capsule.radius + PRESSING_GAP)
                });
            if (!is_underfoot || is_trinket) && nearest.dist <= reach {
                // A round foot would press low things into the floor.
                let Some(direction) = (direction - up * rise.min(0.0)).try_normalize(0.0) else { continue };
                touches.push(Touch { direction, point: from_vector(point), gap: nearest.dist });
            }
        }
        touches.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        touches
    }

    /// Gives the body the impulse that would keep it out of the pawn's way, as far as the pawn's mass and its `budget`
    /// of N·s allow.
    fn shove_at(
        &mut self,
        pawn: Handle,
        gait: &Gait,
        body: Handle,
        touch: &Touch,
        pawn_kg: f32,
        budget: &mut f32,
    ) {
        let Motion::Dynamic(mass) = self.record(body).stored.motion else { return };
        let (Touch { direction, gap, .. }, step, up) = (*touch, self.step_length(), self.up());
        let (actual, wanted) = (gait.actual.dot(&direction), gait.wanted.dot(&direction));
        let is_blocked = wanted > actual + BLOCKED && gap - actual * step <= PRESSING_GAP;
        let needed_speed = if is_blocked {
            wanted
        } else if gap >= -SHOWN_OVERLAP {
            actual - gap.max(0.0) / step
        } else {
            actual + (-gap * EASING_RATE).min(MAX_EASING)
        };

        // The push is level with the centre of mass. At the height of the touch it would roll a crate over.
        let state = self.state(body);
        let centre = state.point(&mass.centre());
        let lever = touch.point - centre;
        let lever = lever - up * lever.dot(&up);
        let speed = (state.velocity + state.spin.cross(&lever)).dot(&direction);
        if speed >= needed_speed {
            return;
        }
        // The mass that the pawn feels there, which is less where the body can turn away.
        let axis = to_vector(&state.pose.rotation.inverse_transform_vector(&lever.cross(&direction)));
        let axis = mass.0.principal_inertia_local_frame.inverse() * axis;
        let kg = 1.0 / (mass.0.inv_mass + axis.dot(axis * mass.0.inv_principal_inertia));

        // At the first touch the two collide and stick. What the body has been given already counts towards that, so
        // a touch that is spread over several steps is still one collision.
        let arrival = actual.max(self.state(pawn).velocity.cap_magnitude(MAX_SPEED).dot(&direction));
        let together = (pawn_kg * arrival + kg * speed.min(0.0)) / (pawn_kg + kg);
        // A body that flies at the pawn may have got well inside it in the last step.
        let has_just_met = gap - speed.min(0.0) * step >= -INSIDE;
        let knock = if has_just_met { kg * (together - speed).max(0.0) } else { 0.0 };

        let impulse = (kg * (needed_speed - speed)).min(knock + *budget);
        *budget = (*budget - (impulse - knock).max(0.0)).max(0.0);
        if impulse <= 0.0 {
            return;
        }
        if self.can_shove(pawn, body) {
            return self.push(body, &(direction * impulse), Some(&(centre + lever)));
        }
        // Friction at its base would trip a tall body, so the part of the push that overcomes that is made lower.
        let friction = self.grip(body) * mass.0.mass() * step;
        let lowering = LOW_PUSH * self.height_of_centre(body, &centre) * (friction / impulse).min(1.0);
        let point = centre + lever - up * lowering;
        let knock = knock.min(impulse);
        self.push(body, &(direction * knock), Some(&point));
        // The rest lasts the whole step. Given at once, it would inch a boulder along before friction had caught up.
        let force = to_vector(&(direction * (impulse - knock) / step));
        self.edit_body(body, |body| body.add_force_at_point(force, to_vector(&point), true));
        self.shoved.entry(body.0).or_default();
    }
}
