//! The commands other than hits and loads.

use std::mem::MaybeUninit;

use sdf_sim::{self as sim, Command};

use crate::enums::Choice;
use crate::memory::{Growing, slice, value_or_null};
use crate::status::{Fault, Result};
use crate::{
    AssetId, BodyDef, BodyId, Bool, LevelDef, LevelId, PhysicsOverride, PropDef, PropId, Rotation, Status,
    Vec3, World,
};

impl World {
    fn command(self, read: impl FnOnce() -> Result<Command>) -> Status {
        self.call(|held| held.apply(read()?).map(drop))
    }
}

pub(crate) unsafe fn prop_ids(props: *const PropId, count: usize) -> Result<Vec<sim::PropId>> {
    Ok(slice("props", props, count)?.iter().copied().map(sim::PropId).collect())
}

/// Adds a prop under a free id, and applies its physics mode.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_spawn(world: World, prop: PropId, def: *const PropDef) -> Status {
    world.command(|| {
        Ok(Command::Spawn { prop: sim::PropId(prop), def: PropDef::new(0).overlaid("def", def)?.read()? })
    })
}

/// Adds a prop for each id and def: all of them, or none if one is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_spawn_many(
    world: World,
    props: *const PropId,
    props_count: usize,
    defs: *const PropDef,
    defs_count: usize,
) -> Status {
    world.command(|| {
        if props_count != defs_count {
            return Err(Fault::argument("defs", format!("there are {defs_count} for {props_count} ids")));
        }
        let defs = PropDef::new(0).each_overlaid("defs", defs, defs_count)?;
        let pairs = prop_ids(props, props_count)?.into_iter().zip(defs);
        Ok(Command::SpawnMany {
            props: pairs.map(|(prop, def)| Ok((prop, def.read()?))).collect::<Result<_>>()?,
        })
    })
}

/// Removes a prop with its debris. What rested on it falls.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_despawn(world: World, prop: PropId) -> Status {
    world.command(|| Ok(Command::Despawn { prop: sim::PropId(prop) }))
}

/// Removes several props: all of them, or none if one is unknown.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_despawn_many(world: World, props: *const PropId, props_count: usize) -> Status {
    world.command(|| Ok(Command::DespawnMany { props: prop_ids(props, props_count)? }))
}

/// Removes props and level shapes that will return under the same ids. What rests on them is held until then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_unload(
    world: World,
    props: *const PropId,
    props_count: usize,
    level: *const LevelId,
    level_count: usize,
) -> Status {
    world.command(|| {
        let level = slice("level", level, level_count)?.iter().copied().map(sim::LevelId).collect();
        Ok(Command::Unload { props: prop_ids(props, props_count)?, level })
    })
}

/// Gives a whole prop health, up to its maximum. Its damage stage stays.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_heal(world: World, prop: PropId, amount: f32) -> Status {
    world.command(|| Ok(Command::Heal { prop: sim::PropId(prop), amount }))
}

/// Makes a prop whole and clears its debris. A simulated prop also returns to where it was placed.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_reset(world: World, prop: PropId) -> Status {
    world.command(|| Ok(Command::Reset { prop: sim::PropId(prop) }))
}

/// Resets every prop of a group, or all props if none is given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_reset_group(world: World, group_or_null: *const u64) -> Status {
    world.command(|| Ok(Command::ResetGroup { group: value_or_null("group", group_or_null)? }))
}

/// Adds to the things that a prop's loot reveals.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_add_to_reveal(world: World, prop: PropId, thing: u64) -> Status {
    world.command(|| Ok(Command::AddToReveal { prop: sim::PropId(prop), thing }))
}

/// Changes a prop's exception to its physics mode, and applies the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_set_physics(
    world: World,
    prop: PropId,
    physics: MaybeUninit<PhysicsOverride>,
) -> Status {
    world.command(|| {
        Ok(Command::SetPhysics {
            prop: sim::PropId(prop),
            physics: PhysicsOverride::read("physics", physics)?,
        })
    })
}

/// Moves a host-moved prop during the next step, or at once with `teleport`. Any other prop is always teleported.
///
/// Without a rotation it keeps the one that it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_move_prop(
    world: World,
    prop: PropId,
    position: Vec3,
    rotation_or_null: *const Rotation,
    teleport: Bool,
) -> Status {
    world.command(|| {
        let (prop, rotation) = (sim::PropId(prop), value_or_null("rotation", rotation_or_null)?);
        Ok(Command::MoveProp { prop, position: position.into(), rotation, teleport: teleport.get() })
    })
}

