//! A blow, and the answer to it.

use serde::{Deserialize, Serialize};

use crate::{AssetId, Result, Vec3, check};

/// The tag on the hit that a landing sends.
pub const FALL_TAG: &str = "SDF.Source.Collision.Fall";
/// The tag on the hit of a pawn that ran into a prop.
pub const PAWN_TAG: &str = "SDF.Source.Collision.Pawn";
/// The tag on the hit of any other fast body.
pub const BODY_TAG: &str = "SDF.Source.Collision.Body";
/// The tag added to the hits of a chain reaction.
pub const CHAIN_TAG: &str = "SDF.Source.Propagation";

/// What kind of blow a hit is. Power decides whether a hit counts; damage decides how much health it takes.
#[cfg_attr(feature = "schema", crate::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Power {
    /// A nudge or a short fall.
    VeryLight,
    /// A kick or a dagger.
    Light,
    /// A sword.
    Medium,
    /// A hammer.
    Heavy,
    /// An explosion.
    Massive,
}

/// A blow on one prop.
#[cfg_attr(feature = "schema", crate::describe(schema, typescript))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// Checked against the profile's power gate.
    pub power: Power,
    /// Health taken, before the profile's multiplier. At 0, a preset takes what is usual for the power.
    #[serde(default)]
    pub damage: f32,
    /// Where it lands in the world, in metres; the centre of mass if absent.
    pub point: Option<Vec3>,
    /// The way it travels, of any length; from the point to the centre of mass if absent.
    pub direction: Option<Vec3>,
    /// Out of the surface at the point, for placing a mark.
    pub normal: Option<Vec3>,
    /// The momentum it carries, in N·s.
    pub impulse: Option<f32>,
    /// Its speed in m/s. A hit without one skips the speed gate.
    pub speed: Option<f32>,
    /// How far from the point pieces come loose, in metres; the profile's damage radius if absent.
    pub radius: Option<f32>,
    /// The host's labels, passed on in events.
    #[serde(default)]
    pub tags: Vec<String>,
    /// The host's name for who struck, passed on in events.
    pub instigator: Option<u64>,
    /// The instigator's name for one swing or shot, which hits a prop only once.
    pub attack: Option<u64>,
    /// The asset whose pieces the prop breaks into if this hit is fatal, such as one cut round its point.
    pub breaks_into: Option<AssetId>,
}

macro_rules! optional_setters {
    ($($field:ident: $kind:ty),*) => {$(
        #[doc = concat!("Sets [`Hit::", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, $field: $kind) -> Self {
            self.$field = $field.into();
            self
        }
    )*};
}

impl Hit {
    /// A hit of this power with no damage.
    pub fn new(power: Power) -> Self {
        Self {
            power,
            damage: 0.0,
            point: None,
            direction: None,
            normal: None,
            impulse: None,
            speed: None,
            radius: None,
            tags: Vec::new(),
            instigator: None,
            attack: None,
            breaks_into: None,
        }
    }

    optional_setters!(
        damage: f32, point: Vec3, direction: Vec3, normal: Vec3, impulse: f32, speed: f32, radius: f32,
        instigator: u64, attack: u64, breaks_into: AssetId
    );

    /// Adds a tag.
    #[must_use]
    pub fn tag(mut self, tag: impl Into<String>) -> Self {
        self.tags.push(tag.into());
        self
    }

    /// Its direction at unit length; zero if it has none.
    #[doc(hidden)]
    pub fn heading(&self) -> Vec3 {
        self.direction.and_then(|direction| direction.try_normalize(1.0e-6)).unwrap_or_default()
    }

    /// Refuses numbers that are not finite, negative amounts, and too many tags.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        check::list("tags", &self.tags)?;
        self.tags.iter().try_for_each(|tag| check::name("tags", tag))?;
        let amounts = [
            ("damage", Some(self.damage)),
            ("impulse", self.impulse),
            ("speed", self.speed),
            ("radius", self.radius),
        ];
        for (place, amount) in amounts {
            if let Some(amount) = amount {
                check::amount(place, amount)?;
            }
        }
        for (place, vector) in [("point", self.point), ("direction", self.direction), ("normal", self.normal)]
        {
            if let Some(vector) = vector {
                check::vector(place, &vector)?;
            }
        }
        Ok(())
    }
}

/// Why a hit had no effect.
#[cfg_attr(feature = "schema", crate::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Rejection {
    /// Nothing of the prop is left to hit.
    Destroyed,
    /// This attack has hit the prop before.
    RepeatedAttack,
    /// It was slower than `minimum_impact_speed_cm_s`.
    Speed,
    /// It was weaker than `minimum_destruction_power`.
    Power,
    /// It would have been fatal, but the asset has no pieces and the profile allows no fallback.
    NoPresentation,
    /// It struck a window where there is no glass: on the frame, or in a hole.
    NoGlass,
    /// The prop's profile is `invulnerable`.
    Invulnerable,
    /// Something solid stands between the attack and the prop.
    Sheltered,
}

impl Rejection {
    /// Whether the blow did land on the prop, and only failed to harm it.
    #[doc(hidden)]
    pub fn has_landed(self) -> bool {
        matches!(self, Self::Speed | Self::Power | Self::Invulnerable)
    }
}

/// What a hit did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum HitOutcome {
    /// Nothing changed.
    Rejected(Rejection),
    /// The hit counted and the prop is still whole.
    Survived {
        /// Health taken, which may be 0.
        health_lost: f32,
    },
    /// The prop broke.
    Destroyed,
    /// The prop was broken already, and the hit knocked out pieces that were still standing.
    Chipped,
}

impl HitOutcome {
    /// The name of its kind in JSON.
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Rejected(_) => "rejected",
            Self::Survived { .. } => "survived",
            Self::Destroyed => "destroyed",
            Self::Chipped => "chipped",
        }
    }
}
