//! One shape's walk through a set of colliders: Rapier's character controller, and what it needs to be told.
//!
//! Left to itself the controller creeps down slopes, loses steps on level ground, stalls at stairs when it is slow, and
//! counts any wall that leans as ground. So a walker that stands moves level, just clear of the ground, and is then set
//! down again; and it takes a stair as three moves: up, along and down.

use parry3d::bounding_volume::BoundingVolume;
use parry3d::query::{self, Ray, ShapeCastOptions};
use parry3d::shape::Shape;
use rapier3d::control::{CharacterLength, KinematicCharacterController};
use rapier3d::math::{self as glam, Vector};
use rapier3d::prelude::{Collider, QueryPipeline};
use serde::{Deserialize, Serialize};

use crate::convert::{from_vector, to_vector};
use crate::{CastHit, Handle};

/// A walker keeps this far from everything, in metres. A cast that starts in touch has no reliable normal.
const OFFSET: f32 = 0.01;
/// It stands this much higher still, in metres, so that a level move does not graze the ground.
const HOVER: f32 = 0.003;
/// It is set down only if it is off that height by more than this, in metres, so that one that stands can sleep.
const HOVER_TOLERANCE: f32 = 0.001;
/// It stands on what is within this many metres.
pub(crate) const GROUND_GAP: f32 = 3.0 * OFFSET;
/// The top of an edge is looked for this far past it, in metres.
const PAST_EDGE: f32 = 0.02;
/// An edge bears a foot if the way to the foot is at least this steep: the sine of 3°. Any less, and it is a wall.
const MIN_FOOTHOLD: f32 = 0.05;
/// The controller takes a shorter move, in metres, for none, and then pushes a shape out of overlaps without looking
/// where to.
const MIN_MOVE: f32 = 2.0e-5;

/// What a pawn can walk on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Footwork {
    /// The highest stair that it steps up or down, in metres.
    pub step_height: f32,
    /// The steepest slope that it climbs and stands on, in radians.
    pub max_slope: f32,
}

impl Footwork {
    /// Whether it is within bounds, for one that was read from bytes.
    pub fn is_valid(&self) -> bool {
        (0.0..=sdf_core::MAX_COORDINATE).contains(&self.step_height) && self.max_slope.is_finite()
    }

    /// glam's angles come from a polynomial of its own, so they are the same on every platform.
    pub(crate) fn can_stand(&self, normal: Vector, up: Vector) -> bool {
        normal.dot(up) > 0.0 && normal.angle_between(up) <= self.max_slope
    }
}

#[derive(Clone)]
pub(crate) struct Walker<'a> {
    queries: QueryPipeline<'a>,
    /// For a capsule, only the line down its middle. Parry's answers are exact for that, and rough for a curved shape.
    shape: &'a dyn Shape,
    /// How far its surface is from that shape, in metres.
    radius: f32,
    footwork: Footwork,
    /// The unit vector against gravity.
    up: Vector,
    pub(crate) pose: glam::Pose,
    /// What it has run into, in order.
    pub(crate) met: Vec<CastHit>,
}

impl<'a> Walker<'a> {
    pub(crate) fn new(
        queries: QueryPipeline<'a>,
        shape: &'a dyn Shape,
        pose: glam::Pose,
        footwork: Footwork,
        up: Vector,
    ) -> Self {
        let (shape, radius): (&dyn Shape, _) = match shape.as_capsule() {
            Some(capsule) => (&capsule.segment, capsule.radius),
            None => (shape, 0.0),
        };
        Self { queries, shape, radius, footwork, up, pose, met: Vec::new() }
    }

