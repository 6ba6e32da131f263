//! A checked profile, and the decisions made from it: what a hit does and what a fall costs.

use serde::{Deserialize, Serialize};

use crate::choice::named;
use crate::math::CM_PER_M;
use crate::{
    BODY_TAG, CHAIN_TAG, Cue, DestructionMode, FALL_TAG, Hit, PAWN_TAG, Power, Profile, Rejection, Result,
    StageChange, Vec3,
};

/// How damaged a whole prop is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// Health left.
    pub health: f32,
    /// The worst damage stage reached, by rank.
    pub stage: Option<u32>,
}

/// What a hit that passed the gates does to a whole prop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// The prop is left in this condition.
    Survives(Condition),
    /// The prop breaks.
    Breaks,
}

/// A profile that has passed its checks, with its lengths and speeds converted to SI.
#[derive(Clone, Debug)]
pub struct Rules {
    profile: Profile,
    /// Indices into the profile's stages, highest threshold first.
    stages_by_rank: Vec<usize>,
    si: Si,
}

/// The profile's properties that are not in SI, converted: m, m/s and N·s. One that is switched off is `None`.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each is the property of the like name")]
pub struct Si {
    minimum_impact_speed: f32,
    pub damage_radius: f32,
    pub break_speed: f32,
    pub split_speed: Option<f32>,
    pub breaking_speed: Option<f32>,
    pub pawn_speed: Option<f32>,
    pub body_speed: Option<f32>,
    pub spawn_radius: f32,
    pub default_impulse: f32,
    pub shard_speed: f32,
    pub dice_size: f32,
    pub drop_per_crack: f32,
    pub knock_out_speed: f32,
    /// In m³.
    pub rubble_volume: Option<f32>,
    /// Each debris entry's offset and size.
    pub debris_boxes: Vec<(Vec3, Vec3)>,
    pub propagation_radius: Option<f32>,
    propagation_impulse: f32,
    max_reaction_impulse: f32,
    heavy_sound_impulse: f32,
    heavy_effect_impulse: f32,
    pub debris_sound_speed: Option<f32>,
    pub debris_effect_speed: Option<f32>,
}

impl Si {
    fn of(profile: &Profile) -> Self {
        // Dividing rounds as the literal does, so 70 cm/s equals 0.7 m/s at a gate.
        let si = |centi: f32| centi / CM_PER_M;
        let when = |on: bool, centi: f32| on.then_some(si(centi));
        Self {
            minimum_impact_speed: si(profile.minimum_impact_speed_cm_s),
            damage_radius: si(profile.geometry_collection_damage_radius_cm),
            break_speed: si(profile.geometry_collection_break_velocity_cm_s),
            split_speed: when(profile.break_again, profile.break_again_minimum_speed_cm_s),
            breaking_speed: profile.breaking_speed_cm_s.map(si),
            pawn_speed: when(profile.break_by_pawn_collision, profile.pawn_collision_minimum_speed_cm_s),
            body_speed: when(profile.break_by_body_collision, profile.body_collision_minimum_speed_cm_s),
            shard_speed: si(profile.glass_settings.shard_speed_cm_s),
            dice_size: si(profile.glass_settings.dice_size_cm),
            drop_per_crack: si(profile.structure_settings.drop_per_crack_cm),
            knock_out_speed: si(profile.structure_settings.knock_out_speed_cm_s),
            rubble_volume: profile.rubble_size_cm.map(si).map(|side| side * side * side),
            spawn_radius: si(profile.spawn_radius_cm),
            default_impulse: si(profile.default_impulse_strength_kg_cm_s),
            debris_boxes: profile
                .debris
                .iter()
                .map(|entry| (entry.local_spawn_offset_cm.map(si), entry.size_cm.map(si)))
                .collect(),
            propagation_radius: when(profile.allow_destruction_propagation, profile.propagation_radius_cm),
            propagation_impulse: si(profile.propagation_impulse_kg_cm_s),
            max_reaction_impulse: si(profile.maximum_hit_reaction_impulse_kg_cm_s),
            heavy_sound_impulse: si(profile.heavy_impact_minimum_impulse_kg_cm_s),
            heavy_effect_impulse: si(profile.heavy_impact_vfx_minimum_impulse_kg_cm_s),
            debris_sound_speed: when(profile.enable_audio_requests, profile.minimum_debris_impact_speed_cm_s),
            debris_effect_speed: when(
                profile.enable_vfx_requests,
                profile.minimum_debris_impact_vfx_speed_cm_s,
            ),
        }
    }
}

