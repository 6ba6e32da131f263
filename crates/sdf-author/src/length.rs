//! Lengths that may scale with the prop.

use sdf_core::{Code, Error, Result};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

/// A length in metres, or relative to the prop. Files write it as `0.02` or `"1.5%"`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Length {
    /// In metres.
    Metres(f32),
    /// In hundredths of the diagonal of the prop's box.
    Percent(f32),
}

impl Length {
    pub(crate) const ZERO: Self = Self::Metres(0.0);

    pub(crate) fn metres(self, diagonal: f32) -> f32 {
        match self {
            Self::Metres(metres) => metres,
            Self::Percent(percent) => percent * diagonal / 100.0,
        }
    }
}

impl std::str::FromStr for Length {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (digits, unit): (_, fn(f32) -> Self) =
            text.strip_suffix('%').map_or((text, Self::Metres), |digits| (digits, Self::Percent));
        let number = digits.trim().parse().ok().filter(|number: &f32| number.is_finite() && *number >= 0.0);
        number.map(unit).ok_or_else(|| {
            let expected = "a finite length of 0 or more, such as 0.02 (metres) or 1.5%";
            Error::new(Code::Value, format!("expected {expected}, found `{text}`"))
        })
    }
}

impl Serialize for Length {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Metres(metres) => metres.serialize(out),
            Self::Percent(percent) => out.collect_str(&format_args!("{percent}%")),
        }
    }
}

impl<'de> Deserialize<'de> for Length {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(input)?;
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        text.parse().map_err(|error: Error| de::Error::custom(error.message()))
    }
}
