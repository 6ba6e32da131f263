//! Many pieces in one draw call for each material: a skinned mesh with a bone for each.

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ArrayMesh, Material, RenderingServer};
use godot::prelude::*;

use crate::subject::Subject;

/// Godot culls back faces by whether an instance is mirrored, and takes no notice of its bones.
const MIRROR: Transform3D = Transform3D::FLIP_X;

pub struct Batch {
    instance: Rid,
    skeleton: Rid,
    is_mirrored: bool,
    /// Where hidden pieces are kept, so that they do not stretch the batch's box.
    hidden: Transform3D,
    /// The server does not keep these alive.
    _resources: Vec<Gd<Resource>>,
}

impl Batch {
    /// Every piece starts hidden. `slots` has that of each surface, and `materials` is by slot.
    pub fn new(
        subject: &Subject,
        (mesh, slots): &(Gd<ArrayMesh>, Vec<u32>),
        bones: usize,
        materials: &[Option<Gd<Material>>],
    ) -> Self {
        let (mut server, place) = (RenderingServer::singleton(), subject.root.get_global_transform());
        let scenario = subject.root.get_world_3d().map_or(Rid::Invalid, |world| world.get_scenario());
        let (instance, skeleton) =
            (server.instance_create2(mesh.get_rid(), scenario), server.skeleton_create());
        server.skeleton_allocate_data(skeleton, bones as i32);
        server.instance_attach_skeleton(instance, skeleton);
        let is_mirrored = place.basis.determinant() < 0.0;
        if is_mirrored {
            server.instance_set_transform(instance, MIRROR);
        }
        let mut resources = vec![mesh.clone().upcast()];
        for (surface, &slot) in (0..).zip(slots) {
            if let Some(Some(material)) = materials.get(slot as usize) {
                server.instance_set_surface_override_material(instance, surface, material.get_rid());
                resources.push(material.clone().upcast());
            }
        }
        if let Some(node) =
            subject.meshes.iter().map(|shown| &shown.node).find(|node| node.is_instance_valid())
        {
            server.instance_set_layer_mask(instance, node.get_layer_mask());
            server.instance_geometry_set_cast_shadows_setting(
                instance,
                ShadowCastingSetting::from_ord(node.get_cast_shadows_setting().ord()),
            );
            for parameter in
                server.instance_geometry_get_shader_parameter_list(node.get_instance()).iter_shared()
            {
                let name = StringName::from(&parameter.get("name").unwrap_or_default().stringify());
                server.instance_geometry_set_shader_parameter(
                    instance,
                    &name,
                    &node.get_instance_shader_parameter(&name),
                );
            }
            if let Some(overlay) = node.get_material_overlay() {
                server.instance_geometry_set_material_overlay(instance, overlay.get_rid());
                resources.push(overlay.upcast());
            }
        }
        let hidden = Transform3D::new(Basis::from_scale(Vector3::ZERO), place.origin);
        let batch = Self { instance, skeleton, is_mirrored, hidden, _resources: resources };
        (0..bones as u32).for_each(|bone| batch.hide(&mut server, bone));
        batch
    }

    /// `place` is in the world.
    #[inline]
    pub fn pose(&self, server: &mut Gd<RenderingServer>, bone: u32, place: Transform3D) {
        server.skeleton_bone_set_transform(
            self.skeleton,
            bone as i32,
            if self.is_mirrored { MIRROR * place } else { place },
        );
    }

    pub fn hide(&self, server: &mut Gd<RenderingServer>, bone: u32) {
        self.pose(server, bone, self.hidden);
    }

    pub fn set_visible(&self, is_visible: bool) {
        RenderingServer::singleton().instance_set_visible(self.instance, is_visible);
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let mut server = RenderingServer::singleton();
        server.free_rid(self.instance);
        server.free_rid(self.skeleton);
    }
}

/// Shows or hides the prop's own meshes. No property changes, so their children stay and a scene saves as it was.
pub fn show_intact(subject: &Subject, is_shown: bool) {
    for node in subject.meshes.iter().map(|shown| &shown.node).filter(|node| node.is_instance_valid()) {
        let layers = if is_shown { node.get_layer_mask() } else { 0 };
        RenderingServer::singleton().instance_set_layer_mask(node.get_instance(), layers);
    }
}
