//! What waits for the host to collect it. None of it is state.

use std::collections::BTreeMap;

use sdf_core::{EventId, Pose, PropId};

use crate::api::{AnyEvent, CosmeticEvent, CosmeticKind, Event, Moved, Object};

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
    pub(super) fn post(&mut self, event: Event) {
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
    let cosmetic = cosmetic.into_iter().map(|(place, event)| (place, AnyEvent::Cosmetic(event)));
    let mut all = Vec::from_iter(gameplay.chain(cosmetic));
    all.sort_by_key(|(place, _)| *place);
    all.into_iter().map(|(_, event)| event).collect()
}
