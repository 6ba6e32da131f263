//! One of Godot's bodies as SDF has it: what is fixed is the level, and what moves is a host body.

use std::collections::BTreeMap;

use godot::classes::{CharacterBody3D, RigidBody3D};
use godot::prelude::*;
use sdf_sim::{
    BodyDef, BodyId, BodyKind, Command, Layers, LevelDef, LevelId, Object, Pose, Result, ShapeDef, Vec3,
    World,
};

use crate::convert::{bits, decompose, id_of, signature, snapped, vec3};
use crate::report::check;
use crate::solids::{Solid, layers_of, solids_of};
use crate::subject::DESTRUCTIBLE;

/// A platform or a door that moves more metres than this in one tick has jumped there.
const TELEPORT: f32 = 2.0;
/// So has a character that moves this much farther than its speed explains, as it does on a stair.
const HIGHEST_STEP: f32 = 0.5;
/// A sleeping rigid body is put back once SDF's copy is this many metres from it.
pub const DRIFT: f32 = 0.02;
/// A pawn that pushes a prop is never more metres than this from its character.
const MOST_LEAD: f32 = 0.3;
/// A character that runs into a prop at under this many m/s only leans on it.
const LEANING: f32 = 0.02;
/// Any other pushes at this many m/s at least. A controller that gathers speed loses it all whenever Godot stops it.
const SLOWEST_PUSH: f32 = 1.5;
/// A push goes on for this many ticks after the prop has given way, while the character follows it.
const FOLLOW_THROUGH: u32 = 8;
/// The radius of a hand that carries a prop, in metres. It collides with nothing.
const HAND_RADIUS: f32 = 0.01;
/// A character with this in its metadata weighs that many kg, and pushes accordingly.
const MASS_METADATA: &str = "destruction_mass";

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Role {
    Level,
    Kinematic,
    Pawn,
    /// Godot simulates it. SDF's copy is put where it is before each step, and so strikes props with its true mass.
    Dynamic,
    /// Any node that a script has had pick a prop up.
    Hand,
}

/// One node, as SDF has it.
pub struct Mirror {
    pub node: Gd<Node3D>,
    /// That of its first shape, and its name as an instigator.
    pub id: u64,
    /// How many ids it has used.
    pub used: u64,
    pub role: Role,
    /// By their signatures, so that an edit of a grid map leaves its other cells alone.
    pub parts: BTreeMap<u64, Option<Part>>,
    /// Changes with anything but the node's shapes, or for a grid map with those too.
    signature: u64,
    last_place: Transform3D,
    /// How many looks in a row have found it moved.
    times_moved: u32,
    /// The velocity with which a character last ran into a prop, and how many more ticks its pawn keeps that up.
    push: Option<(Vec3, u32)>,
}

pub struct Part {
    pub object: Object,
    /// In the node's frame.
    offset: Pose,
}

impl Mirror {
    /// It has no shapes until it is updated.
    pub fn new(node: Gd<Node3D>, id: u64) -> Self {
        let last_place = node.get_global_transform();
        Self {
            node,
            id,
            used: 0,
            role: Role::Level,
            parts: BTreeMap::new(),
            signature: 0,
            last_place,
            times_moved: 0,
            push: None,
        }
    }

    pub fn make_a_hand(&mut self, world: &mut World, instigator: Option<u64>) {
        let (body, nothing) = (BodyId(self.id), Layers { on: 0, collides_with: 0 });
        let mut def = BodyDef::new(BodyKind::Kinematic, ShapeDef::Ball(HAND_RADIUS)).layers(nothing);
        def.instigator = instigator;
        let added = decompose(&self.last_place).and_then(|(pose, _)| world.add_body(body, def.at(pose)));
        let part =
            check(&self.node, added).map(|()| Part { object: Object::Body(body), offset: Pose::identity() });
        self.parts.insert(0, part);
        self.role = Role::Hand;
    }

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
    pub fn update(&mut self, world: &mut World) -> Vec<Part> {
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
        let id = if self.used == 0 { self.id } else { id_of(&format!("{} {}", self.id, self.used)) };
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
        if self.node.has_meta(MASS_METADATA) {
            def.pawn_mass = self.node.get_meta(MASS_METADATA).try_to_relaxed().unwrap_or(f32::NAN);
        }
        world.add_body(BodyId(id), def)?;
        Ok(Some(Part { object: Object::Body(BodyId(id)), offset }))
    }

