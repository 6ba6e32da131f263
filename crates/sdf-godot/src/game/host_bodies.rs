//! Godot's own bodies in SDF's world: what is fixed is the level, and what moves is a host body.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use godot::classes::{CharacterBody3D, RigidBody3D};
use godot::prelude::*;
use sdf_sim::{
    BodyDef, BodyId, BodyKind, Command, Layers, LevelDef, LevelId, Object, Pose, Probe, Result, ShapeDef,
    Vec3, World,
};

use super::scope::Scope;
use crate::convert::{bits, decompose, signature, snapped, vec3};
use crate::report::check;
use crate::solids::{Solid, layers_of, solids_of};
use crate::subject::DESTRUCTIBLE;

/// Godot does not tell when a shape changes. So each node is looked at once in this many ticks,
const TICKS_BETWEEN_LOOKS: usize = 10;
/// but no more than this many of them in one tick.
const MOST_LOOKS: usize = 32;
/// A move of more metres than this in one tick is a jump, which pushes nothing on the way.
const TELEPORT: f32 = 2.0;
/// A sleeping rigid body is put back once SDF's copy is this many metres from it.
const DRIFT: f32 = 0.02;
/// A pawn that pushes a prop is never more metres than this from its character.
const MOST_LEAD: f32 = 0.3;
/// The radius of a hand that carries a prop, in metres. It collides with nothing.
const HAND_RADIUS: f32 = 0.01;

#[derive(Clone, Copy, PartialEq, Hash)]
enum Role {
    Level,
    Kinematic,
    Pawn,
    /// Godot simulates it. SDF's copy is put where it is before each step, and so strikes props with its true mass.
    Dynamic,
    /// Any node that a script has had pick a prop up.
    Hand,
}

/// One node, as SDF has it.
struct Mirror {
    node: Gd<Node3D>,
    /// That of its first shape, and its name as an instigator.
    id: u64,
    /// How many ids it has used.
    used: u64,
    role: Role,
    /// By their signatures, so that an edit of a grid map leaves its other cells alone.
    parts: BTreeMap<u64, Option<Part>>,
    /// Changes with anything but the node's shapes, or for a grid map with those too.
    signature: u64,
    last_place: Transform3D,
    /// How many looks in a row have found it moved.
    times_moved: u32,
}

struct Part {
    object: Object,
    /// In the node's frame.
    offset: Pose,
}