impl Rules {
    /// Checks the profile.
    pub fn new(profile: Profile) -> Result<Self> {
        profile.check()?;
        let threshold = |index: usize| profile.damage_stages[index].health_ratio_threshold;
        let mut stages_by_rank = Vec::from_iter(0..profile.damage_stages.len());
        stages_by_rank.sort_by(|&a, &b| threshold(b).total_cmp(&threshold(a)));
        Ok(Self { stages_by_rank, si: Si::of(&profile), profile })
    }

    /// The profile as written.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Its lengths, speeds and impulses in SI.
    pub fn si(&self) -> &Si {
        &self.si
    }

    /// The condition of a new or reset prop.
    pub fn undamaged(&self) -> Condition {
        Condition { health: self.profile.max_health, stage: None }
    }

    /// The step to the stage of rank `stage`, which must exist, made with `health` left.
    pub fn stage_change(&self, previous: Option<u32>, stage: u32, health: f32) -> StageChange {
        let entry = &self.profile.damage_stages[self.stages_by_rank[stage as usize]];
        let mesh = named(&entry.static_mesh).cloned();
        let materials = Vec::from_iter(entry.material_overrides.iter().map(|name| named(name).cloned()));
        StageChange {
            previous: previous.map_or(-1, |rank| rank as i32),
            stage: stage as i32,
            name: entry.stage_name.clone(),
            health_ratio: health / self.profile.max_health,
            mesh_applied: mesh.is_some(),
            material_overrides_applied: materials.iter().flatten().count() as u32,
            mesh,
            materials,
        }
    }

    /// Invulnerability, the speed gate, and then the power gate. Equality passes.
    pub fn gate(&self, hit: &Hit) -> std::result::Result<(), Rejection> {
        if self.profile.invulnerable {
            Err(Rejection::Invulnerable)
        } else if hit.speed.is_some_and(|speed| speed < self.si.minimum_impact_speed) {
            Err(Rejection::Speed)
        } else if hit.power < self.profile.minimum_destruction_power {
            Err(Rejection::Power)
        } else {
            Ok(())
        }
    }

    /// What a hit that passed [`Rules::gate`] does: instant break, single hit, health, then stage.
    ///
    /// `bulk` is from [`Rules::bulk`], or 1 where size does not count.
    pub fn judge(&self, before: Condition, hit: &Hit, bulk: f32) -> Verdict {
        debug_assert!(bulk >= 1.0, "size never makes a prop weaker");
        let profile = &self.profile;
        let instant = profile.allow_power_override && hit.power >= profile.instant_break_power;
        if instant || self.shatters(hit, bulk) {
            return Verdict::Breaks;
        }
        if !profile.use_health {
            return Verdict::Survives(before);
        }
        // By the root, so that a prop twice as large each way takes about three times the hits, and not eight.
        let health = before.health - self.harm(hit) / bulk.sqrt();
        if health <= 0.0 {
            return Verdict::Breaks;
        }
        if health == before.health {
            return Verdict::Survives(before);
        }
        let ratio = health / profile.max_health;
        // Stages are ranked by threshold, so the count of those reached is one more than the rank of the
        // worst.
        let reached =
            profile.damage_stages.iter().filter(|stage| ratio <= stage.health_ratio_threshold).count();
        Verdict::Survives(Condition { health, stage: before.stage.max((reached as u32).checked_sub(1)) })
    }

    /// The health that a valid hit takes: nothing if its own damage is under the threshold.
    pub fn harm(&self, hit: &Hit) -> f32 {
        let profile = &self.profile;
        if hit.damage < profile.minimum_damage_threshold {
            return 0.0;
        }
        hit.damage * profile.damage_multiplier
            + hit.impulse.unwrap_or(0.0) * CM_PER_M * profile.impact_damage_multiplier
    }

