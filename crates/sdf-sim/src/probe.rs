//! The space that an attack or a query reaches into, and what it finds there.

use sdf_core::{Error, MAX_COORDINATE, Pose, Result, Rotation, Vec3, check};
use sdf_physics::{Handle, Meeting, Shape, Space};
use serde::{Deserialize, Serialize};

use crate::outbox::blend;
use crate::{Object, ShapeDef};

/// A turning shape is swept in straight steps: enough that it leaves no gap wider than itself, up to this many.
const MAX_SWING_STEPS: f32 = 64.0;
/// A blast's line of sight starts and ends this far short, in metres, so that the surfaces there do not block it.
const SIGHT_SLACK: f32 = 0.01;

/// A ray, a swept shape or a blast, with what it may find.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Probe {
    /// Where it reaches.
    pub reach: Reach,
    /// It finds, and is blocked by, only things on these layers. Default: all.
    #[serde(default = "all_layers")]
    pub layers: u32,
    /// Things that it passes through, such as the attacker.
    #[serde(default)]
    pub ignore: Vec<Object>,
}

fn all_layers() -> u32 {
    u32::MAX
}

/// Where a probe reaches. Lengths are in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reach {
    /// The first thing along a line.
    Ray {
        /// Where it starts.
        origin: Vec3,
        /// Of any length.
        direction: Vec3,
        /// How far it goes.
        length: f32,
    },
    /// Everything that a moving shape touches. Nothing stops it.
    Sweep {
        /// What moves.
        shape: ShapeDef,
        /// Where it starts.
        from: Vec3,
        /// Where it ends; the same place if absent, which makes it an overlap.
        to: Option<Vec3>,
        /// How it is turned at the start.
        #[serde(default)]
        rotation: Rotation,
        /// How it is turned at the end; the same way if absent.
        end_rotation: Option<Rotation>,
    },
    /// Everything near a point.
    Blast(Blast),
}

/// An explosion. Its strength is 1 out to `inner_radius`, and falls evenly to 0 at `radius`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blast {
    /// In the world.
    pub centre: Vec3,
    /// To the nearest point of a thing, in metres.
    pub radius: f32,
    /// In metres. Default 0.
    #[serde(default)]
    pub inner_radius: f32,
    /// Whether the level, props and bodies other than pawns shelter what is behind them. Default off.
    #[serde(default)]
    pub occlusion: bool,
    /// The impulse that an attack gives each simulating prop and body at full strength, in N·s. Default 0.
    #[serde(default)]
    pub push: f32,
}

impl Blast {
    /// A blast that fades from its centre, passes through walls and pushes only debris.
    pub fn new(centre: Vec3, radius: f32) -> Self {
        Self { centre, radius, inner_radius: 0.0, occlusion: false, push: 0.0 }
    }
}

/// One thing that a probe found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// What it is.
    pub object: Object,
    /// The index of the standing piece, if a ray or a sweep met a broken prop.
    pub part: Option<u32>,
    /// On the thing, in the world.
    pub point: Vec3,
    /// Out of the thing there, or back towards a blast; zero if a ray started inside.
    pub normal: Vec3,
    /// The way the probe travelled there: of unit length, or zero.
    pub direction: Vec3,
    /// How far it had come, in metres.
    pub distance: f32,
    /// 1, or less in the fading part of a blast.
    pub strength: f32,
}

impl From<Reach> for Probe {
    fn from(reach: Reach) -> Self {
        Self { reach, layers: all_layers(), ignore: Vec::new() }
    }
}

impl Probe {
    /// [`Reach::Ray`].
    pub fn ray(origin: Vec3, direction: Vec3, length: f32) -> Self {
        Reach::Ray { origin, direction, length }.into()
    }

    /// [`Reach::Sweep`], between two poses or positions.
    pub fn sweep(shape: ShapeDef, from: impl Into<Pose>, to: impl Into<Pose>) -> Self {
        let (from, to) = (from.into(), to.into());
        Reach::Sweep {
            shape,
            from: from.translation.vector,
            to: Some(to.translation.vector),
            rotation: from.rotation,
            end_rotation: Some(to.rotation),
        }
        .into()
    }

    /// Everything that a shape overlaps.
    pub fn overlap(shape: ShapeDef, at: impl Into<Pose>) -> Self {
        let at = at.into();
        Self::sweep(shape, at, at)
    }

    /// [`Reach::Blast`].
    pub fn blast(blast: Blast) -> Self {
        Reach::Blast(blast).into()
    }

    /// Sets the layers.
    #[must_use]
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Adds a thing to pass through.
    #[must_use]
    pub fn ignore(mut self, object: Object) -> Self {
        self.ignore.push(object);
        self
    }

    /// The `wanted` things in reach, nearest first and each once. `shelters` says what can block a blast.
    pub(crate) fn touches(
        &self,
        space: &Space<Object>,
        wanted: impl Fn(Object) -> bool,
        shelters: impl Fn(Object) -> bool,
    ) -> Result<Vec<Touch>> {
        let admits =
            |handle| space.layers(handle).on & self.layers != 0 && !self.ignore.contains(&space.tag(handle));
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

/// Of unit length, or zero.
pub(crate) fn unit(vector: Vec3) -> Vec3 {
    vector.try_normalize(1.0e-6).unwrap_or_default()
}

fn touch(space: &Space<Object>, met: Meeting, direction: Vec3) -> Touch {
    let Meeting { handle, part, distance, point, normal } = met;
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
            touches.push(touch(space, Meeting { distance, ..met }, unit(moved)));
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
                let fading = (distance - self.inner_radius) / (self.radius - self.inner_radius);
                let strength = if distance > self.inner_radius { 1.0 - fading } else { 1.0 };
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
