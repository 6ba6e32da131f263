//! Pawns, fast bodies and falling chunks hit the props in their way.
//!
//! They are swept before the solver runs, since it would stop a body dead against a prop that it should break.

use sdf_core::{BODY_TAG, Hit, HitOutcome, PropId, Result, Vec3};
use sdf_physics::{Handle, CastHit};

use super::{Change, Gameplay, Journal};
use crate::Object;

/// A body this near a prop touches it, in metres. Character controllers stop about that short.
const SKIN: f32 = 0.02;
/// A body that closes in more slowly than this, in m/s, only slides along a thing and is not stopped by it.
const GRAZING: f32 = 1.0;
/// The largest share of its closing speed that a body loses to a prop that it breaks.
const MAX_SLOWING: f32 = 0.2;

/// A chunk of a structure hits any prop that it closes in on at this speed, in m/s.
const CRUSHING: f32 = 2.0;

/// What one body will meet in the coming step, in order.
struct Course {
    mover: Object,
    /// In kg, if the solver moves it.
    mass: Option<f32>,
    /// The diagonal of its box, in metres.
    size: f32,
    meetings: Vec<Impact>,
}

struct Impact {
    object: Object,
    at: CastHit,
    /// The mover's velocity relative to the object, and the part of it that is into the surface, in m/s.
    velocity: Vec3,
    speed: f32,
}

impl Gameplay {
    /// Costs nothing unless some profile asks for it, or there are structures.
    pub(crate) fn strike_what_is_in_the_way(&mut self, journal: &mut Journal) {
        if self.space.is_idle() || (self.catalog.slowest_impacts == [None; 2] && self.structures.len() == 0) {
            return;
        }
        let courses =
            self.space.movers().into_iter().filter_map(|(handle, velocity)| self.course(handle, velocity));
        for course in Vec::from_iter(courses) {
            let done = self.follow(&course, journal);
            debug_assert!(done.is_ok(), "only changes that add something can fail");
        }
    }

    fn course(&self, handle: Handle, velocity: Vec3) -> Option<Course> {
        let (space, mover, state) = (&self.space, self.space.tag(handle), self.space.state(handle));
        let slowest = match mover {
            Object::Section(_) => CRUSHING,
            _ => self.catalog.slowest_impacts[usize::from(!self.is_pawn(mover))]?,
        };
        // A controller cuts the last move short at the prop, so the move before it counts too.
        let velocities = [velocity, state.velocity];
        // Of two bodies that close in, the faster has at least half the speed.
        if velocities.iter().all(|velocity| velocity.norm() < slowest / 2.0)
            && self.pressing.get(mover).is_none()
        {
            return None;
        }
        let collides = |other| other != handle && space.layers(handle).meet(space.layers(other));
        let met =
            space.sweep(space.shape(handle), &state.pose, &(velocity * self.settings.step()), SKIN, collides);
        let impact = |at: CastHit| {
            let [now, before] = velocities.map(|velocity| velocity - space.next_velocity(at.handle));
            let velocity = if before.dot(&at.normal) < now.dot(&at.normal) { before } else { now };
            Impact { object: space.tag(at.handle), at, velocity, speed: -velocity.dot(&at.normal) }
        };
        Some(Course {
            mover,
            mass: space.mass(handle),
            size: space.bounds(handle).size().norm(),
            meetings: met.into_iter().map(impact).collect(),
        })
    }

    fn follow(&mut self, course: &Course, journal: &mut Journal) -> Result<()> {
        // An earlier course may have broken the mover.
        if self.handle(course.mover).is_none() {
            return Ok(());
        }
        let before = self.pressing.get(course.mover).cloned().unwrap_or_default();
        let mut pressing = Vec::new();
        for impact in &course.meetings {
            let prop = impact.object.prop();
            if prop.is_some_and(|id| !self.is_solid(id) || pressing.contains(&id)) {
                continue;
            }
            let pressed = prop.filter(|id| before.contains(id));
            pressing.extend(pressed);
            if let Some(id) = prop.filter(|_| pressed.is_none())
                && let Some(hit) = self.collision_hit(course, id, impact)
            {
                let kg = self.props[id].form.kg;
                if let HitOutcome::Destroyed | HitOutcome::Chipped = self.strike(id, hit, 0.0, journal)? {
                    let impulse = course.mass.map(|own| {
                        impact.at.normal * (own * impact.speed * (kg / (own + kg)).min(MAX_SLOWING))
                    });
                    impulse.into_iter().try_for_each(|impulse| {
                        self.apply(Change::Pushed { object: course.mover, impulse, point: None }, journal)
                    })?;
                    continue;
                }
                pressing.push(id);
            }
            if course.mass.is_some() && impact.speed > GRAZING {
                break;
            }
        }
        if pressing == before || self.handle(course.mover).is_none() {
            Ok(())
        } else {
            self.apply(Change::Pressing(course.mover, pressing), journal)
        }
    }

    fn collision_hit(&self, course: &Course, id: PropId, impact: &Impact) -> Option<Hit> {
        let prop = &self.props[id];
        let belongs =
            self.is_fitting(course.mover, id) || prop.parent.map(Object::Body) == Some(course.mover);
        let hit = match course.mover {
            Object::Section(chunk) => {
                let settings = &self.props[chunk.prop].form.rules.profile().structure_settings;
                let hit = Hit::new(settings.chunk_power)
                    .damage(settings.chunk_damage_per_speed * impact.speed)
                    .speed(impact.speed);
                (chunk.prop != id && impact.speed >= CRUSHING).then(|| hit.tag(BODY_TAG))
            }
            _ => prop.form.rules.collision_hit(self.is_pawn(course.mover), impact.speed),
        };
        let hit = hit.filter(|_| !belongs && impact.speed > 0.0)?;
        let mut hit = hit
            .point(impact.at.point)
            .normal(impact.at.normal)
            .direction(crate::vectors::unit(impact.velocity));
        hit.impulse = course.mass.map(|kg| kg * impact.speed);
        hit.instigator = if let Object::Body(body) = course.mover { Some(body.0) } else { None };
        // No piece may be left standing where the body is about to pass.
        let least = if prop.form.cracks() || prop.form.graph.is_some() {
            0.0
        } else {
            prop.form.rules.si().damage_radius * prop.scale.amax()
        };
        Some(hit.radius(least.max(course.size)))
    }
}
