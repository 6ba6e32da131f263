//! The props of a world, each with the nodes that show it.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;
use sdf_sim::{Authority, Command, Layers, Pose, PropBody, PropDef, PropId, PropInfo, Result, Vec3, World};

use super::colliders::Colliders;
use super::scope::Scope;
use super::stages::Stage;
use crate::bake::{DestructionBake, Job, Loaded, Order};
use crate::convert::{decompose, id_of, transform};
use crate::drawing::show_intact;
use crate::report::{check, warn};
use crate::subject::Subject;
use crate::variants::Names;
use crate::wish::{Motion, Wish};

/// A node has been moved by a script if it is this many metres from where its prop is, or turned by as many radians.
const MOVED: f32 = 1.0e-3;

pub struct Prop {
    /// Its `Destructible3D`.
    pub node: Gd<Node3D>,
    pub subject: Subject,
    pub bake: Rc<Loaded>,
    pub layers: Layers,
    /// Whether the world remembers its damage when it leaves the tree.
    is_persistent: bool,
    /// Of its root in the world.
    scale: Vec3,
    /// Where its root was when it was placed.
    placed_at: Pose,
    /// Where its root was last put.
    shown_at: Pose,
    /// Its colliders are those of this life.
    pub life: u32,
    pub colliders: Colliders,
    pub stage: Stage,
    /// The properties of its nodes that were changed to place it, with the values that they had.
    changed: Vec<(Gd<Node3D>, &'static str, Variant)>,
}

#[derive(Default)]
pub struct Props {
    pub by_id: BTreeMap<PropId, Prop>,
    ids: BTreeMap<InstanceId, PropId>,
    /// Those made during play, by their orders' signatures and scales. They are kept for the next prop of the kind.
    bakes: BTreeMap<u64, Vec<Gd<DestructionBake>>>,
}

/// A prop that is ready to be spawned.
pub struct Arrival {
    node: Gd<Node3D>,
    subject: Subject,
    bake: Rc<Loaded>,
}

impl Props {
    pub fn id_of(&self, node: InstanceId) -> Option<PropId> {
        self.ids.get(&node).copied()
    }

    /// Finds a bake for each node, and waits for those that must be made. So all that came together are placed together.
    pub fn prepare(&mut self, nodes: Vec<Gd<Node3D>>) -> Vec<Arrival> {
        let subjects = Vec::from_iter(nodes.iter().map(Subject::of));
        let orders = Vec::from_iter(
            nodes.iter().zip(&subjects).map(|(node, subject)| check(node, Order::new(node, subject))),
        );
        let wanted = || nodes.iter().zip(&orders).map(|(node, order)| Some((node, order.as_ref()?)));
        let start = |(node, order)| {
            self.find_bake(node, order).is_none().then(|| Job::start(order, order.contents()))
        };
        let jobs = Vec::from_iter(wanted().map(|wanted| wanted.and_then(start)));
        let mut finish = |(node, order): (&Gd<Node3D>, &Order), job: Option<&Job>| {
            let bake = self.find_bake(node, order).or_else(|| {
                let product = check(node, job?.wait().as_ref().map_err(Clone::clone))?;
                let bake = DestructionBake::new(order, job?.content_key, product);
                bake.bind().warnings.as_slice().iter().for_each(|warning| warn(node, &warning.to_string()));
                self.bakes.entry(order.signature()).or_default().push(bake.clone());
                Some(bake)
            })?;
            node.clone().set("bake", &bake.to_variant());
            check(node, bake.bind().loaded())
        };
        let bakes = Vec::from_iter(wanted().zip(&jobs).map(|(wanted, job)| finish(wanted?, job.as_deref())));
        drop(orders);
        let arrival =
            |((node, subject), bake): ((_, _), Option<_>)| Some(Arrival { node, subject, bake: bake? });
        nodes.into_iter().zip(subjects).zip(bakes).filter_map(arrival).collect()
    }

    fn find_bake(&self, node: &Gd<Node3D>, order: &Order) -> Option<Gd<DestructionBake>> {
        let suits = |bake: &Gd<DestructionBake>| bake.bind().suits(order);
        let stored = Wish(node).get::<Option<Gd<DestructionBake>>>("bake").filter(suits);
        stored.or_else(|| self.bakes.get(&order.signature())?.iter().find(|bake| suits(bake)).cloned())
    }

    /// Takes the jobs of the bodies that came with the meshes, before those would become part of the level.
    pub fn take_over(&mut self, arrival: Arrival, scope: &Scope) -> Option<PropId> {
        let Arrival { node, subject, bake } = arrival;
        let given = Wish(&node).get::<i64>("id");
        let mut id =
            PropId(if given > 0 { given.cast_unsigned() } else { scope.id_of(&node.clone().upcast()) });
        if given > 0 && self.by_id.contains_key(&id) {
            warn(&node, &format!("Another prop has the id {given}, so this one goes by its path"));
            id = PropId(scope.id_of(&node.clone().upcast()));
        }
        // A node that was moved in the tree keeps its id, and another may come to have its old path.
        while self.by_id.contains_key(&id) {
            id = PropId(id_of(&id.to_string()));
        }
        let (shown_at, scale) = check(&node, decompose(&subject.root.get_global_transform()))?;
        let (wish, bodies) = (Wish(&node), subject.bodies.clone());
        let mut prop = Prop {
            layers: Layers { on: wish.get("collision_layer"), collides_with: wish.get("collision_mask") },
            is_persistent: wish.get("persistent"),
            node,
            subject,
            bake,
            scale,
            placed_at: shown_at,
            shown_at,
            life: 0,
            colliders: Colliders::default(),
            stage: Stage::default(),
            changed: Vec::new(),
        };
        for (body, _) in bodies {
            // Each has only some of these.
            prop.change(&body, "freeze", true.to_variant());
            prop.change(&body, "collision_layer", 0.to_variant());
            prop.change(&body, "collision_mask", 0.to_variant());
        }
        self.ids.insert(prop.node.instance_id(), id);
        self.by_id.insert(id, prop);
        Some(id)
    }

