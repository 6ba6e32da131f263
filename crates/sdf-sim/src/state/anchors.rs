//! Where pieces are held: by the level, or inside the host's volumes.

use std::collections::BTreeMap;

use sdf_core::vectors::unit;
use sdf_core::{Bounds, Pose, Vec3};
use sdf_physics::{Handle, Shape};

use super::gameplay::Gameplay;
use super::prop::Prop;
use crate::api::Object;
use crate::prototype::PiecePrototype;
use crate::structure::{Edge, Graph, moved};

/// A piece this near the level is held by it, in metres.
const ANCHOR_REACH: f32 = 0.02;
/// Added to that, as a share of the piece's radius, because its hull is a little smaller than it is.
const HULL_SLACK: f32 = 0.1;

/// The anchors that a structure has as things stand, by piece.
pub(super) fn anchors(
    gameplay: &Gameplay,
    prop: &Prop,
    graph: &Graph,
    volumes: &[Bounds],
) -> BTreeMap<u32, Edge> {
    // Most of a building is nowhere near the ground, and one box tells that of a whole cluster.
    let may_be_held = |local: &Bounds| {
        let (shape, pose) = (Shape::cuboid(&local.size()), prop.placed * Pose::from(local.centre()));
        let reach = ANCHOR_REACH + HULL_SLACK * local.size().norm();
        volumes.iter().any(|volume| volume.overlaps(&moved(local, &prop.placed)))
            || level_near(gameplay, &shape, &pose, reach).is_some()
    };
    let clusters = graph.clusters.iter().zip(&graph.cluster_boxes).filter(|(_, local)| may_be_held(local));
    let pieces = clusters.flat_map(|(pieces, _)| pieces);
    pieces.filter_map(|&piece| Some((piece, anchor(gameplay, prop, piece, volumes)?))).collect()
}

/// What ties a piece of a structure to the ground, if one of `volumes` or the level holds it.
pub(crate) fn anchor(gameplay: &Gameplay, prop: &Prop, piece: u32, volumes: &[Bounds]) -> Option<Edge> {
    let part = &prop.prototype.pieces[piece as usize];
    let (pose, centre) = (prop.state.pose, prop.state.point(&part.centre));
    let at = if volumes.iter().any(|volume| volume.contains(&Bounds { min: centre, max: centre })) {
        centre
    } else {
        gameplay.space.nearest_point(level_under(gameplay, &pose, part)?, &centre)
    };
    // A piece that is held at its very centre is taken to stand on its anchor.
    let towards = unit(at - centre);
    let normal = if towards == Vec3::zeros() { -gameplay.space.up() } else { towards };
    Some(Edge {
        pieces: [piece; 2],
        centre: pose.inverse_transform_point(&at.into()).coords,
        normal: pose.inverse_transform_vector(&normal),
        // About the area of the piece's side.
        area: 2.0 * part.radius * part.half_thickness,
    })
}

/// A level shape that holds a piece of a prop that is at `prop_pose`.
pub(crate) fn level_under(gameplay: &Gameplay, prop_pose: &Pose, piece: &PiecePrototype) -> Option<Handle> {
    let pose = prop_pose * Pose::from(piece.centre);
    level_near(gameplay, &piece.shape, &pose, ANCHOR_REACH + HULL_SLACK * piece.radius)
}

fn level_near(gameplay: &Gameplay, shape: &Shape, pose: &Pose, reach: f32) -> Option<Handle> {
    let space = &gameplay.space;
    let mut level = Vec::new();
    space.for_each_near(&shape.bounds(pose).grown(reach), |other| {
        level.extend(matches!(space.tag(other), Object::Level(_)).then_some(other));
    });
    // A client's space finds them in another order than its server's.
    level.sort_by_key(|&tile| {
        (space.tag(tile), space.state(tile).pose.translation.vector.data.0[0].map(f32::to_bits))
    });
    level.into_iter().find(|&other| space.within(other, shape, pose, reach))
}
