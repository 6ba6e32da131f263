//! Finds what a `Destructible3D` was put on: the meshes under it, or else those of its parent.

use godot::classes::{CsgShape3D, GeometryInstance3D, Material, Mesh, MeshInstance3D, PhysicsBody3D};
use godot::prelude::*;

use crate::solids::mesh_of_csg;

pub const DESTRUCTIBLE: &str = "Destructible3D";

/// The nodes that make one prop.
pub struct Subject {
    /// The node whose transform is the prop's.
    pub root: Gd<Node3D>,
    pub meshes: Vec<Shown>,
    /// The static and rigid bodies that came with it, each with its place in the root's space. SDF does their job.
    pub bodies: Vec<(Gd<Node3D>, Transform3D)>,
}

/// One visible mesh.
pub struct Shown {
    pub node: Gd<GeometryInstance3D>,
    pub mesh: Gd<Mesh>,
    /// In the root's space.
    pub place: Transform3D,
    /// Those of the nodes from below the root down to it.
    pub names: Vec<String>,
}

impl Subject {
    pub fn of(destructible: &Gd<Node3D>) -> Self {
        let own = Self::under(destructible);
        match destructible.get_parent_node_3d().or_else(|| destructible.get_parent()?.try_cast().ok()) {
            Some(parent) if own.meshes.is_empty() => Self::under(&parent),
            _ => own,
        }
    }

    fn under(root: &Gd<Node3D>) -> Self {
        let mut subject = Self { root: root.clone(), meshes: Vec::new(), bodies: Vec::new() };
        subject.visit(root, Transform3D::IDENTITY, &mut Vec::new());
        subject
    }

    fn visit(&mut self, node: &Gd<Node3D>, place: Transform3D, names: &mut Vec<String>) {
        let mesh = match_class! { node.clone(),
            shown @ MeshInstance3D => shown.get_mesh(),
            shape @ CsgShape3D => mesh_of_csg(&shape),
            _ => None,
        };
        if let Some(mesh) = mesh {
            self.meshes.push(Shown { node: node.clone().cast(), mesh, place, names: names.clone() });
        }
        let is_body = node.clone().try_cast::<PhysicsBody3D>().is_ok() && !node.is_class("CharacterBody3D");
        if is_body || node.is_class("CSGShape3D") {
            self.bodies.push((node.clone(), place));
        }
        for child in node.get_children().iter_shared().filter_map(|child| child.try_cast::<Node3D>().ok()) {
            if child.is_visible() && !is_a_prop(&child) {
                names.push(child.get_name().to_string());
                self.visit(&child, place * child.get_transform(), names);
                names.pop();
            }
        }
    }

    /// What the prop is called, without the number that tells its copies apart.
    pub fn label(&self) -> String {
        let file = self.root.get_scene_file_path().get_file().get_basename().to_string();
        let name = if file.is_empty() { self.root.get_name().to_string() } else { file };
        name.trim_end_matches(|letter: char| letter.is_ascii_digit()).into()
    }

    /// Each surface of each mesh, in order.
    pub fn surfaces(&self) -> impl Iterator<Item = (&Shown, i32)> {
        self.meshes
            .iter()
            .flat_map(|shown| (0..shown.mesh.get_surface_count()).map(move |surface| (shown, surface)))
    }
}

/// Whether the node is the root of a prop, and so no part of one that it is under.
pub fn is_a_prop(node: &Gd<Node3D>) -> bool {
    let is_put_on_it =
        |child: Gd<Node>| child.is_class(DESTRUCTIBLE) && Subject::under(&child.cast()).meshes.is_empty();
    node.is_class(DESTRUCTIBLE) || node.get_children().iter_shared().any(is_put_on_it)
}

impl Shown {
    /// What the surface is drawn with now, overrides included.
    pub fn material(&self, surface: i32) -> Option<Gd<Material>> {
        if !self.node.is_instance_valid() || surface >= self.mesh.get_surface_count() {
            return None;
        }
        let overridden = || {
            let node = self.node.clone().try_cast::<MeshInstance3D>().ok()?;
            (surface < node.get_surface_override_material_count())
                .then(|| node.get_surface_override_material(surface))?
        };
        self.node
            .get_material_override()
            .or_else(overridden)
            .or_else(|| self.mesh.surface_get_material(surface))
    }
}

/// The node and all that are under it.
pub fn descendants(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut all = vec![node.clone()];
    let mut next = 0;
    while let Some(children) = all.get(next).map(|node| node.get_children()) {
        all.extend(children.iter_shared());
        next += 1;
    }
    all
}
