//! What all instances of an asset share: its shapes, which are built once, and its masses and support graph at each scale.

mod catalog;
mod host_shapes;
mod model;
mod pawn;
mod piece;
mod pieces;
mod scaled_asset;
mod shard;

pub(crate) use catalog::Catalog;
pub(crate) use host_shapes::{build_mass, build_shape};
pub(crate) use pawn::{build_footwork, build_strength};
pub(crate) use piece::PiecePrototype;
pub(crate) use scaled_asset::{Kind, Prototype};
pub(crate) use shard::Shard;
