//! What a bake is asked for.

use sdf_core::{Power, Profile, Result};

use crate::{Choices, Preset};

/// A bake that is ready to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bake {
    /// Where the profile comes from. [`Preset::with_profile`] changes its values.
    pub preset: Preset,
    /// How to import and cut. They start as the preset's, and are checked when the bake runs.
    pub choices: Choices,
    /// Whether props will simulate even if the profile does not say so, and so need hulls.
    pub will_simulate: bool,
}

/// The long steps of a bake, in order, for a progress bar. Some bakes leave some out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// Reading a setup's source.
    Read,
    /// Making a solid of the triangles.
    Repair,
    /// Taking out the inside.
    Hollow,
    /// Cutting pieces and fitting their hulls.
    Cut,
    /// Writing a setup's files.
    Write,
}

impl Bake {
    /// A bake with the preset's own choices.
    pub fn new(preset: Preset) -> Self {
        Self { choices: preset.choices().clone(), preset, will_simulate: false }
    }

    /// The profile that a prop gets whose box has this diagonal, in metres. See [`Preset::profile`].
    pub fn profile(&self, diagonal: Option<f32>) -> Result<Profile> {
        let mut profile = self.preset.profile(diagonal)?;
        profile.physics_mode = self.choices.physics.unwrap_or(profile.physics_mode);
        if self.choices.fragile {
            profile.minimum_destruction_power = Power::VeryLight;
            profile.destroy_on_single_valid_hit = Some(true);
        }
        Ok(profile)
    }
}
