//! Tidies the active set: what nothing awake is near goes back to the sleeping set, and forgets its contacts.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use rapier3d::prelude::{ColliderHandle, RigidBody};
use sdf_core::Pose;

use crate::active_set::{ActiveSet, Clutter};
use crate::convert::{from_pose, to_aabb, to_pose};
use crate::heaps::SMALL_HEAP;
use crate::record::Residence;
use crate::{BodyState, Handle, Role, Space};

/// What is this near a body that is awake stays active, in metres, or it would come and go all the time.
const LINGER: f32 = 0.75;
/// A heap that is active only in part is trimmed once it has more bodies than this to spare.
const SPARE_BODIES: usize = 16;
/// The fewest steps from one tidying to the next, unless all sleeps.
const TIDY_INTERVAL: u32 = 30;
/// The most, while many bodies are awake. A heap that is kept awake at one corner shows no other sign of having calmed.
const LONGEST_INTERVAL: u32 = 120;
/// Tidying visits every active body, so it waits until more than one in this many has come, gone or fallen asleep.
const BODIES_PER_CHANGE: usize = 8;
/// Rapier's lists never shrink, so it is replaced once they are this many times longer than is needed.
const MAX_OVERSIZE: usize = 4;

/// What tidying does with a body.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Leaves,
    Stays,
    StaysLocked,
}

