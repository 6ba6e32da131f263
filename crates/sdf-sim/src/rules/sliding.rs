//! A pawn goes as far as the level, the props and the other bodies let it.

use sdf_core::vectors::unit;
use sdf_core::{BodyId, Code, Error, Result, Rotation, Vec3, check};

use crate::api::{BodyKind, Object, Slide};
use crate::state::Context;
use crate::state::change::BodyMoved;
use crate::state::probing::touch;

/// In m/s, which is the solver's own limit. A host that adds gravity in every tick of an endless fall would pass any.
const MAX_SPEED: f32 = 400.0;

pub(super) fn move_and_slide(
    cx: &mut Context,
    id: BodyId,
    velocity: Vec3,
    rotation: Option<Rotation>,
) -> Result<()> {
    let body = cx.body(id)?;
    let (Some(handle), BodyKind::Pawn) = (cx.handle(Object::Body(id)), body.kind) else {
        return Err(Error::new(Code::WrongState, format!("{id} is no pawn; move it with `move_body`")));
    };
    check::vector("velocity", &velocity)?;
    let start = body.state.pose;
    let rotation = check::pose(&start.translation.vector, &rotation.unwrap_or(start.rotation))?.rotation;

    let is_carried = |object: Object| object.prop().is_some_and(|prop| cx.props()[prop].parent == Some(id));
    // A prop may break, so the pawn runs into it at the speed that it wanted. The level only turns it aside.
    let may_yield = |object| !matches!(object, Object::Level(_));
    let capped = velocity.cap_magnitude(MAX_SPEED);
    let slid =
        cx.space().slide(handle, rotation, &capped, body.footwork, |object| !is_carried(object), may_yield);
    let position = slid.pose.translation.vector;
    check::vector("velocity", &position)?;

    let touches = slid.met.iter().map(|&hit| touch(cx.space(), hit, unit(velocity))).collect();
    cx.commit(BodyMoved { body: id, pose: slid.pose, teleport: false, gait: Some(slid.gait) });
    cx.report_slide(Slide { position, grounded: slid.ground.is_some(), touches });
    Ok(())
}