    /// Moves by `travel` as far as it can. Returns the part of that which it tried, and what it stands on afterwards.
    ///
    /// It steps up onto nothing that `is_loose`, since it should shove that instead.
    pub(crate) fn go(
        &mut self,
        travel: Vector,
        is_loose: impl Fn(Handle) -> bool,
    ) -> (Vector, Option<CastHit>) {
        let is_rising = travel.dot(self.up) > 0.0;
        let Some(ground) = self.ground(&is_loose).filter(|_| !is_rising) else {
            self.drift(travel);
            // At a high tick rate the first step of a jump is still within reach of the ground.
            let is_leaving = |ground: &CastHit| is_rising && travel.dot(to_vector(&ground.normal)) > 0.0;
            return (travel, self.ground(&is_loose).filter(|ground| !is_leaving(ground)));
        };
        // The ground takes all of the way down.
        let level = travel.reject_from_normalized(self.up);
        let (start, first_new) = (self.clone(), self.met.len());
        self.drift(level);

        // A round foot slides up the edge of a chair that it shoves, and would end on the seat. So it goes only as far
        // as it can without that rise.
        let moved = self.pose.translation - start.pose.translation;
        let normals = self.met[first_new..].iter().filter(|hit| is_loose(hit.handle));
        let edge = normals
            .map(|hit| to_vector(&hit.normal))
            .find(|normal| normal.dot(self.up) > 0.0 && !self.footwork.can_stand(*normal, self.up));
        if let Some(normal) = edge.filter(|_| moved.dot(self.up) > 0.0) {
            let away = normal.reject_from_normalized(self.up);
            let back = away * (moved.dot(self.up) * normal.dot(self.up) / away.length_squared());
            let mut grounded = start.clone();
            grounded.drift(moved.reject_from_normalized(self.up) + back);
            self.pose = grounded.pose;
        }

        let is_riser = |hit: &CastHit| {
            !self.footwork.can_stand(to_vector(&hit.normal), self.up) && !is_loose(hit.handle)
        };
        if self.met[first_new..].iter().any(is_riser)
            && let Some((climber, tread)) = start.climbed(level, &ground)
            && (tread.handle == ground.handle || !is_loose(tread.handle))
            && (climber.pose.translation - self.pose.translation).dot(level) > 0.0
        {
            // It has still run into what it now steps onto.
            self.pose = climber.pose;
            self.met.extend_from_slice(&climber.met[first_new..]);
            return (level, Some(tread));
        }
        (level, self.set_down(self.footwork.step_height, &is_loose))
    }

    /// The same move with a step up, and the stair that it ends on. `None` unless that is low enough over `ground`.
    fn climbed(mut self, level: Vector, ground: &CastHit) -> Option<(Self, CastHit)> {
        let height = self.footwork.step_height;
        self.drift(self.up * height);
        self.drift(level);
        let stair = self.set_down(height, |_| false)?;
        // A round foot would get over edges that are higher than it was lifted.
        (to_vector(&(stair.point - ground.point)).dot(self.up) <= height + HOVER_TOLERANCE)
            .then_some((self, stair))
    }

    /// Lowers it onto ground that is within `reach` metres, and returns that. With none there, it stays where it is.
    fn set_down(&mut self, reach: f32, is_loose: impl Fn(Handle) -> bool) -> Option<CastHit> {
        let options = ShapeCastOptions {
            max_time_of_impact: reach + GROUND_GAP,
            target_distance: self.radius + OFFSET,
            stop_at_penetration: false,
            ..Default::default()
        };
        let before = self.pose;
        let drop = self.queries.cast_shape(&self.pose, -self.up, self.shape, options);
        if let Some((collider, hit)) = drop {
            let drop = hit.time_of_impact - HOVER;
            // Hovering over the edge of a chair that it shoves would lift it a little in each step, up to the seat.
            let climbs = drop < 0.0
                && is_loose(Handle::of(&self.queries.colliders[collider]))
                && !self.footwork.can_stand(hit.normal1, self.up);
            if drop.abs() > HOVER_TOLERANCE && !climbs {
                self.pose.translation -= self.up * drop;
            }
        }
        self.ground(&is_loose).or_else(|| {
            self.pose = before;
            self.ground(&is_loose)
        })
    }