    /// The condition after gaining `amount` of health. The stage never improves.
    pub fn heal(&self, before: Condition, amount: f32) -> Condition {
        Condition { health: (before.health + amount).min(self.profile.max_health), ..before }
    }

    /// Whether a break shows the asset's pieces.
    pub fn shows_pieces(&self) -> bool {
        matches!(self.profile.destruction_mode, DestructionMode::GeometryCollection | DestructionMode::Glass)
    }

    /// Whether a fatal hit can be carried out on an asset with or without pieces.
    pub fn can_present(&self, has_pieces: bool) -> bool {
        !self.shows_pieces() || has_pieces || self.profile.fallback_to_swap_and_scatter
    }

    /// Whether a break throws the profile's `debris`, by its mode or as the fallback.
    pub fn scatters(&self, has_pieces: bool) -> bool {
        self.profile.destruction_mode == DestructionMode::SwapAndScatter
            || (self.shows_pieces() && !has_pieces)
    }

    /// Which sound, and which effect, a valid hit gets.
    pub fn impact_cues(&self, hit: &Hit) -> [Cue; 2] {
        let cue = |power: Power, impulse: f32| {
            let heavy = hit.power >= power || hit.impulse.is_some_and(|own| own >= impulse);
            if heavy { Cue::HeavyImpact } else { Cue::LightImpact }
        };
        [
            cue(self.profile.heavy_impact_minimum_power, self.si.heavy_sound_impulse),
            cue(self.profile.heavy_impact_vfx_minimum_power, self.si.heavy_effect_impulse),
        ]
    }

    /// The impulse in N·s of the reaction to a hit that was survived; `None` if it gets no reaction.
    pub fn reaction_impulse(&self, hit: &Hit) -> Option<f32> {
        let profile = &self.profile;
        let impulse = hit.impulse.unwrap_or(0.0) * profile.hit_reaction_impulse_multiplier;
        (profile.enable_hit_reactions && hit.power >= profile.minimum_hit_reaction_power)
            .then_some(impulse.min(self.si.max_reaction_impulse))
    }

    /// The hit that this prop's break sends to a neighbour, in the chain that `cause` started.
    pub fn chain_hit(&self, cause: &Hit) -> Hit {
        let hit = Hit::new(self.profile.propagation_power)
            .damage(self.profile.propagation_damage)
            .impulse(self.si.propagation_impulse);
        Hit { instigator: cause.instigator, tags: cause.tags.clone(), ..hit }.tag(CHAIN_TAG)
    }

    /// The hit of a pawn or other body that closes in at `speed` m/s; `None` if the prop does not mind it.
    pub fn collision_hit(&self, by_pawn: bool, speed: f32) -> Option<Hit> {
        let profile = &self.profile;
        let least = if by_pawn { self.si.pawn_speed } else { self.si.body_speed }?;
        (speed >= least).then(|| {
            if by_pawn {
                Hit::new(profile.pawn_collision_power).tag(PAWN_TAG)
            } else {
                Hit::new(profile.body_collision_power).damage(profile.body_collision_damage).tag(BODY_TAG)
            }
            .speed(speed)
        })
    }

    /// The hit sent by a landing after `drop_cm`, at `speed` m/s under `gravity` m/s². `None` if it does no damage.
    pub fn landing_hit(&self, drop_cm: f32, speed: f32, gravity: f32) -> Option<Hit> {
        let damage = self.profile.fall_damage(drop_cm);
        // A drop that was broken on the way must still pass the speed gate as the whole drop would.
        let free_fall_speed = (2.0 * gravity * drop_cm / CM_PER_M).sqrt();
        (damage > 0.0 && damage >= self.profile.minimum_damage_threshold).then(|| {
            Hit::new(self.profile.fall_destruction_power)
                .damage(damage)
                .speed(speed.max(free_fall_speed))
                .tag(FALL_TAG)
        })
    }
}
