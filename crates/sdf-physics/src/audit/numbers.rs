//! Numbers that cannot be read unless they are in range.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::validation::{FARTHEST, is_unit};

/// What Rapier writes for an index that names nothing.
pub(super) const NONE: u32 = u32::MAX;

macro_rules! checked {
    ($($(#[$doc:meta])* $name:ident($plain:ty) if |$value:pat_param| $test:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[allow(dead_code, reason = "most are read only to be checked")]
        pub(super) struct $name(pub(super) $plain);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let plain @ $value = <$plain>::deserialize(from)?;
                if $test { Ok(Self(plain)) } else { Err(D::Error::custom("out of range")) }
            }
        }
    )*};
}

checked! {
    Finite(f32) if |number| number.is_finite();
    /// Not negative. Rapier uses the greatest number for "no limit".
    Amount(f32) if |number| (0.0..=f32::MAX).contains(&number);
    /// A coefficient of friction, bounce or damping, or a threshold of sleep.
    Modest(f32) if |number| (0.0..=1.0e3).contains(&number);
    Zero(f32) if |number| number == 0.0;
    /// In metres.
    Length(f32) if |number| number.abs() <= 2.0 * FARTHEST;
    /// In m/s or rad/s: what it takes to cross the world in the shortest tick.
    Speed(f32) if |number| number.abs() <= 2.0e3 * FARTHEST;
    /// Of unit length, or shorter where none has been found.
    Normal([f32; 3]) if |parts| parts.iter().all(|part| part.abs() <= 1.1);
    Turn([f32; 4]) if |parts| is_unit(parts.iter().map(|part| part * part).sum());
    /// One that Rapier adds to with no care for overflow.
    Counter(u32) if |count| count < u32::MAX / 2;
    /// A list of things that this crate never makes, an option that it never takes, or a number that it leaves at 0.
    Unused(u8) if |length| length == 0;
    /// An index that names nothing.
    Nothing(u32) if |index| index == NONE;
}

pub(super) type Point = [Length; 3];
pub(super) type Vector = [Finite; 3];
/// It ends in padding.
pub(super) type Pose = (Turn, Point, u32);
