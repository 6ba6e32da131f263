//! Definitions of the things that a host puts in a world.

use std::convert::identity;
use std::mem::MaybeUninit;

use sdf_sim as sim;

use crate::enums::Choice;
use crate::memory::{Growing, fill, slice};
use crate::status::{Fault, Result};
use crate::{
    AssetId, BodyKind, Bool, Bounds, Layers, List, Optional, PhysicsOverride, PropBody, Rotation, ShapeKind,
    Status, Triangle, Vec2, Vec3,
};

/// The shape of a part of the level, a host body or a sweep, centred on its origin. Start from zeroes.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub kind: MaybeUninit<ShapeKind>,
    /// A box's full sizes.
    pub size: Vec3,
    pub radius: f32,
    /// A capsule's, from tip to tip.
    pub height: f32,
    pub points: List<Vec3>,
    pub triangles: List<Triangle>,
    /// Row after row. A row runs along X, and the rows follow each other along the other level axis.
    pub heights: List<f32>,
    /// A heightfield's full size along a row, and across the rows.
    pub extent: Vec2,
    /// The heights in one row.
    pub columns: u32,
    pub reserved: u32,
}

impl Default for Shape {
    fn default() -> Self {
        // SAFETY: zeroes are a box of no size, and empty lists.
        unsafe { std::mem::zeroed() }
    }
}

impl Shape {
    pub(crate) unsafe fn read(&self) -> Result<sim::ShapeDef> {
        let points = || self.points.read("shape.points", Into::into);
        Ok(match ShapeKind::read("shape.kind", self.kind)? {
            ShapeKind::Box => sim::ShapeDef::Box(self.size.into()),
            ShapeKind::Ball => sim::ShapeDef::Ball(self.radius),
            ShapeKind::Capsule => sim::ShapeDef::Capsule { radius: self.radius, height: self.height },
            ShapeKind::Hull => sim::ShapeDef::Hull(points()?),
            ShapeKind::Mesh => sim::ShapeDef::Mesh {
                points: points()?,
                triangles: self.triangles.read("shape.triangles", Into::into)?,
            },
            ShapeKind::Heightfield if self.columns == 0 => {
                return Err(Fault::new(Status::Value, "shape.columns: must be two or more"));
            }
            ShapeKind::Heightfield => {
                let heights = slice("shape.heights", self.heights.data, self.heights.count)?;
                let heights = heights.chunks(self.columns as usize).map(Vec::from).collect();
                sim::ShapeDef::Heightfield { heights, size: self.extent.into() }
            }
        })
    }
}

/// A prop to spawn.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PropDef {
    pub struct_size: u32,
    /// The body that it arrives with, before its physics mode is applied. Default: fixed.
    pub body: MaybeUninit<PropBody>,
    /// What `sdf_add_asset` gave.
    pub asset: AssetId,
    /// Of its pivot. A reset brings a simulated prop back here.
    pub position: Vec3,
    pub rotation: Rotation,
    /// Along its own axes, each from 0.001 to 1,000 in size. A negative factor mirrors it.
    pub scale: Vec3,
    pub physics: MaybeUninit<PhysicsOverride>,
    /// Whether it is one of several props that form a single object. It then cannot simulate.
    pub composite: Bool,
    /// A pawn or kinematic body that carries it. It then cannot simulate.
    pub parent: Optional<u64>,
    /// The host's name for props that are reset together.
    pub group: Optional<u64>,
    /// Its debris has the same.
    pub layers: Layers,
    /// Where its loot appears, in its own space.
    pub loot_point: Vec3,
    /// The host's names for the things that its loot reveals.
    pub reveal: List<u64>,
    /// Boxes in the world that anchor the pieces of a structure whose centres they hold.
    pub anchors: List<Bounds>,
    /// What it starts with. It must simulate to have one.
    pub velocity: Vec3,
    /// Likewise, in rad/s.
    pub spin: Vec3,
    /// Who answers for what it does next, such as the player who threw it.
    pub instigator: Optional<u64>,
    /// Whether it keeps apart from the structures that it touches. It then neither joins them nor falls with them.
    pub standalone: Bool,
}

impl Growing for PropDef {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, velocity);
}

impl PropDef {
    pub(crate) fn new(asset: AssetId) -> Self {
        let def = sim::PropDef::new(sim::AssetId(asset));
        Self {
            struct_size: 0,
            body: MaybeUninit::new(def.body.into()),
            asset,
            position: def.position.into(),
            rotation: def.rotation.into(),
            scale: def.scale.into(),
            physics: MaybeUninit::new(def.physics.into()),
            composite: def.composite.into(),
            parent: Optional::default(),
            group: Optional::default(),
            layers: def.layers.into(),
            loot_point: def.loot_point.into(),
            reveal: List::default(),
            anchors: List::default(),
            velocity: def.velocity.into(),
            spin: def.spin.into(),
            instigator: Optional::default(),
            standalone: def.standalone.into(),
        }
    }

