//! One step of a space, and which bodies it moves.

use std::collections::BTreeSet;
use std::sync::Arc;

use rapier3d::prelude::{ColliderHandle, PairFilterContext, PhysicsHooks, RigidBody, SolverFlags};

use crate::record::Record;
use crate::slots::Slots;
use crate::{Handle, Role, Space, Workers};

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Whether a step would change nothing at all, not even [`Space::moved`].
    pub fn is_at_rest(&self) -> bool {
        self.is_idle() && self.moved.is_empty() && !self.is_cluttered()
    }

    /// Advances one step, unless it is idle.
    pub fn step(&mut self, workers: &Workers) {
        self.moved.clear();
        self.tidy();
        // Returning here also keeps the active set shared with any snapshot.
        if self.is_idle() {
            return;
        }
        match self.role {
            Role::Debris => self.active_mut().set_lookaheads(),
            Role::Gameplay | Role::Replica => self.activate_within_reach(),
        }
        self.edited = false;
        self.woken.clear();

        let Self { active, sleeping, passing, moved, clutter, .. } = self;
        let active = Arc::make_mut(active);
        let awake_before = Vec::from_iter(active.awake());
        workers.step(&mut active.rapier, &Passing { records: &sleeping.records, pairs: passing });
        active.restore_sleep_thresholds();
        active.shed_dead_pairs();

        let asleep = |&collider: &ColliderHandle| active.body(collider).is_some_and(RigidBody::is_sleeping);
        let fell_asleep = Vec::from_iter(awake_before.into_iter().filter(asleep));
        clutter.bodies = clutter.bodies.saturating_add(fell_asleep.len() as u32);
        clutter.steps = clutter.steps.saturating_add(1);

        // A body whose numbers stopped being finite is no longer awake, but the caller has to hear of it.
        let quarantined = active.rapier.quarantine().bodies().iter();
        let failed = quarantined.map(|&body| active.rapier.bodies[body].colliders()[0]);
        let changed = active.awake().chain(fell_asleep).chain(failed);
        moved.extend(changed.filter_map(|collider| active.handle(collider)));
        // Tags are the same on every peer, whatever the slots.
        moved.sort_by_cached_key(|handle| sleeping.records.get(handle.0).map(|record| record.tag));
        moved.dedup();
    }

    /// The bodies that the last step moved or put to sleep, in the order of their tags.
    pub fn moved(&self) -> &[Handle] {
        &self.moved
    }

    /// The bodies that the next step moves, unless it wakes more, in the order of their tags.
    pub fn movers(&self) -> Vec<Handle> {
        let mut movers = Vec::from_iter(self.awake().map(|handle| (self.tag(handle), handle.0)));
        movers.sort_unstable();
        movers.dedup();
        movers.into_iter().map(|(_, slot)| Handle(slot)).collect()
    }
}

/// Drops the contacts of the pairs that pass through each other.
struct Passing<'a, T> {
    records: &'a Slots<Record<T>>,
    pairs: &'a BTreeSet<(T, T)>,
}

impl<T: Copy + Ord + Send + Sync> PhysicsHooks for Passing<'_, T> {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let tag =
            |collider| self.records.get(Handle::of(&pair.colliders[collider]).0).map(|record| record.tag);
        let (a, b) = (tag(pair.collider1)?, tag(pair.collider2)?);
        let passes = self.pairs.contains(&(a.min(b), a.max(b)));
        if passes { None } else { Some(SolverFlags::default()) }
    }
}
