//! From a manifest to a bake, and from the bake back to what the manifest records of it.

use std::path::{Path, PathBuf};

use sdf_core::{Error, Family, PhysicsMode, Profile, Result};
use sdf_fracture::Asset;

use super::disk::{read_if_there, relative};
use super::fingerprint::{Fingerprint, Recorder};
use super::manifest::{Fingerprints, Manifest, Record, is_file};
use super::{Outcome, SetupFolder, SetupRequest};
use crate::fields::{Fields, differences, fields_of};
use crate::{Bake, Baked, PartKind, Preset, Source, Step};

pub const FALL_DAMAGE: [&str; 4] =
    ["enable_fall_damage", "minimum_fall_height_cm", "fall_damage_per_meter", "fall_destruction_power"];
pub const WINDOW_IS_STATIC: &str = "glass with a frame or several panes is always static [SDF-AUTH-PHYS-003]";
pub const HULL_GENERATED: &str = "collision was generated; the source is unchanged [SDF-AUTH-PHYS-004]";

/// A manifest's inputs, resolved.
pub struct Recipe {
    pub bake: Bake,
    pub preset_prints: Vec<Fingerprint>,
    user_values: Fields,
}

impl Recipe {
    pub fn is_window(&self) -> bool {
        self.bake.preset.family() == Some(Family::GlassWindow)
    }

    /// The profile that a bake of the asset's mesh gets.
    pub fn profile_for(&self, asset: &Asset) -> Result<Profile> {
        let diagonal = asset.intact.bounds().map_or(0.0, |bounds| bounds.size().norm());
        self.with_user_values(&self.bake.profile(Some(diagonal))?)
    }

    /// They have the last word, even over the `fragile` choice.
    fn with_user_values(&self, profile: &Profile) -> Result<Profile> {
        profile.with_overrides(&self.user_values.clone().into())
    }

    /// The texture of the inner faces, if they have one.
    pub fn interior_file(&self) -> Option<&Path> {
        Some(&self.bake.choices.interior).filter(|interior| is_file(interior)).map(Path::new)
    }
}

pub fn fall_damage_of(profile: &Profile) -> Fields {
    fields_of(profile).into_iter().filter(|(name, _)| FALL_DAMAGE.contains(&name.as_str())).collect()
}

/// Records in the manifest each value in which `edited` differs from `baseline`, and names them in a note.
pub fn keep_differences(
    manifest: &mut Manifest,
    baseline: &Profile,
    edited: &Profile,
    outcome: &mut Outcome,
) {
    let mut kept = differences(baseline, edited);
    if !kept.is_empty() {
        let names = Vec::from_iter(kept.keys().map(String::as_str)).join(", ");
        outcome.notes.push(format!("the manifest now records your profile values: {names}"));
    }
    if kept.shift_remove("physics_mode").is_some() && manifest.physics.mode.is_some() {
        manifest.physics.mode = Some(edited.physics_mode);
    }
    manifest.profile.extend(kept);
    manifest.sort();
}

