//! What a cut starts from.

use crate::{Collision, Mesh, Solid};

/// A repaired prop, ready to be cut.
#[derive(Clone, Debug)]
pub struct Prepared {
    /// The source mesh, which [`Origin::Skin`](crate::Origin::Skin) points into.
    pub mesh: Mesh,
    /// The names of the material slots, the interior last.
    pub materials: Vec<String>,
    /// The volume that the mesh stands for.
    pub solid: Solid,
    /// The modelled parts, which may overlap. `solid` is their union less `hollow`. Empty if it is more than that.
    pub parts: Vec<Solid>,
    /// The space that hollowing took out.
    pub hollow: Option<Solid>,
    /// What the intact prop collides as.
    pub collision: Collision,
    /// In kg/m³.
    pub density: f32,
}
