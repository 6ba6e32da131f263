//! The things in a world, and their moves.

use sdf_core::vectors::blend;
use sdf_core::{BodyId, LevelId, PieceId, Pose, PropId, SectionId};
use serde::{Deserialize, Serialize};

use super::convention::{Conversion, Convert};

/// Anything solid in a world.
#[cfg_attr(feature = "schema", sdf_core::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", ts(rename = "WorldObject"))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Object {
    /// A fixed shape.
    Level(LevelId),
    /// A prop, or what still stands of it.
    Prop(PropId),
    /// A host body.
    Body(BodyId),
    /// A loose piece.
    Piece(PieceId),
    /// A rigid part of a structure, or a large piece of rubble.
    Section(SectionId),
}

impl Object {
    /// The prop that it is, or that it is a section of.
    pub fn prop(self) -> Option<PropId> {
        match self {
            Self::Prop(prop) | Self::Section(SectionId { prop, .. }) => Some(prop),
            _ => None,
        }
    }

    /// The prop that it is a section of, or else itself.
    pub(crate) fn whole(self) -> Self {
        self.prop().map_or(self, Self::Prop)
    }
}

/// The latest move of one object. To draw between ticks, blend from `previous` to `current`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// What moved.
    pub object: Object,
    /// Its pose one tick earlier. After a teleport, and when it stops, this equals `current`.
    pub previous: Pose,
    /// The pose of a prop's pivot, a body's origin or a piece's centre of mass.
    pub current: Pose,
}

impl Moved {
    /// The pose `share` of the way from `previous` to `current`; see [`TickClock::blend`](crate::TickClock::blend).
    pub fn blended(&self, share: f32) -> Pose {
        blend(&self.previous, &self.current, share)
    }
}

impl Convert for Moved {
    #[inline]
    fn convert_by(&mut self, by: Conversion) {
        self.previous.convert_by(by);
        self.current.convert_by(by);
    }
}
