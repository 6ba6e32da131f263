//! Checks on values from outside. Each error names the field `place`.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::limits::{MAX_COORDINATE, MAX_LIST, MAX_NAME, at_most};
use crate::{Error, Pose, Result, Rotation, Vec3};

/// Amounts stay below this, so that their products stay finite.
const MAX_AMOUNT: f32 = 1.0e12;

/// A value within `range`. NaN is in no range.
pub fn within<T: PartialOrd + Display>(place: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::value(place, format!("must be from {} to {}, not {value}", range.start(), range.end())))
}

/// A finite amount that is not negative.
pub fn amount(place: &str, value: f32) -> Result<()> {
    match value {
        _ if !value.is_finite() => Err(Error::value(place, format!("must be finite, not {value}"))),
        _ if value < 0.0 => Err(Error::value(place, format!("must not be negative, but is {value}"))),
        _ => within(place, value, 0.0..=MAX_AMOUNT),
    }
}

/// A vector whose components are finite and within [`MAX_COORDINATE`].
pub fn vector(place: &str, value: &Vec3) -> Result<()> {
    value.iter().try_for_each(|&component| within(place, component, -MAX_COORDINATE..=MAX_COORDINATE))
}

/// The pose at `position` and `rotation`. A rotation written with few digits is normalised.
pub fn pose(position: &Vec3, rotation: &Rotation) -> Result<Pose> {
    vector("position", position)?;
    let length = rotation.coords.norm();
    if !(0.5..=2.0).contains(&length) {
        let message = format!("must be a unit quaternion [x, y, z, w], but its length is {length}");
        return Err(Error::value("rotation", message));
    }
    // A rotation that came out of a world must go back in with the same bits.
    let unit = (length - 1.0).abs() < 1.0e-6;
    let rotation = if unit { *rotation } else { Rotation::new_normalize(rotation.into_inner()) };
    Ok(Pose::from_parts((*position).into(), rotation))
}

/// A list of at most [`MAX_LIST`] entries.
pub fn list<T>(place: &str, entries: &[T]) -> Result<()> {
    at_most(entries.len(), MAX_LIST, "entries").map_err(|error| error.at(place))
}

/// A name of at most [`MAX_NAME`] bytes.
pub fn name(place: &str, name: &str) -> Result<()> {
    at_most(name.len(), MAX_NAME, "bytes in a name").map_err(|error| error.at(place))
}