    /// Takes the prop out of the world, and leaves its nodes as they were before it was placed.
    pub fn remove(&mut self, world: &mut World, id: PropId) -> Option<Prop> {
        let mut prop = self.by_id.remove(&id)?;
        self.ids.remove(&prop.node.instance_id_unchecked());
        let asset = world.prop(id).map(|info| info.asset);
        // These fail on a client, where the server removes it, and for an asset that other props have.
        if prop.is_persistent {
            _ = world.apply(Command::Unload { props: vec![id], level: Vec::new() });
        } else if world.despawn(id).is_ok() && world.settings().authority == Authority::Peer {
            _ = asset.and_then(|asset| world.remove_asset(asset));
        }
        prop.return_root();
        prop.stage.restore();
        show_intact(&prop.subject, true);
        for (mut node, property, value) in
            prop.changed.drain(..).filter(|(node, ..)| node.is_instance_valid())
        {
            node.set(property, &value);
        }
        Some(prop)
    }
}

impl Prop {
    fn change(&mut self, node: &Gd<Node3D>, property: &'static str, value: Variant) {
        let before = node.get(property);
        if !before.is_nil() && before != value {
            node.clone().set(property, &value);
            self.changed.push((node.clone(), property, before));
        }
    }

    /// Adds its asset to the world, and says how to spawn it.
    pub fn def(&self, world: &mut World, names: &mut Names) -> Result<PropDef> {
        let wish = Wish(&self.node);
        let asset = world.add_asset(self.bake.asset.clone(), wish.profile(&self.bake.profile, names)?)?;
        wish.def(asset, &self.subject.root, &self.bake.scale)
    }

    /// Gives the world the profile and the motion that the node has now.
    pub fn retune(&self, world: &mut World, id: PropId, names: &mut Names) -> Result<()> {
        let (wish, info) = (Wish(&self.node), world.prop(id)?);
        let profile = wish.profile(&self.bake.profile, names)?;
        if world.settings().authority == Authority::Client {
            return world.add_asset(self.bake.asset.clone(), profile).map(drop);
        }
        if *world.asset(info.asset)?.1 != profile {
            world.set_profile(id, profile)?;
        }
        world.set_physics(id, wish.get::<Motion>("motion").physics())
    }

    /// Tells the world if a script or an animation has moved the root.
    pub fn follow_root(&mut self, world: &mut World, id: PropId) -> Result<bool> {
        let info = world.prop(id)?;
        if info.carrier.is_some() || !self.is_in_tree() {
            return Ok(false);
        }
        let (pose, _) = decompose(&self.subject.root.get_global_transform())?;
        // Far from the origin a position is rounded more coarsely.
        let slack = MOVED.max(4.0 * f32::EPSILON * pose.translation.vector.amax());
        let turn = (pose.rotation * self.shown_at.rotation.inverse()).imag().norm();
        let is_host_moved = info.body == PropBody::Host;
        let is_moved =
            (pose.translation.vector - self.shown_at.translation.vector).norm() > slack || turn > MOVED;
        if is_moved || (is_host_moved && pose != self.shown_at) {
            self.shown_at = pose;
            world.move_prop(id, pose)?;
        }
        Ok(is_moved && !is_host_moved)
    }

    fn is_in_tree(&self) -> bool {
        self.subject.root.is_instance_valid() && self.subject.root.is_inside_tree()
    }

    /// Whether it is the world that says where the root is.
    pub fn is_led(&self, world: &World, info: &PropInfo) -> bool {
        info.body != PropBody::Host
            || info.carrier.is_some()
            || world.settings().authority == Authority::Client
    }

    /// Puts the root where the world has the prop.
    pub fn show_at(&mut self, pose: &Pose) {
        if *pose == self.shown_at || !self.is_in_tree() {
            return;
        }
        if !self.subject.root.is_set_as_top_level() {
            self.set_free();
        }
        self.shown_at = *pose;
        self.subject.root.set_global_transform(transform(pose, &self.scale));
    }

    /// Puts a root that the world has moved back where it was placed.
    fn return_root(&mut self) {
        if self.changed.iter().any(|(_, property, _)| *property == "top_level") {
            self.show_at(&{ self.placed_at });
        }
    }

    /// The same between ticks. It leaves alone a root that a script has moved, of which the world has yet to hear.
    pub fn blend_to(&mut self, pose: &Pose) {
        if self.is_in_tree()
            && self.subject.root.get_global_transform() == transform(&self.shown_at, &self.scale)
        {
            self.show_at(pose);
        }
    }

    /// A prop that simulates takes no notice of its parent, and is blended between ticks here and not by Godot.
    pub fn set_free(&mut self) {
        let root = self.subject.root.clone();
        self.change(&root, "top_level", true.to_variant());
        self.change(&root, "physics_interpolation_mode", PhysicsInterpolationMode::OFF.ord().to_variant());
    }
}
