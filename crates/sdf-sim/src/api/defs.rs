//! Definitions of the things that a host puts in a world. Each starts from defaults.

use sdf_core::{AssetId, BodyId, Bounds, Layers, Pose, PropId, Rotation, Vec3};
use serde::{Deserialize, Serialize};

use super::convention::{Conversion, Convert};
use super::shapes::ShapeDef;

/// What moves a prop.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PropBody {
    /// Nothing.
    #[default]
    Fixed,
    /// The world's physics.
    Dynamic,
    /// The host, by [`Command::MoveProp`](crate::Command::MoveProp) or through a parent body.
    Host,
}

/// One prop's exception to its profile's physics mode.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PhysicsOverride {
    /// No exception.
    #[default]
    UseProfile,
    /// It does not simulate.
    ForceStatic,
    /// It simulates.
    ForceSimulated,
}

/// A prop to spawn.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PropDef {
    /// What [`World::add_asset`](crate::World::add_asset) returned.
    pub asset: AssetId,
    /// Where its pivot is placed, in metres. A reset brings a simulated prop back here.
    #[serde(default)]
    pub position: Vec3,
    /// How it is turned.
    #[serde(default)]
    pub rotation: Rotation,
    /// Along its own axes, each from 0.001 to 1,000 in size. A negative factor mirrors it.
    #[serde(default = "unscaled")]
    pub scale: Vec3,
    /// The body that it arrives with, before its physics mode is applied.
    #[serde(default)]
    pub body: PropBody,
    /// Its exception to the profile's physics mode.
    #[serde(default)]
    pub physics: PhysicsOverride,
    /// A pawn or kinematic body that carries it. It then cannot simulate.
    pub parent: Option<BodyId>,
    /// Whether it is one of several props that form a single object. It then cannot simulate.
    #[serde(default)]
    pub composite: bool,
    /// What it collides with, and which probes find it. Its debris has the same.
    #[serde(default)]
    pub layers: Layers,
    /// The host's name for props that are reset together.
    pub group: Option<u64>,
    /// Where its loot appears, in metres in its own space. Default: its pivot.
    #[serde(default)]
    pub loot_point: Vec3,
    /// The host's names for the things that loot mode `reveal_existing_actor` reveals.
    #[serde(default)]
    pub reveal: Vec<u64>,
    /// Boxes in the world that anchor the pieces of a structure whose centres they hold, besides those on the level.
    #[serde(default)]
    pub anchors: Vec<Bounds>,
    /// Whether it keeps apart from the structures that it touches. It then neither joins them nor falls with them.
    #[serde(default)]
    pub standalone: bool,
    /// The velocity that it starts with, in m/s. It must simulate to have one.
    #[serde(default)]
    pub velocity: Vec3,
    /// The spin that it starts with, in rad/s. It must simulate to have one.
    #[serde(default)]
    pub spin: Vec3,
    /// Who answers for what it does next, such as the player who threw it.
    pub instigator: Option<u64>,
}

fn unscaled() -> Vec3 {
    Vec3::repeat(1.0)
}

/// What a host body is.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BodyKind {
    /// A character that the host moves. It pushes things only as hard as [`BodyDef::pawn_push`] allows. Landing on one does no fall damage.
    Pawn,
    /// A platform or door that the host moves.
    Kinematic,
    /// An object that the world simulates.
    Dynamic {
        /// In kg.
        mass: f32,
    },
}

/// A body of the host's that cannot break.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BodyDef {
    /// What it is.
    pub kind: BodyKind,
    /// What collides.
    pub shape: ShapeDef,
    /// In metres.
    #[serde(default)]
    pub position: Vec3,
    /// How it is turned.
    #[serde(default)]
    pub rotation: Rotation,
    /// The prop that it is a fitting of. That prop neither lands on it nor counts it as woken.
    pub owner: Option<PropId>,
    /// What it collides with, and which probes find it.
    #[serde(default)]
    pub layers: Layers,
    /// The velocity that a dynamic body starts with, in m/s.
    #[serde(default)]
    pub velocity: Vec3,
    /// Who answers for what it runs into. Default: its own id.
    pub instigator: Option<u64>,
    /// What a pawn weighs, in kg. Default 80.
    #[serde(default = "adult_mass")]
    pub pawn_mass: f32,
    /// The most force that a pawn keeps up on a thing in its way, in N. Default: 12.5 for each kg of `pawn_mass`, which
    /// slides up to 1.8 times that mass over a level floor.
    pub pawn_push: Option<f32>,
    /// The highest stair that a pawn takes as it moves and slides, in metres. Default: a sixth of its height.
    pub pawn_step_height: Option<f32>,
    /// The steepest slope that a pawn climbs as it moves and slides, from 0 to 89. Default 45.
    #[serde(default = "steepest_walk")]
    pub pawn_max_slope_degrees: f32,
}

