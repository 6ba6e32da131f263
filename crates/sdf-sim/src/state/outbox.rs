//! What waits for the host to collect it. None of it is state.

use std::collections::BTreeMap;
use std::sync::Arc;

use sdf_core::{Cue, EventId, Pose, PropId};

use super::ledger::{History, Ledger};
use crate::api::{AnyEvent, CosmeticEvent, CosmeticKind, Event, Moved, News, Object, Reached, Settings};

/// An event waits for at least this many seconds, however full its stream is.
const PATIENCE: f32 = 10.0;
/// A stream is full with this many events. That is about 14 MB of gameplay's, and 2 MB of cosmetic ones.
const FULL_OF_EVENTS: usize = 65_536;
const FULL_OF_COSMETICS: usize = 8192;

#[derive(Clone, Default)]
pub(crate) struct Outbox {
    /// Each event with its place among those of both streams.
    events: Vec<(u64, Event)>,
    cosmetic: Vec<(u64, CosmeticEvent)>,
    posted: u64,
    /// Only for a host that has asked for news.
    ledger: Option<Ledger>,
    /// The tick at which full streams were last cut, and how many events had been posted by then.
    last_cut: (u64, u64),
    pub(crate) dropped: u64,
    /// One entry an object, so it stays small however rarely the host collects.
    pub(crate) moved: BTreeMap<Object, Moved>,
    pub(crate) last_attack: Vec<Reached>,
}

/// Which events had been posted at some moment.
#[derive(Clone)]
pub(crate) struct Bookmark {
    tick: u64,
    posted: u64,
    /// If a ledger was kept by then.
    history: Option<History>,
}

impl Bookmark {
    /// The tick comes first, since places mean nothing in another world's outbox.
    fn includes(&self, place: u64, tick: u64) -> bool {
        (tick, place) <= (self.tick, self.posted)
    }
}

impl Outbox {
    pub(crate) fn post(&mut self, event: Event) {
        self.posted += 1;
        if let Some(ledger) = &mut self.ledger {
            ledger.history.push((self.posted, Arc::new(event.clone())));
        }
        self.events.push((self.posted, event));
    }

    /// How many events have ever been posted.
    pub(super) fn posted(&self) -> u64 {
        self.posted
    }

    /// Takes back the gameplay events that followed the first `posted`. The host has had no chance to take them.
    pub(super) fn retract_after(&mut self, posted: u64) {
        self.events.truncate(self.events.partition_point(|(place, _)| *place <= posted));
        if let Some(Ledger { history, .. }) = &mut self.ledger {
            // From the end, since a history from another world has places in no order with these.
            let count =
                history.iter().rev().take_while(|(place, _)| (posted + 1..=self.posted).contains(place));
            history.truncate(history.len() - count.count());
        }
    }

    pub(crate) fn post_cosmetic(
        &mut self,
        tick: u64,
        (prop, life): (PropId, u32),
        ordinal: u32,
        kind: CosmeticKind,
    ) -> EventId {
        let id = EventId { prop, life, kind: kind.number(), ordinal };
        let ledger = self.ledger.as_mut().filter(|_| is_asked_for_again(&kind));
        if ledger.is_none_or(|ledger| ledger.played.insert(id, tick).is_none()) {
            self.posted += 1;
            self.cosmetic.push((self.posted, CosmeticEvent { tick, kind, id }));
        }
        id
    }

    pub(crate) fn bookmark(&self, tick: u64) -> Bookmark {
        Bookmark { tick, posted: self.posted, history: self.ledger.as_ref().map(|own| own.history.clone()) }
    }

