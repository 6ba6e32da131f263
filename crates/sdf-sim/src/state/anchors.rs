//! Where pieces are held: by the level, or inside the host's volumes.

use sdf_core::vectors::unit;
use sdf_core::{Bounds, Code, Error, Pose, PropId, Result, Vec3, check};
use sdf_physics::Handle;

use super::gameplay::Gameplay;
use super::prop::Prop;
use crate::api::{Object, PropBody, PropDef};
use crate::prototype::PiecePrototype;
use crate::structure::{Edge, Footing, Graph};

/// A piece this near the level is held by it, in metres.
const ANCHOR_REACH: f32 = 0.02;
/// Added to that, as a share of the piece's radius, because its hull is a little smaller than it is.
const HULL_SLACK: f32 = 0.1;

/// The anchors of a structure that is about to be spawned.
pub(super) fn footing(
    gameplay: &Gameplay,
    id: PropId,
    prop: &Prop,
    graph: &Graph,
    def: &PropDef,
) -> Result<Footing> {
    for volume in &def.anchors {
        check::vector("anchors", &volume.min)?;
        check::vector("anchors", &volume.max)?;
    }
    if def.body != PropBody::Fixed || def.parent.is_some() {
        let message = format!("{id} is a structure, so it must be `fixed` and have no parent");
        return Err(Error::new(Code::WrongState, message));
    }
    let pieces = 0..graph.centres.len() as u32;
    let anchors = Vec::from_iter(pieces.map(|piece| anchor(gameplay, prop, piece, &def.anchors)));
    if anchors.iter().all(Option::is_none) {
        let message = format!(
            "{id} is a structure with no anchor; add the level first and place it on that, or give it `anchors`"
        );
        return Err(Error::new(Code::WrongState, message));
    }
    Ok(Footing::new(graph, anchors, def.anchors.clone()))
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
    let space = &gameplay.space;
    let pose = prop_pose * Pose::from(piece.centre);
    let reach = ANCHOR_REACH + HULL_SLACK * piece.radius;
    let mut found = None;
    space.for_each_near(&piece.shape.bounds(&pose).grown(reach), |other| {
        if found.is_none()
            && matches!(space.tag(other), Object::Level(_))
            && space.within(other, &piece.shape, &pose, reach)
        {
            found = Some(other);
        }
    });
    found
}
