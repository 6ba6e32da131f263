//! What a user can say of a part.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use sdf_core::json::same_name;

/// How a named part is read or broken. Files write it as one word, or as a preset's name or path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "part rule")]
pub enum PartKind {
    /// The outside of a lump: its holes are closed.
    Solid,
    /// A thin wall: it is thickened away from its visible side.
    Shell,
    /// It comes off in one piece.
    Whole,
    /// It is seen until the prop breaks, and leaves no piece and has no mass: a flame, or a liquid.
    Discard,
    /// It breaks as the preset of this name or path does, with that one's wall, density, inside and sounds.
    Preset(String),
}

impl PartKind {
    /// The word for it.
    #[doc(hidden)]
    pub fn as_str(&self) -> &str {
        match self {
            Self::Solid => "solid",
            Self::Shell => "shell",
            Self::Whole => "whole",
            Self::Discard => "discard",
            Self::Preset(name) => name,
        }
    }
}

impl From<&str> for PartKind {
    fn from(word: &str) -> Self {
        let mut own = [Self::Solid, Self::Shell, Self::Whole, Self::Discard].into_iter();
        own.find(|kind| same_name(kind.as_str(), word)).unwrap_or_else(|| Self::Preset(word.into()))
    }
}

impl Serialize for PartKind {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for PartKind {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let word = String::deserialize(input)?;
        if word.is_empty() {
            return Err(de::Error::custom("expected a preset, `whole`, `discard`, `solid` or `shell`"));
        }
        Ok(word.as_str().into())
    }
}
