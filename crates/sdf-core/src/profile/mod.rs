//! The profile: reading it, checking it, and the values that follow from it.

mod declare;
mod entries;
mod modes;
mod properties;

use serde_json::Value;

pub use entries::{
    DamageStage, DebrisEntry, GlassSettings, StructureSettings, WeightedDecal, WeightedEffect, WeightedLoot,
    WeightedSound,
};
pub use modes::{DestructionMode, GlassKind, LootMode, PhysicsMode};
pub use properties::Profile;

use crate::{Error, Result, check, json};

impl Profile {
    /// Reads and checks a profile file. What it leaves out takes the class default.
    pub fn from_json(text: impl AsRef<[u8]>) -> Result<Self> {
        Self::default().with_json(text)
    }

    /// This profile with the properties written in `text` replaced, checked.
    pub fn with_json(&self, text: impl AsRef<[u8]>) -> Result<Self> {
        json::with_lines(text.as_ref(), |overrides| self.with_overrides(&overrides))
    }

    /// [`Profile::with_json`] for text that is parsed already.
    #[doc(hidden)]
    pub fn with_overrides(&self, overrides: &Value) -> Result<Self> {
        let profile: Self = json::overlay(self, overrides)?;
        profile.check()?;
        Ok(profile)
    }

    /// Whether any valid hit is fatal.
    pub fn breaks_on_single_hit(&self) -> bool {
        self.destroy_on_single_valid_hit.unwrap_or(!self.use_health)
    }

    /// The damage of a landing after the centre of mass dropped `drop_cm`; 0 while fall damage is off.
    pub fn fall_damage(&self, drop_cm: f32) -> f32 {
        if !self.enable_fall_damage {
            return 0.0;
        }
        // Dividing last keeps whole numbers exact.
        ((drop_cm - self.minimum_fall_height_cm) * self.fall_damage_per_meter / 100.0).max(0.0)
    }

    /// Refuses a profile that cannot be meant. Reading one, and adding it to a world, do this too.
    pub fn check(&self) -> Result<()> {
        self.check_fields()?;
        if self.use_health && self.max_health == 0.0 {
            return Err(Error::value("max_health", "must be above 0 while `use_health` is on"));
        }
        for (place, value) in [
            ("toughens_above_mass", self.toughens_above_mass),
            ("breaking_speed_cm_s", self.breaking_speed_cm_s),
            ("rubble_size_cm", self.rubble_size_cm),
            ("structure_settings.chip_mass", self.structure_settings.chip_mass),
        ] {
            if value == Some(0.0) {
                return Err(Error::value(place, "must be above 0, or null to switch it off"));
            }
        }
        for (index, entry) in self.debris.iter().enumerate() {
            let place = format!("debris[{index}].size_cm");
            entry.size_cm.iter().try_for_each(|&side| check::within(&place, side, 0.1..=10_000.0))?;
        }
        if self.structure && self.destruction_mode != DestructionMode::GeometryCollection {
            return Err(Error::value("structure", "needs `destruction_mode` to be `geometry_collection`"));
        }
        let thresholds = Vec::from_iter(self.damage_stages.iter().map(|stage| stage.health_ratio_threshold));
        for (index, threshold) in thresholds.iter().enumerate() {
            if let Some(twin) = thresholds[..index].iter().position(|earlier| earlier == threshold) {
                let place = format!("damage_stages[{index}].health_ratio_threshold");
                return Err(Error::value(
                    &place,
                    format!("stage {twin} has the same threshold, {threshold}"),
                ));
            }
        }
        Ok(())
    }

    /// What is allowed but probably not meant, a sentence each.
    pub fn warnings(&self) -> Vec<String> {
        let single_hit = self.breaks_on_single_hit();
        let loses_health =
            self.use_health && (self.damage_multiplier > 0.0 || self.impact_damage_multiplier > 0.0);
        let always_instant =
            self.allow_power_override && self.instant_break_power <= self.minimum_destruction_power;
        let has_stages = !self.damage_stages.is_empty();
        let doubts = [
            (
                !single_hit
                    && !loses_health
                    && !self.allow_power_override
                    && !self.structure
                    && !self.invulnerable,
                "nothing can break this prop: it loses no health, and neither a single hit nor an instant break is allowed",
            ),
            (
                has_stages && (single_hit || always_instant),
                "`damage_stages` never show, because the first valid hit is fatal",
            ),
            (
                has_stages && !single_hit && !loses_health,
                "`damage_stages` never show, because the prop loses no health",
            ),
            (
                self.damage_stages.iter().any(|stage| stage.health_ratio_threshold == 0.0),
                "a stage at threshold 0 never shows, because the prop breaks there",
            ),
            (
                self.enable_fall_damage && self.fall_destruction_power < self.minimum_destruction_power,
                "every landing is rejected: `fall_destruction_power` is below `minimum_destruction_power`",
            ),
            (
                self.break_by_pawn_collision && self.pawn_collision_power < self.minimum_destruction_power,
                "every pawn's hit is rejected: `pawn_collision_power` is below `minimum_destruction_power`",
            ),
            (
                self.break_by_body_collision && self.body_collision_power < self.minimum_destruction_power,
                "every body's hit is rejected: `body_collision_power` is below `minimum_destruction_power`",
            ),
            (
                self.destruction_mode == DestructionMode::SwapAndScatter && self.debris.is_empty(),
                "`destruction_mode` is `swap_and_scatter`, but `debris` is empty",
            ),
            (
                !self.use_health && self.max_health != 1.0,
                "`max_health` has no effect while `use_health` is off",
            ),
            (
                self.destruction_mode != DestructionMode::Glass
                    && self.glass_settings != GlassSettings::default(),
                "`glass_settings` has no effect unless `destruction_mode` is `glass`",
            ),
            (
                self.loot_mode == LootMode::SpawnLoot && self.loot_actors.is_empty(),
                "`loot_mode` is `spawn_loot`, but `loot_actors` is empty",
            ),
        ];
        doubts.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()).collect()
    }
}
