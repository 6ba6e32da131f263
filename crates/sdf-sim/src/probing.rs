//! Finds what a probe touches.

use sdf_core::{Error, MAX_COORDINATE, Pose, PropId, Result, Vec3, check};
use sdf_physics::{BodySpec, BodyState, Handle, CastHit, Motion, Role, Shape, Space, Surface};

use crate::vectors::{blend, unit};
use crate::{Blast, Object, Probe, Reach, Touch};

/// A turning shape is swept in straight steps: enough that it leaves no gap wider than itself, up to this many.
const MAX_SWING_STEPS: f32 = 64.0;
/// A blast's line of sight starts and ends this far short, in metres, so that the surfaces there do not block it.
const SIGHT_SLACK: f32 = 0.01;

impl Probe {
    /// The `wanted` things in reach, nearest first and each once. `shelters` says what can block a blast.
    pub(crate) fn touches(
        &self,
        space: &Space<Object>,
        wanted: impl Fn(Object) -> bool,
        shelters: impl Fn(Object) -> bool,
    ) -> Result<Vec<Touch>> {
        check::list("ignore", &self.ignore)?;
        let ignores = |object: Object| {
            self.ignore
                .iter()
                .any(|&ignored| ignored == object || Some(ignored) == object.prop().map(Object::Prop))
        };
        let admits = |handle| space.layers(handle).on & self.layers != 0 && !ignores(space.tag(handle));
        let finds = |handle| admits(handle) && wanted(space.tag(handle));
        let mut touches = match &self.reach {
            Reach::Ray { origin, direction, length } => {
                ray(space, origin, direction, *length, finds).map_err(|error| error.at("ray"))?
            }
            Reach::Sweep { shape, from, to, rotation, end_rotation } => {
                let ends = || {
                    Ok([
                        check::pose(from, rotation)?,
                        check::pose(&to.unwrap_or(*from), &end_rotation.unwrap_or(*rotation))?,
                    ])
                };
                ends()
                    .and_then(|ends| Ok(sweep(space, &shape.build()?, ends, finds)))
                    .map_err(|error: Error| error.at("sweep"))?
            }
            Reach::Blast(blast) => {
                let blocks = |handle| admits(handle) && shelters(space.tag(handle));
                blast.touches(space, finds, blocks).map_err(|error| error.at("blast"))?
            }
        };
        // The level's tiles, and a swing's steps, find one thing several times.
        touches.sort_by(|a, b| a.object.cmp(&b.object).then(a.distance.total_cmp(&b.distance)));
        touches.dedup_by_key(|touch| touch.object);
        touches.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        Ok(touches)
    }
}

impl Reach {
    /// Which of some numbered shapes it touches, and where, if nothing else were there.
    pub(crate) fn touches_among(
        &self,
        shapes: impl IntoIterator<Item = (u32, Shape, Pose)>,
    ) -> Vec<(u32, Touch)> {
        let mut space = Space::new(Role::Gameplay, &Vec3::zeros(), 1.0);
        for (number, shape, pose) in shapes {
            let spec = BodySpec::new(&shape, Motion::Fixed, BodyState::at(pose), Surface::default());
            space.add(Object::Prop(PropId(number.into())), &spec);
        }
        let touches = Probe::from(self.clone()).touches(&space, |_| true, |_| false).unwrap_or_default();
        touches.into_iter().filter_map(|touch| Some((touch.object.prop()?.0 as u32, touch))).collect()
    }
}

fn touch(space: &Space<Object>, met: CastHit, direction: Vec3) -> Touch {
    let CastHit { handle, part, distance, point, normal } = met;
    Touch { object: space.tag(handle), part, point, normal, direction, distance, strength: 1.0 }
}

fn ray(
    space: &Space<Object>,
    origin: &Vec3,
    direction: &Vec3,
    length: f32,
    finds: impl Fn(Handle) -> bool,
) -> Result<Vec<Touch>> {
    check::vector("origin", origin)?;
    check::vector("direction", direction)?;
    check::amount("length", length)?;
    let direction =
        direction.try_normalize(0.0).ok_or_else(|| Error::value("direction", "must not be zero"))?;
    Ok(Vec::from_iter(
        space.cast_ray(origin, &direction, length, finds).map(|met| touch(space, met, direction)),
    ))
}