fn steepest_walk() -> f32 {
    45.0
}

fn adult_mass() -> f32 {
    80.0
}

/// A fixed shape of the level.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "StaticShape")]
pub struct LevelDef {
    /// What collides.
    pub shape: ShapeDef,
    /// In metres.
    #[serde(default)]
    pub position: Vec3,
    /// How it is turned.
    #[serde(default)]
    pub rotation: Rotation,
    /// What it collides with, and which probes find it.
    #[serde(default)]
    pub layers: Layers,
}

macro_rules! placeable {
    ($($def:ty),*) => {$(
        impl $def {
            /// Places it at a pose, or at a position with no rotation.
            #[must_use]
            pub fn at(mut self, pose: impl Into<Pose>) -> Self {
                let pose = pose.into();
                (self.position, self.rotation) = (pose.translation.vector, pose.rotation);
                self
            }

            /// Sets its layers.
            #[must_use]
            pub fn layers(self, layers: Layers) -> Self {
                Self { layers, ..self }
            }

            pub(crate) fn pose(&self) -> sdf_core::Result<Pose> {
                sdf_core::check::pose(&self.position, &self.rotation)
            }
        }
    )*};
}

placeable!(PropDef, BodyDef, LevelDef);

impl PropDef {
    /// A fixed prop at the origin that follows its profile.
    pub fn new(asset: AssetId) -> Self {
        Self {
            asset,
            position: Vec3::zeros(),
            rotation: Rotation::identity(),
            scale: unscaled(),
            body: PropBody::Fixed,
            physics: PhysicsOverride::UseProfile,
            parent: None,
            composite: false,
            layers: Layers::default(),
            group: None,
            loot_point: Vec3::zeros(),
            reveal: Vec::new(),
            anchors: Vec::new(),
            standalone: false,
            velocity: Vec3::zeros(),
            spin: Vec3::zeros(),
            instigator: None,
        }
    }

    /// Sets the scale.
    #[must_use]
    pub fn scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// Sets the body that it arrives with.
    #[must_use]
    pub fn body(self, body: PropBody) -> Self {
        Self { body, ..self }
    }

    /// Sets its exception to the profile's physics mode.
    #[must_use]
    pub fn physics(self, physics: PhysicsOverride) -> Self {
        Self { physics, ..self }
    }

    /// Sets the body that carries it.
    #[must_use]
    pub fn parent(self, parent: BodyId) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Sets the velocity that it starts with, in m/s.
    #[must_use]
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets the group that it is reset with.
    #[must_use]
    pub fn group(self, group: u64) -> Self {
        Self { group: Some(group), ..self }
    }
}

impl BodyDef {
    /// A body at the origin.
    pub fn new(kind: BodyKind, shape: ShapeDef) -> Self {
        Self {
            kind,
            shape,
            position: Vec3::zeros(),
            rotation: Rotation::identity(),
            owner: None,
            layers: Layers::default(),
            velocity: Vec3::zeros(),
            instigator: None,
            pawn_mass: adult_mass(),
            pawn_push: None,
            pawn_step_height: None,
            pawn_max_slope_degrees: steepest_walk(),
        }
    }
}

impl LevelDef {
    /// A shape at the origin.
    pub fn new(shape: ShapeDef) -> Self {
        Self { shape, position: Vec3::zeros(), rotation: Rotation::identity(), layers: Layers::default() }
    }
}

impl Convert for PropDef {
    fn convert_by(&mut self, by: Conversion) {
        by.vectors([&mut self.position, &mut self.loot_point, &mut self.velocity]);
        self.spin = by.spin(self.spin);
        self.rotation.convert_by(by);
        self.scale = by.scale(self.scale);
        self.anchors.convert_by(by);
    }
}

impl Convert for BodyDef {
    fn convert_by(&mut self, by: Conversion) {
        by.vectors([&mut self.position, &mut self.velocity]);
        // A force has one length in its unit, as an impulse has.
        by.lengths(self.pawn_push.iter_mut().chain(&mut self.pawn_step_height));
        self.rotation.convert_by(by);
        self.shape.convert_by(by);
    }
}

impl Convert for LevelDef {
    fn convert_by(&mut self, by: Conversion) {
        self.position = by.vector(self.position);
        self.rotation.convert_by(by);
        self.shape.convert_by(by);
    }
}
