//! What a collision does to a prop, by the energy that is lost in it.

use crate::{Hit, Power, Rules};

/// Things that meet more slowly than this, in m/s, make no bump. It is the speed of a drop of 13 mm.
pub const BUMP_SPEED: f32 = 0.5;
/// A prop with health loses none to less than this share of the energy that breaks it.
const HARMLESS_LOAD: f32 = 0.3;
/// When the weaker of two things gives way, the stronger takes this share of the energy beyond what broke it.
/// The pieces still arrive, but not as one body.
const THROUGH_PIECES: f32 = 0.25;
/// Each step of a hit's power takes this many times the energy, which is twice the speed.
const LOAD_PER_STEP: f32 = 4.0;
/// Keeps the damage finite. It is far past the load of the highest power.
const MAX_LOAD: f32 = 256.0;

/// A collision, as one of the two things in it takes it. All are in joules.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    /// What the two lose between them.
    pub energy: f32,
    /// The part of it that this one gained by falling, which only the formula of falls counts.
    pub from_falling: f32,
    /// What breaks this one: see [`Rules::strength`].
    pub strength: f32,
    /// What breaks the other. It is infinite for a wall, a body or a pawn.
    pub other_strength: f32,
}

impl Rules {
    /// The energy in joules that breaks `kg` of this prop in a collision. It is infinite if none does.
    pub fn strength(&self, kg: f32) -> f32 {
        match self.si().breaking_speed {
            Some(speed) if !self.profile().invulnerable && kg > 0.0 => 0.5 * kg * speed * speed,
            _ => f32::INFINITY,
        }
    }

    /// The power and damage of the hit that this prop takes; `None` if the collision does it no harm.
    pub fn impact_hit(&self, impact: &Impact) -> Option<Hit> {
        let Impact { energy, from_falling, strength, other_strength } = *impact;
        // The weaker one cannot push harder than it is strong.
        let cushioned = other_strength < strength && other_strength < energy;
        let taken =
            if cushioned { other_strength + THROUGH_PIECES * (energy - other_strength) } else { energy };
        let load = (taken.min(energy - from_falling) / strength).min(MAX_LOAD);
        let profile = self.profile();
        let harms = if profile.breaks_on_single_hit() { load >= 1.0 } else { load > HARMLESS_LOAD };
        if !harms || strength.is_infinite() {
            return None;
        }
        let power = match load {
            ..1.0 => Power::Light,
            ..LOAD_PER_STEP => Power::Medium,
            _ if load < LOAD_PER_STEP * LOAD_PER_STEP => Power::Heavy,
            _ => Power::Massive,
        };
        let share = (load - HARMLESS_LOAD) / (1.0 - HARMLESS_LOAD);
        Some(Hit::new(power).damage((share * profile.max_health).min(f32::MAX)))
    }
}
