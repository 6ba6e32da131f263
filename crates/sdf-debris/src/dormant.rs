//! The contacts between sleepers, which are kept with their loads until one of the two wakes.
//!
//! A heap that woke without them would sag until its contacts had found their loads again, and so wake all round it.
//! Contacts with things are not kept, as a thing may change meanwhile. Being solved last, they find their loads quickly.

use crate::body::Bodies;
use crate::pair::Pair;

/// By the slot of the larger piece.
#[derive(Clone, Default)]
pub(crate) struct Dormant(Vec<Vec<Entry>>);

#[derive(Clone)]
struct Entry {
    pair: Pair,
    /// That of the smaller piece, whose slot may be used again.
    serial: u32,
}

impl Entry {
    fn is_stale(&self, bodies: &Bodies) -> bool {
        bodies.0[self.pair.slots[1] as usize].as_ref().is_none_or(|body| body.serial != self.serial)
    }
}

impl Dormant {
    /// Takes in a pair that has ended, if that is because both sleep.
    #[inline]
    pub(crate) fn keep(&mut self, pair: Pair, bodies: &Bodies) {
        let sleeps = |slot: u32| bodies.0[slot as usize].as_ref().is_some_and(|body| body.row == 0);
        let bears = pair.contact.touching().is_some_and(|manifold| manifold.outcome.pushed);
        if bears && pair.slots.into_iter().all(sleeps) {
            let [larger, smaller] = pair.slots;
            if self.0.len() <= larger as usize {
                self.0.resize_with(larger as usize + 1, Vec::new);
            }
            let entries = &mut self.0[larger as usize];
            entries.retain(|entry| !entry.is_stale(bodies));
            entries.push(Entry { serial: bodies[smaller].serial, pair });
        }
    }

    /// A new pair, or the same as it was when it fell asleep.
    #[inline(always)]
    pub(crate) fn resume(&mut self, new: Pair, bodies: &Bodies) -> Pair {
        let Some(entries) = self.0.get_mut(new.slots[0] as usize) else { return new };
        let is_same =
            |old: &Entry| (old.pair.slots, old.pair.parts) == (new.slots, new.parts) && !old.is_stale(bodies);
        entries.iter().position(is_same).map_or(new, |place| entries.swap_remove(place).pair)
    }

    /// Drops the contacts of a piece that is removed, or that gets a new serial.
    pub(crate) fn forget(&mut self, slot: u32) {
        if let Some(entries) = self.0.get_mut(slot as usize) {
            *entries = Vec::new();
        }
    }
}
