//! Which props a save changes, and what the world remembers of those that are not in it.

use std::collections::BTreeSet;
use std::sync::Arc;

use sdf_core::{PropId, Result, Vec3};

use crate::api::{Keep, Object, PropBody, Save, SavedMotion, SavedProp};
use crate::state::Context;
use crate::state::change::{Despawned, Launched, Loaded, Remembered};
use crate::state::fitting::{fit, match_save};
use crate::state::save::saved_state;

pub(super) fn load(cx: &mut Context, save: &Save) -> Result<()> {
    let (mut states, _) = match_save(cx, save)?;
    let known = cx.props().iter().map(|(id, _)| id).chain(cx.absent().iter().map(|(id, _)| id));
    let mut ids = BTreeSet::from_iter(known.chain(states.keys().copied()));
    if let Some(region) = &save.region {
        ids = &ids & &region.iter().copied().collect();
    }
    for id in ids {
        let state = states.remove(&id);
        if !cx.props().contains(id) {
            cx.commit(Remembered { prop: id, state: state.map(Arc::new) });
            continue;
        }
        // A prop that the save leaves out was as it was placed. If it still is, it is left alone; and only one that
        // simulates would be put back by a reset, so only its pose counts.
        let keep = if cx.props()[id].body == PropBody::Dynamic { Keep::DamageAndPoses } else { Keep::Damage };
        // No save holds a lit fuse or a pawn's hold.
        let is_in_use = cx.fuses().contains(id) || cx.props()[id].picked_up;
        let resets = is_in_use || state.is_some() || saved_state(cx, id, keep).is_some();
        take_state(cx, Loaded { prop: id, resets, state, sets_overrides: save.has_overrides });
    }
    Ok(())
}

/// Removes a prop that will return, and remembers what play has done to it.
pub(super) fn unload_prop(cx: &mut Context, id: PropId) {
    let state = saved_state(cx, id, Keep::DamageAndPoses).map(Arc::new);
    cx.commit(Despawned { prop: id, unloaded: true });
    if state.is_some() {
        cx.commit(Remembered { prop: id, state });
    }
}

/// Gives a prop that has just been spawned the state that is remembered of it, if any is.
pub(super) fn recall(cx: &mut Context, id: PropId) {
    let Some(mut saved) = cx.absent().get(id).map(|saved| SavedProp::clone(saved)) else { return };
    cx.commit(Remembered { prop: id, state: None });
    fit(cx, &mut saved);
    take_state(cx, Loaded { prop: id, resets: true, state: Some(saved), sets_overrides: true });
}

/// Forgets the damage to the props of a group that are not in the world; to all of them if there is no group.
pub(super) fn forget_group(cx: &mut Context, group: Option<u64>) {
    let is_member =
        |saved: &SavedProp| group.is_none() || saved.extras.as_ref().is_some_and(|own| own.group == group);
    for prop in Vec::from_iter(cx.absent().iter().filter(|(_, saved)| is_member(saved)).map(|(id, _)| id)) {
        cx.commit(Remembered { prop, state: None });
    }
}

/// What was moving goes on as it was.
fn take_state(cx: &mut Context, loaded: Loaded) {
    let (id, saved) = (loaded.prop, loaded.state.as_ref());
    let own = saved.and_then(|saved| saved.motion.as_deref()).map(|motion| (Object::Prop(id), *motion));
    let chunks = saved.and_then(|saved| saved.damage.as_ref()).into_iter().flat_map(|damage| &damage.chunks);
    let motions = Vec::from_iter(chunks.map(|chunk| chunk.motion));
    cx.commit(loaded);
    // The chunks have their indices in the order in which they were saved.
    let chunks =
        cx.sections_of(id).map(|(section, _)| Object::Section(section)).filter(|&own| cx.is_chunk(own));
    for (object, SavedMotion { velocity, spin, .. }) in Vec::from_iter(chunks.zip(motions).chain(own)) {
        if velocity != Vec3::zeros() || spin != Vec3::zeros() {
            cx.commit(Launched { object, velocity, spin });
        }
    }
}
