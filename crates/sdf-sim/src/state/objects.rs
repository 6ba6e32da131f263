//! The things in a world besides props. Of each, the fields that are serialized are the ones hashed.

use std::sync::Arc;

use sdf_core::{Hit, Layers, Pose, PropId, Vec3};
use sdf_physics::{BodyState, Footwork, Handle, Motion, Shape};
use serde::{Deserialize, Serialize};

use crate::api::{BodyKind, Object, SavedFuse, Settings, ShapeDef};

/// A pawn, a platform or a thrown object of the host's.
#[derive(Clone, Serialize)]
pub(crate) struct Body {
    /// It stands for the shape and the layers in the hash.
    pub(super) def_digest: u64,
    pub(crate) kind: BodyKind,
    pub(crate) owner: Option<PropId>,
    pub(super) instigator: Option<u64>,
    /// Only a pawn's counts.
    pub(crate) footwork: Footwork,
    pub(crate) state: BodyState,
    /// What moves it, unless it is held or parked.
    #[serde(skip)]
    pub(super) motion: Motion,
    #[serde(skip)]
    pub(super) handle: Handle,
    /// For peers that join.
    #[serde(skip)]
    pub(super) shape_def: Arc<ShapeDef>,
}

/// A fixed shape of the level.
#[derive(Clone, Serialize)]
pub(crate) struct StaticShape {
    /// It stands for the shape in the hash.
    pub(crate) def_digest: u64,
    pub(crate) pose: Pose,
    pub(crate) layers: Layers,
    #[serde(skip)]
    pub(crate) shape: Shape,
    #[serde(skip)]
    pub(super) tiles: Vec<Handle>,
    /// For peers that join.
    #[serde(skip)]
    pub(super) shape_def: Arc<ShapeDef>,
}

/// A rigid part of a prop: pieces of a structure that stand, or a chunk that has come away from a prop of any kind.
///
/// Its pose is where the prop's pivot would be.
#[derive(Clone, Serialize)]
pub(crate) struct Section {
    /// Only a chunk has one.
    pub(crate) looseness: Option<Looseness>,
    pub(crate) state: BodyState,
    #[serde(skip)]
    pub(crate) pieces: Arc<[u32]>,
    /// Of mass, in the prop's space.
    #[serde(skip)]
    pub(crate) centre: Vec3,
    /// What moves it, unless it is held.
    #[serde(skip)]
    pub(super) motion: Motion,
    #[serde(skip)]
    pub(crate) handle: Handle,
}

/// What a chunk has that a standing section has not.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Looseness {
    /// The tick at which it came away.
    pub(crate) since: u64,
    /// From 1 to 0. Only a chunk of one piece loses any, as the rest have bonds to wear.
    pub(crate) health: f32,
}

impl Section {
    pub(crate) fn is_chunk(&self) -> bool {
        self.looseness.is_some()
    }

    /// The piece of a chunk that has only one.
    pub(crate) fn lone_piece(&self) -> Option<u32> {
        match *self.pieces {
            [piece] if self.is_chunk() => Some(piece),
            _ => None,
        }
    }

    /// How fast a point of the world moves with it in that `state`, in m/s.
    pub(crate) fn velocity_at(&self, state: &BodyState, point: &Vec3) -> Vec3 {
        state.velocity + state.spin.cross(&(point - state.point(&self.centre)))
    }
}

/// The hit of a chain reaction that has reached a prop, and waits for its delay.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fuse {
    /// The tick in whose step it strikes.
    pub(crate) due: u64,
    pub(crate) hit: Hit,
    /// Links from the break that started the chain.
    pub(crate) depth: u32,
    /// The most links that the chain may have.
    pub(crate) max_depth: u32,
}

impl Fuse {
    /// As it is at `tick`.
    pub(super) fn save(&self, tick: u64, settings: &Settings) -> SavedFuse {
        let Hit { power, damage, impulse, direction, tags, instigator, .. } = self.hit.clone();
        let seconds_left = self.due.saturating_sub(tick) as f32 * settings.step();
        SavedFuse {
            seconds_left,
            depth: self.depth,
            max_depth: self.max_depth,
            power,
            damage,
            impulse,
            direction,
            tags,
            instigator,
        }
    }

    /// It burns on from `tick`.
    pub(crate) fn load(saved: &SavedFuse, tick: u64, settings: &Settings) -> Self {
        let SavedFuse { seconds_left, depth, max_depth, power, damage, impulse, direction, tags, instigator } =
            saved.clone();
        let mut hit = Hit::new(power).damage(damage);
        (hit.impulse, hit.direction, hit.tags, hit.instigator) = (impulse, direction, tags, instigator);
        Self {
            due: tick.saturating_add((seconds_left / settings.step()).round() as u64),
            hit,
            depth,
            max_depth,
        }
    }
}

/// Something that a moving body has run into and not yet left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pressed {
    pub(crate) other: Object,
    /// Out of it, where the two met.
    pub(crate) normal: Vec3,
    pub(crate) harm: Harm,
}

/// What a contact has done so far.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Harm {
    NoneYet,
    /// With the closing speed at which it last did harm, in m/s.
    DoneAt(f32),
    /// It can do no more, however hard it becomes.
    Spent,
}
