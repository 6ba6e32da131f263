//! A checked profile, and the decisions made from it: what a hit does and what a fall costs.

use serde::{Deserialize, Serialize};

use crate::{DamageStage, DestructionMode, FALL_TAG, Hit, Profile, Rejection, Result};

const CM_PER_M: f32 = 100.0;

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
    minimum_impact_speed: f32,
    damage_radius: f32,
    break_speed: f32,
    split_speed: Option<f32>,
}

impl Rules {
    /// Checks the profile.
    pub fn new(profile: Profile) -> Result<Self> {
        profile.check()?;
        let threshold = |index: usize| profile.damage_stages[index].health_ratio_threshold;
        let mut stages_by_rank = Vec::from_iter(0..profile.damage_stages.len());
        stages_by_rank.sort_by(|&a, &b| threshold(b).total_cmp(&threshold(a)));
        Ok(Self {
            stages_by_rank,
            // Dividing rounds as the literal does, so 70 cm/s equals 0.7 m/s at the gate.
            minimum_impact_speed: profile.minimum_impact_speed_cm_s / CM_PER_M,
            damage_radius: profile.geometry_collection_damage_radius_cm / CM_PER_M,
            break_speed: profile.geometry_collection_break_velocity_cm_s / CM_PER_M,
            split_speed: profile.break_again.then_some(profile.break_again_minimum_speed_cm_s / CM_PER_M),
            profile,
        })
    }

    /// The profile as written.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// How far from a fatal hit pieces are launched, in metres.
    pub fn damage_radius(&self) -> f32 {
        self.damage_radius
    }

    /// The launch speed of the pieces nearest to a fatal hit, in m/s.
    pub fn break_speed(&self) -> f32 {
        self.break_speed
    }

    /// The sudden change of speed that splits a piece again, in m/s; `None` if none does.
    pub fn split_speed(&self) -> Option<f32> {
        self.split_speed
    }

    /// The condition of a new or reset prop.
    pub fn undamaged(&self) -> Condition {
        Condition { health: self.profile.max_health, stage: None }
    }

    /// The stage of this rank.
    pub fn stage(&self, rank: u32) -> Option<&DamageStage> {
        self.stages_by_rank.get(rank as usize).map(|&index| &self.profile.damage_stages[index])
    }

    /// The speed gate, then the power gate. Equality passes.
    pub fn gate(&self, hit: &Hit) -> std::result::Result<(), Rejection> {
        if hit.speed.is_some_and(|speed| speed < self.minimum_impact_speed) {
            Err(Rejection::Speed)
        } else if hit.power < self.profile.minimum_destruction_power {
            Err(Rejection::Power)
        } else {
            Ok(())
        }
    }

    /// What a hit that passed [`Rules::gate`] does: instant break, single hit, health, then stage.
    pub fn judge(&self, before: Condition, hit: &Hit) -> Verdict {
        let profile = &self.profile;
        let instant = profile.allow_power_override && hit.power >= profile.instant_break_power;
        if instant || profile.breaks_on_single_hit() {
            return Verdict::Breaks;
        }
        if !profile.use_health || hit.damage < profile.minimum_damage_threshold {
            return Verdict::Survives(before);
        }
        let impulse_kg_cm_s = hit.impulse.unwrap_or(0.0) * CM_PER_M;
        let lost =
            hit.damage * profile.damage_multiplier + impulse_kg_cm_s * profile.impact_damage_multiplier;
        let health = before.health - lost;
        if health <= 0.0 {
            return Verdict::Breaks;
        }
        let ratio = health / profile.max_health;
        let reached =
            profile.damage_stages.iter().filter(|stage| ratio <= stage.health_ratio_threshold).count();
        Verdict::Survives(Condition { health, stage: before.stage.max((reached as u32).checked_sub(1)) })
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

    /// The hit sent by a landing after `drop_cm`, at `speed` m/s under `gravity` m/s². `None` if it does no damage.
    pub fn landing_hit(&self, drop_cm: f32, speed: f32, gravity: f32) -> Option<Hit> {
        let damage = self.profile.fall_damage(drop_cm);
        let free_fall_speed = (2.0 * gravity * drop_cm / CM_PER_M).sqrt();
        (damage > 0.0 && damage >= self.profile.minimum_damage_threshold).then(|| {
            Hit::new(self.profile.fall_destruction_power)
                .damage(damage)
                .speed(speed.max(free_fall_speed))
                .tag(FALL_TAG)
        })
    }
}
