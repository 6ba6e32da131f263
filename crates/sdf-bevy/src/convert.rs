//! Between Bevy's types and SDF's. Both have metres, with Y up and right-handed axes.

use std::collections::BTreeMap;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;

use crate::sdf;

/// The most joints that Bevy allows one mesh. An asset with more pieces takes several.
pub(crate) const JOINTS: usize = 256;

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
    let groups = grouped(source, |_, slot| slot);
    groups.into_iter().map(|(slot, triangles)| (slot, mesh_of(source, &triangles).0))
}

/// One mesh for each slot of each run of [`JOINTS`] pieces, with the run and the slot. A piece is a joint.
pub(crate) fn skins(merged: &sdf::MergedMesh) -> impl Iterator<Item = (usize, u32, Mesh)> + '_ {
    let piece = |vertex: usize| merged.pieces[vertex] as usize;
    let groups = grouped(&merged.mesh, |vertex, slot| (piece(vertex) / JOINTS, slot));
    groups.into_iter().map(move |((run, slot), triangles)| {
        let (mut mesh, used) = mesh_of(&merged.mesh, &triangles);
        let joints = used.iter().map(|&vertex| [(piece(vertex) % JOINTS) as u16, 0, 0, 0]);
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(joints.collect()));
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0_f32, 0.0, 0.0, 0.0]; used.len()]);
        (run, slot, mesh)
    })
}

/// The triangles by a key, which is made from the first vertex and the slot of each.
fn grouped<K: Ord>(source: &sdf::Mesh, key: impl Fn(usize, u32) -> K) -> BTreeMap<K, Vec<[u32; 3]>> {
    let mut groups: BTreeMap<K, Vec<_>> = BTreeMap::new();
    for (&triangle, &slot) in source.triangles.iter().zip(&source.slots) {
        groups.entry(key(triangle[0] as usize, slot)).or_default().push(triangle);
    }
    groups
}

/// A mesh of these triangles, and which of the source's vertices its own are.
fn mesh_of(source: &sdf::Mesh, triangles: &[[u32; 3]]) -> (Mesh, Vec<usize>) {
    let (mut used, mut places) = (Vec::new(), vec![None; source.positions.len()]);
    let indices = triangles.as_flattened().iter().map(|&corner| {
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
    (mesh, used)
}
