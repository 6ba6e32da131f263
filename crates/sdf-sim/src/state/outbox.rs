//! What waits for the host to collect it. None of it is state.

use std::collections::BTreeMap;

use sdf_core::{EventId, Pose, PropId};

use crate::api::{AnyEvent, CosmeticEvent, CosmeticKind, Event, Moved, Object, Reached};

#[derive(Clone, Default)]
pub(crate) struct Outbox {
    /// Each event with its place among those of both streams.
    pub(super) events: Vec<(u64, Event)>,
    cosmetic: Vec<(u64, CosmeticEvent)>,
    posted: u64,
    /// One entry an object, so it stays small however rarely the host collects.
    pub(crate) moved: BTreeMap<Object, Moved>,
    pub(crate) last_attack: Vec<Reached>,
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

    pub(crate) fn take_events(&mut self) -> impl Iterator<Item = Event> + use<> {
        std::mem::take(&mut self.events).into_iter().map(|(_, event)| event)
    }

    pub(crate) fn take_cosmetic_events(&mut self) -> impl Iterator<Item = CosmeticEvent> + use<> {
        std::mem::take(&mut self.cosmetic).into_iter().map(|(_, event)| event)
    }

    pub(crate) fn take_all_events(&mut self) -> Vec<AnyEvent> {
        interleave(std::mem::take(&mut self.events), std::mem::take(&mut self.cosmetic))
    }

    pub(crate) fn events_of(&self, prop: PropId) -> Vec<AnyEvent> {
        let gameplay = self.events.iter().filter(|(_, event)| event.id.prop == prop);
        let cosmetic = self.cosmetic.iter().filter(|(_, event)| event.id.prop == prop);
        interleave(gameplay.cloned(), cosmetic.cloned())
    }

    pub(crate) fn report_move(&mut self, object: Object, previous: Pose, current: Pose) {
        self.moved.insert(object, Moved { object, previous, current });
    }
}

/// The events of both streams, in the order in which they were posted.
fn interleave(
    gameplay: impl IntoIterator<Item = (u64, Event)>,
    cosmetic: impl IntoIterator<Item = (u64, CosmeticEvent)>,
) -> Vec<AnyEvent> {
    let gameplay = gameplay.into_iter().map(|(place, event)| (place, AnyEvent::Gameplay(event)));
    let cosmetic = cosmetic.into_iter().map(|(place, event)| (place, AnyEvent::Cosmetic(event)));
    let mut all = Vec::from_iter(gameplay.chain(cosmetic));
    all.sort_by_key(|(place, _)| *place);
    all.into_iter().map(|(_, event)| event).collect()
}
