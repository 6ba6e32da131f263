//! A save: how the props that are not as they were placed differ.

use std::sync::Arc;

use sdf_core::{AssetId, PropId, Result};
use serde::{Deserialize, Serialize};

use super::first_save;
use super::saved::SavedProp;
use crate::collections::Format;

const FORMAT: Format = Format { magic: "SDF_SAVE", version: 2, noun: "save", transient: false };
const FIRST_FORMAT: Format = Format { version: 1, ..FORMAT };

/// What play has done to a world's props, or to some of them, by the host's ids. Cloning it copies nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<u8>", try_from = "Vec<u8>")]
pub struct Save {
    /// The props that it speaks for; all if absent.
    pub(crate) region: Option<Arc<[PropId]>>,
    /// Those among them that differ from how they were placed.
    pub(crate) props: Arc<[SavedProp]>,
    /// Whether it speaks of what `SetPhysics`, `SetProfile` and `AddToReveal` did. The first format did not.
    pub(crate) has_overrides: bool,
}

/// What a [`Save`] keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// All but the motion of whole props, which load where they were placed, and in nobody's hands.
    Damage,
    /// Everything.
    #[default]
    DamageAndPoses,
}

/// What a load could not match. All else was loaded.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadReport {
    /// Props that the save has damage for, and the world does not have. Each takes it when it is spawned.
    pub missing: Vec<PropId>,
    /// Props whose pieces have changed since. Their holes and their rubble are made of the nearest new ones.
    pub changed: Vec<PropId>,
}

impl Save {
    /// The same on every platform.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.seal(&(&self.region, &self.props, self.has_overrides))
    }

    /// Reads what [`Save::to_bytes`] wrote, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        if bytes.starts_with(&FIRST_FORMAT.header()) {
            let (region, props): (_, Vec<first_save::Prop>) = FIRST_FORMAT.unseal(bytes)?;
            return Ok(Self {
                region,
                props: props.into_iter().map(Into::into).collect(),
                has_overrides: false,
            });
        }
        FORMAT.unseal(bytes).map(|(region, props, has_overrides)| Self { region, props, has_overrides })
    }

    /// Replaces each asset id in it.
    pub(super) fn rename_assets(&mut self, rename: impl Fn(AssetId) -> AssetId) {
        for saved in Arc::make_mut(&mut self.props) {
            let into = saved.damage.as_mut().and_then(|damage| damage.into.as_mut());
            for asset in
                into.into_iter().chain(saved.extras.as_mut().and_then(|extras| extras.asset.as_mut()))
            {
                *asset = rename(*asset);
            }
        }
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