/// A body that goes from an old active set into a new one.
struct Staying {
    handle: Handle,
    asleep: bool,
    locked: bool,
    /// Where a kinematic body was sent.
    target: Option<Pose>,
}

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Whether enough has changed in the active set to repay tidying it.
    pub(crate) fn is_cluttered(&self) -> bool {
        let active = self.active.rapier.colliders.len();
        self.role == Role::Gameplay && self.clutter.bodies as usize > active / BODIES_PER_CHANGE
    }

    /// Deactivates what nothing awake is near, if that is due.
    pub(crate) fn tidy(&mut self) {
        let is_due = self.is_cluttered() && (self.clutter.steps >= TIDY_INTERVAL || self.is_idle());
        let is_overdue = self.clutter.steps >= LONGEST_INTERVAL
            && self.active.rapier.islands.num_active_bodies() > SMALL_HEAP;
        if !is_due && !is_overdue {
            return;
        }
        let (fates, mut all) = (self.fates(), Vec::new());
        for collider in Vec::from_iter(self.active.rapier.colliders.iter().map(|(collider, _)| collider)) {
            let fate = fates[index(collider)];
            if fate == Fate::StaysLocked {
                self.active_mut().lock(collider);
            }
            all.push((collider, fate != Fate::Leaves));
        }
        let staying = all.iter().filter(|(_, stays)| *stays).count();
        if staying == 0 || self.active.wear.peak as usize > MAX_OVERSIZE * (staying + SMALL_HEAP) {
            self.rebuild_active_set(&all);
        } else {
            let leaving = all.iter().filter(|(_, stays)| !stays).map(|&(collider, _)| collider);
            for collider in leaving.clone() {
                self.record_as_sleeping(collider, false);
            }
            // Those that are welded go together.
            for collider in leaving {
                if self.active.rapier.colliders.contains(collider) {
                    self.active_mut().remove(collider);
                }
            }
        }
        self.clutter = Clutter::default();
    }

    /// By collider index. The heaps that are near something awake stay, and so does what they lie on.
    fn fates(&self) -> Vec<Fate> {
        let rapier = &self.active.rapier;
        let size = rapier.colliders.iter().map(|(collider, _)| index(collider) + 1).max().unwrap_or(0);
        let mut fates = vec![Fate::Leaves; size];
        for handle in self.awake() {
            let around = to_aabb(&self.bounds(handle).grown(LINGER));
            for (near, _) in rapier.query_pipeline().intersect_aabb_conservative(around) {
                fates[index(near)] = Fate::Stays;
            }
        }

        let zone = LazyCell::new(|| self.zone_round(self.restless()));
        let mut seen = vec![false; size];
        let mut heap = Vec::new();
        for (first, collider) in rapier.colliders.iter() {
            if collider.parent().is_none() || seen[index(first)] {
                continue;
            }
            self.find_heap(first, &mut seen, &mut heap);
            if heap.iter().all(|&member| fates[index(member)] == Fate::Leaves) {
                continue;
            }
            // A heap stays whole unless much is gained, since removing one body wakes all that it has a pair with.
            let is_partial = heap.iter().any(|&member| self.active.is_locked(member));
            let most = if is_partial { SPARE_BODIES } else { SMALL_HEAP };
            let is_spare = |&&member: &&ColliderHandle| {
                !self.active.is_locked(member) && !zone.contains(&Handle::of(&rapier.colliders[member]).0)
            };
            if heap.len() > most && heap.iter().filter(is_spare).count() > most {
                self.trim(&heap, &zone, &mut fates);
            } else {
                heap.iter().for_each(|&member| fates[index(member)] = Fate::Stays);
            }
            for &member in &heap {
                if fates[index(member)] != Fate::Leaves {
                    let ground = self.paired_with(member).filter(|&other| self.active.body(other).is_none());
                    ground.for_each(|ground| fates[index(ground)] = Fate::Stays);
                }
            }
        }
        fates
    }

    /// The awake bodies that are the host's, or have not been still for long enough to sleep.
    fn restless(&self) -> impl Iterator<Item = Handle> + '_ {
        let is_restless =
            |body: &RigidBody| body.is_kinematic() || !body.activation().is_eligible_for_sleep();
        let edited = self.woken.iter().filter_map(|&collider| self.active.handle(collider));
        self.awake().filter(move |&handle| self.body(handle).is_some_and(is_restless)).chain(edited)
    }

    /// Keeps only what is awake of a heap's `zone`, and locks what is awake next to that.
    ///
    /// What sleeps leaves, as losing its neighbours would wake it. It comes back asleep if it is needed.
    fn trim(&self, heap: &[ColliderHandle], zone: &BTreeSet<u32>, fates: &mut [Fate]) {
        let is_awake = |member| self.active.body(member).is_some_and(|body| !body.is_sleeping());
        // Those that are welded have one rigid body, and so one fate.
        let is_in_zone = |member| {
            self.active.is_welded(member)
                || self.active.handle(member).is_some_and(|handle| zone.contains(&handle.0))
        };
        let is_free = |member| is_awake(member) && !self.active.is_locked(member) && is_in_zone(member);
        for &member in heap {
            fates[index(member)] = if is_free(member) {
                Fate::Stays
            } else if is_awake(member) && self.paired_with(member).any(is_free) {
                Fate::StaysLocked
            } else {
                Fate::Leaves
            };
        }
    }

    /// Makes `heap` the bodies that chains of pairs join to `first`.
    fn find_heap(&self, first: ColliderHandle, seen: &mut [bool], heap: &mut Vec<ColliderHandle>) {
        heap.clear();
        seen[index(first)] = true;
        heap.push(first);
        let mut visited = 0;
        while let Some(&member) = heap.get(visited) {
            visited += 1;
            for other in self.paired_with(member).chain(self.active.weld_of(member).iter().copied()) {
                // A floor does not join the heaps that lie on it.
                if self.active.body(other).is_some() && !seen[index(other)] {
                    seen[index(other)] = true;
                    heap.push(other);
                }
            }
        }
    }

    fn paired_with(&self, own: ColliderHandle) -> impl Iterator<Item = ColliderHandle> + '_ {
        let rapier = &self.active.rapier;
        let pairs = rapier.narrow_phase.contact_pairs_with(own);
        let others =
            pairs.map(move |pair| if pair.collider1 == own { pair.collider2 } else { pair.collider1 });
        // A pair names a removed collider until the next step.
        others.filter(|&other| rapier.colliders.contains(other))
    }

    /// Notes that a body is in the sleeping set, and leaves its collider for the caller to remove. It falls asleep,
    /// unless it `returns` at once.
    fn record_as_sleeping(&mut self, collider: ColliderHandle, returns: bool) -> Handle {
        let handle = Handle::of(&self.active.rapier.colliders[collider]);
        debug_assert_eq!(self.collider(handle), Some(collider), "a record and its collider name each other");
        let mut state =
            if self.active.is_welded(collider) { self.state(handle) } else { self.active.state(collider) };
        if !state.asleep && !returns {
            state = BodyState::at(state.pose);
            self.moved.push(handle);
        }
        let residence = Residence::Sleeping(state, self.bounds(handle));
        self.sleeping.set_residence(handle, residence);
        handle
    }

    /// Starts a new active set with the bodies that stay. They lose their contacts, which the next step finds again.
    fn rebuild_active_set(&mut self, all: &[(ColliderHandle, bool)]) {
        // Every body goes by way of its record, which holds all that is needed to add it again.
        let mut staying = Vec::new();
        for &(collider, stays) in all {
            let handle = self.record_as_sleeping(collider, stays);
            if stays {
                let body = self.active.body(collider);
                let kinematic = body.filter(|body| body.is_kinematic());
                staying.push(Staying {
                    handle,
                    asleep: body.is_none_or(RigidBody::is_sleeping),
                    locked: self.active.is_locked(collider),
                    target: kinematic.map(|body| from_pose(body.next_position())),
                });
            }
        }
        self.active = Arc::new(ActiveSet::new(&self.gravity(), self.step_length()));
        self.woken.clear();
        for Staying { handle, asleep, locked, target } in staying {
            let collider = self.activate(handle);
            if locked {
                self.active_mut().lock(collider);
            }
            self.edited = true;
            if asleep {
                self.active_mut().keep_asleep(collider);
            } else if let Some(target) = target {
                // Not `move_kinematic`, which would take it for a new move and drop a pawn's gait.
                self.edit_body(handle, |body| body.set_next_kinematic_position(to_pose(&target)));
            } else {
                self.woken.push(collider);
            }
        }
    }
}

fn index(collider: ColliderHandle) -> usize {
    collider.into_raw_parts().0 as usize
}
