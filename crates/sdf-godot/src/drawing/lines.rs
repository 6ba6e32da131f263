//! Coloured lines that show through everything: collision, joints and anchors.

use godot::classes::base_material_3d::{Flags, ShadingMode, Transparency};
use godot::classes::{ArrayMesh, RenderingServer, StandardMaterial3D, World3D};
use godot::prelude::*;
use sdf_sim::DebugLine;

use crate::convert::vector3;

pub struct Lines {
    instance: Rid,
    /// The server does not keep these alive.
    _resources: (Gd<ArrayMesh>, Gd<StandardMaterial3D>),
}

impl Lines {
    pub fn new(world: &Gd<World3D>, lines: &[DebugLine]) -> Self {
        let coloured = |line: &DebugLine| {
            let [red, green, blue] = line.colour;
            (line.ends.each_ref().map(vector3), Color::from_rgba8(red, green, blue, u8::MAX))
        };
        let mesh = crate::meshes::lines(&Vec::from_iter(lines.iter().map(coloured)));
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_transparency(Transparency::ALPHA);
        for flag in [Flags::ALBEDO_FROM_VERTEX_COLOR, Flags::SRGB_VERTEX_COLOR, Flags::DISABLE_DEPTH_TEST] {
            material.set_flag(flag, true);
        }
        let mut server = RenderingServer::singleton();
        let instance = server.instance_create2(mesh.get_rid(), world.get_scenario());
        server.instance_geometry_set_material_override(instance, material.get_rid());
        Self { instance, _resources: (mesh, material) }
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}
