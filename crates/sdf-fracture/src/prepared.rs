//! What a cut starts from.

use crate::{Collision, Mesh, Recipe, Solid};

/// A repaired prop, ready to be cut.
#[derive(Clone, Debug)]
pub struct Prepared {
    /// The source mesh, which [`Origin::Skin`](crate::Origin::Skin) points into.
    pub mesh: Mesh,
    /// For each of its triangles, the region of one colour that it is in. May be empty if there is one.
    pub region_of: Vec<u32>,
    /// The names of the material slots, the interior last.
    pub materials: Vec<String>,
    /// Its share of each material, the main one first. No two overlap.
    pub portions: Vec<Portion>,
    /// What the intact prop collides as.
    pub collision: Collision,
}

/// All of a prop that is of one material.
#[derive(Clone, Debug)]
pub struct Portion {
    /// The name of that material.
    pub material: String,
    /// Its volume.
    pub solid: Solid,
    /// The modelled parts, which may overlap. `solid` is their union less `taken`. Empty if it is more than that.
    pub members: Vec<Solid>,
    /// The space that other portions and hollowing took out of those.
    pub taken: Vec<Solid>,
    /// Whether hollowing took any.
    pub is_hollow: bool,
    /// In kg/m³.
    pub density: f32,
    /// How it is cut.
    pub recipe: Recipe,
    /// How the faces that were inside it look.
    pub inside: Inside,
}

/// How the inner faces of a portion's pieces look.
#[derive(Clone, Debug, Default)]
pub struct Inside {
    /// Their material slot.
    pub slot: u32,
    /// Regions whose pieces have another slot, with that slot.
    pub slots_by_region: Vec<(u32, u32)>,
    /// Whether their U runs along each piece, as a texture of grain needs.
    pub has_grain: bool,
    /// Whether they have tangents even if the source has none, as a normal map needs.
    pub has_tangents: bool,
}
