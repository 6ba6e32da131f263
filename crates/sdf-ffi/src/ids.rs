//! Names for things in a world.

use std::mem::MaybeUninit;

use sdf_sim as sim;

use crate::enums::Choice;
use crate::math::both_ways;
use crate::status::Result;
use crate::{ObjectKind, SourceKind};

/// The host's name for a destructible prop.
pub type PropId = u64;
/// The host's name for one of its own bodies, such as a pawn.
pub type BodyId = u64;
/// The host's name for a fixed shape of the level.
pub type LevelId = u64;
/// The host's name for a connection between a server and a client.
pub type ConnectionId = u64;
/// The content hash of an asset with its profile, so the same on every peer.
pub type AssetId = u64;

/// One piece of one break.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct PieceId {
    pub prop: PropId,
    /// The prop's life when it broke. Each reset starts a new one.
    pub life: u32,
    pub index: u32,
}

both_ways!(
    PieceId,
    sim::PieceId,
    |id| Self { prop: sim::PropId(id.prop), life: id.life, index: id.index },
    |id| Self { prop: id.prop.0, life: id.life, index: id.index }
);

/// The indices of the two pieces of a bond. An anchor has its one piece twice.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PiecePair {
    pub first: u32,
    pub second: u32,
}

impl From<[u32; 2]> for PiecePair {
    fn from([first, second]: [u32; 2]) -> Self {
        Self { first, second }
    }
}

/// Names one event. Simulating a tick again gives its events the same ids, so a host can skip repeats.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct EventId {
    /// The prop that it happened to.
    pub prop: PropId,
    pub life: u32,
    /// The event's kind; for a sound or an effect, plus its cue.
    pub kind: u32,
    /// Tells the events of one kind in one life apart.
    pub ordinal: u32,
    pub reserved: u32,
}

impl From<sim::EventId> for EventId {
    fn from(id: sim::EventId) -> Self {
        Self { prop: id.prop.0, life: id.life, kind: id.kind.into(), ordinal: id.ordinal, reserved: 0 }
    }
}

/// Anything solid in a world.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Object {
    /// That of the level shape, the prop or the body. For a piece or a section, its prop's.
    pub id: u64,
    pub kind: MaybeUninit<ObjectKind>,
    /// Of a piece.
    pub life: u32,
    /// Of a piece or a section.
    pub index: u32,
    pub reserved: u32,
}

impl Object {
    pub(crate) unsafe fn read(self) -> Result<sim::Object> {
        let (prop, life, index) = (sim::PropId(self.id), self.life, self.index);
        Ok(match ObjectKind::read("ignore.kind", self.kind)? {
            ObjectKind::Level => sim::Object::Level(sim::LevelId(self.id)),
            ObjectKind::Prop => sim::Object::Prop(prop),
            ObjectKind::Body => sim::Object::Body(sim::BodyId(self.id)),
            ObjectKind::Piece => sim::Object::Piece(sim::PieceId { prop, life, index }),
            ObjectKind::Section => sim::Object::Section(sim::SectionId { prop, index }),
        })
    }
}

impl From<sim::Object> for Object {
    fn from(object: sim::Object) -> Self {
        let (kind, id, life, index) = match object {
            sim::Object::Level(level) => (ObjectKind::Level, level.0, 0, 0),
            sim::Object::Prop(prop) => (ObjectKind::Prop, prop.0, 0, 0),
            sim::Object::Body(body) => (ObjectKind::Body, body.0, 0, 0),
            sim::Object::Piece(piece) => (ObjectKind::Piece, piece.prop.0, piece.life, piece.index),
            sim::Object::Section(section) => (ObjectKind::Section, section.prop.0, 0, section.index),
            other => unreachable!("{other:?} has no name in C"),
        };
        Self { id, kind: MaybeUninit::new(kind), life, index, reserved: 0 }
    }
}

/// Where a piece's mesh and hulls are to be found.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PieceSource {
    /// 0 for a shard.
    pub asset: AssetId,
    pub kind: SourceKind,
    /// The index of the baked piece, of the entry in the profile's `debris`, or of the shard.
    pub index: u32,
}

impl From<sim::PieceSource> for PieceSource {
    fn from(source: sim::PieceSource) -> Self {
        let (kind, asset, index) = match source {
            sim::PieceSource::Baked { asset, index } => (SourceKind::Baked, asset.0, index),
            sim::PieceSource::Scatter { asset, entry } => (SourceKind::Scatter, asset.0, entry),
            sim::PieceSource::Shard(piece) => (SourceKind::Shard, 0, piece.index),
            other => unreachable!("{other:?} has no name in C"),
        };
        Self { asset, kind, index }
    }
}

/// Which of 32 layers a thing is on, and which it collides with, a bit each.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Layers {
    /// Default: the first.
    pub on: u32,
    /// Default: all. Two things collide if each accepts the other.
    pub collides_with: u32,
}

both_ways!(Layers, sim::Layers, |it| Self { on: it.on, collides_with: it.collides_with }, |it| Self {
    on: it.on,
    collides_with: it.collides_with
});
