//! A save: how the props that are not as they were placed differ.

use std::sync::Arc;

use sdf_core::{Pose, PropId, Result};
use sdf_fracture::Outline;
use serde::{Deserialize, Serialize};

use crate::collections::Format;

const FORMAT: Format = Format { magic: "SDF_SAVE", version: 1, noun: "save", transient: false };

/// The damage to a world's props, or to some of them, by the host's ids. Cloning it copies nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<u8>", try_from = "Vec<u8>")]
pub struct Save {
    /// The props that it speaks for; all if absent.
    pub(crate) region: Option<Arc<[PropId]>>,
    /// Those among them that differ from how they were placed.
    pub(crate) props: Arc<[SavedProp]>,
}

/// What a [`Save`] keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// Health, stages and what is broken. Props load where they were placed.
    #[default]
    Damage,
    /// Also where props have moved to, and where chunks and large rubble lie.
    DamageAndPoses,
}

/// Fields are stored by position, so any change to these two needs a new format and a migration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedProp {
    pub(crate) id: PropId,
    /// It has given its loot, if so.
    pub(crate) destroyed: bool,
    pub(crate) health: f32,
    /// The stages that it has been in, each with its health on getting there.
    pub(crate) stages: Vec<(u32, f32)>,
    pub(crate) pose: Option<Pose>,
    pub(crate) damage: Option<Box<Damage>>,
}

/// What makes sense only for the pieces that it was saved with.
///
/// A whole prop that has one with nothing in it was fixed to a building, and has been cut loose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Damage {
    /// A digest of the asset's geometry and the prop's scale.
    pub(crate) geometry: u64,
    /// The baked pieces left standing.
    pub(crate) standing: Vec<u32>,
    /// Each with its pane.
    pub(crate) shards: Vec<(u32, Outline)>,
    pub(crate) next_crack: u32,
    pub(crate) pane_health: Vec<(u32, f32)>,
    /// A structure's bonds that are not whole, with their integrity.
    pub(crate) worn: Vec<(u32, f32)>,
    pub(crate) gone: Vec<u32>,
    pub(crate) chunks: Vec<(Vec<u32>, Pose)>,
}

impl Damage {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self { geometry: self.geometry, next_crack: self.next_crack, ..Self::default() }
    }
}

/// What a load could not match. All else was loaded.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadReport {
    /// Props that the save has damage for, and the world does not have.
    pub missing: Vec<PropId>,
    /// Props whose pieces have changed since. Their cracks, worn bonds and standing pieces were left out.
    pub changed: Vec<PropId>,
}

impl Save {
    /// The same on every platform.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.seal(&(&self.region, &self.props))
    }

    /// Reads what [`Save::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        FORMAT.unseal(bytes).map(|(region, props)| Self { region, props })
    }

    pub(crate) fn damaged() -> sdf_core::Error {
        FORMAT.damaged()
    }
}

impl From<Save> for Vec<u8> {
    fn from(save: Save) -> Self {
        save.to_bytes()
    }
}

impl TryFrom<Vec<u8>> for Save {
    type Error = sdf_core::Error;

    fn try_from(bytes: Vec<u8>) -> Result<Self> {
        Self::from_bytes(&bytes)
    }
}

#[cfg(feature = "schema")]
sdf_core::describe_by_hand!(Save, {
    "description": "The bytes of a save.",
    "type": "array",
    "items": { "type": "integer", "minimum": 0, "maximum": 255 },
});
