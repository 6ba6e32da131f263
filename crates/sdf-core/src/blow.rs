//! What a blow's power stands for: the damage and the push of a blow that gives neither, and the size that it breaks.

use crate::{Hit, Power, Rules};

const POWERS: [Power; 5] = [Power::VeryLight, Power::Light, Power::Medium, Power::Heavy, Power::Massive];
/// A `Medium` blow shatters a prop of up to this bulk. With more, it would break a stone column and spare a stool.
const MEDIUM_BULK: f32 = 3.0;
/// A blow counts as more powerful than it says only from this much damage, which is all the health of usual wood.
const TELLING_DAMAGE: f32 = 100.0;
/// Each further step of power shatters this many times the mass: a prop twice as large each way.
const MASS_PER_STEP: f32 = 8.0;
/// A blast's own impulse makes it at most this many times as fast as its power does, or as slow.
const MAX_BLAST_GAIN: f32 = 2.0;

/// A usual blow of some power.
struct Usual {
    damage: f32,
    /// In N·s.
    impulse: f32,
    /// The most speed that this impulse gives, in m/s. A sword does not send a cup off at its whole momentum.
    speed: f32,
    /// Multiplies the profile's launch speed.
    burst: f32,
    /// How fast a blast throws the lightest things, in m/s.
    blast_speed: f32,
}

impl Power {
    /// The power to go with an amount of damage, for a game that has only that. It is at least `Light`.
    ///
    /// ```
    /// # use sdf_core::{Hit, Power};
    /// let hit = Hit::new(Power::for_damage(80.0)).damage(80.0);
    /// assert_eq!(hit.power, Power::Heavy);
    /// ```
    pub fn for_damage(damage: f32) -> Self {
        let reached = POWERS.into_iter().filter(|power| power.usual().damage <= damage);
        reached.fold(Self::Light, Self::max)
    }

    /// What is left of it where an attack has this share of its strength. It loses a step for each equal part lost,
    /// but not the last step, so that the rim of a blast still does its small damage.
    #[doc(hidden)]
    #[must_use]
    pub fn faded(self, strength: f32) -> Self {
        POWERS[(self as usize as f32 * strength.clamp(0.0, 1.0)).ceil() as usize]
    }

    fn usual(self) -> Usual {
        let (damage, impulse, speed, burst, blast_speed) = match self {
            Self::VeryLight => (5.0, 1.0, 0.3, 0.6, 1.5),
            Self::Light => (15.0, 5.0, 1.0, 0.6, 3.0),
            Self::Medium => (35.0, 15.0, 2.0, 0.8, 5.0),
            Self::Heavy => (60.0, 40.0, 3.0, 1.0, 8.0),
            Self::Massive => (200.0, 600.0, 6.0, 1.4, 13.0),
        };
        Usual { damage, impulse, speed, burst, blast_speed }
    }
}

impl Hit {
    /// The speed in m/s at which a blast of this hit, at full strength, throws the lightest things.
    #[doc(hidden)]
    pub fn blast_speed(&self) -> f32 {
        let usual = self.power.usual();
        let gain = self.impulse.map_or(1.0, |impulse| (impulse / usual.impulse).sqrt());
        usual.blast_speed * gain.clamp(1.0 / MAX_BLAST_GAIN, MAX_BLAST_GAIN)
    }
}

/// How many times the mass that a `Light` blow breaks this one does.
fn most_bulk(hit: &Hit) -> f32 {
    let steps = usize::from(hit.damage >= TELLING_DAMAGE && Power::for_damage(hit.damage) > hit.power);
    match POWERS[hit.power as usize + steps] {
        Power::VeryLight | Power::Light => 1.0,
        Power::Medium => MEDIUM_BULK,
        Power::Heavy => MEDIUM_BULK * MASS_PER_STEP,
        Power::Massive => f32::INFINITY,
    }
}

impl Rules {
    /// Whether one valid hit breaks the prop whatever its health, at this [`Rules::bulk`].
    pub(crate) fn shatters(&self, hit: &Hit, bulk: f32) -> bool {
        self.profile().breaks_on_single_hit() && bulk <= most_bulk(hit)
    }

    /// The share of a hit's damage that wears the bonds of a structure's piece of `kg`.
    pub fn wear_share(&self, hit: &Hit, kg: f32) -> f32 {
        // By the root, as a heavy prop's health is.
        let chip_mass = self.profile().structure_settings.chip_mass;
        chip_mass.map_or(1.0, |chip| (chip * most_bulk(hit) / kg).sqrt().min(1.0))
    }

    /// How many times heavier a prop of `kg` is than those that size does not toughen; at least 1.
    pub fn bulk(&self, kg: f32) -> f32 {
        self.profile().toughens_above_mass.map_or(1.0, |usual| (kg / usual).max(1.0))
    }

    /// Makes a blow what this prop takes of it, where its attack has this share of its strength.
    pub fn receive(&self, hit: &mut Hit, strength: f32) {
        if hit.damage == 0.0 && self.profile().damage_from_power {
            hit.damage = hit.power.usual().damage;
        }
        hit.damage *= strength;
        hit.impulse = hit.impulse.map(|impulse| impulse * strength);
        hit.power = hit.power.faded(strength);
    }

    /// The speed in m/s that a hit gives to `kg` of this prop, before any limit.
    pub fn speed_from(&self, hit: &Hit, kg: f32) -> f32 {
        let usual = hit.power.usual();
        // A prop with no volume has no mass, and no pieces either.
        let kg = kg.max(f32::MIN_POSITIVE.sqrt());
        let speed = hit.impulse.map_or((usual.impulse / kg).min(usual.speed), |impulse| impulse / kg);
        speed * self.profile().blow_strength
    }

    /// The speed in m/s at which a hit bursts the pieces apart.
    pub fn burst_speed(&self, hit: &Hit) -> f32 {
        let gain = 1.0 + (hit.power.usual().burst - 1.0) * self.profile().blow_strength.min(1.0);
        self.si().break_speed * gain
    }

    /// The speed in m/s at which a blast of this hit, at full strength, throws the lightest pieces of this prop.
    pub fn blast_speed(&self, hit: &Hit) -> f32 {
        hit.blast_speed() * self.profile().blow_strength
    }
}
