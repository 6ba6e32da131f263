//! Which gameplay events a host that rolls back has been told of, and which of them still stand.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use sdf_core::{EventId, PropId};

use crate::api::{Event, News, NewsStatus};

/// The events that led to one state of gameplay and are not yet confirmed, each with its place in the outbox.
pub(super) type History = Vec<(u64, Arc<Event>)>;

#[derive(Clone, Default)]
pub(super) struct Ledger {
    pub(super) history: History,
    /// The history as the host last heard it.
    told: Vec<Arc<Event>>,
    /// Whether `history` may no longer start with `told`.
    pub(super) is_rewritten: bool,
    /// No rollback goes to before this tick.
    pub(super) confirmed: u64,
    /// The events before this tick have left the history.
    pub(super) closed: u64,
    /// The sounds and effects that a tick would ask for again, each with its tick.
    pub(super) played: BTreeMap<EventId, u64>,
}

impl Ledger {
    /// Brings the host from the history that it has heard to the one that stands.
    pub(super) fn take_news(&mut self) -> Vec<News> {
        // With no rollback since the last call, the history has only grown.
        let agreed = if std::mem::take(&mut self.is_rewritten) { 0 } else { self.told.len() };
        let (undone, new) = self.differences(agreed);
        let last_confirmed = self.history.partition_point(|(_, event)| event.tick < self.confirmed);
        let confirmed = Vec::from_iter(self.history.drain(..last_confirmed).map(|(_, event)| event));
        self.closed = self.closed.max(self.confirmed);
        self.told.truncate(agreed);
        self.told.drain(..last_confirmed.min(agreed));
        self.told.extend(self.history[self.told.len()..].iter().map(|(_, event)| event.clone()));
        [(NewsStatus::Undone, undone), (NewsStatus::New, new), (NewsStatus::Confirmed, confirmed)]
            .into_iter()
            .flat_map(|(status, events)| {
                events.into_iter().map(move |event| News { status, event: Arc::unwrap_or_clone(event) })
            })
            .collect()
    }

    /// What was told and does not stand, the latest first; and what stands and was not told.
    ///
    /// A prop's events build on each other, so all that follow its first difference are undone and told anew.
    /// The first `agreed` are known to be the same.
    fn differences(&self, agreed: usize) -> (Vec<Arc<Event>>, Vec<Arc<Event>>) {
        let mut unmatched = BTreeMap::<PropId, VecDeque<usize>>::new();
        for (place, event) in self.told.iter().enumerate().skip(agreed) {
            unmatched.entry(event.id.prop).or_default().push_back(place);
        }
        let (mut undone, mut new) = (Vec::new(), Vec::new());
        for (_, event) in &self.history[agreed..] {
            // The same thing a tick earlier or later is no news.
            let is_same =
                |&place: &usize| self.told[place].id == event.id && self.told[place].kind == event.kind;
            let of_prop = unmatched.entry(event.id.prop).or_default();
            if of_prop.front().is_some_and(is_same) {
                of_prop.pop_front();
            } else {
                undone.extend(of_prop.drain(..));
                new.push(event.clone());
            }
        }
        undone.extend(unmatched.into_values().flatten());
        undone.sort_unstable();
        (undone.into_iter().rev().map(|place| self.told[place].clone()).collect(), new)
    }

    /// Forgets the events before `tick`, with no word to the host. Returns how many there were.
    pub(super) fn close_before(&mut self, tick: u64) -> usize {
        let count = self.history.len();
        self.history.retain(|(_, event)| event.tick >= tick);
        self.told.retain(|event| event.tick >= tick);
        self.is_rewritten = true;
        self.closed = self.closed.max(tick);
        count - self.history.len()
    }
}
