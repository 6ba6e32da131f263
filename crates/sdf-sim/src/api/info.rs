//! What a world tells of the things in it.

use sdf_core::{AssetId, BodyId, PhysicsMode, PhysicsStatus, PieceId, Pose, PropId, Vec3};
use serde::Serialize;

use super::convention::{Conversion, Convert};
use super::cosmetic_event::PieceSource;
use super::defs::PropBody;
use super::object::Object;

/// A prop as it is now.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PropInfo {
    /// The host's name for it.
    pub id: PropId,
    /// What it was placed from.
    pub asset: AssetId,
    /// Each reset starts a new one.
    #[doc(alias = "generation")]
    pub life: u32,
    /// Whether it is broken or lost.
    pub destroyed: bool,
    /// Health left; 0 once destroyed.
    pub health: f32,
    /// The worst damage stage reached, by rank.
    pub stage: Option<u32>,
    /// Of its pivot.
    pub pose: Pose,
    /// Along its own axes.
    pub scale: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// Whether it costs a step nothing.
    pub asleep: bool,
    /// Whether it is kept still because something that it touched is unloaded.
    pub held: bool,
    /// Whether it is a structure, which loses pieces long before it is destroyed.
    pub structure: bool,
    /// Whether it has lost no piece, and so can be drawn as its intact mesh.
    pub intact: bool,
    /// What moves it.
    pub body: PropBody,
    /// The profile's mode with the prop's override applied.
    pub physics_mode: PhysicsMode,
    /// What applying that mode did.
    pub physics_status: PhysicsStatus,
    /// How many bodies its last destruction woke.
    pub last_support_wake_count: u32,
    /// The drop of its last damaging landing; 0 before one.
    pub last_fall_height_cm: f32,
    /// The damage of that landing.
    pub last_fall_damage: f32,
    /// Of the whole prop, in kg.
    pub mass: f32,
    /// The body that carries it, as its `parent` or since `PickUp`.
    pub carrier: Option<BodyId>,
}

/// What a piece is doing.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PieceState {
    /// It is debris or in a chunk, and simulates.
    Moving,
    /// It is debris or in a chunk, and has come to rest.
    Settled,
    /// It still stands as a part of its prop, and is gameplay state.
    Attached,
}

/// A piece as it is now.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PieceInfo {
    /// Which one.
    pub id: PieceId,
    /// Where its mesh and hulls are.
    pub source: PieceSource,
    /// Of its centre of mass. Draw its mesh here.
    pub pose: Pose,
    /// Of its mesh and hulls.
    pub scale: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// In kg.
    pub mass: f32,
    /// What it is doing.
    pub state: PieceState,
    /// What [`World::drain_moved`](crate::World::drain_moved) names when it moves: its prop, its section, or itself once loose.
    pub carrier: Object,
    /// Where it sits on that, along the carrier's axes, in metres.
    pub offset: Vec3,
}

/// Where to draw one of the pieces of a [`MergedMesh`](crate::MergedMesh).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PiecePose {
    /// Of its centre of mass.
    pub pose: Pose,
    /// Zero if the piece is not to be seen.
    pub scale: Vec3,
}

/// All that there is to draw of a prop, besides its intact mesh.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PiecePoses {
    /// The asset whose [`merged_mesh`](crate::AssetData::merged_mesh) they pose. It is the prop's, or one cut from that.
    pub asset: AssetId,
    /// One for each of that asset's pieces, of both levels.
    pub poses: Vec<PiecePose>,
    /// Those with no place in that mesh, to draw one by one: chips, shards, scatter and the pieces of earlier lives.
    pub others: Vec<PieceInfo>,
}

/// What one bond, anchor or joint of a structure carries.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BondLoad {
    /// The two pieces. An anchor has its one piece twice.
    pub pieces: [u32; 2],
    /// The prop that the second piece belongs to, if this is a joint with another structure.
    pub other: Option<PropId>,
    /// In the prop's space, at its scale.
    pub centre: Vec3,
    /// On the first piece, in N, along the prop's axes.
    pub force: Vec3,
    /// On the first piece, about `centre`, in N·m.
    pub moment: Vec3,
    /// From 1 when whole towards 0 as hits wear it.
    pub integrity: f32,
    /// The load as a share of what the bond bears. Above 1 it breaks.
    pub utilisation: f32,
}

/// One edge of something that collides.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// In the world.
    pub ends: [Vec3; 2],
    /// Whose it is.
    pub object: Object,
    /// RGB. Gameplay is green while it moves, blue asleep and grey when fixed; debris is orange, or brown once frozen.
    /// A bond goes from green through yellow to red as its load nears what it bears.
    pub colour: [u8; 3],
}

impl Convert for PropInfo {
    fn convert_by(&mut self, by: Conversion) {
        self.pose.convert_by(by);
        (self.scale, self.velocity) = (by.scale(self.scale), by.vector(self.velocity));
    }
}

impl Convert for PieceInfo {
    fn convert_by(&mut self, by: Conversion) {
        self.pose.convert_by(by);
        self.offset = by.vector(self.offset);
        (self.scale, self.velocity) = (by.scale(self.scale), by.vector(self.velocity));
    }
}

impl Convert for PiecePoses {
    fn convert_by(&mut self, by: Conversion) {
        for PiecePose { pose, scale } in &mut self.poses {
            pose.convert_by(by);
            *scale = by.scale(*scale);
        }
        self.others.convert_by(by);
    }
}

impl Convert for BondLoad {
    fn convert_by(&mut self, by: Conversion) {
        by.vectors([&mut self.centre, &mut self.force]);
        self.moment = by.spin(self.moment).map(|part| by.area(part));
    }
}

impl Convert for DebugLine {
    fn convert_by(&mut self, by: Conversion) {
        by.vectors(&mut self.ends);
    }
}
