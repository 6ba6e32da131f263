//! Godot's own bodies in SDF's world: which there are, and when each is looked at.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use godot::classes::RigidBody3D;
use godot::prelude::*;
use sdf_sim::{BodyId, Object, Probe, ShapeDef, Vec3, World};

use super::mirror::{DRIFT, Mirror, Part, Role};
use super::scope::Scope;
use crate::convert::{id_of, vec3, vector3};
use crate::report::check;

/// Godot does not tell when a body is given other shapes. So each node is looked at once in this many ticks,
const TICKS_BETWEEN_LOOKS: usize = 10;
/// but no more than this many of them in one tick.
const MOST_LOOKS: usize = 32;

#[derive(Default)]
pub struct HostBodies {
    mirrors: BTreeMap<InstanceId, Mirror>,
    /// Those that are followed in every tick, by their ids.
    moving: BTreeMap<u64, InstanceId>,
    nodes: BTreeMap<Object, InstanceId>,
    taken: BTreeSet<u64>,
    last_looked_at: Option<InstanceId>,
    /// Looks that are due, times the ticks between two at one node.
    looks_owed: usize,
}

impl HostBodies {
    pub fn has(&self, node: InstanceId) -> bool {
        self.mirrors.contains_key(&node)
    }

    pub fn node_of(&self, object: Object) -> Option<InstanceId> {
        self.nodes.get(&object).copied()
    }

    pub fn id_of(&self, node: InstanceId) -> Option<u64> {
        self.mirrors.get(&node).map(|mirror| mirror.id)
    }

    pub fn objects_of(&self, node: InstanceId) -> impl Iterator<Item = Object> {
        self.mirrors
            .get(&node)
            .into_iter()
            .flat_map(|mirror| mirror.parts.values().flatten().map(|part| part.object))
    }

    /// Returns its id.
    pub fn add(&mut self, world: &mut World, scope: &Scope, node: Gd<Node3D>) -> u64 {
        self.add_as(world, scope, node, Role::Level, None)
    }

    /// The body that follows this node and can carry props, for which `instigator` answers.
    pub fn hand(
        &mut self,
        world: &mut World,
        scope: &Scope,
        node: Gd<Node3D>,
        instigator: u64,
    ) -> Option<BodyId> {
        let key = node.instance_id();
        if !self.has(key) {
            self.add_as(world, scope, node, Role::Hand, Some(instigator));
        }
        self.objects_of(key)
            .find_map(|object| if let Object::Body(body) = object { Some(body) } else { None })
    }

    fn add_as(
        &mut self,
        world: &mut World,
        scope: &Scope,
        node: Gd<Node3D>,
        role: Role,
        instigator: Option<u64>,
    ) -> u64 {
        // A node that was moved in the tree keeps its id, and another may come to have its old path.
        let mut id = scope.id_of(&node.clone().upcast());
        while !self.taken.insert(id) {
            id = id_of(&id.to_string());
        }
        let (key, mut mirror) = (node.instance_id(), Mirror::new(node, id));
        if role == Role::Hand {
            mirror.make_a_hand(world, instigator);
            self.moving.insert(id, key);
        }
        self.mirrors.insert(key, mirror);
        self.look_at(world, key);
        id
    }

    pub fn remove(&mut self, world: &mut World, node: InstanceId) {
        let Some(mirror) = self.mirrors.remove(&node) else { return };
        self.moving.remove(&mirror.id);
        self.taken.remove(&mirror.id);
        for part in mirror.parts.into_values().flatten() {
            self.nodes.remove(&part.object);
            remove_part(world, &part);
        }
    }

