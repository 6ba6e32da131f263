//! Compares a setup with what its manifest recorded.

use std::path::{Path, PathBuf};

use sdf_core::{Code, Profile, Result, json};

use super::disk::read_if_there;
use super::drift::Effect;
use super::folder::Opened;
use super::manifest::{KEYS, Manifest};
use super::outputs::Role;
use super::recipe::Recipe;
use super::{Drift, DriftKind, DriftReport, SetupFolder};
use crate::Preset;
use crate::fields::{canonical, fields_of};

const REGENERATE: &str = "run `sdf regenerate` to bring the setup up to date";

impl SetupFolder<'_> {
    /// Reports every difference from what the manifest recorded. `unsaved` names an editor's dirty files.
    pub fn validate(&self, unsaved: &[PathBuf]) -> Result<DriftReport> {
        let opened = self.open(false)?;
        let mut warnings = opened.access.warnings();
        for key in opened.manifest.metadata.keys() {
            let is_close = |ours: &&str| ours.len().abs_diff(key.len()) <= 1 && ours.get(..2) == key.get(..2);
            if let Some(ours) = json::nearest(key, KEYS.into_iter().filter(is_close)) {
                warnings
                    .push(format!("the manifest's `{key}` is kept as your own data; did you mean `{ours}`?"));
            }
        }
        Ok(DriftReport::new(self.drift(&opened, unsaved)?, warnings))
    }

    pub(super) fn drift(&self, opened: &Opened, unsaved: &[PathBuf]) -> Result<Vec<Drift>> {
        let manifest = &opened.manifest;
        let legacy = manifest.fingerprints.is_none().then(|| {
            Drift::new(
                DriftKind::LegacyManifest,
                Effect::Blocks(Code::LegacyManifest),
                &self.manifest_path(),
                "the manifest has no fingerprints, so edits to the outputs cannot be seen",
                "check the outputs, then run `sdf adopt` to take them as they are",
            )
        });
        Ok([
            Vec::from_iter(legacy),
            self.source_drift(opened)?,
            self.recipe_drift(manifest)?,
            self.disputed_outputs(manifest)?,
            self.output_drift(opened),
            self.texture_drift(opened)?,
            self.unsaved_changes(manifest, unsaved)?,
        ]
        .concat())
    }

    fn source_drift(&self, opened: &Opened) -> Result<Vec<Drift>> {
        let manifest = &opened.manifest;
        let (kind, source) = (DriftKind::SourceChanged, self.resolve(&manifest.source)?);
        let Some(bytes) = read_if_there(self.storage, &source)? else {
            let is_obj = source.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("obj"));
            let cause = if is_obj {
                "; if this is a fresh clone, see whether a .gitignore lists `*.obj`"
            } else {
                ""
            };
            let action = &format!("put it back, or say where it is with `sdf modify --source`{cause}");
            return Ok(vec![Drift::new(
                kind,
                Effect::BadInput,
                &source,
                "the source mesh is missing",
                action,
            )]);
        };
        let Some(prints) = &manifest.fingerprints else { return Ok(Vec::new()) };
        let changed =
            |path: &Path, explanation| Drift::new(kind, Effect::Outdated, path, explanation, REGENERATE);
        let mut drift = Vec::new();
        if !prints.source.matches(Some(&bytes)) {
            drift.push(changed(&source, "the source mesh has changed since it was baked"));
        }
        for (path, print) in self.side_files(&source, prints)?.iter().zip(&prints.side_files) {
            match read_if_there(self.storage, path)? {
                bytes if print.matches(bytes.as_deref()) => {}
                Some(_) => {
                    drift.push(changed(path, "a file that the source uses has changed since it was baked"))
                }
                None => drift.push(Drift {
                    suggested_action: "put it back, or run `sdf regenerate` if it is no longer needed".into(),
                    ..changed(path, "a file that the source used is missing")
                }),
            }
        }
        if drift.is_empty() {
            drift.extend(self.reading_drift(opened, &source)?);
        }
        Ok(drift)
    }

    /// Of the preset, the interior texture and the manifest's own choices.
    fn recipe_drift(&self, manifest: &Manifest) -> Result<Vec<Drift>> {
        let (preset, manifest_path) = (self.preset_path(manifest)?, self.manifest_path());
        let recipe = match self.recipe(manifest, None) {
            Ok(recipe) => recipe,
            Err(error) if self.preset(manifest).is_err() => {
                let asset = if manifest.preset.is_empty() { &manifest_path } else { &preset };
                let explanation = format!("the preset cannot be used: {error}");
                let action = "put it right, or choose another with `sdf modify --preset`";
                let kind = DriftKind::PresetChanged;
                return Ok(vec![Drift::new(kind, Effect::BadInput, asset, &explanation, action)]);
            }
            Err(error) => {
                let explanation = format!("the manifest's choices cannot be used: {error}");
                let action = "put that value right, or forget it with `sdf modify --unset`";
                let kind = DriftKind::ChoicesChanged;
                return Ok(vec![Drift::new(kind, Effect::BadInput, &manifest_path, &explanation, action)]);
            }
        };
        let mut drift = Vec::new();
        let texture =
            recipe.interior_file().map(|path| read_if_there(self.storage, path).map(|bytes| (path, bytes)));
        let texture = texture.transpose()?;
        if let Some(prints) = &manifest.fingerprints {
            let outdated = |kind, asset: &Path, explanation: &str| {
                Drift::new(kind, Effect::Outdated, asset, explanation, REGENERATE)
            };
            let (was, now) = (&prints.preset, &recipe.preset_prints);
            let preset_changed =
                was.len() != now.len() || was.iter().zip(now).any(|(was, now)| !was.agrees_with(now));
            if preset_changed {
                drift.push(outdated(
                    DriftKind::PresetChanged,
                    &preset,
                    "the preset has changed since the setup was baked",
                ));
            }
            let unlike = if preset_changed { Vec::new() } else { unlike_record(manifest, &recipe) };
            if !unlike.is_empty() {
                let explanation = format!(
                    "it asks for other choices than its record under `baked` shows: {}",
                    unlike.join(", ")
                );
                drift.push(outdated(DriftKind::ChoicesChanged, &manifest_path, &explanation));
            } else if prints.choices != manifest.hash_of_choices() {
                let explanation = "its choices or profile values have been edited since the setup was baked";
                drift.push(outdated(DriftKind::ChoicesChanged, &manifest_path, explanation));
            }
            if let (Some((path, Some(bytes))), Some(print)) = (&texture, &prints.interior)
                && !print.matches(Some(bytes))
            {
                drift.push(outdated(
                    DriftKind::InteriorMaterialChanged,
                    path,
                    "the interior texture has changed since it was baked",
                ));
            }
        }
        if let Some((path, None)) = texture {
            let (kind, action) = (
                DriftKind::InteriorMaterialChanged,
                "put it back, or choose another with `sdf modify --interior`",
            );
            drift.push(Drift::new(kind, Effect::BadInput, path, "the interior texture is missing", action));
        }
        Ok(drift)
    }

    pub(super) fn output_drift(&self, opened: &Opened) -> Vec<Drift> {
        let mut drift = Vec::new();
        for (&role, written) in &opened.manifest.outputs {
            let path = self.path.join(written);
            let Some(bytes) = opened.output(role) else {
                let action = "put it back, or give its new path under `outputs` in the manifest; \
                    if it is gone for good, regenerate with `--recreate-missing`";
                let effect = Effect::Blocks(Code::OutputMissing);
                drift.push(Drift::new(
                    DriftKind::OutputMissing,
                    effect,
                    &path,
                    "this output is missing",
                    action,
                ));
                continue;
            };
            if opened.is_as_stamped(role) {
                drift.extend(role.check(bytes).err().map(|error| {
                    let explanation =
                        format!("it is as another release baked it, and this one cannot load it: {error}");
                    Drift::new(role.drift_kind(), Effect::Outdated, &path, &explanation, REGENERATE).severe()
                }));
            } else if opened.manifest.fingerprints.is_some() {
                drift.extend(edit_drift(role, &path, bytes));
            }
        }
        drift
    }
}

