//! Gives a prop's own nodes the mesh and the materials of its damage stage.

use godot::classes::{Material, Mesh, MeshInstance3D};
use godot::prelude::*;
use sdf_sim::Appearance;

use crate::bake::Loaded;
use crate::subject::Subject;
use crate::variants::Names;

/// A node, with the mesh and the overrides of materials that it had.
type Original = (Gd<MeshInstance3D>, Option<Gd<Mesh>>, Vec<Option<Gd<Material>>>);

/// The stage that is shown, and what it has replaced.
#[derive(Default)]
pub struct Stage {
    shown: Appearance,
    originals: Vec<Original>,
}

impl Stage {
    pub fn show(&mut self, appearance: Appearance, subject: &Subject, bake: &Loaded, names: &Names) {
        if appearance == self.shown {
            return;
        }
        self.restore();
        let slots = bake.materials(subject);
        let stage_mesh = appearance.mesh.as_ref().and_then(|name| names.get::<Mesh>(name));
        let material_of = |slot: usize| names.get::<Material>(appearance.materials.get(slot)?.as_ref()?);
        for (index, shown) in
            subject.meshes.iter().enumerate().filter(|(_, shown)| shown.node.is_instance_valid())
        {
            let Ok(mut node) = shown.node.clone().try_cast::<MeshInstance3D>() else { continue };
            let surfaces = 0..node.get_surface_override_material_count();
            let overrides =
                surfaces.clone().map(|surface| node.get_surface_override_material(surface)).collect();
            self.originals.push((node.clone(), node.get_mesh(), overrides));
            // A stage's mesh takes the place of the first one, and stands for them all. Its slots are its surfaces.
            let slot_of = |surface| slots.iter().position(|own| *own == shown.material(surface));
            let mut own_slots = Vec::from_iter(surfaces.map(slot_of));
            if let Some(mesh) = &stage_mesh {
                node.set_mesh((index == 0).then_some(mesh));
                own_slots = (0..mesh.get_surface_count() as usize).filter(|_| index == 0).map(Some).collect();
            }
            for (surface, material) in (0..).zip(own_slots.into_iter().map(|slot| material_of(slot?))) {
                if let Some(material) = material {
                    node.set_surface_override_material(surface, &material);
                }
            }
        }
        self.shown = appearance;
    }

    pub fn restore(&mut self) {
        for (mut node, mesh, overrides) in
            self.originals.drain(..).filter(|(node, ..)| node.is_instance_valid())
        {
            node.set_mesh(mesh.as_ref());
            for (surface, material) in (0..).zip(overrides) {
                node.set_surface_override_material(surface, material.as_ref());
            }
        }
        self.shown = Appearance::default();
    }
}
