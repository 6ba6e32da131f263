//! Between Godot's geometric types and SDF's. Both have metres, with Y up and right-handed axes.

use std::hash::{Hash, Hasher};

use godot::prelude::*;
use sdf_sim::nalgebra::{Matrix3, Rotation3};
use sdf_sim::{Bounds, Error, Pose, Result, Rotation, Vec3};
use xxhash_rust::xxh64::{Xxh64, xxh64};

pub fn vec3(value: Vector3) -> Vec3 {
    Vec3::new(value.x, value.y, value.z)
}

pub fn vector3(value: &Vec3) -> Vector3 {
    Vector3::new(value.x, value.y, value.z)
}

pub fn aabb(bounds: &Bounds) -> Aabb {
    Aabb::new(vector3(&bounds.min), vector3(&bounds.size()))
}

pub fn bounds(aabb: Aabb) -> Bounds {
    Bounds { min: vec3(aabb.position), max: vec3(aabb.end()) }
}

/// A scale along its own axes, and then a pose.
#[inline]
pub fn transform(pose: &Pose, scale: &Vec3) -> Transform3D {
    let turn = pose.rotation.to_rotation_matrix().into_inner();
    let row = |row: usize| Vector3::new(turn[(row, 0)], turn[(row, 1)], turn[(row, 2)]) * vector3(scale);
    Transform3D::new(Basis::from_rows(row(0), row(1), row(2)), vector3(&pose.translation.vector))
}

/// The reverse of [`transform`]. A mirror goes into the scale along X, and shear is lost.
pub fn decompose(transform: &Transform3D) -> Result<(Pose, Vec3)> {
    let axes = transform.basis.to_cols().map(vec3);
    let volume = Matrix3::from_columns(&axes).determinant();
    if !transform.is_finite() || !volume.is_normal() {
        return Err(Error::value("transform", "has a scale of zero, or a number that is not finite"));
    }
    let scale = Vec3::new(axes[0].norm().copysign(volume), axes[1].norm(), axes[2].norm());
    let turn =
        Rotation3::from_matrix_unchecked(Matrix3::from_columns(&[0, 1, 2].map(|i| axes[i] / scale[i])));
    let rotation = Rotation::new_normalize(Rotation::from_rotation_matrix(&turn).into_inner());
    Ok((Pose::from_parts(vec3(transform.origin).into(), rotation), scale))
}

/// A scale without the rounding errors of a turned basis, so that props of one scale share what is built for it.
pub fn snapped(scale: Vec3) -> Vec3 {
    const STEPS: f32 = 1.0e4;
    scale.map(|factor| (factor * STEPS).round() / STEPS)
}

/// An id that is the same on every peer, and fits in GDScript's `int` with room to count on from it.
pub fn id_of(text: &str) -> u64 {
    xxh64(text.as_bytes(), 0) >> 2
}

/// The numbers of a transform, in a form that can be hashed.
pub fn bits(transform: &Transform3D) -> [[u32; 3]; 4] {
    let [x, y, z] = transform.basis.to_cols();
    [x, y, z, transform.origin].map(|column| column.to_array().map(f32::to_bits))
}

/// Tells whether something has changed during this run. It differs between platforms, so it is never stored.
pub fn signature(of: impl Hash) -> u64 {
    let mut hasher = Xxh64::new(0);
    of.hash(&mut hasher);
    hasher.finish()
}
