//! The profile's choices among named modes.

use serde::{Deserialize, Serialize};

use super::declare::Property;

/// What happens to an intact prop's body when it is spawned.
#[cfg_attr(feature = "schema", crate::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PhysicsMode {
    /// It keeps the body that it arrived with.
    KeepExisting,
    /// It does not simulate. A host-moved prop can still be moved.
    Static,
    /// It simulates under the world's gravity.
    Simulated,
}

/// What a break looks like.
#[cfg_attr(feature = "schema", crate::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DestructionMode {
    /// The prop vanishes.
    None,
    /// The prop vanishes and the profile's `debris` meshes are thrown.
    SwapAndScatter,
    /// The prop falls into its baked pieces.
    GeometryCollection,
    /// The prop is a pane.
    Glass,
}

/// What a break gives the player.
#[cfg_attr(feature = "schema", crate::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LootMode {
    /// Nothing.
    Disabled,
    /// A request, which the host fills as it likes.
    ExternalOnly,
    /// One weighted choice from `loot_actors`.
    SpawnLoot,
    /// Things already in the level are shown.
    RevealExistingActor,
}

/// How a pane fails.
#[cfg_attr(feature = "schema", crate::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GlassKind {
    /// Long daggers.
    Plate,
    /// Small dice, all at once.
    Tempered,
    /// It cracks and holds.
    Laminated,
}

impl Property for PhysicsMode {}
impl Property for DestructionMode {}
impl Property for LootMode {}
impl Property for GlassKind {}
