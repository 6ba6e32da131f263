//! One piece of a broken prop.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Hull, Mass, Mesh};

/// One piece of a broken prop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Piece {
    /// What to draw, measured from the piece's centre of mass.
    pub mesh: Mesh,
    /// What collides, measured from the same point.
    pub hulls: Vec<Hull>,
    /// Its mass, with the centre in the prop's space.
    pub mass: Mass,
    /// The indices of the pieces that it can break into; see [`AssetData::piece`](crate::AssetData::piece).
    pub children: Range<u32>,
}