impl Opened<'_> {
    /// Whether the output is there, and is what the manifest says. Of a profile only the values count.
    pub fn is_as_stamped(&self, role: Role) -> bool {
        let print = self.manifest.fingerprints.as_ref().and_then(|prints| prints.outputs.get(&role));
        let (Some(print), Some(bytes)) = (print, self.output(role)) else { return false };
        let recorded = || self.manifest.baked.as_ref()?.profile().ok().filter(|_| role == Role::Profile);
        print.matches(Some(bytes))
            || recorded().is_some_and(|recorded| Profile::from_json(bytes) == Ok(recorded))
    }
}

/// The choices that a bake would now make differently. Those that either release lacks are passed over.
fn unlike_record(manifest: &Manifest, recipe: &Recipe) -> Vec<String> {
    let mut now = fields_of(&recipe.bake.choices);
    // Paths are recorded from the setup's folder, and resolved from the working one.
    now.remove("shared_textures");
    if recipe.bake.choices.parts.values().any(|rule| Preset::is_path(rule.as_str())) {
        now.remove("parts");
    }
    if recipe.interior_file().is_some() {
        now.remove("interior");
    }
    if manifest.physics.mode.is_none() {
        now.retain(|name, _| name != "physics" && name != "generate_collision");
    }
    let recorded = manifest.baked.iter().flat_map(|baked| &baked.choices);
    let unlike =
        recorded.filter(|(name, was)| now.get(*name).is_some_and(|now| canonical(now) != canonical(was)));
    unlike.map(|(name, _)| name.clone()).collect()
}

/// Of an output that differs from its fingerprint.
fn edit_drift(role: Role, path: &Path, bytes: &[u8]) -> Vec<Drift> {
    let kind = role.drift_kind();
    let replace = "put the setup's own file back, or regenerate with `--replace-edits`";
    if let Err(error) = role.check(bytes) {
        let explanation = format!("it has been changed since it was baked, and cannot be loaded: {error}");
        return vec![Drift::new(kind, Effect::Edit, path, &explanation, replace).severe()];
    }
    let action = match role {
        Role::Profile => {
            "regenerate with `--keep-edits` to keep your values, or `--replace-edits` to drop them"
        }
        _ => replace,
    };
    let changed = Drift::new(kind, Effect::Edit, path, "it has been changed since it was baked", action);
    let foreign = role.is_untouched(bytes).then(|| {
        let explanation = "it was written for another setup or by another bake";
        Drift::new(DriftKind::ReferenceMismatch, Effect::Edit, path, explanation, replace).severe()
    });
    [changed].into_iter().chain(foreign).collect()
}
