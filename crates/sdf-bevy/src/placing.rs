//! The components that put an entity in the world, and take it out again.

use std::collections::BTreeMap;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::messages::Failures;
use crate::sdf::{self, Object};
use crate::{Destruction, Setup, pose, vector};

/// A prop. It is placed by its `Transform` on the first tick after its setup has loaded, so give it no parent.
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
    /// What each of the world's assets looks like.
    pub(crate) setups: BTreeMap<sdf::AssetId, Setup>,
    /// Props that have come or gone since they were drawn.
    pub(crate) changed: Vec<sdf::PropId>,
}

impl Directory {
    /// What an asset looks like. One that `set_profile` has added looks as the one that it came from.
    pub(crate) fn setup_of(&self, asset: sdf::AssetId, world: &sdf::World) -> Option<&Setup> {
        self.setups.get(&asset).or_else(|| {
            let (geometry, _) = world.asset(asset).ok()?;
            self.setups.values().find(|setup| setup.asset.fingerprint() == geometry.fingerprint())
        })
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

    fn asset_of(&mut self, setup: &Setup) -> sdf::Result<sdf::AssetId> {
        let same = |known: &Setup| {
            known.asset.fingerprint() == setup.asset.fingerprint() && known.profile == setup.profile
        };
        if let Some((id, _)) = self.directory.setups.iter().find(|(_, known)| same(known)) {
            return Ok(*id);
        }
        let id = self.world.add_asset(setup.asset.clone(), setup.profile.clone())?;
        self.directory.setups.insert(id, setup.clone());
        Ok(id)
    }
}

type New<'w, 's, C> = Query<'w, 's, (Entity, &'static C, &'static Transform), Without<Tried>>;

/// In order of id, since the order of entities differs between peers.
fn in_order<'a, C: Component>(new: &'a New<C>, id: fn(&C) -> u64) -> Vec<(Entity, &'a C, &'a Transform)> {
    let mut all = Vec::from_iter(new);
    all.sort_by_key(|(_, component, _)| id(component));
    all
}

pub(crate) fn place_scenery(new: New<Scenery>, mut placer: Placer) {
    for (entity, Scenery(id, def), at) in in_order(&new, |scenery| scenery.0.0) {
        let result = placer.world.add_level(*id, def.clone().at(pose(at)));
        placer.finish(entity, Object::Level(*id), result, false);
    }
}

pub(crate) fn place_bodies(new: New<HostBody>, mut placer: Placer) {
    for (entity, HostBody(id, def), at) in in_order(&new, |body| body.0.0) {
        let result = placer.world.add_body(*id, def.clone().at(pose(at)));
        placer.finish(entity, Object::Body(*id), result, !matches!(def.kind, sdf::BodyKind::Dynamic { .. }));
    }
}

pub(crate) fn place_props(new: New<Destructible>, setups: Res<Assets<Setup>>, mut placer: Placer) {
    for (entity, prop, at) in in_order(&new, |prop| prop.id.0) {
        let Some(setup) = setups.get(&prop.setup) else { continue };
        let mut def = prop.def.clone().at(pose(at)).scale(vector(at.scale));
        let result = placer.asset_of(setup).and_then(|asset| {
            def.asset = asset;
            placer.world.spawn(prop.id, def)
        });
        let is_host_moved = placer.world.prop(prop.id).is_ok_and(|info| info.body == sdf::PropBody::Host);
        placer.finish(entity, Object::Prop(prop.id), result, is_host_moved && prop.def.parent.is_none());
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
    directory.changed.extend(object.prop());
    // It fails only if the thing has gone already, or is a server's to remove.
    _ = world.apply(match object {
        Object::Prop(prop) => sdf::Command::Despawn { prop },
        Object::Body(body) => sdf::Command::RemoveBody { body },
        Object::Level(level) => sdf::Command::RemoveLevel { level },
        _ => return,
    });
}
