//! What waits for the host to collect it. None of it is state.

use std::collections::BTreeMap;

use sdf_core::{BodyId, CosmeticEvent, Event, LevelId, PieceId, Pose, PropId};
use serde::{Deserialize, Serialize};

/// Anything solid in a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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

#[derive(Clone, Default)]
pub(crate) struct Outbox {
    pub(crate) events: Vec<Event>,
    pub(crate) cosmetic: Vec<CosmeticEvent>,
    /// One entry an object, so it stays small however rarely the host collects.
    pub(crate) moved: BTreeMap<Object, Moved>,
}

impl Outbox {
    pub(crate) fn report_move(&mut self, object: Object, previous: Pose, current: Pose) {
        self.moved.insert(object, Moved { object, previous, current });
    }
}
