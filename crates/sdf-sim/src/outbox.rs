//! What waits for the host to collect it. None of it is state.

use std::collections::BTreeMap;

use sdf_core::{BodyId, EventId, LevelId, PieceId, Pose, PropId, SectionId};
use serde::{Deserialize, Serialize};

use crate::vectors::blend;
use crate::{AnyEvent, CosmeticEvent, CosmeticKind, Event};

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
    /// A rigid part of a structure.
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

#[derive(Clone, Default)]
pub(crate) struct Outbox {
    /// Each event with its place among those of both streams.
    pub(crate) events: Vec<(u64, Event)>,
    pub(crate) cosmetic: Vec<(u64, CosmeticEvent)>,
    posted: u64,
    /// One entry an object, so it stays small however rarely the host collects.
    pub(crate) moved: BTreeMap<Object, Moved>,
}

impl Outbox {
    pub(crate) fn post(&mut self, event: Event) {
        self.posted += 1;
        self.events.push((self.posted, event));
    }

    pub(crate) fn post_cosmetic(
        &mut self,
        tick: u64,
        (prop, life): (PropId, u32),
        ordinal: u32,
        kind: CosmeticKind,
    ) -> EventId {
        let id = EventId { prop, life, kind: kind.number(), ordinal };
        self.posted += 1;
        self.cosmetic.push((self.posted, CosmeticEvent { tick, kind, id }));
        id
    }

    pub(crate) fn report_move(&mut self, object: Object, previous: Pose, current: Pose) {
        self.moved.insert(object, Moved { object, previous, current });
    }
}

/// The events of both streams, in the order in which they were posted.
pub(crate) fn interleave(
    gameplay: impl IntoIterator<Item = (u64, Event)>,
    cosmetic: impl IntoIterator<Item = (u64, CosmeticEvent)>,
) -> Vec<AnyEvent> {
    let gameplay = gameplay.into_iter().map(|(place, event)| (place, AnyEvent::Gameplay(event)));
    let mut all = Vec::from_iter(
        gameplay.chain(cosmetic.into_iter().map(|(place, event)| (place, AnyEvent::Cosmetic(event)))),
    );
    all.sort_by_key(|(place, _)| *place);
    all.into_iter().map(|(_, event)| event).collect()
}
