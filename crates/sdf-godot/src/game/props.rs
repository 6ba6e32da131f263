//! The props of a world, each with the nodes that show it.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use sdf_sim::{
    AssetId, Authority, Command, Layers, Pose, PropBody, PropDef, PropId, PropInfo, Result, World,
};

use super::colliders::Colliders;
use super::root::Root;
use super::scope::Scope;
use super::stages::Stage;
use crate::bake::Loaded;
use crate::convert::id_of;
use crate::drawing::show_intact;
use crate::report::{check, warn};
use crate::subject::Subject;
use crate::variants::Names;
use crate::wish::Wish;

pub struct Prop {
    /// Its `Destructible3D`.
    pub node: Gd<Node3D>,
    pub subject: Subject,
    pub root: Root,
    pub bake: Rc<Loaded>,
    /// The resources of its profile.
    pub names: Names,
    layers: Layers,
    /// Where it was spawned, which is where a reset puts it.
    placed_at: Pose,
    /// Whether the world remembers its damage when it leaves the tree.
    is_persistent: bool,
    /// The life that its colliders are of, and whether it was being carried when they got their layers.
    pub life: u32,
    pub is_carried: bool,
    /// What it was like when its node was disabled, for as long as that keeps it out of the world.
    pub as_disabled: Option<PropInfo>,
    pub colliders: Colliders,
    pub stage: Stage,
    /// The properties that switch off the bodies which came with its meshes, with the values that they had.
    silenced: Vec<(Gd<Node3D>, &'static str, Variant)>,
}

#[derive(Default)]
pub struct Props {
    pub by_id: BTreeMap<PropId, Prop>,
    ids: BTreeMap<InstanceId, PropId>,
}

impl Props {
    pub fn id_of(&self, node: InstanceId) -> Option<PropId> {
        self.ids.get(&node).copied()
    }

    /// Takes the jobs of the bodies that came with the meshes, before those would become part of the level.
    pub fn take_over(
        &mut self,
        node: Gd<Node3D>,
        subject: Subject,
        bake: Rc<Loaded>,
        scope: &Scope,
    ) -> Option<PropId> {
        let (wish, root) = (Wish(&node), check(&node, Root::new(subject.root.clone()))?);
        let (given, by_path) = (wish.get::<i64>("id"), PropId(scope.id_of(&node.clone().upcast())));
        let mut id = if given > 0 { PropId(given.cast_unsigned()) } else { by_path };
        if given > 0 && self.by_id.contains_key(&id) {
            warn(&node, &format!("Another prop has the id {given}, so this one goes by its path"));
            id = by_path;
        }
        // A node that was moved in the tree keeps its id, and another may come to have its old path.
        while self.by_id.contains_key(&id) {
            id = PropId(id_of(&id.to_string()));
        }
        let off = [
            ("freeze", true.to_variant()),
            ("collision_layer", 0.to_variant()),
            ("collision_mask", 0.to_variant()),
        ];
        let mut silenced = Vec::new();
        for (body, _) in &subject.bodies {
            // Each has only some of these.
            for (property, value) in off.iter().filter(|(property, _)| !body.get(*property).is_nil()) {
                silenced.push((body.clone(), *property, body.get(*property)));
                body.clone().set(*property, value);
            }
        }
        self.ids.insert(node.instance_id(), id);
        let prop = Prop {
            layers: wish.layers(),
            placed_at: Pose::identity(),
            is_persistent: wish.get("persistent"),
            node,
            subject,
            root,
            bake,
            names: Names::default(),
            life: 0,
            is_carried: false,
            as_disabled: None,
            colliders: Colliders::default(),
            stage: Stage::default(),
            silenced,
        };
        self.by_id.insert(id, prop);
        Some(id)
    }

