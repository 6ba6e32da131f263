//! SDF's points and hulls as Rapier's, and how deep they overlap.

use rapier3d::prelude::*;
use sdf_sim::{Asset, Hull, Vec3};

/// A piece: its prop, its index in the asset, and its pose.
pub(crate) type Lying = (u64, u32, sdf_sim::Pose);

pub(crate) fn vector(value: &Vec3) -> Vector {
    Vector::from_array((*value).into())
}

pub(crate) fn hull(points: impl Iterator<Item = Vector>) -> SharedShape {
    SharedShape::convex_hull(&Vec::from_iter(points)).expect("the fixtures have no flat parts")
}

fn hulls(hulls: &[Hull]) -> impl Iterator<Item = SharedShape> {
    hulls.iter().map(|own| hull(own.points().iter().map(vector)))
}

/// How deep the asset's own hulls, at these poses, are in the floor and in each other. In metres.
pub(crate) fn penetration(asset: &Asset, pieces: &[Lying]) -> (f32, f32) {
    let shapes = Vec::from_iter(asset.pieces.iter().map(|piece| Vec::from_iter(hulls(&piece.hulls))));
    let mut parts = Vec::new();
    for (owner, (_, index, at)) in pieces.iter().enumerate() {
        let pose =
            Pose::from_parts(vector(&at.translation.vector), Rotation::from_array(at.rotation.coords.into()));
        parts.extend(
            shapes[*index as usize].iter().map(|shape| (owner, pose, shape, shape.compute_aabb(&pose))),
        );
    }
    let (mut in_floor, mut in_each_other) = (0.0_f32, 0.0_f32);
    for (owner, pose, shape, bounds) in &parts {
        in_floor = in_floor.max(-bounds.mins.y);
        for (_, other_pose, other, _) in
            parts.iter().filter(|other| other.0 > *owner && other.3.intersection(bounds).is_some())
        {
            let contact =
                rapier3d::parry::query::contact(pose, shape.0.as_ref(), other_pose, other.0.as_ref(), 0.0);
            in_each_other = in_each_other.max(contact.ok().flatten().map_or(0.0, |contact| -contact.dist));
        }
    }
    (in_floor, in_each_other)
}
