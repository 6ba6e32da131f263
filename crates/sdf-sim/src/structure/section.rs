//! How near the material across a section is to failing.

use sdf_core::Rules;

/// The stresses across a bond, or across a cut through many, in pascals.
pub(super) struct Stresses {
    /// The mean pull; negative if it is pressed.
    pub(super) pull: f32,
    /// What bending adds at one edge, and takes away at the other.
    pub(super) bending: f32,
    /// From sliding and twisting.
    pub(super) shear: f32,
}

impl Stresses {
    /// The worst of them, as a share of the material's limit for that stress.
    pub(super) fn share(&self, rules: &Rules) -> f32 {
        let (profile, Self { pull, bending, shear }) = (rules.profile(), self);
        if profile.invulnerable {
            return 0.0;
        }
        let limits = &profile.structure_settings;
        let pressed = (bending - pull) / limits.compression_limit;
        let pulled = (bending + pull) / limits.tension_limit;
        pressed.max(pulled).max(shear / limits.shear_limit)
    }
}