    pub(crate) unsafe fn read(&self) -> Result<sim::PropDef> {
        let mut def = sim::PropDef::new(sim::AssetId(self.asset));
        (def.position, def.rotation, def.scale) =
            (self.position.into(), self.rotation.into(), self.scale.into());
        def.body = PropBody::read("body", self.body)?;
        def.physics = PhysicsOverride::read("physics", self.physics)?;
        (def.parent, def.group) = (self.parent.read().map(sim::BodyId), self.group.read());
        (def.composite, def.layers, def.loot_point) =
            (self.composite.get(), self.layers.into(), self.loot_point.into());
        (def.velocity, def.spin, def.instigator) =
            (self.velocity.into(), self.spin.into(), self.instigator.read());
        def.standalone = self.standalone.get();
        def.reveal = self.reveal.read("reveal", identity)?;
        def.anchors = self.anchors.read("anchors", Into::into)?;
        Ok(def)
    }
}

/// A prop at the origin that follows its profile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_init_prop_def(asset: AssetId, out: *mut PropDef) -> Status {
    fill(out, || Ok(PropDef::new(asset)))
}

/// A body of the host's that cannot break.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BodyDef {
    pub struct_size: u32,
    pub kind: MaybeUninit<BodyKind>,
    pub shape: Shape,
    pub position: Vec3,
    pub rotation: Rotation,
    /// Of a dynamic body, in kg. Default 1.
    pub mass: f32,
    /// The prop that it is a fitting of. That prop neither lands on it nor counts it as woken.
    pub owner: Optional<u64>,
    pub layers: Layers,
    /// What a dynamic body starts with.
    pub velocity: Vec3,
    /// Who answers for what it runs into. Default: its own id.
    pub instigator: Optional<u64>,
    /// What a pawn weighs, in kg. Default 80.
    pub pawn_mass: f32,
    /// The steepest slope that a pawn climbs as it moves and slides, from 0 to 89. Default 45.
    pub pawn_max_slope_degrees: f32,
    /// The most force that a pawn keeps up on a thing in its way. It is in kg times the unit of length per s². Default: 12.5 N for each kg of `pawn_mass`.
    pub pawn_push: Optional<f32>,
    /// The highest stair that a pawn takes as it moves and slides. Default: a sixth of its height.
    pub pawn_step_height: Optional<f32>,
}

impl Growing for BodyDef {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, instigator);
}

impl BodyDef {
    fn new(kind: MaybeUninit<BodyKind>) -> Self {
        let LevelDef { struct_size, shape, position, rotation, layers } = LevelDef::new();
        let pawn = sim::BodyDef::new(sim::BodyKind::Pawn, sim::ShapeDef::Ball(1.0));
        Self {
            struct_size,
            kind,
            shape,
            position,
            rotation,
            mass: 1.0,
            owner: Optional::default(),
            layers,
            velocity: Vec3::default(),
            instigator: Optional::default(),
            pawn_mass: pawn.pawn_mass,
            pawn_max_slope_degrees: pawn.pawn_max_slope_degrees,
            pawn_push: pawn.pawn_push.into(),
            pawn_step_height: pawn.pawn_step_height.into(),
        }
    }

    pub(crate) unsafe fn read(given: *const Self) -> Result<sim::BodyDef> {
        let given = Self::new(MaybeUninit::zeroed()).overlaid("def", given)?;
        let kind = match BodyKind::read("kind", given.kind)? {
            BodyKind::Pawn => sim::BodyKind::Pawn,
            BodyKind::Kinematic => sim::BodyKind::Kinematic,
            BodyKind::Dynamic => sim::BodyKind::Dynamic { mass: given.mass },
        };
        let mut def = sim::BodyDef::new(kind, given.shape.read()?).layers(given.layers.into());
        (def.position, def.rotation) = (given.position.into(), given.rotation.into());
        (def.owner, def.velocity) = (given.owner.read().map(sim::PropId), given.velocity.into());
        def.instigator = given.instigator.read();
        (def.pawn_mass, def.pawn_max_slope_degrees) = (given.pawn_mass, given.pawn_max_slope_degrees);
        (def.pawn_push, def.pawn_step_height) = (given.pawn_push.read(), given.pawn_step_height.read());
        Ok(def)
    }
}

/// A body at the origin. It still needs a shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_init_body_def(kind: MaybeUninit<BodyKind>, out: *mut BodyDef) -> Status {
    fill(out, || Ok(BodyDef::new(kind)))
}

/// A fixed shape of the level.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LevelDef {
    pub struct_size: u32,
    pub position: Vec3,
    pub rotation: Rotation,
    pub layers: Layers,
    pub shape: Shape,
}

impl Growing for LevelDef {}

impl LevelDef {
    fn new() -> Self {
        Self {
            struct_size: 0,
            position: Vec3::default(),
            rotation: sim::Rotation::identity().into(),
            layers: sim::Layers::default().into(),
            shape: Shape::default(),
        }
    }

    pub(crate) unsafe fn read(given: *const Self) -> Result<sim::LevelDef> {
        let given = Self::new().overlaid("def", given)?;
        let mut def = sim::LevelDef::new(given.shape.read()?).layers(given.layers.into());
        (def.position, def.rotation) = (given.position.into(), given.rotation.into());
        Ok(def)
    }
}

/// A box at the origin. It still needs a size, or another shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_init_level_def(out: *mut LevelDef) -> Status {
    fill(out, || Ok(LevelDef::new()))
}