    /// Moves by `travel`, and slides along what is in the way.
    pub(crate) fn drift(&mut self, travel: Vector) {
        if travel.length() < MIN_MOVE {
            return;
        }
        let controller = KinematicCharacterController {
            up: self.up,
            offset: CharacterLength::Absolute(self.radius + OFFSET),
            max_slope_climb_angle: self.footwork.max_slope,
            min_slope_slide_angle: self.footwork.max_slope,
            snap_to_ground: None,
            ..Default::default()
        };
        // The length of a step matters only to kinematic bodies, and the controller is shown none.
        let moved = controller.move_shape(0.0, &self.queries, self.shape, &self.pose, travel, |collision| {
            let hit = hit_on(
                &self.queries.colliders[collision.handle],
                collision.hit.witness1,
                collision.hit.normal1,
            );
            self.met.push(CastHit { distance: collision.translation_applied.length(), ..hit });
        });
        self.pose.translation += moved.translation;
    }

    /// Calls `visit` for each convex part within `reach` metres, with the point on it, its normal and the gap.
    fn for_each_patch(&self, reach: f32, mut visit: impl FnMut(&Collider, Vector, Vector, f32)) {
        let reach = self.radius + reach;
        let around = self.shape.compute_aabb(&self.pose).loosened(reach);
        for (_, collider) in self.queries.intersect_aabb_conservative(around) {
            let mut touch = |pose: &glam::Pose, part: &dyn Shape| {
                if let Ok(Some(contact)) = query::contact(pose, part, &self.pose, self.shape, reach) {
                    visit(collider, contact.point1, contact.normal1, contact.dist - self.radius);
                }
            };
            let Some(composite) = collider.shape().as_composite_shape() else {
                touch(collider.position(), collider.shape());
                continue;
            };
            let local = self.shape.compute_aabb(&collider.position().inv_mul(&self.pose)).loosened(reach);
            for index in composite.bvh().intersect_aabb(&local) {
                composite.map_part_at(index, &mut |offset, part, _| {
                    touch(&(*collider.position() * offset.copied().unwrap_or_default()), part);
                });
            }
        }
    }

    /// The move that gives it back its offset from what has come too near, but for what `is_light`.
    pub(crate) fn way_out(&self, is_light: impl Fn(Handle) -> bool) -> Vector {
        let mut way = Vector::ZERO;
        self.for_each_patch(OFFSET / 2.0, |collider, _, normal, gap| {
            // What it stands on lifts it, however light.
            if !is_light(Handle::of(collider)) || self.footwork.can_stand(normal, self.up) {
                way += normal * (OFFSET - gap - way.dot(normal)).max(0.0);
            }
        });
        way
    }

    /// The most level thing that it stands on.
    fn ground(&self, is_loose: impl Fn(Handle) -> bool) -> Option<CastHit> {
        let mut ground: Option<CastHit> = None;
        self.for_each_patch(GROUND_GAP, |collider, point, mut normal, _| {
            // A round foot meets the edge of a stair at any angle, so what counts is the tread behind the edge.
            // An edge that it shoves before it is no stair, and would carry it through the air.
            let is_edge = normal.dot(self.up) > MIN_FOOTHOLD && !self.footwork.can_stand(normal, self.up);
            if is_edge && !is_loose(Handle::of(collider)) {
                let inward = -normal.reject_from_normalized(self.up).normalize_or_zero();
                let ray = Ray::new(point + (inward + self.up) * PAST_EDGE, -self.up);
                let tread = collider.shape().cast_ray_and_get_normal(
                    collider.position(),
                    &ray,
                    2.0 * PAST_EDGE,
                    true,
                );
                normal = tread.map_or(normal, |tread| tread.normal);
            }
            let is_more_level =
                ground.is_none_or(|other| to_vector(&other.normal).dot(self.up) < normal.dot(self.up));
            if self.footwork.can_stand(normal, self.up) && is_more_level {
                ground = Some(hit_on(collider, point, normal));
            }
        });
        ground
    }
}

fn hit_on(collider: &Collider, point: Vector, normal: Vector) -> CastHit {
    let (point, normal) = (from_vector(point), from_vector(normal));
    CastHit { handle: Handle::of(collider), part: None, distance: 0.0, point, normal }
}
