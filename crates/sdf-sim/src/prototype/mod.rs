//! What all instances of an asset share: its shapes, masses and support graph, built once for each scale.

mod catalog;
mod host_shapes;
mod piece;
mod scaled_asset;
mod shard;

pub(crate) use catalog::Catalog;
pub(crate) use host_shapes::{build_mass, build_shape};
pub(crate) use piece::PiecePrototype;
pub(crate) use scaled_asset::{Kind, Prototype};
pub(crate) use shard::Shard;
