//! Picking a prop up, and throwing it.

use sdf_core::vectors::unit;
use sdf_core::{BodyId, Code, Error, Pose, PropId, Result, Rotation, Vec3, check};
use sdf_physics::Handle;

use super::blame;
use crate::api::{BodyKind, Object};
use crate::state::change::{Launched, LetGo, PickedUp, Pressing, PropMoved};
use crate::state::{Context, Gameplay, Harm, Pressed};

/// A prop that is let go through a wall stops this far short of it, in metres.
const CLEARANCE: f32 = 0.005;

pub(super) fn pick_up(
    cx: &mut Context,
    id: PropId,
    body: BodyId,
    position: Option<Vec3>,
    rotation: Option<Rotation>,
) -> Result<()> {
    check_is_loose(cx, id)?;
    let carrier = cx.body(body)?;
    if let BodyKind::Dynamic { .. } = carrier.kind {
        let message = format!("{body} is dynamic; only a pawn or a kinematic body can carry props");
        return Err(Error::new(Code::WrongState, message).at("body"));
    }
    let now = carrier.state.pose.inv_mul(&cx.props()[id].state.pose);
    let offset = check::pose(&position.unwrap_or(now.translation.vector), &rotation.unwrap_or(now.rotation))?;
    check::vector("position", &(carrier.state.pose * offset).translation.vector)?;
    let sent_to = cx.handle(Object::Body(body)).map(|handle| cx.space().next_pose(handle));
    let sent_to = sent_to.filter(|pose| *pose != carrier.state.pose);
    cx.commit(PickedUp { prop: id, body, offset });
    // The carrier may have been sent on for this tick already.
    if let Some(pose) = sent_to {
        cx.commit(PropMoved { prop: id, pose: pose * offset, teleport: false });
    }
    Ok(())
}

pub(super) fn throw(
    cx: &mut Context,
    id: PropId,
    mut velocity: Vec3,
    spin: Vec3,
    mut instigator: Option<u64>,
) -> Result<()> {
    check_is_loose(cx, id)?;
    check::vector("velocity", &velocity)?;
    check::vector("spin", &spin)?;
    if let Some(body) = cx.props()[id].parent {
        let carrier = Object::Body(body);
        // Not the velocity of the prop itself, which a quick turn whips round far faster than anyone throws.
        velocity += cx.bodies()[body].state.velocity;
        instigator = instigator.or(cx.instigator_of(carrier));
        cx.commit(LetGo { prop: id, pose: clear_of_walls(cx, id, body) });
        // It does not strike its carrier on the way out.
        cx.commit(Pressing {
            mover: Object::Prop(id),
            others: vec![Pressed { other: carrier, normal: -unit(velocity), harm: Harm::Spent }],
        });
    }
    launch(cx, id, velocity, spin, instigator);
    Ok(())
}

/// Drops all that a body has picked up.
pub(super) fn drop_all(cx: &mut Context, body: BodyId) {
    for (id, _) in cx.carried_by(body) {
        if cx.props()[id].picked_up {
            cx.commit(LetGo { prop: id, pose: clear_of_walls(cx, id, body) });
        }
    }
}

/// Sets a prop moving, if it simulates.
pub(super) fn launch(cx: &mut Context, id: PropId, velocity: Vec3, spin: Vec3, instigator: Option<u64>) {
    blame::pass_on(cx, id, instigator);
    cx.commit(Launched { object: Object::Prop(id), velocity, spin });
}

fn check_is_loose(gameplay: &Gameplay, id: PropId) -> Result<()> {
    let prop = gameplay.prop(id)?;
    if prop.is_loose() {
        return Ok(());
    }
    let why = if prop.is_whole() { "does not simulate; see `set_physics`" } else { "is broken" };
    Err(Error::new(Code::WrongState, format!("{id} {why}")))
}

/// A carried prop passes through walls. It is let go where it would stop on its way out from its carrier.
fn clear_of_walls(gameplay: &Gameplay, id: PropId, body: BodyId) -> Pose {
    let (space, prop) = (gameplay.space(), &gameplay.props()[id]);
    let Some(handle) = gameplay.handle(Object::Prop(id)) else { return prop.state.pose };
    let way_out = prop.centre() - gameplay.bodies()[body].state.pose.translation.vector;
    let start = Pose::from(-way_out) * prop.state.pose;
    let is_wall = |other: Handle| {
        let object = space.tag(other);
        let goes_along = object == Object::Body(body)
            || object.prop().is_some_and(|prop| gameplay.props()[prop].parent == Some(body));
        !space.is_dynamic(other) && !goes_along && prop.layers.meet(space.layers(other))
    };
    let walls = space.sweep(space.shape(handle), &start, &way_out, CLEARANCE, is_wall);
    match walls.into_iter().find(|wall| wall.normal.dot(&way_out) < 0.0) {
        Some(wall) => Pose::from(way_out.cap_magnitude(wall.distance)) * start,
        None => prop.state.pose,
    }
}
