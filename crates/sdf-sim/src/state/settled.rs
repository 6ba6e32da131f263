//! Rubble that has settled sleeps through streaming and loading.
//!
//! A jagged heap is at rest only by the contacts that it settled with. Woken without them, it slides and breaks.

use std::collections::BTreeSet;

use sdf_core::{MAX_COORDINATE, PropId, Result};
use sdf_physics::Handle;

use super::change::{Apply, Change, Despawned, LevelRemoved, Loaded};
use super::gameplay::Gameplay;
use super::journal::Journal;
use crate::api::Object;

/// A loaded chunk lies on what it is this near to, in metres. After a new bake it is not quite the shape that it was.
const LEEWAY: f32 = 0.1;

/// Applies a change. One that only streams the level in or out, or loads it, leaves settled rubble asleep.
pub(super) fn apply(change: &Change, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
    let alters_the_level = match *change {
        Change::Spawned(_)
        | Change::LevelAdded(_)
        | Change::Despawned(Despawned { unloaded: true, .. })
        | Change::LevelRemoved(LevelRemoved { unloaded: true, .. }) => false,
        Change::Loaded(Loaded { prop, .. }) => gameplay.props[prop].placed_at != gameplay.tick,
        _ => return change.apply(gameplay, journal),
    };
    gameplay.space.spare_rubble();
    let result = change.apply(gameplay, journal);
    let spared = gameplay.space.stop_sparing();
    if !alters_the_level {
        return result;
    }
    for body in spared {
        // Rubble that came from the same save lies as it did among what has just been loaded.
        let owner = gameplay.space.tag(body).prop();
        if owner.is_none_or(|id| gameplay.props[id].loaded_at != Some(gameplay.tick)) {
            gameplay.space.wake(body);
        }
    }
    result
}

/// Wakes the heaps of a prop that has just been loaded, if the level no longer has what they lay on.
pub(super) fn wake_what_floats(gameplay: &mut Gameplay, id: PropId) {
    if gameplay.props[id].loaded_at != Some(gameplay.tick) {
        return;
    }
    let mut seen = BTreeSet::new();
    for first in Vec::from_iter(gameplay.sections_of(id).map(|(_, section)| section.handle)) {
        if gameplay.is_settled_chunk(first) && !seen.contains(&gameplay.space.tag(first)) {
            let (heap, is_borne) = heap_of(gameplay, first);
            seen.extend(heap.iter().map(|&body| gameplay.space.tag(body)));
            if !is_borne && heap.iter().all(|&body| has_nothing_to_wait_for(gameplay, body)) {
                heap.into_iter().for_each(|body| gameplay.space.wake(body));
            }
        }
    }
}

/// The chunks that lie together with this one, and whether they lie on anything else. The search stops if they do.
fn heap_of(gameplay: &Gameplay, first: Handle) -> (Vec<Handle>, bool) {
    let (space, mut heap, mut visited) = (&gameplay.space, vec![first], 0);
    while let Some(&chunk) = heap.get(visited) {
        visited += 1;
        let (shape, pose, mut near) = (space.shape(chunk), space.state(chunk).pose, Vec::new());
        space.for_each_near(&space.bounds(chunk).grown(LEEWAY), |other| near.push(other));
        near.retain(|other| !heap.contains(other) && space.within(*other, shape, &pose, LEEWAY));
        if near.iter().any(|&other| !gameplay.is_chunk(space.tag(other))) {
            return (heap, true);
        }
        near.sort_by_key(|&other| space.tag(other));
        heap.extend(near);
    }
    (heap, false)
}

/// Whether a chunk is over ground, and nothing that may have borne it is still to come.
fn has_nothing_to_wait_for(gameplay: &Gameplay, chunk: Handle) -> bool {
    let (space, bounds) = (&gameplay.space, gameplay.space.bounds(chunk));
    let is_ground = |other| !gameplay.is_chunk(space.tag(other));
    space.tag(chunk).prop().is_some_and(|id| !gameplay.waiting.contains(Object::Prop(id)))
        && gameplay.vacancies.near(&bounds.grown(LEEWAY)).is_empty()
        && space.cast_ray(&bounds.centre(), &-space.up(), MAX_COORDINATE, is_ground).is_some()
}

impl Gameplay {
    /// Whether the body is a chunk that has come to rest, and is not merely held.
    pub(super) fn is_settled_chunk(&self, body: Handle) -> bool {
        self.is_chunk(self.space.tag(body)) && self.space.is_dynamic(body) && self.space.state(body).asleep
    }
}