impl SetupFolder<'_> {
    /// The preset's file, or the name of a built-in one.
    pub(super) fn preset_path(&self, manifest: &Manifest) -> Result<PathBuf> {
        if !Preset::is_path(&manifest.preset) {
            return Ok(manifest.preset.clone().into());
        }
        let path = self.resolve(&manifest.preset)?;
        Ok(if Preset::is_path(&path.to_string_lossy()) { path } else { Path::new(".").join(path) })
    }

    pub(super) fn preset(&self, manifest: &Manifest) -> Result<(Preset, Vec<Fingerprint>)> {
        if manifest.preset.is_empty() {
            return Err(Error::value(
                "preset",
                "is missing; name one that `sdf preset` lists, or a preset file",
            ));
        }
        let preset = Preset::named(&self.preset_path(manifest)?.to_string_lossy(), self.storage)?;
        let mut prints = Vec::new();
        if Preset::is_path(&manifest.preset) {
            prints.push(Fingerprint::of(&manifest.preset, Some(preset.values().as_bytes())));
        }
        if let Some(name) = preset.built_in_base() {
            prints.push(Fingerprint::of(name, Some(Preset::built_in_text(name)?.as_bytes())));
        }
        Ok((preset, prints))
    }

    /// `published` is the profile on disk, whose physics a manifest without a policy keeps.
    pub(super) fn recipe(&self, manifest: &Manifest, published: Option<&Profile>) -> Result<Recipe> {
        let (mut preset, mut preset_prints) = self.preset(manifest)?;
        let unmanaged = Profile::default();
        let published = published.unwrap_or(&unmanaged);
        if manifest.physics.mode.is_none() {
            preset = preset.with_profile(fall_damage_of(published).into())?;
        }
        if !manifest.profile.is_empty() {
            preset =
                preset.with_profile(manifest.profile.clone().into()).map_err(|error| error.at("profile"))?;
        }
        let mut bake = Bake::new(preset);
        let choices = bake.choices.with_overrides(&manifest.choices.clone().into(), Path::new(""));
        bake.choices = choices.map_err(|error| error.at("choices"))?;
        if let Some(interior) = manifest.interior_file() {
            let path = self.resolve(interior)?.to_string_lossy().into_owned();
            bake.choices.interior = if is_file(&path) { path } else { format!("./{path}") };
        }
        if let Some(folder) = manifest.shared_textures() {
            bake.choices.shared_textures =
                Some(Path::new(".").join(self.resolve(folder)?).to_string_lossy().into());
        }
        for (name, written) in manifest.part_presets() {
            let path = Path::new(".").join(self.resolve(&written)?).to_string_lossy().into_owned();
            bake.choices.parts.insert(name, PartKind::Preset(path));
        }
        for rule in bake.choices.parts.values().map(PartKind::as_str).filter(|rule| Preset::is_path(rule)) {
            let own = Preset::named(rule, self.storage)?;
            preset_prints
                .push(Fingerprint::of(&self.relative(rule.as_ref())?, Some(own.values().as_bytes())));
            if let Some(texture) =
                Some(Path::new(&own.choices().interior)).filter(|_| is_file(&own.choices().interior))
            {
                preset_prints.push(Fingerprint::of(
                    &self.relative(texture)?,
                    read_if_there(self.storage, texture)?.as_deref(),
                ));
            }
        }
        bake.choices.generate_collision = manifest.physics.generate_collision;
        let mut recipe = Recipe { bake, preset_prints, user_values: manifest.profile.clone() };
        let mode = manifest.physics.mode.unwrap_or(published.physics_mode);
        recipe.bake.choices.physics = Some(if recipe.is_window() { PhysicsMode::Static } else { mode });
        Ok(recipe)
    }

    /// Bakes in memory, and records in the manifest what went into it.
    pub(super) fn build(&self, manifest: &mut Manifest, recipe: &Recipe, path: &Path) -> Result<Baked> {
        (self.progress)(Step::Read);
        let (source, prints) = self.read_source(manifest, recipe, path)?;
        let (source, interior) = (source?, Recorder::new(self.storage));
        let baked = recipe.bake.run_with_progress(&source, &interior, self.progress);
        let interior =
            interior.finish()?.into_iter().find(|(path, _)| Some(&**path) == recipe.interior_file());
        let mut baked = baked.map_err(|error| error.in_file(path.display()))?;
        baked.profile = recipe.with_user_values(&baked.profile)?;
        self.record(manifest, recipe, prints, interior, &baked.profile)?;
        manifest.baked.get_or_insert_default().repairs = fields_of(&baked.repairs);
        Ok(baked)
    }

    /// A dry run reads the source, and bakes it only to be previewed.
    pub(super) fn rehearse(
        &self,
        mut manifest: Manifest,
        recipe: &Recipe,
        path: &Path,
        request: &SetupRequest,
        mut outcome: Outcome,
    ) -> Result<Outcome> {
        if request.preview {
            outcome.add_bake(recipe, self.build(&mut manifest, recipe, path)?);
        } else {
            let source = self.read_source(&manifest, recipe, path)?.0?;
            recipe.bake.check_names(&source)?;
            outcome.notes.extend(source.notes);
            outcome.warnings.extend(source.warnings);
        }
        Ok(outcome)
    }

    /// The source if it is valid, and either way the fingerprints of the files that reading it asked for.
    pub(super) fn read_source(
        &self,
        manifest: &Manifest,
        recipe: &Recipe,
        path: &Path,
    ) -> Result<(Result<Source>, Fingerprints)> {
        let recorder = Recorder::new(self.storage);
        let source = Source::read(path, &recipe.bake.choices, &recorder);
        let mut prints =
            Fingerprints { reading: source.as_ref().ok().map(Source::digest), ..Fingerprints::default() };
        for (file, print) in recorder.finish()? {
            if file == path {
                prints.source = Fingerprint { path: manifest.source.clone(), ..print };
            } else if print.blake3.is_some() {
                // The places where a file was only looked for are many. One that appears changes the reading.
                let beside = Path::new(".").join(path.parent().unwrap_or(path));
                prints
                    .side_files
                    .push(Fingerprint { path: relative(self.storage, &file, &beside)?, ..print });
            }
        }
        prints.side_files.sort_by(|one, other| one.path.cmp(&other.path));
        Ok((source, prints))
    }

    /// Completes the source's fingerprints with those of the other inputs. The outputs' come when they are written.
    pub(super) fn record(
        &self,
        manifest: &mut Manifest,
        recipe: &Recipe,
        mut prints: Fingerprints,
        interior: Option<(PathBuf, Fingerprint)>,
        profile: &Profile,
    ) -> Result<()> {
        let mut record = Record {
            family: recipe.bake.preset.family(),
            choices: fields_of(&recipe.bake.choices),
            ..Record::default()
        };
        record.set_profile(profile);
        if let Some((path, print)) = interior {
            let path = self.relative(&path)?;
            record.choices["interior"] = path.clone().into();
            prints.interior = Some(Fingerprint { path, ..print });
        }
        for (name, rule) in
            recipe.bake.choices.parts.iter().filter(|(_, rule)| Preset::is_path(rule.as_str()))
        {
            record.choices["parts"][name] = self.relative(rule.as_str().as_ref())?.into();
        }
        if let Some(folder) = recipe.shared_textures() {
            record.choices["shared_textures"] = self.relative(folder)?.into();
        }
        if recipe.is_window() {
            manifest.physics.mode = Some(PhysicsMode::Static);
        }
        prints.preset.clone_from(&recipe.preset_prints);
        prints.choices = manifest.hash_of_choices();
        (manifest.baked, manifest.fingerprints) = (Some(record), Some(prints));
        Ok(())
    }
}

impl Outcome {
    pub(super) fn add_bake(&mut self, recipe: &Recipe, baked: Baked) {
        self.notes.extend(baked.notes.iter().cloned());
        // The bake also holds still any other glass that turns out to have several panes.
        let is_composite =
            recipe.is_window() || Some(baked.profile.physics_mode) != recipe.bake.choices.physics;
        if is_composite {
            self.notes.push(WINDOW_IS_STATIC.into());
        }
        if baked.generated_collision {
            self.notes.push(HULL_GENERATED.into());
        }
        self.warnings.extend(baked.warnings.iter().cloned());
        self.baked = Some(baked);
    }
}
