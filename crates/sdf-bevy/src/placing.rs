//! The components that put an entity in the world, and take it out again.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::hierarchy::Hierarchy;
use crate::messages::Failures;
use crate::sdf::{self, Object};
use crate::{Destruction, Setup, pose, vector};

/// A prop. It is placed by its transform on the first tick after its setup has loaded.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[cfg_attr(feature = "pbr", require(Visibility))]
#[non_exhaustive]
pub struct Destructible {
    /// Yours to choose, so that it is the same in saves and on other peers.
    pub id: sdf::PropId,
    /// What it is.
    pub setup: Handle<Setup>,
    /// All else about it. Its asset, pose and scale are filled in. With `PropBody::Host` it follows its `Transform`.
    pub def: sdf::PropDef,
}

impl Destructible {
    /// A prop that follows its profile.
    pub fn new(id: u64, setup: Handle<Setup>) -> Self {
        Self { id: sdf::PropId(id), setup, def: sdf::PropDef::new(sdf::AssetId(0)) }
    }
}

/// A fixed shape of the level, placed by its `Transform` but not scaled by it.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[doc(alias = "StaticShape")]
pub struct Scenery(pub sdf::LevelId, pub sdf::LevelDef);

/// A pawn or a kinematic body, which follows its `Transform`; or a dynamic one, whose `Transform` follows it.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct HostBody(pub sdf::BodyId, pub sdf::BodyDef);

/// The plugin adds this once an entity is in the world. Removing it, or the entity, takes the thing out.
#[derive(Component, Clone, Copy, Debug)]
pub struct Placed(Object);

impl Placed {
    /// What the world calls it.
    pub fn object(&self) -> Object {
        self.0
    }
}

/// It has been placed or refused, and is not tried again.
#[derive(Component)]
pub(crate) struct Tried;

/// The host moves it, and the world follows.
#[derive(Component, Default)]
pub(crate) struct Kinematic {
    /// Where it was after the last frame's ticks.
    pub(crate) after_ticks: Option<Transform>,
    /// Where it was before this frame's, if it moved in between.
    pub(crate) before_ticks: Option<Transform>,
    /// What the world was last given.
    pub(crate) sent: Option<Transform>,
}

#[derive(Resource, Default)]
pub(crate) struct Directory {
    pub(crate) entities: BTreeMap<Object, Entity>,
    /// What each prop looks like. Setups that differ only in that are one asset to the world.
    pub(crate) looks: BTreeMap<sdf::PropId, Arc<Setup>>,
    /// How each prop was spawned.
    defs: BTreeMap<sdf::PropId, sdf::PropDef>,
    /// The setups that are in use, each as it was when it last changed, with the world's name for it.
    setups: BTreeMap<AssetId<Setup>, (Arc<Setup>, sdf::AssetId)>,
    /// Props that have come, gone or been reloaded since they were drawn.
    pub(crate) changed: Vec<sdf::PropId>,
}

impl Directory {
    /// What a prop's pieces of this asset look like. That is its own setup, unless it broke into another.
    pub(crate) fn look_of(
        &self,
        prop: sdf::PropId,
        asset: sdf::AssetId,
        world: &sdf::World,
    ) -> Option<&Arc<Setup>> {
        let (geometry, _) = world.asset(asset).ok()?;
        let mut known = self.looks.get(&prop).into_iter().chain(self.setups.values().map(|(setup, _)| setup));
        known.find(|setup| setup.asset.fingerprint() == geometry.fingerprint())
    }
}

#[derive(SystemParam)]
pub(crate) struct Placer<'w, 's> {
    world: ResMut<'w, Destruction>,
    directory: ResMut<'w, Directory>,
    failures: Failures<'w>,
    commands: Commands<'w, 's>,
}

impl Placer<'_, '_> {
    /// A world that has joined others has the thing already, and the entity only shows it.
    fn finish(&mut self, entity: Entity, object: Object, result: sdf::Result<()>, kinematic: bool) {
        let client = self.world.settings().authority == sdf::Authority::Client;
        let there = |error: &sdf::Error| client || error.code() == sdf::Code::DuplicateId;
        let adopted = result.as_ref().is_err_and(there) && !self.directory.entities.contains_key(&object);
        let mut commands = self.commands.entity(entity);
        commands.insert(Tried);
        if adopted || self.failures.check(Some(entity), result).is_some() {
            commands.insert(Placed(object)).insert_if(Kinematic::default(), || kinematic && !client);
            self.directory.entities.insert(object, entity);
            self.directory.changed.extend(object.prop());
        }
    }

    /// Gives the prop the look of this setup, and returns the world's name for its asset.
    fn dress(&mut self, prop: sdf::PropId, id: AssetId<Setup>, setup: &Setup) -> sdf::Result<sdf::AssetId> {
        let known = self.directory.setups.get(&id).filter(|(known, _)| known.is_like(setup)).cloned();
        let (look, asset) = match known {
            Some(known) => known,
            None => {
                (Arc::new(setup.clone()), self.world.add_asset(setup.asset.clone(), setup.profile.clone())?)
            }
        };
        self.directory.setups.insert(id, (look.clone(), asset));
        self.directory.looks.insert(prop, look);
        Ok(asset)
    }
}

