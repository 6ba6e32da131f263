//! What a bake makes, and what it says of that.

use sdf_core::Profile;
use sdf_fracture::Asset;
use serde::Serialize;

use crate::{CollisionKind, Material, RepairReport};

/// What a bake made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// The geometry that a world needs.
    pub asset: Asset,
    /// The rules to go with it.
    pub profile: Profile,
    /// What each of the asset's material slots looks like.
    pub materials: Vec<Material>,
    /// Whether the intact prop's hulls were generated.
    pub generated_collision: bool,
    /// What the intact prop collides as. Glass has the hulls of its panes, which do not count as generated.
    pub collision: CollisionKind,
    /// Whether the inside was taken out.
    pub hollowed: bool,
    /// What repair changed.
    pub repairs: RepairReport,
    /// The regions of its skin, the largest first. Their names can be given rules.
    pub regions: Vec<RegionReport>,
    /// Its parts, the main one first.
    pub parts: Vec<PartReport>,
    /// What was taken for what, a sentence each.
    pub notes: Vec<String>,
    /// What was left out or looks doubtful, a sentence each.
    pub warnings: Vec<String>,
    /// For each triangle of the intact prop, its place in `regions`.
    #[doc(hidden)]
    pub region_of: Vec<u32>,
    /// Those that the artist gave the first pieces.
    pub(crate) piece_names: Vec<String>,
}

impl Baked {
    /// What the bindings tell of a bake with this preset.
    #[doc(hidden)]
    pub fn report(&self, preset: &str) -> serde_json::Value {
        let Self {
            generated_collision, collision, hollowed, repairs, regions, parts, notes, warnings, ..
        } = self;
        serde_json::json!({
            "generated_collision": generated_collision, "collision": collision,
            "hollowed": hollowed, "repairs": repairs, "regions": regions, "parts": parts,
            "preset": preset, "notes": notes, "warnings": warnings,
        })
    }
}

/// Skin of one material and about one colour.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RegionReport {
    /// `region1`, `region2` and so on.
    pub name: String,
    /// The name of its material in the source.
    pub material: String,
    /// Its mean colour, as `#rrggbb`.
    pub colour: String,
    /// Its share of the skin, from 0 to 1.
    pub share: f32,
}

/// All of a prop that follows one rule.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PartReport {
    /// A preset's name, `whole` or `discard`.
    pub rule: String,
    /// The regions, nodes and materials that it is.
    pub names: Vec<String>,
    /// Why it was guessed to follow that rule. Empty if it was told to.
    pub guess_reasons: Vec<String>,
    /// How many pieces it has on the first level.
    pub pieces: u32,
    /// In kg.
    pub mass: f32,
}
