//! Draws all the pieces of a break as one skinned mesh for each material, with their entities as its joints.

use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;

use crate::Setup;
use crate::convert::JOINTS;

/// The entities that draw one break.
pub(crate) struct Skin {
    /// The joint of every piece that is not to be seen. Its scale is zero.
    hidden: Entity,
    /// One for each of the setup's skins.
    meshes: Vec<Entity>,
}

impl Skin {
    pub(crate) fn spawn(setup: &Setup, commands: &mut Commands) -> Self {
        let hidden = commands.spawn(Transform::from_scale(Vec3::ZERO)).id();
        let meshes = setup.skins.iter().map(|(_, slot, mesh)| {
            let entity = setup.spawn_mesh(*slot, mesh, commands);
            // Its pieces fly anywhere, far outside the box of the mesh.
            #[cfg(feature = "pbr")]
            commands.entity(entity).insert(bevy::camera::visibility::NoFrustumCulling);
            entity
        });
        Self { hidden, meshes: meshes.collect() }
    }

    /// Shows these pieces, each given by its index and its entity, and no others.
    pub(crate) fn show(&self, setup: &Setup, pieces: &[(u32, Entity)], commands: &mut Commands) {
        let mut joints = vec![self.hidden; setup.pieces.len()];
        pieces.iter().for_each(|&(index, entity)| joints[index as usize] = entity);
        let runs = Vec::from_iter(joints.chunks(JOINTS));
        for (&entity, &(run, ..)) in self.meshes.iter().zip(&setup.skins) {
            let skin =
                SkinnedMesh { inverse_bindposes: setup.bind_poses.clone(), joints: runs[run].to_vec() };
            commands.entity(entity).try_insert(skin);
        }
    }

    pub(crate) fn entities(self) -> impl Iterator<Item = Entity> {
        self.meshes.into_iter().chain([self.hidden])
    }
}
