//! The space that an attack or a query reaches into, and what it finds there.

use sdf_core::{HitOutcome, Pose, Rotation, Vec3};
use serde::{Deserialize, Serialize};

use super::convention::{Conversion, Convert};
use super::object::Object;
use super::shapes::ShapeDef;

/// A ray, a swept shape or a blast, with what it may find.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "Query")]
pub struct Probe {
    /// Where it reaches.
    pub reach: Reach,
    /// It finds, and is blocked by, only things on these layers. Default: all.
    #[serde(default = "all_layers")]
    pub layers: u32,
    /// Things that it passes through, such as the attacker.
    #[serde(default)]
    pub ignore: Vec<Object>,
    /// A ray goes through props until it has crossed this thickness of them, in metres. Its strength falls evenly to
    /// nothing on the way. Default 0.
    #[serde(default)]
    pub pierce: f32,
}

fn all_layers() -> u32 {
    u32::MAX
}

/// Where a probe reaches. Lengths are in metres.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[doc(alias = "QueryShape")]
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
    /// Everything that a moving shape touches. Nothing stops it, but walls shelter props from its attack.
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
    /// Several rays from one point, such as a shotgun's pellets. Each is a hit of its own.
    Rays {
        /// Where they start.
        origin: Vec3,
        /// One for each, of any length.
        directions: Vec<Vec3>,
        /// How far each goes.
        length: f32,
    },
}

/// An explosion. Its strength is 1 out to `inner_radius`, and falls evenly to 0 at `radius`.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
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
    /// The impulse that an attack gives each simulating prop and body at full strength, in N·s. At the default of 0,
    /// the hit's power throws each by its mass.
    #[serde(default)]
    pub push: f32,
}

impl Blast {
    /// A blast that fades from its centre and passes through walls.
    pub fn new(centre: Vec3, radius: f32) -> Self {
        Self { centre, radius, inner_radius: 0.0, occlusion: false, push: 0.0 }
    }

    /// Sets the radius of full strength, in metres.
    #[must_use]
    pub fn inner_radius(self, inner_radius: f32) -> Self {
        Self { inner_radius, ..self }
    }

    /// Sets whether things shelter what is behind them.
    #[must_use]
    pub fn occlusion(self, occlusion: bool) -> Self {
        Self { occlusion, ..self }
    }

    /// Sets the impulse at full strength, in N·s.
    #[must_use]
    pub fn push(self, push: f32) -> Self {
        Self { push, ..self }
    }

    /// How strong it is `distance` metres from its centre, within its radius.
    pub(crate) fn strength(&self, distance: f32) -> f32 {
        if distance > self.inner_radius {
            1.0 - (distance - self.inner_radius) / (self.radius - self.inner_radius)
        } else {
            1.0
        }
    }
}

/// One thing that a probe found.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "QueryHit")]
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
    /// 1, or less in the fading part of a blast and beyond what a ray has pierced.
    pub strength: f32,
}

/// One thing that an attack touched, and what came of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reached {
    /// What and where.
    pub touch: Touch,
    /// What the blow did to a prop. For the level or a body it is `None`, unless that was sheltered.
    pub outcome: Option<HitOutcome>,
}

impl From<Reach> for Probe {
    fn from(reach: Reach) -> Self {
        Self { reach, layers: all_layers(), ignore: Vec::new(), pierce: 0.0 }
    }
}

impl Probe {
    /// The first thing within `length` metres of `origin`, along `direction`.
    pub fn ray(origin: Vec3, direction: Vec3, length: f32) -> Self {
        Reach::Ray { origin, direction, length }.into()
    }

    /// The first thing within `length` metres of `origin`, along each of `directions`.
    pub fn rays(origin: Vec3, directions: impl Into<Vec<Vec3>>, length: f32) -> Self {
        Reach::Rays { origin, directions: directions.into(), length }.into()
    }

    /// Everything that a shape touches between two poses or positions.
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

    /// Everything within a blast's radius.
    pub fn blast(blast: Blast) -> Self {
        Reach::Blast(blast).into()
    }

    /// Sets the layers that it finds things on, a bit each.
    #[must_use]
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Sets the thickness of props that a ray goes through, in metres.
    #[must_use]
    pub fn pierce(self, pierce: f32) -> Self {
        Self { pierce, ..self }
    }

    /// Adds a thing to pass through.
    #[must_use]
    pub fn ignore(mut self, object: Object) -> Self {
        self.ignore.push(object);
        self
    }
}

impl Convert for Probe {
    fn convert_by(&mut self, by: Conversion) {
        self.pierce = by.length(self.pierce);
        match &mut self.reach {
            Reach::Rays { origin, directions, length } => {
                (*origin, *length) = (by.vector(*origin), by.length(*length));
                by.directions(directions);
            }
            Reach::Ray { origin, direction, length } => {
                (*origin, *direction, *length) =
                    (by.vector(*origin), by.direction(*direction), by.length(*length));
            }
            Reach::Sweep { shape, from, to, rotation, end_rotation } => {
                shape.convert_by(by);
                by.vectors([from].into_iter().chain(to));
                rotation.convert_by(by);
                end_rotation.convert_by(by);
            }
            Reach::Blast(Blast { centre, radius, inner_radius, push, occlusion: _ }) => {
                by.vectors([centre]);
                by.lengths([radius, inner_radius, push]);
            }
        }
    }
}

impl Convert for Touch {
    fn convert_by(&mut self, by: Conversion) {
        (self.point, self.distance) = (by.vector(self.point), by.length(self.distance));
        by.directions([&mut self.normal, &mut self.direction]);
    }
}

impl Convert for Reached {
    fn convert_by(&mut self, by: Conversion) {
        self.touch.convert_by(by);
    }
}