type New<'w, 's, C> = Query<'w, 's, (Entity, &'static C), Without<Tried>>;

/// In order of id, since the order of entities differs between peers.
fn in_order<'a, C: Component>(new: &'a New<C>, id: fn(&C) -> u64) -> Vec<(Entity, &'a C)> {
    let mut all = Vec::from_iter(new);
    all.sort_by_key(|(_, component)| id(component));
    all
}

pub(crate) fn place_scenery(new: New<Scenery>, hierarchy: Hierarchy, mut placer: Placer) {
    for (entity, Scenery(id, def)) in in_order(&new, |scenery| scenery.0.0) {
        let result = placer.world.add_level(*id, def.clone().at(pose(&hierarchy.global(entity))));
        placer.finish(entity, Object::Level(*id), result, false);
    }
}

pub(crate) fn place_bodies(new: New<HostBody>, hierarchy: Hierarchy, mut placer: Placer) {
    for (entity, HostBody(id, def)) in in_order(&new, |body| body.0.0) {
        let result = placer.world.add_body(*id, def.clone().at(pose(&hierarchy.global(entity))));
        placer.finish(entity, Object::Body(*id), result, !matches!(def.kind, sdf::BodyKind::Dynamic { .. }));
    }
}

pub(crate) fn place_props(
    new: New<Destructible>,
    setups: Res<Assets<Setup>>,
    hierarchy: Hierarchy,
    mut placer: Placer,
) {
    for (entity, prop) in in_order(&new, |prop| prop.id.0) {
        let Some(setup) = setups.get(&prop.setup) else { continue };
        let at = hierarchy.global(entity);
        let mut def = prop.def.clone().at(pose(&at)).scale(vector(at.scale));
        // An id that is taken is refused, and the prop that has it keeps its look.
        let result = match placer.directory.entities.contains_key(&Object::Prop(prop.id)) {
            true => Err(sdf::Error::new(
                sdf::Code::DuplicateId,
                format!("another entity is {}; pick another id", prop.id),
            )),
            false => placer.dress(prop.id, prop.setup.id(), setup).and_then(|asset| {
                def.asset = asset;
                placer.directory.defs.insert(prop.id, def.clone());
                placer.world.spawn(prop.id, def)
            }),
        };
        let is_host_moved = placer.world.prop(prop.id).is_ok_and(|info| info.body == sdf::PropBody::Host);
        placer.finish(entity, Object::Prop(prop.id), result, is_host_moved && prop.def.parent.is_none());
    }
}

/// A setup that is baked again has new meshes behind its old handles. So its props take its new pieces, and keep their damage.
pub(crate) fn follow_reloads(
    mut events: MessageReader<AssetEvent<Setup>>,
    props: Query<(Entity, &Destructible), With<Placed>>,
    setups: Res<Assets<Setup>>,
    mut placer: Placer,
) {
    let changed = Vec::from_iter(events.read().filter_map(|event| match event {
        AssetEvent::Modified { id } => Some(*id),
        _ => None,
    }));
    if changed.is_empty() {
        return;
    }
    let mut reloaded = Vec::from_iter(props.iter().filter(|(_, prop)| changed.contains(&prop.setup.id())));
    reloaded.sort_by_key(|(_, prop)| prop.id);
    for (entity, &Destructible { id, setup: ref handle, .. }) in reloaded {
        let (Some(setup), Some(old)) = (setups.get(handle), placer.directory.looks.get(&id).cloned()) else {
            continue;
        };
        let result = placer.dress(id, handle.id(), setup).and_then(|asset| {
            let is_recut = old.asset.fingerprint() != setup.asset.fingerprint();
            // A client is sent its server's.
            let leads = placer.world.settings().authority != sdf::Authority::Client;
            let Some(mut def) = placer.directory.defs.get(&id).cloned().filter(|_| is_recut && leads) else {
                return Ok(());
            };
            def.asset = asset;
            placer.world.apply(sdf::Command::Unload { props: vec![id], level: Vec::new() })?;
            placer.world.spawn(id, def)
        });
        placer.failures.check(Some(entity), result);
        placer.directory.changed.push(id);
    }
}

pub(crate) fn remove(
    removed: On<Remove, Placed>,
    placed: Query<&Placed>,
    mut world: ResMut<Destruction>,
    mut directory: ResMut<Directory>,
) {
    let Ok(&Placed(object)) = placed.get(removed.entity) else { return };
    directory.entities.remove(&object);
    if let Some(prop) = object.prop() {
        directory.changed.push(prop);
        directory.looks.remove(&prop);
        directory.defs.remove(&prop);
    }
    // It fails only if the thing has gone already, or is a server's to remove.
    _ = world.apply(match object {
        Object::Prop(prop) => sdf::Command::Despawn { prop },
        Object::Body(body) => sdf::Command::RemoveBody { body },
        Object::Level(level) => sdf::Command::RemoveLevel { level },
        _ => return,
    });
}
