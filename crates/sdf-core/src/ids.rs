//! Names for things in a world. The host picks them, so they stay the same across saves and peers.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

macro_rules! host_id {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub u64);

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(out, concat!($noun, " {}"), self.0)
            }
        }
    };
}

host_id!(
    /// The host's name for a destructible prop.
    PropId, "prop"
);
host_id!(
    /// The host's name for one of its own bodies, such as a pawn.
    BodyId, "body"
);
host_id!(
    /// The host's name for a fixed shape of the level.
    #[doc(alias = "static shape")]
    LevelId, "level shape"
);

host_id!(
    /// The host's name for a connection between a server and a client. The two ends need not use the same.
    ConnectionId, "connection"
);

/// One piece of one break.
#[cfg_attr(feature = "schema", crate::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PieceId {
    /// The prop that it came from.
    pub prop: PropId,
    /// The prop's life when it broke. Each reset starts a new one.
    #[doc(alias = "generation")]
    pub life: u32,
    /// Its place among the asset's pieces.
    pub index: u32,
}

/// One rigid part of a structure: a cluster of the pieces that stand, or a chunk that has come away.
#[cfg_attr(feature = "schema", crate::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SectionId {
    /// The structure.
    pub prop: PropId,
    /// Not used twice in one life of it.
    pub index: u32,
}

/// The content hash of an asset with its profile, so the same on every peer. Hex in text formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetId(pub u64);

impl fmt::Display for AssetId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

impl Serialize for AssetId {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() { out.collect_str(self) } else { self.0.serialize(out) }
    }
}

impl<'de> Deserialize<'de> for AssetId {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if !input.is_human_readable() {
            return u64::deserialize(input).map(Self);
        }
        let text = String::deserialize(input)?;
        let not_an_id = |_| de::Error::custom(format!("`{text}` is not an asset id of 16 hex digits"));
        u64::from_str_radix(&text, 16).map(Self).map_err(not_an_id)
    }
}