    /// Takes back what has happened since the bookmark. Events that change what is drawn stay, and others follow them.
    pub(crate) fn rewind(&mut self, to: &Bookmark) {
        self.events.retain(|(place, event)| to.includes(*place, event.tick));
        let is_void = |(place, event): &mut (u64, CosmeticEvent)| {
            is_asked_for_again(&event.kind) && !to.includes(*place, event.tick)
        };
        let unheard = Vec::from_iter(self.cosmetic.extract_if(.., is_void));
        let Some(ledger) = &mut self.ledger else { return };
        for (_, event) in unheard {
            ledger.played.remove(&event.id);
        }
        match &to.history {
            Some(history) => ledger.history.clone_from(history),
            None => ledger.history.retain(|(place, event)| to.includes(*place, event.tick)),
        }
        ledger.is_rewritten = true;
        let closed = ledger.closed;
        ledger.history.retain(|(_, event)| event.tick >= closed);
    }

    /// For a peer that has joined others at `tick`. What it had not confirmed is no part of their game.
    pub(crate) fn start_over(&mut self, tick: u64) {
        if let Some(ledger) = &mut self.ledger {
            let confirmed = ledger.confirmed.min(tick);
            ledger.history.retain(|(_, event)| event.tick < confirmed);
            ledger.is_rewritten = true;
            (ledger.confirmed, ledger.closed) = (confirmed, ledger.closed.min(tick));
        }
    }

    /// The earliest tick that a rollback may go to.
    pub(crate) fn confirmed(&self) -> u64 {
        self.ledger.as_ref().map_or(0, |ledger| ledger.confirmed)
    }

    pub(crate) fn confirm(&mut self, tick: u64) {
        let ledger = self.ledger();
        ledger.confirmed = ledger.confirmed.max(tick);
        ledger.played.retain(|_, played| *played >= tick);
    }

    pub(crate) fn take_news(&mut self) -> Vec<News> {
        self.ledger().take_news()
    }

    /// A new one starts with the events that have not been taken.
    fn ledger(&mut self) -> &mut Ledger {
        self.ledger.get_or_insert_with(|| {
            let mut ledger = Ledger::default();
            ledger.history.extend(self.events.iter().map(|(place, event)| (*place, Arc::new(event.clone()))));
            let sounds = self.cosmetic.iter().filter(|(_, event)| is_asked_for_again(&event.kind));
            ledger.played.extend(sounds.map(|(_, event)| (event.id, event.tick)));
            ledger
        })
    }

    /// Keeps the streams that a host never takes from growing for ever. Call it whenever `tick` may have gone up.
    pub(crate) fn keep_short(&mut self, tick: u64, settings: &Settings) {
        let ((then, old), patience) = (self.last_cut, settings.ticks(PATIENCE));
        if tick.abs_diff(then) < patience {
            return;
        }
        self.last_cut = (tick, self.posted);
        let mut dropped =
            cut(&mut self.events, FULL_OF_EVENTS, old) + cut(&mut self.cosmetic, FULL_OF_COSMETICS, old);
        if let Some(ledger) = &mut self.ledger {
            let long_ago = tick.saturating_sub(patience);
            ledger.played.retain(|_, played| *played >= long_ago);
            if let Some(first_kept) = ledger.history.len().checked_sub(FULL_OF_EVENTS) {
                dropped += ledger.close_before(ledger.history[first_kept].1.tick.min(long_ago));
            }
        }
        self.dropped += dropped as u64;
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

/// Whether it is a sound or an effect of gameplay's, which a tick asks for each time that it is simulated.
fn is_asked_for_again(kind: &CosmeticKind) -> bool {
    let cue = match kind {
        CosmeticKind::Audio(audio) => audio.request.event,
        CosmeticKind::Vfx(vfx) => vfx.request.event,
        _ => return false,
    };
    matches!(cue, Cue::LightImpact | Cue::HeavyImpact | Cue::Break)
}

/// Drops the oldest events until `most` are left, but none that came after the place `old`. Returns how many.
fn cut<E>(stream: &mut Vec<(u64, E)>, most: usize, old: u64) -> usize {
    let count = stream.len().saturating_sub(most).min(stream.partition_point(|(place, _)| *place <= old));
    stream.drain(..count).len()
}
