//! Adding things under the host's ids, and removing them.

use std::collections::BTreeSet;
use std::fmt::Display;

use sdf_core::limits::at_most;
use sdf_core::{BodyId, Code, Error, LevelId, PropId, Result, Vec3};

use super::carrying::launch;
use super::loading::{recall, unload_props};
use super::support::remove_level;
use crate::api::{BodyDef, LevelDef, MAX_PROPS, PropDef};
use crate::state::Context;
use crate::state::change::{BodyAdded, Despawned, LevelAdded, LevelRemoved, Spawned};

pub(super) fn spawn(cx: &mut Context, prop: PropId, def: PropDef) -> Result<()> {
    if cx.props().contains(prop) {
        return Err(taken(prop));
    }
    at_most(cx.props().len() + 1, MAX_PROPS, "props")?;
    place(cx, Spawned { prop, def })
}

fn place(cx: &mut Context, spawn: Spawned) -> Result<()> {
    let (prop, PropDef { velocity, spin, instigator, .. }) = (spawn.prop, &spawn.def);
    let (velocity, spin, instigator) = (*velocity, *spin, *instigator);
    cx.try_commit(spawn)?;
    if velocity != Vec3::zeros() || spin != Vec3::zeros() || instigator.is_some() {
        launch(cx, prop, velocity, spin, instigator);
    }
    recall(cx, prop);
    Ok(())
}

/// Each prop is built once to check it before any is added, so that a batch is all or nothing.
pub(super) fn spawn_many(cx: &mut Context, props: Vec<(PropId, PropDef)>) -> Result<()> {
    at_most(cx.props().len() + props.len(), MAX_PROPS, "props")?;
    let spawns = Vec::from_iter(props.into_iter().map(|(prop, def)| Spawned { prop, def }));
    let mut ids = BTreeSet::new();
    for (index, spawn) in spawns.iter().enumerate() {
        let in_batch = |error: Error| error.at(format!("props[{index}]"));
        if cx.props().contains(spawn.prop) || !ids.insert(spawn.prop) {
            return Err(in_batch(taken(spawn.prop)));
        }
        let prop = spawn.build(cx).map_err(in_batch)?;
        cx.keep_prototype(prop.prototype);
    }
    for spawn in spawns {
        place(cx, spawn)?;
    }
    Ok(())
}

pub(super) fn add_level(cx: &mut Context, level: LevelId, def: LevelDef) -> Result<()> {
    if cx.level().contains(level) {
        return Err(taken(level));
    }
    at_most(cx.level().len() + 1, MAX_PROPS, "level shapes")?;
    cx.try_commit(LevelAdded { level, def })
}

pub(super) fn add_body(cx: &mut Context, body: BodyId, def: BodyDef) -> Result<()> {
    if cx.bodies().contains(body) {
        return Err(taken(body));
    }
    at_most(cx.bodies().len() + 1, MAX_PROPS, "bodies")?;
    cx.try_commit(BodyAdded { body, def })
}

/// Removes props and level shapes for good. What rested on them falls.
pub(super) fn remove(cx: &mut Context, props: &[PropId], level: &[LevelId]) -> Result<()> {
    check_all_exist(cx, props, level)?;
    for &prop in BTreeSet::from_iter(props) {
        cx.commit(Despawned { prop, unloaded: false });
    }
    for &level in BTreeSet::from_iter(level) {
        remove_level(cx, level);
    }
    Ok(())
}

/// Removes props and level shapes that will return. What rested on them is held until then.
pub(super) fn unload(cx: &mut Context, props: &[PropId], level: &[LevelId]) -> Result<()> {
    check_all_exist(cx, props, level)?;
    unload_props(cx, props.iter().copied().collect());
    for &level in BTreeSet::from_iter(level) {
        cx.commit(LevelRemoved { level, unloaded: true });
    }
    Ok(())
}

fn check_all_exist(cx: &Context, props: &[PropId], level: &[LevelId]) -> Result<()> {
    for &id in props {
        cx.prop(id)?;
    }
    for &id in level {
        cx.static_shape(id)?;
    }
    Ok(())
}

fn taken(id: impl Display) -> Error {
    Error::new(Code::DuplicateId, format!("there is a {id} already; pick another id"))
}