#[derive(Default)]
pub struct HostBodies {
    mirrors: BTreeMap<InstanceId, Mirror>,
    /// Those that are followed in every tick, by their ids.
    moving: BTreeMap<u64, InstanceId>,
    nodes: BTreeMap<Object, InstanceId>,
    taken: BTreeSet<u64>,
    last_looked_at: Option<InstanceId>,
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
            id = crate::convert::id_of(&id.to_string());
        }
        let (key, last_place) = (node.instance_id(), node.get_global_transform());
        let mut mirror = Mirror {
            node,
            id,
            used: 0,
            role,
            parts: BTreeMap::new(),
            signature: 0,
            last_place,
            times_moved: 0,
        };
        if role == Role::Hand {
            let mut def = BodyDef::new(BodyKind::Kinematic, ShapeDef::Ball(HAND_RADIUS))
                .layers(Layers { on: 0, collides_with: 0 });
            def.instigator = instigator;
            let added = decompose(&last_place).and_then(|(pose, _)| world.add_body(BodyId(id), def.at(pose)));
            let part = check(&mirror.node, added)
                .map(|()| Part { object: Object::Body(BodyId(id)), offset: Pose::identity() });
            mirror.parts.insert(0, part);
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
        for _ in 0..self.mirrors.len().div_ceil(TICKS_BETWEEN_LOOKS).min(MOST_LOOKS) {
            let after = self.last_looked_at.map_or(Bound::Unbounded, Bound::Excluded);
            let next = self.mirrors.range((after, Bound::Unbounded)).chain(&self.mirrors).next();
            self.last_looked_at = next.map(|(key, _)| *key);
            if let Some(key) = self.last_looked_at {
                self.look_at(world, key);
            }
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
        let stale = mirror.update(world);
        for part in &stale {
            self.nodes.remove(&part.object);
            remove_part(world, part);
        }
        if !stale.is_empty() || mirror.used > 0 {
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

impl Mirror {
    fn role_now(&self) -> Role {
        match_class! { self.node.clone(),
            _ @ CharacterBody3D => Role::Pawn,
            body @ RigidBody3D => if body.is_freeze_enabled() { Role::Kinematic } else { Role::Dynamic },
            // One move is a correction, and a second in a row is a door or a platform that a script drives.
            _ => match self.node.is_class("AnimatableBody3D") || self.role == Role::Kinematic || self.times_moved > 1 {
                true => Role::Kinematic,
                false => Role::Level,
            },
        }
    }

    /// Adds the parts that are new, and returns those that are to go. In that order, nothing loses its footing.
    fn update(&mut self, world: &mut World) -> Vec<Part> {
        let place = self.node.get_global_transform();
        if self.role == Role::Level {
            self.times_moved = if bits(&place) == bits(&self.last_place) { 0 } else { self.times_moved + 1 };
            self.last_place = place;
        }
        self.role = self.role_now();
        let (layers, frame) =
            (layers_of(&self.node), decompose(&place).map(|(pose, scale)| (pose, snapped(scale))));
        let fixed_at = (self.role == Role::Level).then(|| bits(&place));
        let scale = frame.as_ref().ok().map(|(_, scale)| scale.map(f32::to_bits));
        let common = signature((
            self.role,
            layers.on,
            layers.collides_with,
            fixed_at,
            scale,
            self.node.get("mass").hash_u32(),
        ));
        if self.node.is_class("GridMap") {
            let cells = signature((
                common,
                self.node.get("data").hash_u32(),
                self.node.get("mesh_library").hash_u32(),
            ));
            if std::mem::replace(&mut self.signature, cells) == cells {
                return Vec::new();
            }
        }
        let solids = solids_of(&self.node);
        // A body of SDF's has one shape, and one that tumbles must stay in one piece.
        let size = if self.role == Role::Dynamic { solids.len().max(1) } else { 1 };
        let mut old = std::mem::take(&mut self.parts);
        for group in solids.chunks(size) {
            let key = signature((common, Vec::from_iter(group.iter().map(Solid::signature))));
            if !self.parts.contains_key(&key) {
                // What is refused is kept as nothing, so that it is reported once.
                let part = old.remove(&key).unwrap_or_else(|| {
                    let added = frame
                        .clone()
                        .and_then(|(pose, scale)| self.add_part(world, group, &pose, &scale, layers));
                    check(&self.node, added).flatten()
                });
                self.parts.insert(key, part);
            }
        }
        old.into_values().flatten().collect()
    }

    fn add_part(
        &mut self,
        world: &mut World,
        solids: &[Solid],
        pose: &Pose,
        scale: &Vec3,
        layers: Layers,
    ) -> Result<Option<Part>> {
        let shape = match solids {
            [solid] if self.role != Role::Dynamic || solid.is_convex() => solid.shape(scale)?,
            _ => {
                let points = solids.iter().flat_map(|solid| solid.outline(scale));
                Some((ShapeDef::Hull(points.collect()), Pose::identity()))
            }
        };
        let Some((shape, offset)) = shape else { return Ok(None) };
        let id = self.id + self.used;
        self.used += 1;
        let kind = match self.role {
            Role::Level => {
                world.add_level(LevelId(id), LevelDef::new(shape).at(pose * offset).layers(layers))?;
                return Ok(Some(Part { object: Object::Level(LevelId(id)), offset }));
            }
            Role::Pawn => BodyKind::Pawn,
            Role::Dynamic => BodyKind::Dynamic { mass: self.node.get("mass").to() },
            Role::Kinematic | Role::Hand => BodyKind::Kinematic,
        };
        let mut def = BodyDef::new(kind, shape).at(pose * offset).layers(layers);
        def.instigator = Some(self.id);
        world.add_body(BodyId(id), def)?;
        Ok(Some(Part { object: Object::Body(BodyId(id)), offset }))
    }

    fn follow(&mut self, world: &mut World) -> Result<()> {
        let place = self.node.get_global_transform();
        let has_moved = bits(&std::mem::replace(&mut self.last_place, place)) != bits(&place);
        if !has_moved && (!place.is_finite() || matches!(self.role, Role::Kinematic | Role::Hand)) {
            return Ok(());
        }
        let (pose, _) = decompose(&place)?;
        for part in self.parts.values().flatten() {
            let Object::Body(body) = part.object else { continue };
            let (from, to) = (world.body_pose(body)?, pose * part.offset);
            let (position, rotation) = (to.translation.vector, Some(to.rotation));
            let way = position - from.translation.vector;
            let go = Command::MoveBody { body, position, rotation, teleport: way.norm() > TELEPORT };
            match self.role {
                Role::Dynamic => {
                    let rigid = self.node.clone().cast::<RigidBody3D>();
                    if !rigid.is_sleeping() || way.norm() > DRIFT {
                        world.apply(go)?;
                        let impulse = vec3(rigid.get_linear_velocity() * rigid.get_mass());
                        world.apply(Command::PushBody { body, impulse, point: None })?;
                    }
                }
                Role::Pawn => {
                    match blocked_by_props(&mut self.node.clone().cast()).filter(|_| way.norm() < MOST_LEAD) {
                        // Godot has stopped it at the prop. SDF is told the speed that it wanted, and pushes with that.
                        Some(wanted) => {
                            // The pawn may be a tick ahead, with the prop. It is held to the character in all other ways.
                            let ahead = wanted.try_normalize(0.0).unwrap_or_default();
                            let velocity =
                                wanted + (way - ahead * way.dot(&ahead)) * world.settings().tick_rate as f32;
                            world.apply(Command::MoveAndSlide { body, velocity, rotation })?;
                        }
                        None if from != to => _ = world.apply(go)?,
                        None => {}
                    }
                }
                _ => _ = world.apply(go)?,
            }
        }
        Ok(())
    }
}

/// The level velocity that a character wanted in its last move, if that ran into the side of a prop.
fn blocked_by_props(character: &mut Gd<CharacterBody3D>) -> Option<Vec3> {
    let (up, steepest) = (character.get_up_direction(), libm::cosf(character.get_floor_max_angle()));
    let collisions = Vec::from_iter(
        (0..character.get_slide_collision_count()).filter_map(|index| character.get_slide_collision(index)),
    );
    let blocked = collisions.into_iter().find(|collision| {
        collision.get_normal().dot(up).abs() < steepest
            && collision.get_collider().is_some_and(|it| it.is_class(DESTRUCTIBLE))
    })?;
    let wanted = blocked.get_travel() + blocked.get_remainder();
    Some(vec3(wanted - up * wanted.dot(up)) / character.get_physics_process_delta_time() as f32)
}
