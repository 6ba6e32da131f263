//! Presets: a family's gameplay values, with the choices that make a material look like itself.

use std::path::Path;

use sdf_core::{Code, Error, Family, Profile, Result, json};
use serde::Deserialize;
use serde_json::Value;

use crate::{Choices, Files};

macro_rules! built_in {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../presets/", $name, ".json")))),*] };
}

const BUILT_IN: [(&str, &str); 11] = built_in!(
    "generic",
    "ceramic",
    "stone",
    "glass",
    "glass_vessel",
    "glass_window",
    "wood",
    "wooden_crate",
    "wooden_barrel",
    "wooden_furniture",
    "wooden_coffin"
);

/// A named starting point for a bake.
#[derive(Clone, Debug)]
pub struct Preset {
    name: String,
    /// `None` for the class defaults.
    family: Option<Family>,
    /// Profile overrides, applied in order. They have been checked.
    layers: Vec<Value>,
    choices: Choices,
    /// The built-in preset that it is, or extends.
    built_in: Option<String>,
}

#[derive(Deserialize)]
struct PresetFile {
    extends: Option<String>,
    family: Option<Family>,
    profile: Option<Value>,
    bake: Option<Value>,
}

impl Preset {
    /// The names of the built-in presets.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// The file of a built-in preset, to copy and change.
    pub fn built_in_text(name: &str) -> Result<&'static str> {
        let text = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, text)| *text);
        text.ok_or_else(|| {
            let advice = match json::nearest(name, Self::names()) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!(
                    "use one of {}, or the path of a preset file",
                    Vec::from_iter(Self::names()).join(", ")
                ),
            };
            Error::new(Code::Value, format!("unknown preset `{name}`; {advice}"))
        })
    }

    /// A built-in preset, or the preset file at this path.
    pub fn named(name: &str, files: &dyn Files) -> Result<Self> {
        if Self::is_path(name) {
            return Self::parse(name, &files.read(name.as_ref())?).map_err(|error| error.in_file(name));
        }
        Self::built_in(name)
    }

    /// Whether `name` is a file's path, which a dot or a slash shows.
    pub fn is_path(name: &str) -> bool {
        name.contains(['.', '/', '\\'])
    }

    /// The class defaults of the profile, with the generic way of cutting.
    pub fn none() -> Self {
        Self {
            name: "none".into(),
            family: None,
            layers: Vec::new(),
            choices: Choices::default(),
            built_in: None,
        }
    }

    fn built_in(name: &str) -> Result<Self> {
        let preset = Self::parse(&name.to_ascii_lowercase(), Self::built_in_text(name)?.as_bytes())?;
        Ok(Self { built_in: Some(preset.name.clone()), ..preset })
    }

    fn parse(name: &str, text: &[u8]) -> Result<Self> {
        let file: PresetFile = json::read(&json::parse(text)?)?;
        let base = file
            .extends
            .map_or(Ok(Self::none()), |base| Self::built_in(&base).map_err(|error| error.at("extends")))?;
        let mut preset =
            Self { name: name.into(), family: file.family.or(base.family).or(Some(Family::Generic)), ..base };
        if let Some(overrides) = &file.bake {
            preset.choices = preset
                .choices
                .with_overrides(overrides, Path::new(name))
                .map_err(|error| error.at("bake"))?;
        }
        file.profile.map_or(Ok(preset.clone()), |overrides| {
            preset.with_profile(overrides).map_err(|error| error.at("profile"))
        })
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

    /// The name of the built-in preset that it is, or extends.
    pub(crate) fn built_in_base(&self) -> Option<&str> {
        self.built_in.as_deref()
    }

    /// Whose gameplay values it starts from.
    pub fn family(&self) -> Option<Family> {
        self.family
    }

    /// How it bakes.
    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    /// Its profile. Unless the preset sets a damage radius, that is the prop's `diagonal`, given in metres.
    pub fn profile(&self, diagonal: Option<f32>) -> Result<Profile> {
        let mut profile = self.family.map(Family::profile).unwrap_or_default();
        if let (Some(_), Some(diagonal)) = (self.family, diagonal) {
            profile.geometry_collection_damage_radius_cm = (diagonal * 1000.0).ceil() / 10.0;
        }
        // Layers are checked only as a whole, since a later one may put right what an earlier one leaves odd.
        let profile =
            self.layers.iter().try_fold(profile, |profile, layer| json::overlay(&profile, layer))?;
        profile.check().map(|()| profile)
    }
}
