//! The rule of each command. Every refusal comes before the first change, so a command that fails changes nothing.

use sdf_core::limits::{MAX_LIST, at_most};
use sdf_core::{BodyId, Code, Error, PropId, Result, Rotation, Vec3, check};

use super::strike::Strike;
use super::support::rejoin;
use super::{attack, carrying, chain, landings, loading, sliding, spawning};
use crate::api::{BodyKind, Command, Object, PropBody};
use crate::state::Context;
use crate::state::change::{
    BodyMoved, BodyRemoved, ConditionSet, PaneWorn, PhysicsOverridden, ProfileSet, PropMoved, Pushed, Reset,
    RevealAdded,
};

pub(crate) fn run(cx: &mut Context, command: Command) -> Result<()> {
    match command {
        Command::Spawn { prop, def } => spawning::spawn(cx, prop, def)?,
        Command::SpawnMany { props } => spawning::spawn_many(cx, props)?,
        Command::Despawn { prop } => spawning::remove(cx, &[prop], &[])?,
        Command::DespawnMany { props } => spawning::remove(cx, &props, &[])?,
        Command::Unload { props, level } => spawning::unload(cx, &props, &level)?,
        Command::AddLevel { level, def } => spawning::add_level(cx, level, def)?,
        Command::RemoveLevel { level } => spawning::remove(cx, &[], &[level])?,
        Command::AddBody { body, def } => spawning::add_body(cx, body, def)?,
        Command::RemoveBody { body } => {
            cx.body(body)?;
            carrying::drop_all(cx, body);
            cx.commit(BodyRemoved { body });
        }
        Command::Hit { prop, hit } => {
            let strike = Strike::checked(cx, prop, hit)?;
            chain::strike(cx, prop, strike);
        }
        Command::Attack { probe, hit } => attack::attack(cx, &probe, &hit)?,
        Command::ReportLanding { prop, drop, point } => landings::report_landing(cx, prop, drop, point)?,
        Command::Heal { prop, amount } => heal(cx, prop, amount)?,
        Command::Reset { prop } => {
            cx.prop(prop)?;
            reset(cx, prop);
        }
        Command::ResetGroup { group } => reset_group(cx, group),
        Command::Load { save } => loading::load(cx, &save)?,
        Command::AddToReveal { prop, thing } => add_to_reveal(cx, prop, thing)?,
        Command::SetPhysics { prop, physics } => {
            cx.prop(prop)?;
            cx.commit(PhysicsOverridden { prop, physics });
        }
        Command::MoveProp { prop, position, rotation, teleport } => {
            move_prop(cx, prop, position, rotation, teleport)?
        }
        Command::MoveBody { body, position, rotation, teleport } => {
            move_body(cx, body, position, rotation, teleport)?
        }
        Command::Push { prop, impulse, point } => {
            cx.prop(prop)?;
            push(cx, Object::Prop(prop), impulse, point)?;
        }
        Command::PushBody { body, impulse, point } => {
            cx.body(body)?;
            push(cx, Object::Body(body), impulse, point)?;
        }
        Command::PickUp { prop, body, position, rotation } => {
            carrying::pick_up(cx, prop, body, position, rotation)?
        }
        Command::Throw { prop, velocity, spin, instigator } => {
            carrying::throw(cx, prop, velocity, spin, instigator)?
        }
        Command::SetProfile { prop, asset } => {
            cx.prop(prop)?;
            cx.try_commit(ProfileSet { prop, asset })?;
        }
        Command::MoveAndSlide { body, velocity, rotation } => {
            sliding::move_and_slide(cx, body, velocity, rotation)?
        }
    }
    Ok(())
}

fn heal(cx: &mut Context, id: PropId, amount: f32) -> Result<()> {
    let prop = cx.prop(id)?;
    check::amount("amount", amount)?;
    let rules = &prop.prototype.rules;
    // A broken prop is past healing. That is no error: a heal can always cross with a fatal hit.
    let condition = rules.heal(prop.condition, if prop.is_whole() { amount } else { 0.0 });
    let full = rules.undamaged().health;
    for (pane, health) in prop.pane_health.clone() {
        cx.commit(PaneWorn { prop: id, pane, health: (health + amount).min(full) });
    }
    cx.commit(ConditionSet { prop: id, condition });
    Ok(())
}

fn reset_group(cx: &mut Context, group: Option<u64>) {
    let members = cx.props().iter().filter(|(_, prop)| group.is_none() || prop.group == group);
    for prop in Vec::from_iter(members.map(|(id, _)| id)) {
        reset(cx, prop);
    }
    loading::forget_group(cx, group);
}

fn reset(cx: &mut Context, prop: PropId) {
    cx.commit(Reset { prop });
    rejoin(cx, prop);
}

fn add_to_reveal(cx: &mut Context, prop: PropId, thing: u64) -> Result<()> {
    let known = &cx.prop(prop)?.reveal;
    if !known.contains(&thing) {
        at_most(known.len() + 1, MAX_LIST, "things to reveal")?;
    }
    cx.commit(RevealAdded { prop, thing });
    Ok(())
}

fn move_prop(
    cx: &mut Context,
    id: PropId,
    position: Vec3,
    rotation: Option<Rotation>,
    teleport: bool,
) -> Result<()> {
    let prop = cx.prop(id)?;
    if prop.prototype.is_structure() {
        let message = format!("{id} is a structure, and is anchored where it was spawned");
        return Err(Error::new(Code::WrongState, message));
    }
    if let Some(parent) = prop.parent {
        return Err(Error::new(Code::WrongState, format!("{id} is carried by {parent}; move that instead")));
    }
    let pose = check::pose(&position, &rotation.unwrap_or(prop.state.pose.rotation))?;
    let teleport = teleport || prop.body != PropBody::Host;
    cx.commit(PropMoved { prop: id, pose, teleport });
    Ok(())
}

fn move_body(
    cx: &mut Context,
    id: BodyId,
    position: Vec3,
    rotation: Option<Rotation>,
    teleport: bool,
) -> Result<()> {
    let body = cx.body(id)?;
    let pose = check::pose(&position, &rotation.unwrap_or(body.state.pose.rotation))?;
    let teleport = teleport || matches!(body.kind, BodyKind::Dynamic { .. });
    cx.commit(BodyMoved { body: id, pose, teleport, gait: None });
    Ok(())
}

fn push(cx: &mut Context, object: Object, impulse: Vec3, point: Option<Vec3>) -> Result<()> {
    for part in &impulse {
        check::amount("impulse", part.abs())?;
    }
    if let Some(point) = &point {
        check::vector("point", point)?;
    }
    cx.commit(Pushed { object, impulse, point });
    Ok(())
}
