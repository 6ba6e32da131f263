//! Reading a world. No query alters it.

use sdf_core::{
    AssetId, BodyId, Error, PhysicsMode, PhysicsStatus, PieceId, Pose, Profile, PropId, Result, Vec3, check,
};
use sdf_fracture::Asset;
use serde::Serialize;

use crate::gameplay::Prop;
use crate::{Object, PropBody, World};

/// A prop as it is now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PropInfo {
    /// The host's name for it.
    pub id: PropId,
    /// What it was placed from.
    pub asset: AssetId,
    /// Each reset starts a new one.
    pub life: u32,
    /// Whether it is broken or lost.
    pub destroyed: bool,
    /// Health left; 0 once destroyed.
    pub health: f32,
    /// The worst damage stage reached, by rank.
    pub stage: Option<u32>,
    /// Of its pivot.
    pub pose: Pose,
    /// Along its own axes.
    pub scale: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// Whether it costs a step nothing.
    pub asleep: bool,
    /// What moves it.
    pub body: PropBody,
    /// The profile's mode with the prop's override applied.
    pub physics_mode: PhysicsMode,
    /// What applying that mode did.
    pub physics_status: PhysicsStatus,
    /// How many bodies its last destruction woke.
    pub last_support_wake_count: u32,
    /// The drop of its last damaging landing; 0 before one.
    pub last_fall_height_cm: f32,
    /// The damage of that landing.
    pub last_fall_damage: f32,
}

/// What a piece is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PieceState {
    /// It is debris, and simulates.
    Moving,
    /// It is debris, frozen where it came to rest.
    Settled,
    /// It still stands as a part of its prop, and is gameplay state.
    Attached,
}

/// A piece as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PieceInfo {
    /// Which one.
    pub id: PieceId,
    /// The asset that holds its mesh.
    pub asset: AssetId,
    /// Of its centre of mass. Draw its mesh here, with the prop's scale.
    pub pose: Pose,
    /// In m/s.
    pub velocity: Vec3,
    /// In kg.
    pub mass: f32,
    /// What it is doing.
    pub state: PieceState,
}

/// Where a ray met something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// What it met.
    pub object: Object,
    /// The index of the standing piece, if that is a broken prop.
    pub part: Option<u32>,
    /// In the world.
    pub point: Vec3,
    /// Of unit length; zero if the ray started inside.
    pub normal: Vec3,
    /// From the ray's origin, in metres.
    pub distance: f32,
}

impl World {
    /// An asset that was added, with its profile.
    pub fn asset(&self, id: AssetId) -> Result<(&Asset, &Profile)> {
        self.gameplay.catalog.get(id).map(|(asset, rules)| (asset, rules.profile()))
    }

    /// One prop.
    pub fn prop(&self, id: PropId) -> Result<PropInfo> {
        self.gameplay.prop(id).map(|prop| describe(id, prop))
    }

    /// Every prop, by id.
    pub fn props(&self) -> impl Iterator<Item = PropInfo> + '_ {
        self.gameplay.props.range(..).map(|(id, prop)| describe(id, prop))
    }

    /// The pose of a host body.
    pub fn body_pose(&self, id: BodyId) -> Result<Pose> {
        self.gameplay.body(id).map(|body| body.state.pose)
    }

    /// Every piece: those that stand, then the loose ones, each by id.
    pub fn pieces(&self) -> impl Iterator<Item = PieceInfo> + '_ {
        let standing = self.gameplay.props.range(..).flat_map(|(id, prop)| {
            prop.standing.iter().flat_map(|standing| standing.iter()).map(move |&index| PieceInfo {
                id: PieceId { prop: id, life: prop.life, index },
                asset: prop.broken_form().id,
                pose: prop.state.pose * Pose::from(prop.broken_form().pieces[index as usize].centre),
                velocity: Vec3::zeros(),
                mass: prop.broken_form().pieces[index as usize].kg,
                state: PieceState::Attached,
            })
        });
        standing.chain(self.debris.pieces.range(..).map(|(id, piece)| PieceInfo {
            id,
            asset: piece.asset(),
            pose: piece.state.pose,
            velocity: piece.state.velocity,
            mass: piece.form().kg,
            state: if piece.settled { PieceState::Settled } else { PieceState::Moving },
        }))
    }

    /// The first level shape, prop or host body within `reach` metres along `direction`. Debris is never met.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, reach: f32) -> Result<Option<RayHit>> {
        check::vector("origin", &origin)?;
        check::vector("direction", &direction)?;
        check::amount("reach", reach)?;
        let direction =
            direction.try_normalize(0.0).ok_or_else(|| Error::value("direction", "must not be zero"))?;
        Ok(self.gameplay.space.cast_ray(&origin, &direction, reach, |_| true).map(|hit| RayHit {
            object: hit.tag,
            part: hit.part,
            point: origin + direction * hit.distance,
            normal: hit.normal,
            distance: hit.distance,
        }))
    }
}

fn describe(id: PropId, prop: &Prop) -> PropInfo {
    PropInfo {
        id,
        asset: prop.asset,
        life: prop.life,
        destroyed: !prop.is_whole(),
        health: prop.condition.health,
        stage: prop.condition.stage,
        pose: prop.state.pose,
        scale: prop.scale,
        velocity: prop.state.velocity,
        asleep: prop.state.asleep,
        body: prop.body,
        physics_mode: prop.mode(),
        physics_status: prop.status,
        last_support_wake_count: prop.last_wake_count,
        last_fall_height_cm: prop.last_fall_height_cm,
        last_fall_damage: prop.last_fall_damage,
    }
}
