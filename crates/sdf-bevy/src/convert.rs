//! Between Bevy's types and SDF's. Both have metres, with Y up and right-handed axes.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

use crate::sdf;

/// A point or a direction, for SDF.
pub fn vector(value: Vec3) -> sdf::Vec3 {
    value.to_array().into()
}

/// A transform without its scale, for SDF.
pub fn pose(transform: &Transform) -> sdf::Pose {
    let rotation = sdf::Rotation::new_unchecked(transform.rotation.to_array().into());
    sdf::Pose::from_parts(vector(transform.translation).into(), rotation)
}

/// A pose, for Bevy.
pub fn transform(pose: &sdf::Pose) -> Transform {
    Transform::from_translation(Vec3::from_array(pose.translation.vector.into()))
        .with_rotation(Quat::from_array(pose.rotation.coords.into()))
}

/// One mesh for each material slot that has triangles, with that slot.
pub(crate) fn meshes(source: &sdf::Mesh) -> impl Iterator<Item = (u32, Mesh)> + '_ {
    let slots = std::collections::BTreeSet::from_iter(source.slots.iter().copied());
    slots.into_iter().map(|slot| (slot, slot_mesh(source, slot)))
}

fn slot_mesh(source: &sdf::Mesh, slot: u32) -> Mesh {
    let triangles = source.triangles.iter().zip(&source.slots).filter(|(_, own)| **own == slot);
    let (mut used, mut places) = (Vec::new(), vec![None; source.positions.len()]);
    let indices = triangles.flat_map(|(triangle, _)| triangle).map(|&corner| {
        *places[corner as usize].get_or_insert_with(|| {
            used.push(corner as usize);
            used.len() as u32 - 1
        })
    });
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_indices(Indices::U32(indices.collect()));
    macro_rules! attributes {
        ($($list:ident => $attribute:ident),*) => {$(
            if !source.$list.is_empty() {
                mesh.insert_attribute(Mesh::$attribute, Vec::from_iter(used.iter().map(|&at| source.$list[at])));
            }
        )*};
    }
    attributes!(
        positions => ATTRIBUTE_POSITION, normals => ATTRIBUTE_NORMAL, uvs => ATTRIBUTE_UV_0,
        second_uvs => ATTRIBUTE_UV_1, tangents => ATTRIBUTE_TANGENT, colours => ATTRIBUTE_COLOR
    );
    mesh
}
