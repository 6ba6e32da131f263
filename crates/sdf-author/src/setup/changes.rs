//! What a user chooses for a new setup, or changes in an old one.

use std::path::{Path, PathBuf};

use sdf_core::{Error, Family, Profile, Result, json};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::manifest::Manifest;
use super::{SetupFolder, Storage};
use crate::fields::{Fields, fields_of, own_name, respelled};
use crate::{Bake, Choices, Preset};

/// Choices on top of a preset. A setup's manifest records them, so they survive regeneration.
///
/// Paths are relative to the working folder. A field may name one inside it, as in `glass_settings.kind`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    pub(super) source: Option<PathBuf>,
    pub(super) preset: Option<String>,
    choices: Vec<(String, Value)>,
    values: Vec<(String, Value)>,
    unset: Vec<String>,
}

impl Changes {
    /// The mesh to bake.
    #[must_use]
    pub fn source(self, mesh: impl Into<PathBuf>) -> Self {
        Self { source: Some(mesh.into()), ..self }
    }

    /// A built-in preset, or the path of a preset file.
    #[must_use]
    pub fn preset(self, name: impl Into<String>) -> Self {
        Self { preset: Some(name.into()), ..self }
    }

    /// Sets a field of [`Choices`]. A bad name or value is an error when the changes are used.
    #[must_use]
    pub fn choice(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.choices.push((field.into(), value.into()));
        self
    }

    /// Sets a property of the profile, or the field of [`Choices`] that has this name.
    #[must_use]
    pub fn set(mut self, field: &str, value: impl Into<Value>) -> Self {
        if is_choice(field) {
            return self.choice(field, value);
        }
        self.values.push((field.into(), value.into()));
        self
    }

    /// Forgets a choice or profile value that was set before, so that it follows the preset again.
    #[must_use]
    pub fn unset(mut self, field: &str) -> Self {
        self.unset.push(field.into());
        self
    }

    /// Finds what would be wrong with a bake of any mesh, so that a batch can say it once.
    pub fn check(&self, storage: &dyn Storage) -> Result<()> {
        self.choices_for_any_mesh(storage).map(drop)
    }

    pub(super) fn choices_for_any_mesh(&self, storage: &dyn Storage) -> Result<Choices> {
        let folder = SetupFolder::new(".", storage);
        let changes = Self { preset: self.preset.clone().or(Some("generic".into())), ..self.clone() };
        Ok(folder.recipe(&folder.new_manifest(&changes)?, None)?.bake.choices)
    }

    /// Whether the user has spoken of what the intact prop collides as, and so expects that to change.
    pub(super) fn concern_collision(&self) -> bool {
        let chosen = self.choices.iter().map(|(field, _)| field).chain(&self.unset);
        self.source.is_some()
            || chosen.filter_map(|field| own_name::<Choices>(field).ok()).any(|field| {
                matches!(field.as_str(), "physics" | "generate_collision" | "collision" | "node")
            })
    }
}

fn is_choice(field: &str) -> bool {
    let outer = field.split_once('.').map_or(field, |(outer, _)| outer);
    fields_of(&Choices::default()).keys().any(|name| json::same_name(name, outer))
}

/// Our own spelling of either, or an error that suggests the nearest of both.
fn choice_or_property(field: &str) -> Result<String> {
    let (choices, properties) = (fields_of(&Choices::default()), fields_of(&Profile::default()));
    let nearest = json::nearest(field, choices.keys().chain(properties.keys()).map(String::as_str));
    if nearest.is_some_and(is_choice) { own_name::<Choices>(field) } else { own_name::<Profile>(field) }
}

/// Adds `new` to the user's `fields`. `inherited` has what applies where they have set nothing.
fn merge<T: Default + Serialize + DeserializeOwned>(
    fields: &mut Fields,
    new: &[(String, Value)],
    inherited: &T,
) -> Result<()> {
    for (field, value) in new {
        let (outer, inner) =
            field.split_once('.').map_or((&**field, None), |(outer, inner)| (outer, Some(inner)));
        let name = own_name::<T>(outer)?;
        let value = match inner {
            None => value.clone(),
            Some(inner) => {
                let Some(Value::Object(mut whole)) =
                    fields.remove(&name).or(fields_of(inherited).remove(&name))
                else {
                    return Err(Error::value(&name, format!("has no field `{inner}`; set it as a whole")));
                };
                // The keys of `parts` are the mesh's names, in which case counts.
                whole.retain(|known, _| name == "parts" || !json::same_name(known, inner));
                whole.insert(inner.into(), value.clone());
                whole.into()
            }
        };
        fields.insert(name, value);
    }
    *fields = respelled::<T>(fields)?;
    Ok(())
}

impl SetupFolder<'_> {
    pub(super) fn new_manifest(&self, changes: &Changes) -> Result<Manifest> {
        let mut manifest = Manifest::blank();
        self.apply(&changes.clone().unset("physics").unset("generate_collision"), &mut manifest)?;
        Ok(manifest)
    }

    pub(super) fn apply(&self, changes: &Changes, manifest: &mut Manifest) -> Result<()> {
        if let Some(source) = &changes.source {
            manifest.source = self.relative(source)?;
        }
        if let Some(name) = &changes.preset {
            // Read by the name that the user gave, which is the one to show in an error.
            let preset = Preset::named(name, self.storage)?;
            manifest.preset =
                if Preset::is_path(name) { self.relative(name.as_ref())? } else { preset.name().into() };
        }
        let (preset, _) = self.preset(manifest)?;
        let plain = Bake::new(preset);
        let plain_profile = plain.profile(None)?;
        // A window was made static by rule, and not by choice.
        let was_window =
            manifest.baked.as_ref().is_some_and(|baked| baked.family == Some(Family::GlassWindow));
        if was_window && changes.preset.is_some() {
            manifest.physics.mode = Some(plain_profile.physics_mode);
        }
        for field in &changes.unset {
            if let Some(name) = field.strip_prefix("parts.") {
                let rules = manifest.choices.get_mut("parts").and_then(Value::as_object_mut);
                let unknown =
                    || sdf_core::Error::value("parts", format!("no rule has been given for `{name}`"));
                rules.and_then(|rules| rules.shift_remove(name)).ok_or_else(unknown)?;
                continue;
            }
            match choice_or_property(field)?.as_str() {
                "physics" | "physics_mode" => manifest.physics.mode = Some(plain_profile.physics_mode),
                "generate_collision" => {
                    manifest.physics.generate_collision = plain.choices.generate_collision
                }
                name => {
                    manifest.choices.shift_remove(name);
                    manifest.profile.shift_remove(name);
                }
            }
        }
        merge(&mut manifest.profile, &changes.values, &plain_profile)?;
        merge(&mut manifest.choices, &changes.choices, &plain.choices)?;
        manifest.sort();
        let chose = |name| changes.choices.iter().any(|(field, _)| json::same_name(field, name));
        if let Some(folder) = manifest.shared_textures().filter(|_| chose("shared_textures")) {
            manifest.choices["shared_textures"] = self.relative(Path::new(folder))?.into();
        }
        if let Some(path) = manifest.interior_file().filter(|_| chose("interior")) {
            manifest.choices["interior"] = self.relative(Path::new(path))?.into();
        }
        for (name, rule) in manifest.part_presets() {
            let is_new = |(field, _): &(String, Value)| {
                field.split_once('.').map_or(json::same_name(field, "parts"), |(_, own)| own == name)
            };
            if changes.choices.iter().any(is_new) {
                manifest.choices["parts"][name] = self.relative(Path::new(&rule))?.into();
            }
        }
        manifest.gather_policy()
    }
}
