//! Places a prop and its surroundings in a world of their own, to see how it collides and what holds it up.

use godot::prelude::*;
use sdf_sim::{DebugLine, EventKind, LevelDef, LevelId, Object, PropId, Result, Settings, World};

use crate::bake::DestructionBake;
use crate::convert::{bits, bounds, decompose, signature};
use crate::solids::{can_collide, layers_of, solids_of};
use crate::subject::{DESTRUCTIBLE, Subject, descendants};
use crate::variants::Names;
use crate::wish::Wish;

/// Structures within this many metres may be part of the prop's building.
const REACH: f32 = 30.0;

#[derive(Default)]
pub struct Survey {
    pub collision: Vec<DebugLine>,
    /// Bonds, joints and anchors.
    pub joints: Vec<DebugLine>,
    pub warnings: Vec<String>,
}

pub struct Surroundings {
    /// The prop itself is the first.
    props: Vec<(Gd<Node3D>, Gd<Node3D>)>,
    level: Vec<Gd<Node3D>>,
    /// Round the prop.
    outline: Aabb,
}

pub fn surroundings(node: &Gd<Node3D>, subject: &Subject) -> Surroundings {
    let place = subject.root.get_global_transform();
    let outlines = subject.meshes.iter().map(|shown| place * shown.place * shown.mesh.get_aabb());
    let outline = outlines.reduce(|a, b| a.merge(b)).unwrap_or_default();
    let mut near =
        Surroundings { props: vec![(node.clone(), subject.root.clone())], level: Vec::new(), outline };
    let scene = node.get_tree_or_null().and_then(|tree| tree.get_edited_scene_root());
    // Nothing else matters to a prop that is no structure.
    let Some(scene) = scene.filter(|_| is_structure(node)) else { return near };
    let mut taken = Vec::new();
    for other in descendants(&scene).into_iter().filter_map(|other| other.try_cast::<Node3D>().ok()) {
        if other.is_class(DESTRUCTIBLE) {
            let Subject { root, bodies, .. } = Subject::of(&other);
            taken.extend(bodies.into_iter().map(|(body, _)| body));
            if other != *node
                && is_structure(&other)
                && root.get_global_position().distance_to(place.origin) < REACH
            {
                near.props.push((other, root));
            }
        } else if can_collide(&other.clone().upcast()) && layers_of(&other).collides_with == u32::MAX {
            near.level.push(other);
        }
    }
    near.level.retain(|body| !taken.contains(body));
    near
}

fn is_structure(node: &Gd<Node3D>) -> bool {
    Wish(node).recipe().is_ok_and(|recipe| recipe.profile["structure"] == true)
}

impl Surroundings {
    pub fn signature(&self) -> u64 {
        let properties = ["bake", "motion", "anchors", "standalone", "collision_layer", "collision_mask"];
        let props = self.props.iter().map(|(node, root)| {
            (properties.map(|name| node.get(name).hash_u32()), bits(&root.get_global_transform()))
        });
        let level = self.level.iter().map(|node| bits(&node.get_global_transform()));
        signature((Vec::from_iter(props), Vec::from_iter(level)))
    }

    pub fn survey(&self, node: &Gd<Node3D>) -> Survey {
        let mut world = World::new(Settings::default()).expect("the default settings are valid");
        // What the world refuses is reported on its own node.
        for node in &self.level {
            _ = add_level(&mut world, node);
        }
        for (id, (node, root)) in (0..).zip(&self.props) {
            _ = add_prop(&mut world, PropId(id), node, root);
        }
        let own = PropId(0);
        if is_structure(node) {
            world.step();
        }
        let mut survey = Survey::default();
        for event in world.drain_events().filter(|event| event.id.prop == own) {
            match event.kind {
                EventKind::Unsupported => survey.warnings.push("Nothing holds this up. Set it on a static body or on another structure, or give it an anchor.".into()),
                EventKind::PhysicsRefused { .. } => survey.warnings.push("This cannot be simulated, and will stay where it is.".into()),
                _ => {}
            }
        }
        let lines = world.debug_lines(&bounds(self.outline.grow(0.1))).unwrap_or_default();
        // A structure collides by its sections, so the lines of the prop itself are its ties.
        let is_structure = world.prop(own).is_ok_and(|info| info.structure);
        (survey.joints, survey.collision) = lines
            .into_iter()
            .filter(|line| line.object.prop() == Some(own))
            .partition(|line| is_structure && line.object == Object::Prop(own));
        survey
    }
}

fn add_level(world: &mut World, node: &Gd<Node3D>) -> Result<()> {
    let (pose, scale) = decompose(&node.get_global_transform())?;
    for (index, solid) in solids_of(node).iter().enumerate() {
        if let Some((shape, offset)) = solid.shape(&scale)? {
            let def = LevelDef::new(shape).at(pose * offset).layers(layers_of(node));
            world.add_level(LevelId(signature((node.instance_id(), index))), def)?;
        }
    }
    Ok(())
}

fn add_prop(world: &mut World, id: PropId, node: &Gd<Node3D>, root: &Gd<Node3D>) -> Result<()> {
    let wish = Wish(node);
    let Some(bake) = wish.get::<Option<Gd<DestructionBake>>>("bake") else { return Ok(()) };
    let bake = bake.bind().loaded()?;
    let asset = world.add_asset(bake.asset.clone(), wish.profile(&bake.profile, &mut Names::default())?)?;
    world.spawn(id, wish.def(asset, root, &bake.scale)?)
}
