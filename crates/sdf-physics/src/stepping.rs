//! One step of a space, and which bodies it moves.

use std::sync::Arc;

use rapier3d::prelude::{ColliderHandle, RigidBody};

use crate::convert::to_vector;
use crate::hooks::Hooks;
use crate::{Handle, Space, Workers};

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Whether a step would change nothing at all, not even [`Space::moved`].
    pub fn is_at_rest(&self) -> bool {
        self.is_idle() && self.moved.is_empty() && !self.is_cluttered()
    }

    /// Advances one step, unless it is idle.
    pub fn step(&mut self, workers: &Workers) {
        self.step_welded(workers, &[]);
    }

    /// The same, with each list of dynamic bodies moving as one. A list of one parts that body from all others.
    pub fn step_welded(&mut self, workers: &Workers, welds: &[Vec<Handle>]) {
        self.moved.clear();
        self.tidy();
        self.admit_newcomers();
        // An idle space keeps its active set shared with any snapshot.
        if !self.is_idle() {
            self.simulate(workers, welds);
        }
        // Tags are the same on every peer, whatever the slots.
        let records = &self.sleeping.records;
        self.moved.sort_by_cached_key(|handle| records.get(handle.0).map(|record| record.tag));
        self.moved.dedup();
    }

    fn simulate(&mut self, workers: &Workers, welds: &[Vec<Handle>]) {
        for members in welds {
            self.weld(members);
        }
        // What a pawn shoves is awake, and needs its own surroundings.
        self.shove();
        self.activate_within_reach();
        self.rest_what_stands();
        self.advance_paces();
        self.adjust_ballast();
        let mut awake = self.awake_colliders();
        self.choose_substeps(&awake);
        // What is welded is large and jagged. It neither rolls nor passes through floors.
        awake.retain(|&collider| !self.active.is_welded(collider));
        self.resist_rolling(&awake);
        self.choose_bullets(&awake);
        let starts = self.starts(&awake);
        self.edited = false;
        self.woken.clear();

        let (up, step) = (to_vector(&self.up()), self.step_length());
        let Self { active, sleeping, shoved, moved, clutter, .. } = self;
        let active = Arc::make_mut(active);
        let awake_before = Vec::from_iter(active.awake());
        workers.step(&mut active.rapier, &Hooks { records: &sleeping.records, shoved, up, step });
        active.restore_sleep_thresholds();
        active.shed_dead_pairs();

        let asleep = |&collider: &ColliderHandle| active.body(collider).is_some_and(RigidBody::is_sleeping);
        let fell_asleep = Vec::from_iter(awake_before.into_iter().filter(asleep));
        clutter.bodies = clutter.bodies.saturating_add(fell_asleep.len() as u32);
        clutter.steps = clutter.steps.saturating_add(1);

        // A body whose numbers stopped being finite is no longer awake, but the caller has to hear of it.
        let quarantined = active.rapier.quarantine().bodies().iter();
        let failed = quarantined.flat_map(|&body| active.rapier.bodies[body].colliders().iter().copied());
        let changed = active.awake().chain(fell_asleep).chain(failed);
        moved.extend(changed.filter_map(|collider| active.handle(collider)));

        self.undo_crossings(&starts);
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

#[cfg(test)]
mod tests;