    /// A move of more metres than this in one tick is a jump, which pushes nothing on the way.
    fn longest_move(&self, world: &World) -> f32 {
        match self.node.clone().try_cast::<CharacterBody3D>() {
            Ok(character) => {
                HIGHEST_STEP
                    + 2.0 * character.get_real_velocity().length() / world.settings().tick_rate as f32
            }
            Err(_) => TELEPORT,
        }
    }

    pub fn follow(&mut self, world: &mut World) -> Result<()> {
        let place = self.node.get_global_transform();
        let has_moved = bits(&std::mem::replace(&mut self.last_place, place)) != bits(&place);
        if !has_moved && (!place.is_finite() || matches!(self.role, Role::Kinematic | Role::Hand)) {
            return Ok(());
        }
        let (pose, _) = decompose(&place)?;
        if self.role == Role::Pawn {
            self.note_push();
        }
        for part in self.parts.values().flatten() {
            let Object::Body(body) = part.object else { continue };
            let (from, to) = (world.body_pose(body)?, pose * part.offset);
            let (position, rotation) = (to.translation.vector, Some(to.rotation));
            let way = position - from.translation.vector;
            let go = Command::MoveBody {
                body,
                position,
                rotation,
                teleport: way.norm() > self.longest_move(world),
            };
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
                    match self.push.filter(|_| way.norm() < MOST_LEAD) {
                        // Godot has stopped it at the prop. SDF is told the speed that it wanted, and pushes with that.
                        Some((wanted, _)) => {
                            // The pawn may be a tick ahead, with the prop. It is held to the character in all other ways.
                            let ahead = wanted.try_normalize(0.0).unwrap_or_default();
                            let velocity = ahead * wanted.norm().max(SLOWEST_PUSH)
                                + (way - ahead * way.dot(&ahead)) * world.settings().tick_rate as f32;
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

    fn note_push(&mut self) {
        let character = self.node.clone().cast::<CharacterBody3D>();
        let follows = |wanted: Vec3| vec3(character.get_velocity()).dot(&wanted) > 0.0;
        self.push = match (blocked_by_props(&character), self.push) {
            (Some(wanted), _) => Some((wanted, FOLLOW_THROUGH)),
            (None, Some((wanted, ticks @ 1..))) if follows(wanted) => Some((wanted, ticks - 1)),
            (None, _) => None,
        };
    }
}

/// The level velocity that a character wanted in its last move, if that ran into the side of a prop.
fn blocked_by_props(character: &Gd<CharacterBody3D>) -> Option<Vec3> {
    let (up, steepest) = (character.get_up_direction(), libm::cosf(character.get_floor_max_angle()));
    let collisions = Vec::from_iter(
        (0..character.get_slide_collision_count()).filter_map(|index| character.get_slide_collision(index)),
    );
    // Each slide may have several contacts, of which the floor's is often the first.
    collisions.iter().find(|collision| {
        (0..collision.get_collision_count()).any(|contact| {
            let collider = collision.get_collider_ex().collision_index(contact).done();
            collision.get_normal_ex().collision_index(contact).done().dot(up).abs() < steepest
                && collider.is_some_and(|it| it.is_class(DESTRUCTIBLE))
        })
    })?;
    let wanted = collisions[0].get_travel() + collisions[0].get_remainder();
    let (level, seconds) =
        (vec3(wanted - up * wanted.dot(up)), character.get_physics_process_delta_time() as f32);
    (level.norm() > LEANING * seconds && seconds > 0.0).then(|| level / seconds)
}
