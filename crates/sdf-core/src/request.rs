//! Requests for sounds, effects and decals. The host resolves their names and plays them.

use serde::Serialize;

use crate::math::CM_PER_M;
use crate::{Hit, Power, Profile, PropId, Vec3, WeightedEffect, WeightedSound};

/// What a sound or an effect is for.
#[cfg_attr(feature = "schema", crate::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cue {
    /// A valid hit below the profile's heavy thresholds.
    LightImpact = 0,
    /// A valid hit at or above either of them.
    HeavyImpact = 1,
    /// The prop broke, or more of it did.
    Break = 2,
    /// One of its pieces struck something.
    DebrisImpact = 3,
    /// The host asked for an effect.
    Custom = 4,
}

impl Profile {
    /// The sounds that a request with this cue chooses from.
    pub fn sounds(&self, cue: Cue) -> &[WeightedSound] {
        match cue {
            Cue::LightImpact => &self.light_impact_sounds,
            Cue::HeavyImpact => &self.heavy_impact_sounds,
            Cue::Break => &self.break_sounds,
            Cue::DebrisImpact => &self.debris_impact_sounds,
            Cue::Custom => &[],
        }
    }

    /// The effects that a request with this cue chooses from.
    pub fn effects(&self, cue: Cue) -> &[WeightedEffect] {
        match cue {
            Cue::LightImpact => &self.light_impact_effects,
            Cue::HeavyImpact => &self.heavy_impact_effects,
            Cue::Break => &self.break_effects,
            Cue::DebrisImpact => &self.debris_impact_effects,
            Cue::Custom => &self.custom_effects,
        }
    }
}

/// What requests for sounds and for effects have in common.
#[cfg_attr(feature = "schema", crate::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", ts(rename = "CueRequest"))]
#[non_exhaustive]
pub struct Request {
    /// What it is for.
    pub event: Cue,
    /// The prop that it comes from.
    #[serde(skip)]
    pub prop: PropId,
    /// In the world.
    pub point: Vec3,
    /// The way the hit or the piece travelled: of unit length, or zero.
    pub direction: Vec3,
    /// In m/s; 0 if the hit gave none.
    pub speed: f32,
    /// That of the hit behind it.
    pub power: Power,
    /// Those of the hit behind it.
    pub tags: Vec<String>,
    /// Gives the same choice when passed to [`select_sound`](crate::select_sound) or [`select_effect`](crate::select_effect), unless
    /// the sound was chosen by its `material`.
    pub seed: u32,
    /// The chosen entry's place in the profile's list; -1 if none could be chosen.
    pub selected_variation_index: i32,
    /// Whether the profile has built-in playback on.
    pub built_in_requested: bool,
    /// Whether the host should play the chosen entry.
    pub built_in_attempted: bool,
    /// Whether it would have, but this tick's budget was used up.
    pub built_in_suppressed: bool,
}

impl Request {
    /// A request for which nothing has been chosen yet. The hit's point and direction should be filled in.
    #[doc(hidden)]
    pub fn new(event: Cue, prop: PropId, hit: &Hit, seed: u32) -> Self {
        Self {
            event,
            prop,
            point: hit.point.unwrap_or_default(),
            direction: hit.heading(),
            speed: hit.speed.unwrap_or(0.0),
            power: hit.power,
            tags: hit.tags.clone(),
            seed,
            selected_variation_index: -1,
            built_in_requested: false,
            built_in_attempted: false,
            built_in_suppressed: false,
        }
    }
}

/// A sound to play.
#[cfg_attr(feature = "schema", crate::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AudioRequest {
    /// Why, where, and whether to play it.
    #[serde(flatten)]
    pub request: Request,
    /// The chosen sound.
    pub sound: Option<String>,
    /// A multiplier.
    pub volume: f32,
    /// A multiplier.
    pub pitch: f32,
    /// The profile's `sound_attenuation`.
    pub attenuation: Option<String>,
    /// The profile's `sound_concurrency`.
    pub concurrency: Option<String>,
}

impl AudioRequest {
    /// Chooses from the profile's sounds. `material` is that of the part whose piece it is about.
    #[doc(hidden)]
    pub fn new(mut request: Request, profile: &Profile, material: Option<&str>) -> Self {
        let sounds = profile.sounds(request.event);
        let choice = crate::choice::select_sound_for(sounds, material, request.seed);
        request.selected_variation_index = choice.map_or(-1, |choice| choice.index as i32);
        request.built_in_requested = profile.enable_built_in_audio_playback;
        Self {
            request,
            sound: choice.and_then(|choice| sounds[choice.index as usize].sound.clone()),
            volume: choice.map_or(1.0, |choice| choice.volume),
            pitch: choice.map_or(1.0, |choice| choice.pitch),
            attenuation: profile.sound_attenuation.clone(),
            concurrency: profile.sound_concurrency.clone(),
        }
    }
}

/// A visual effect to spawn.
#[cfg_attr(feature = "schema", crate::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct VfxRequest {
    /// Why, where, and whether to spawn it.
    #[serde(flatten)]
    pub request: Request,
    /// The chosen effect.
    pub effect: Option<String>,
    /// A multiplier.
    pub scale: f32,
}

impl VfxRequest {
    /// Chooses from the profile's effects.
    #[doc(hidden)]
    pub fn new(mut request: Request, profile: &Profile) -> Self {
        let effects = profile.effects(request.event);
        let choice = crate::select_effect(effects, request.seed);
        request.selected_variation_index = choice.map_or(-1, |choice| choice.index as i32);
        request.built_in_requested = profile.enable_built_in_vfx_spawning;
        Self {
            request,
            effect: choice.and_then(|choice| effects[choice.index as usize].effect.clone()),
            scale: choice.map_or(1.0, |choice| choice.scale),
        }
    }
}

/// A decal to put on a prop.
#[cfg_attr(feature = "schema", crate::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DecalRequest {
    /// In the world.
    pub point: Vec3,
    /// Out of the surface: the hit's normal, or else against its direction.
    pub normal: Vec3,
    /// The same point from the prop's pivot, along its axes, so that the decal can follow it.
    pub local_point: Vec3,
    /// The same normal along the prop's axes.
    pub local_normal: Vec3,
    /// The chosen material.
    pub material: Option<String>,
    /// The chosen entry's place in the profile's list; -1 if none could be chosen.
    pub selected_variation_index: i32,
    /// Its width in metres.
    pub size: f32,
    /// Its turn about the normal, in radians.
    pub roll: f32,
    /// Whether the host should place it.
    pub built_in_attempted: bool,
}

impl DecalRequest {
    /// Chooses from the profile's decals, for a hit on a prop at `pose`.
    #[doc(hidden)]
    pub fn new(hit: &Hit, pose: &crate::Pose, profile: &Profile, seed: u32) -> Self {
        let point = hit.point.unwrap_or_default();
        let decals = &profile.impact_decals;
        let normal = hit.normal.and_then(|normal| normal.try_normalize(1.0e-6)).unwrap_or(-hit.heading());
        let choice = crate::choice::select_decal(decals, seed);
        Self {
            point,
            normal,
            local_point: pose.inverse_transform_point(&point.into()).coords,
            local_normal: pose.inverse_transform_vector(&normal),
            material: choice.and_then(|choice| decals[choice.index].material.clone()),
            selected_variation_index: choice.map_or(-1, |choice| choice.index as i32),
            size: choice.map_or(0.0, |choice| choice.size_cm) / CM_PER_M,
            roll: choice.map_or(0.0, |choice| choice.roll),
            built_in_attempted: profile.enable_built_in_decal_spawning && choice.is_some(),
        }
    }
}
