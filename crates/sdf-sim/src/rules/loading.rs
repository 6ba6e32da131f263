//! Which props a save changes.

use std::collections::BTreeSet;

use sdf_core::Result;

use crate::api::{Keep, PropBody, Save};
use crate::state::Context;
use crate::state::change::Loaded;
use crate::state::save::{match_save, saved_state};

pub(super) fn load(cx: &mut Context, save: &Save) -> Result<()> {
    let (mut states, _) = match_save(cx, save)?;
    let mut ids = Vec::from_iter(cx.props().iter().map(|(id, _)| id));
    if let Some(region) = &save.region {
        let region = BTreeSet::from_iter(region.iter());
        ids.retain(|id| region.contains(id));
    }
    for id in ids {
        let state = states.remove(&id);
        // A prop that the save leaves out was as it was placed. If it still is, it is left alone; and only one that
        // simulates would be put back by a reset, so only its pose counts.
        let keep = if cx.props()[id].body == PropBody::Dynamic { Keep::DamageAndPoses } else { Keep::Damage };
        // No save holds a lit fuse or a pawn's hold.
        let is_in_use = cx.fuses().contains(id) || cx.props()[id].picked_up;
        let resets = is_in_use || state.is_some() || saved_state(cx, id, keep).is_some();
        cx.commit(Loaded { prop: id, resets, state });
    }
    Ok(())
}