    /// Takes the prop out of the world, and gives its nodes back. Its root `returns` to where it was placed, or stays.
    pub fn remove(&mut self, world: &mut World, id: PropId, returns: bool) {
        let Some(mut prop) = self.by_id.remove(&id) else { return };
        self.ids.remove(&prop.node.instance_id_unchecked());
        // The world forgets the damage of a prop only as it despawns it.
        if let Some(info) = prop.as_disabled.as_ref().filter(|_| !prop.is_persistent) {
            let asset = match world.asset(info.asset) {
                Ok(_) => Ok(info.asset),
                Err(_) => world.add_asset(prop.bake.asset.clone(), prop.bake.profile.clone()),
            };
            _ = asset.and_then(|asset| world.spawn(id, PropDef::new(asset).at(info.pose).scale(info.scale)));
        }
        // These fail on a client, where the server removes it.
        if prop.is_persistent {
            _ = unload(world, id);
        } else if let Ok(info) = world.prop(id)
            && world.despawn(id).is_ok()
        {
            forget_if_unused(world, info.asset);
        }
        prop.root.release(returns);
        prop.stage.restore();
        show_intact(&prop.subject, true);
        for (mut body, property, value) in
            prop.silenced.into_iter().filter(|(body, ..)| body.is_instance_valid())
        {
            body.set(property, &value);
        }
    }
}

/// The world keeps its damage, and gives it that when it is spawned again.
pub fn unload(world: &mut World, id: PropId) -> Result<()> {
    world.apply(Command::Unload { props: vec![id], level: Vec::new() }).map(drop)
}

/// A server keeps it, since a client that lags may yet be told of it.
fn forget_if_unused(world: &mut World, asset: AssetId) {
    if world.settings().authority == Authority::Peer {
        _ = world.remove_asset(asset);
    }
}

impl Prop {
    /// Adds its asset to the world, under the profile that the node has now.
    pub fn add_asset(&mut self, world: &mut World) -> Result<AssetId> {
        let mut names = Names::default();
        let asset = world
            .add_asset(self.bake.asset.clone(), Wish(&self.node).profile(&self.bake.profile, &mut names)?)?;
        self.names = names;
        Ok(asset)
    }

    pub fn spawn(&mut self, world: &mut World, id: PropId) -> Result<()> {
        self.spawn_at(world, id, None)
    }

    /// Spawns it after it has been out of the world, which remembers where one that simulates had got to.
    pub fn respawn(&mut self, world: &mut World, before: &PropInfo) -> Result<()> {
        self.spawn_at(world, before.id, (before.body == PropBody::Dynamic).then_some(self.placed_at))
    }

    /// With no `pose`, that is where its root is.
    fn spawn_at(&mut self, world: &mut World, id: PropId, pose: Option<Pose>) -> Result<()> {
        let asset = self.add_asset(world)?;
        let def = Wish(&self.node).def(asset, &self.subject.root, &self.bake.scale)?;
        self.layers = def.layers;
        self.placed_at = pose.unwrap_or(Pose::from_parts(def.position.into(), def.rotation));
        world.spawn(id, def.at(self.placed_at))
    }

    /// Gives the world the profile, the motion and the layers that the node has now.
    pub fn retune(&mut self, world: &mut World, id: PropId) -> Result<()> {
        let (asset, info) = (self.add_asset(world)?, world.prop(id)?);
        let old_layers = std::mem::replace(&mut self.layers, Wish(&self.node).layers());
        if world.settings().authority == Authority::Client {
            return Ok(());
        }
        if asset != info.asset {
            world.apply(Command::SetProfile { prop: id, asset })?;
            forget_if_unused(world, info.asset);
        }
        // Who moves a prop, and what it collides with, are settled when it is spawned.
        let motion = Wish(&self.node).motion(&self.subject.root);
        let has_new_mover =
            info.carrier.is_none() && (motion.body() == PropBody::Host) != (info.body == PropBody::Host);
        if has_new_mover {
            unload(world, id)?;
            self.spawn(world, id)?;
        } else if self.layers != old_layers && info.intact {
            // A broken one would lose its debris, so its new layers are for Godot alone.
            unload(world, id)?;
            self.respawn(world, &info)?;
        }
        world.set_physics(id, motion.physics())
    }

    /// Whether it is the world that says where the root is.
    pub fn is_led(&self, world: &World, info: &PropInfo) -> bool {
        info.body != PropBody::Host
            || info.carrier.is_some()
            || world.settings().authority == Authority::Client
    }

    /// Those that it has in Godot now. What is carried collides with nothing.
    pub fn layers(&self) -> Layers {
        if self.is_carried { Layers { on: 0, collides_with: 0 } } else { self.layers }
    }
}