fn sweep(
    space: &Space<Object>,
    shape: &Shape,
    [from, to]: [Pose; 2],
    finds: impl Fn(Handle) -> bool,
) -> Vec<Touch> {
    let bounds = shape.bounds(&Pose::identity());
    let arm = bounds.min.abs().sup(&bounds.max.abs()).norm();
    // Four times the sine of a quarter of the angle, which is nearly the angle.
    let (start, end) = (from.rotation.coords, to.rotation.coords);
    let angle = 2.0 * (start - end).norm().min((start + end).norm());
    let steps = (angle * arm / bounds.size().min().max(0.01)).ceil().clamp(1.0, MAX_SWING_STEPS);
    let travel = (to.translation.vector - from.translation.vector) / steps;
    let mut touches = Vec::new();
    for step in (0..steps as u32).map(|step| step as f32) {
        let [before, middle, after] = [0.0, 0.5, 1.0].map(|part| blend(&from, &to, (step + part) / steps));
        let pose = Pose::from_parts(before.translation, middle.rotation);
        for met in space.sweep(shape, &pose, &travel, 0.0, &finds) {
            let on_shape = middle.inverse_transform_point(&met.point.into());
            let moved = after * on_shape - before * on_shape;
            let distance = met.distance + step * (travel.norm() + angle * arm / steps);
            touches.push(touch(space, CastHit { distance, ..met }, unit(moved)));
        }
    }
    touches
}

impl Blast {
    pub(crate) fn touches(
        &self,
        space: &Space<Object>,
        finds: impl Fn(Handle) -> bool,
        blocks: impl Fn(Handle) -> bool,
    ) -> Result<Vec<Touch>> {
        check::vector("centre", &self.centre)?;
        check::within("radius", self.radius, 0.0..=MAX_COORDINATE)?;
        check::within("inner_radius", self.inner_radius, 0.0..=self.radius)?;
        check::amount("push", self.push)?;
        let mut touches = Vec::new();
        let bounds = sdf_core::Bounds { min: self.centre, max: self.centre }.grown(self.radius);
        space.for_each_near(&bounds, |handle| {
            if !finds(handle) {
                return;
            }
            let (point, middle) = (space.nearest_point(handle, &self.centre), space.bounds(handle).centre());
            let distance = (point - self.centre).norm();
            let seen = |target: Vec3| {
                self.sees(space, target, |other| space.tag(other) != space.tag(handle) && blocks(other))
            };
            if distance <= self.radius && (!self.occlusion || seen(point) || seen(middle)) {
                let direction = unit(if distance > SIGHT_SLACK { point } else { middle } - self.centre);
                let strength = self.strength(distance);
                touches.push(Touch {
                    object: space.tag(handle),
                    part: None,
                    point,
                    normal: -direction,
                    direction,
                    distance,
                    strength,
                });
            }
        });
        Ok(touches)
    }

    pub(crate) fn strength(&self, distance: f32) -> f32 {
        if distance > self.inner_radius {
            1.0 - (distance - self.inner_radius) / (self.radius - self.inner_radius)
        } else {
            1.0
        }
    }

    fn sees(&self, space: &Space<Object>, target: Vec3, blocks: impl Fn(Handle) -> bool) -> bool {
        let (direction, length) =
            (unit(target - self.centre), (target - self.centre).norm() - 2.0 * SIGHT_SLACK);
        let start = self.centre + direction * SIGHT_SLACK;
        // The barrel that blows up does not shelter anything from itself.
        let blocks = |handle| {
            blocks(handle)
                && (matches!(space.tag(handle), Object::Level(_))
                    || space.nearest_point(handle, &start) != start)
        };
        length <= 0.0 || space.cast_ray(&start, &direction, length, blocks).is_none()
    }
}
