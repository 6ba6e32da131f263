//! The hulls that pieces collide as in every engine, and SDF's points as Rapier's.

use rapier3d::prelude::*;
use sdf_fracture::{Piece, Wrap};
use sdf_sim::{Hull, Vec3};

/// SDF collides a piece as one hull round its several if that is nowhere farther from them than this, in metres.
const SNUG: f32 = 0.03;

pub(crate) fn vector(value: &Vec3) -> Vector {
    Vector::from_array((*value).into())
}

pub(crate) fn pose(at: &sdf_sim::Pose) -> Pose {
    Pose::from_parts(vector(&at.translation.vector), Rotation::from_array(at.rotation.coords.into()))
}

pub(crate) fn hull(points: impl Iterator<Item = Vector>) -> SharedShape {
    SharedShape::convex_hull(&Vec::from_iter(points)).expect("the fixtures have no flat parts")
}

/// The hulls that SDF gives a loose piece.
pub(crate) fn loose_hulls(piece: &Piece) -> Vec<Hull> {
    match Wrap::around(&piece.hulls).filter(|wrap| piece.hulls.len() > 1 && wrap.slack <= SNUG) {
        Some(wrap) => vec![wrap.hull],
        None => piece.hulls.clone(),
    }
}
