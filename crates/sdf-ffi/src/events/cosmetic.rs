//! What cosmetic events carry.

use sdf_sim as sim;

use crate::results::Arena;
use crate::{
    Bool, Cue, EventId, Geometry, Line, List, PieceId, PieceSource, Pose, Power, PropId, Removal, Text, Vec3,
};

/// A piece came loose. Draw its mesh at `pose` and `scale`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PieceSpawned {
    pub piece: PieceId,
    pub source: PieceSource,
    /// Of its centre of mass.
    pub pose: Pose,
    pub scale: Vec3,
    pub velocity: Vec3,
    /// In rad/s.
    pub spin: Vec3,
    /// In kg.
    pub mass: f32,
}

/// A piece is about to go. Shrink its mesh evenly to nothing over `seconds`, after which it is removed.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PieceShrinking {
    pub piece: PieceId,
    pub seconds: f32,
}

/// A piece is gone.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PieceRemoved {
    pub piece: PieceId,
    pub reason: Removal,
}

/// Glass cracked, and this shard is new. It comes before any event that spawns the shard.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ShardMade {
    pub piece: PieceId,
    pub geometry: *const Geometry,
    /// Whether it stays in the frame. Draw it at its centre of mass in the prop's space.
    pub standing: Bool,
}

/// The cracks in the glass that a pane has left. They replace its earlier ones.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Cracks {
    /// In the middle of the glass, in the asset's space.
    pub lines: List<Line>,
    pub pane: u32,
}

/// A mark to put on a prop.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DecalRequest {
    pub material: Text,
    pub point: Vec3,
    pub normal: Vec3,
    /// The same point from the prop's pivot, along its axes, so that the mark can follow it.
    pub local_point: Vec3,
    pub local_normal: Vec3,
    /// The chosen entry's place in the profile's list; -1 if none could be chosen.
    pub selected_variation_index: i32,
    /// Its width.
    pub size: f32,
    /// Its turn about the normal, in radians.
    pub roll: f32,
    /// Whether the host should place it.
    pub built_in_attempted: Bool,
}

/// A mark is gone.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DecalRemoved {
    /// The id of the event that made it.
    pub decal: EventId,
    pub reason: Removal,
}

/// What requests for sounds and for effects have in common.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub prop: PropId,
    pub cue: Cue,
    /// That of the hit behind it.
    pub power: Power,
    /// Those of the hit behind it.
    pub tags: List<Text>,
    pub point: Vec3,
    /// The way the hit or the piece travelled: of unit length, or zero.
    pub direction: Vec3,
    /// 0 if the hit gave none.
    pub speed: f32,
    /// Gives the same choice when passed to `sdf_select_sound` or `sdf_select_effect`, unless the sound was chosen by its `material`.
    pub seed: u32,
    /// The chosen entry's place in the profile's list; -1 if none could be chosen.
    pub selected_variation_index: i32,
    /// Whether the profile has built-in playback on.
    pub built_in_requested: Bool,
    /// Whether the host should play the chosen entry.
    pub built_in_attempted: Bool,
    /// Whether it would have, but this tick's budget was used up.
    pub built_in_suppressed: Bool,
}

impl Request {
    fn new(request: &sim::Request, arena: &Arena) -> Self {
        Self {
            prop: request.prop.0,
            cue: request.event.into(),
            power: request.power.into(),
            tags: arena.texts(&request.tags),
            point: request.point.into(),
            direction: request.direction.into(),
            speed: request.speed,
            seed: request.seed,
            selected_variation_index: request.selected_variation_index,
            built_in_requested: request.built_in_requested.into(),
            built_in_attempted: request.built_in_attempted.into(),
            built_in_suppressed: request.built_in_suppressed.into(),
        }
    }
}

/// A sound to play.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AudioRequest {
    pub request: Request,
    /// A multiplier.
    pub volume: f32,
    /// A multiplier.
    pub pitch: f32,
    pub sound: Text,
    /// The profile's `sound_attenuation`.
    pub attenuation: Text,
    /// The profile's `sound_concurrency`.
    pub concurrency: Text,
}

impl AudioRequest {
    pub(crate) fn new(audio: &sim::AudioRequest, arena: &Arena) -> Self {
        Self {
            request: Request::new(&audio.request, arena),
            volume: audio.volume,
            pitch: audio.pitch,
            sound: arena.name(&audio.sound),
            attenuation: arena.name(&audio.attenuation),
            concurrency: arena.name(&audio.concurrency),
        }
    }
}

/// A visual effect to spawn.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VfxRequest {
    pub request: Request,
    pub effect: Text,
    /// A multiplier.
    pub scale: f32,
}

impl VfxRequest {
    pub(crate) fn new(vfx: &sim::VfxRequest, arena: &Arena) -> Self {
        Self { request: Request::new(&vfx.request, arena), effect: arena.name(&vfx.effect), scale: vfx.scale }
    }
}