/// Gives a simulating prop an impulse, at a point of the world or else at its centre of mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_push(
    world: World,
    prop: PropId,
    impulse: Vec3,
    point_or_null: *const Vec3,
) -> Status {
    world.command(|| {
        let point = value_or_null("point", point_or_null)?;
        Ok(Command::Push { prop: sim::PropId(prop), impulse: impulse.into(), point })
    })
}

/// Says that a host-moved prop has landed after its centre of mass fell by `drop`, so that its fall damage applies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_report_landing(
    world: World,
    prop: PropId,
    drop: f32,
    point_or_null: *const Vec3,
) -> Status {
    world.command(|| {
        Ok(Command::ReportLanding {
            prop: sim::PropId(prop),
            drop,
            point: value_or_null("point", point_or_null)?,
        })
    })
}

/// Adds a fixed shape under a free id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_add_level(world: World, level: LevelId, def: *const LevelDef) -> Status {
    world.command(|| Ok(Command::AddLevel { level: sim::LevelId(level), def: LevelDef::read(def)? }))
}

/// Removes a fixed shape. What rested on it falls.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_remove_level(world: World, level: LevelId) -> Status {
    world.command(|| Ok(Command::RemoveLevel { level: sim::LevelId(level) }))
}

/// Adds a host body under a free id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_add_body(world: World, body: BodyId, def: *const BodyDef) -> Status {
    world.command(|| Ok(Command::AddBody { body: sim::BodyId(body), def: BodyDef::read(def)? }))
}

/// Moves a pawn or kinematic body during the next step, or at once with `teleport`. A dynamic one is always teleported.
///
/// Without a rotation it keeps the one that it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_move_body(
    world: World,
    body: BodyId,
    position: Vec3,
    rotation_or_null: *const Rotation,
    teleport: Bool,
) -> Status {
    world.command(|| {
        let (body, rotation) = (sim::BodyId(body), value_or_null("rotation", rotation_or_null)?);
        Ok(Command::MoveBody { body, position: position.into(), rotation, teleport: teleport.get() })
    })
}

/// Gives a dynamic body an impulse, at a point of the world or else at its centre of mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_push_body(
    world: World,
    body: BodyId,
    impulse: Vec3,
    point_or_null: *const Vec3,
) -> Status {
    world.command(|| {
        let point = value_or_null("point", point_or_null)?;
        Ok(Command::PushBody { body: sim::BodyId(body), impulse: impulse.into(), point })
    })
}

/// Removes a host body. The props that it carried stay where they are.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_remove_body(world: World, body: BodyId) -> Status {
    world.command(|| Ok(Command::RemoveBody { body: sim::BodyId(body) }))
}

/// Has a pawn or kinematic body carry a simulating prop, which collides with nothing until it is thrown.
///
/// The position and rotation are in the carrier's space. Without them the prop stays as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_pick_up(
    world: World,
    prop: PropId,
    body: BodyId,
    position_or_null: *const Vec3,
    rotation_or_null: *const Rotation,
) -> Status {
    world.command(|| {
        Ok(Command::PickUp {
            prop: sim::PropId(prop),
            body: sim::BodyId(body),
            position: value_or_null("position", position_or_null)?,
            rotation: value_or_null("rotation", rotation_or_null)?,
        })
    })
}

/// Sets a simulating prop moving. One that was picked up is let go, and has its carrier's velocity besides.
///
/// Without an instigator, its carrier's answers for what it does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_throw(
    world: World,
    prop: PropId,
    velocity: Vec3,
    spin: Vec3,
    instigator_or_null: *const u64,
) -> Status {
    world.command(|| {
        let instigator = value_or_null("instigator", instigator_or_null)?;
        Ok(Command::Throw {
            prop: sim::PropId(prop),
            velocity: velocity.into(),
            spin: spin.into(),
            instigator,
        })
    })
}

/// Gives a prop another profile where it stands. `asset` is its own, from `sdf_with_profile` and `sdf_add_asset`.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_set_profile(world: World, prop: PropId, asset: AssetId) -> Status {
    world.command(|| Ok(Command::SetProfile { prop: sim::PropId(prop), asset: sim::AssetId(asset) }))
}
