//! Between nalgebra, which the API speaks, and Rapier's glam. No conversion changes a bit.

use parry3d::bounding_volume::Aabb;
use rapier3d::math as glam;
use sdf_core::{Bounds, Pose, Rotation, Vec3};

pub(crate) fn to_vector(vector: &Vec3) -> glam::Vector {
    glam::Vector::new(vector.x, vector.y, vector.z)
}

pub(crate) fn from_vector(vector: glam::Vector) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub(crate) fn to_rotation(rotation: &Rotation) -> glam::Rotation {
    glam::Rotation::from_array(rotation.coords.into())
}

pub(crate) fn to_pose(pose: &Pose) -> glam::Pose {
    glam::Pose::from_parts(to_vector(&pose.translation.vector), to_rotation(&pose.rotation))
}

pub(crate) fn from_pose(pose: &glam::Pose) -> Pose {
    Pose::from_parts(
        from_vector(pose.translation).into(),
        Rotation::new_unchecked(pose.rotation.to_array().into()),
    )
}

pub(crate) fn to_aabb(bounds: &Bounds) -> Aabb {
    Aabb::new(to_vector(&bounds.min), to_vector(&bounds.max))
}

pub(crate) fn from_aabb(aabb: &Aabb) -> Bounds {
    Bounds { min: from_vector(aabb.mins), max: from_vector(aabb.maxs) }
}
