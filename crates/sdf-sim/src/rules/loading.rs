//! Which props a save changes, and what the world remembers of those that are not in it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sdf_core::{PropId, Result, Vec3};

use crate::api::{Keep, LoadReport, Object, Save, SavedMotion, SavedProp};
use crate::state::change::{Despawned, FuseSet, Launched, Loaded, PickedUp, ProfileSet, Remembered};
use crate::state::fitting::{Pieces, fit, is_sound};
use crate::state::save::{is_as_placed, saved_state};
use crate::state::{Context, Fuse};

pub(super) fn load(cx: &mut Context, save: &Save) -> Result<()> {
    // No edit of a level can make a state unsound, so nothing of such a save is to be trusted.
    if !save.props.iter().all(is_sound) {
        return Err(Save::damaged());
    }
    let mut states = BTreeMap::from_iter(save.props.iter().map(|saved| (saved.id, saved.clone())));
    let known = cx.props().iter().map(|(id, _)| id).chain(cx.absent().iter().map(|(id, _)| id));
    let mut ids = BTreeSet::from_iter(known.chain(states.keys().copied()));
    if let Some(region) = &save.region {
        ids = &ids & &region.iter().copied().collect();
    }
    let mut report = LoadReport::default();
    for id in ids {
        let state = states.remove(&id);
        if !cx.props().contains(id) {
            report.missing.extend(state.is_some().then_some(id));
            cx.commit(Remembered { prop: id, state: state.map(Arc::new) });
        } else if take_state(cx, id, state, save.has_overrides) == Pieces::Changed {
            report.changed.push(id);
        }
    }
    cx.report_load(report);
    Ok(())
}

/// Removes props that will return, and remembers what play has done to them.
pub(super) fn unload_props(cx: &mut Context, props: BTreeSet<PropId>) {
    // All are noted first, since the going of one may wake or hold the next.
    let note = |id| (id, saved_state(cx, id, Keep::DamageAndPoses).map(Arc::new));
    for (prop, state) in Vec::from_iter(props.into_iter().map(note)) {
        cx.commit(Despawned { prop, unloaded: true });
        if state.is_some() {
            cx.commit(Remembered { prop, state });
        }
    }
}

/// Gives a prop that has just been spawned the state that is remembered of it, if any is.
pub(super) fn recall(cx: &mut Context, id: PropId) {
    let Some(saved) = cx.absent().get(id).map(|saved| SavedProp::clone(saved)) else { return };
    cx.commit(Remembered { prop: id, state: None });
    take_state(cx, id, Some(saved), true);
}

/// Forgets the damage to the props of a group that are not in the world; to all of them if there is no group.
pub(super) fn forget_group(cx: &mut Context, group: Option<u64>) {
    let is_member =
        |saved: &SavedProp| group.is_none() || saved.extras.as_ref().is_some_and(|own| own.group == group);
    for prop in Vec::from_iter(cx.absent().iter().filter(|(_, saved)| is_member(saved)).map(|(id, _)| id)) {
        cx.commit(Remembered { prop, state: None });
    }
}

/// Puts a prop that is in the world in a sound state, or else as it was placed.
fn take_state(cx: &mut Context, id: PropId, mut state: Option<SavedProp>, sets_overrides: bool) -> Pieces {
    let resets = state.is_some() || !is_as_placed(cx, id);
    let extras = state.as_ref().and_then(|saved| saved.extras.as_deref()).cloned().unwrap_or_default();
    // First, since its health and its stages are those of that profile.
    if let Some(asset) = extras.asset.or(cx.props()[id].placed_asset).filter(|_| sets_overrides) {
        // It keeps the profile that it has if the world lacks that asset, or that is no longer of its geometry.
        let _ = cx.try_commit(ProfileSet { prop: id, asset });
    }
    let pieces = state.as_mut().map_or(Pieces::AsSaved, |saved| fit(cx, saved));

    let own =
        state.as_ref().and_then(|saved| saved.motion.as_deref()).map(|motion| (Object::Prop(id), *motion));
    let chunks = state.iter().flat_map(|saved| &saved.damage).flat_map(|damage| &damage.chunks);
    let motions = Vec::from_iter(chunks.map(|chunk| chunk.motion));
    cx.commit(Loaded { prop: id, resets, state, sets_overrides });

    // What was moving goes on as it was. The chunks have their indices in the order in which they were saved.
    let chunks =
        cx.sections_of(id).map(|(section, _)| Object::Section(section)).filter(|&own| cx.is_chunk(own));
    for (object, SavedMotion { velocity, spin, .. }) in Vec::from_iter(chunks.zip(motions).chain(own)) {
        if velocity != Vec3::zeros() || spin != Vec3::zeros() {
            cx.commit(Launched { object, velocity, spin });
        }
    }
    if let Some((body, offset)) = extras.carrier {
        // With no such body in the world, it drops from where it was.
        cx.commit_if_valid(PickedUp { prop: id, body, offset }.into());
    }
    if let Some(saved) = &extras.fuse {
        cx.commit(FuseSet { prop: id, fuse: Some(Fuse::load(saved, cx.tick(), cx.settings())) });
    }
    pieces
}
