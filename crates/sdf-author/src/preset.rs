//! Presets: a family's gameplay values, with the choices that make a material look like itself.

use std::path::Path;

use sdf_core::{Family, Profile, Result, json};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::choices::gives;
use crate::fields::{Fields, canonical, respelled};
use crate::{Choices, Files, built_in};

/// A named starting point for a bake.
#[derive(Clone, Debug)]
pub struct Preset {
    name: String,
    description: String,
    /// `None` for the class defaults.
    family: Option<Family>,
    /// Profile overrides, applied in order. They have been checked.
    layers: Vec<Value>,
    choices: Choices,
    /// The built-in preset that it is, or extends.
    built_in: Option<&'static str>,
    /// What its file says, apart from how that is spelt and laid out.
    values: Value,
}

/// A starting point for bakes: gameplay values, and a way of cutting.
#[cfg_attr(feature = "schema", sdf_core::describe(schema))]
#[derive(Deserialize)]
pub(crate) struct PresetFile {
    /// What it is for, in a sentence.
    description: Option<String>,
    /// The built-in preset to start from.
    extends: Option<String>,
    /// Whose gameplay values to start from; that of `extends` if absent, or else `generic`.
    family: Option<Family>,
    /// Profile properties that replace the family's.
    profile: Option<Value>,
    /// Bake choices that replace the defaults. Paths are relative to this file.
    bake: Option<Value>,
}

impl Preset {
    /// The names of the built-in presets.
    pub fn names() -> impl Iterator<Item = &'static str> {
        built_in::names()
    }

    /// The file of a built-in preset.
    #[doc(hidden)]
    pub fn built_in_text(name: &str) -> Result<&'static str> {
        built_in::find(name).map(|(_, text)| text)
    }

    /// A built-in preset. A name with a dot or a slash is the path of a preset file, which `files` is asked for.
    pub fn named(name: &str, files: &dyn Files) -> Result<Self> {
        if Self::is_path(name) {
            return Self::parse(name, &files.read(name.as_ref())?).map_err(|error| error.in_file(name));
        }
        Self::built_in(name)
    }

    /// Whether `name` is a file's path, which a dot or a slash shows.
    #[doc(hidden)]
    pub fn is_path(name: &str) -> bool {
        built_in::is_path(name)
    }

    /// The class defaults of the profile, with the generic way of cutting.
    pub fn none() -> Self {
        Self {
            name: "none".into(),
            description: String::new(),
            family: None,
            layers: Vec::new(),
            choices: Choices::default(),
            built_in: None,
            values: Value::Null,
        }
    }

    fn built_in(name: &str) -> Result<Self> {
        let (name, text) = built_in::find(name)?;
        Ok(Self { built_in: Some(name), ..Self::parse(name, text.as_bytes())? })
    }

    fn parse(name: &str, text: &[u8]) -> Result<Self> {
        json::with_lines(text, |document| Self::from_file(name, json::read(&document)?))
    }

    fn from_file(name: &str, file: PresetFile) -> Result<Self> {
        let base = file
            .extends
            .map_or(Ok(Self::none()), |base| Self::built_in(&base).map_err(|error| error.at("extends")))?;
        let mut preset =
            Self { name: name.into(), family: file.family.or(base.family).or(Some(Family::Generic)), ..base };
        preset.description = file.description.unwrap_or_default();
        let (mut choices, mut profile) = (Fields::new(), Fields::new());
        if let Some(overrides) = &file.bake {
            let overridden = preset.choices.with_overrides(overrides, Path::new(name));
            preset.choices = overridden.map_err(|error| error.at("bake"))?;
            choices = respelled::<Choices>(&json::read(overrides)?)?;
        }
        if let Some(overrides) = file.profile {
            preset = preset.with_profile(overrides.clone()).map_err(|error| error.at("profile"))?;
            profile = respelled::<Profile>(&json::read(&overrides)?)?;
        }
        if let Some(Value::String(interior)) = choices.get_mut("interior") {
            *interior = interior.replace('\\', "/");
        }
        let values = canonical(&json!([preset.built_in, preset.family, profile, choices]));
        Ok(Self { values, ..preset })
    }

    /// The same preset with the profile properties in `overrides`, a JSON object, replaced.
    pub fn with_profile(mut self, overrides: Value) -> Result<Self> {
        self.layers.push(overrides);
        self.profile(None).map(|_| self)
    }

    /// The built-in name, or the path that it was read from.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it is for, in a sentence; empty if its file does not say.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The name of the built-in preset that it is, or extends.
    pub(crate) fn built_in_base(&self) -> Option<&str> {
        self.built_in
    }

    /// Text that is the same for two files that say the same.
    pub(crate) fn values(&self) -> String {
        self.values.to_string()
    }

    /// Whose gameplay values it starts from; `None` for the class defaults.
    pub fn family(&self) -> Option<Family> {
        self.family
    }

    /// How it bakes.
    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    /// Its profile. Unless the preset sets a damage radius, that is the `diagonal` of the prop's box, in metres,
    /// or the class default without one.
    pub fn profile(&self, diagonal: Option<f32>) -> Result<Profile> {
        let mut profile = self.family.map(Family::profile).unwrap_or_default();
        if let (Some(_), Some(diagonal)) = (self.family, diagonal) {
            profile.geometry_collection_damage_radius_cm = (diagonal * 1000.0).ceil() / 10.0;
        }
        tuned(profile, &self.layers)
    }
}

/// A preset's profile with each of these JSON objects laid over it in turn, checked.
#[doc(hidden)]
pub fn tuned(mut profile: Profile, layers: &[Value]) -> Result<Profile> {
    // A health that is spelt out is the prop's own, whatever it weighs. A layer may still ask for both.
    if layers.iter().any(|layer| gives(layer, "max_health")) {
        profile.toughens_above_mass = None;
    }
    // Layers are checked only as a whole, since a later one may put right what an earlier one leaves odd.
    let profile = layers.iter().try_fold(profile, |profile, layer| json::overlay(&profile, layer))?;
    profile.check().map(|()| profile)
}