    /// Looks at the next few nodes.
    pub fn look_round(&mut self, world: &mut World) {
        let owed = self.looks_owed + self.mirrors.len();
        self.looks_owed = owed % TICKS_BETWEEN_LOOKS;
        for _ in 0..(owed / TICKS_BETWEEN_LOOKS).min(MOST_LOOKS) {
            let after = self.last_looked_at.map_or(Bound::Unbounded, Bound::Excluded);
            let next = self.mirrors.range((after, Bound::Unbounded)).chain(&self.mirrors).next();
            self.last_looked_at = next.map(|(key, _)| *key);
            if let Some(key) = self.last_looked_at {
                self.look_at(world, key);
            }
        }
    }

    pub fn look_at_all(&mut self, world: &mut World) {
        for key in Vec::from_iter(self.mirrors.keys().copied()) {
            self.look_at(world, key);
        }
    }

    /// Gives the world the node's shapes as they are now.
    pub fn look_at(&mut self, world: &mut World, key: InstanceId) {
        let Some(mirror) = self.mirrors.get_mut(&key).filter(|mirror| mirror.role != Role::Hand) else {
            return;
        };
        if !mirror.node.is_instance_valid() || !mirror.node.is_inside_tree() {
            return self.remove(world, key);
        }
        let used = mirror.used;
        let stale = mirror.update(world);
        for part in &stale {
            self.nodes.remove(&part.object);
            remove_part(world, part);
        }
        if mirror.used > used {
            self.nodes.extend(mirror.parts.values().flatten().map(|part| (part.object, key)));
        }
        match mirror.role {
            Role::Level => self.moving.remove(&mirror.id),
            _ => self.moving.insert(mirror.id, key),
        };
    }

    /// Godot lets a rigid body sleep on in the air when what it lay on is taken away.
    pub fn wake(&self, world: &World, bounds: Aabb) {
        let near = bounds.grow(DRIFT);
        let found = world
            .query(&Probe::overlap(ShapeDef::Box(vec3(near.size)), vec3(near.center())))
            .unwrap_or_default();
        for node in found.iter().filter_map(|touch| self.node_of(touch.object)) {
            if let Ok(mut body) = Gd::<RigidBody3D>::try_from_instance_id(node) {
                body.set_sleeping(false);
            }
        }
    }

    /// That of the world's copy of each rigid body, in m/s.
    pub fn velocities(&self, world: &World) -> Vec<(BodyId, Vec3)> {
        let rigid = self.moving.values().filter(|key| self.mirrors[key].role == Role::Dynamic);
        let velocity = |object| match object {
            Object::Body(body) => Some((body, world.body_velocity(body).ok()?)),
            _ => None,
        };
        rigid.flat_map(|&key| self.objects_of(key)).filter_map(velocity).collect()
    }

    /// Gives each rigid body what its copy has gained since it had the velocity in `before`.
    pub fn pass_on_pushes(&self, world: &World, before: &[(BodyId, Vec3)]) {
        for &(body, old) in before {
            let gain = world.body_velocity(body).map_or(Vec3::zeros(), |new| new - old);
            let node = self.node_of(Object::Body(body)).filter(|_| gain != Vec3::zeros());
            if let Some(Ok(mut rigid)) = node.map(Gd::<RigidBody3D>::try_from_instance_id) {
                let impulse = vector3(&gain) * rigid.get_mass();
                rigid.apply_central_impulse(impulse);
            }
        }
    }

    /// Sends the world where each thing that moves is now.
    pub fn follow(&mut self, world: &mut World) {
        let mut gone = Vec::new();
        for key in self.moving.values() {
            let mirror = self.mirrors.get_mut(key).expect("what moves is mirrored");
            if mirror.node.is_instance_valid() && mirror.node.is_inside_tree() {
                let followed = mirror.follow(world);
                check(&mirror.node, followed);
            } else {
                gone.push(*key);
            }
        }
        gone.into_iter().for_each(|key| self.remove(world, key));
    }
}

/// It fails only on a client, where the server removes it.
fn remove_part(world: &mut World, part: &Part) {
    _ = match part.object {
        Object::Level(level) => world.remove_level(level),
        Object::Body(body) => world.remove_body(body),
        _ => Ok(()),
    };
}
