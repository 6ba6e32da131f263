//! Which files a setup reads and writes, and whether anything else has a claim on them.

use std::path::{Path, PathBuf};

use sdf_core::{Code, Result, json};

use super::disk::{exists, resolve, same_place};
use super::drift::Effect;
use super::manifest::{Fingerprints, MANIFEST, Manifest};
use super::{Drift, DriftKind, SetupFolder};
use crate::Preset;

impl SetupFolder<'_> {
    pub(super) fn side_files(&self, source: &Path, prints: &Fingerprints) -> Result<Vec<PathBuf>> {
        let beside = source.parent().unwrap_or(source);
        prints.side_files.iter().map(|print| resolve(self.storage, beside, &print.path)).collect()
    }

    /// Every file that a bake reads.
    fn inputs(&self, manifest: &Manifest) -> Result<Vec<PathBuf>> {
        let mut inputs = vec![self.resolve(&manifest.source)?];
        if let Some(prints) = &manifest.fingerprints {
            inputs.extend(self.side_files(&inputs[0], prints)?);
        }
        if Preset::is_path(&manifest.preset) {
            inputs.push(self.preset_path(manifest)?);
        }
        let baked_interior = manifest.fingerprints.as_ref().and_then(|prints| prints.interior.as_ref());
        if let Some(interior) = manifest.interior_file().or(baked_interior.map(|print| &*print.path)) {
            inputs.push(self.resolve(interior)?);
        }
        Ok(inputs)
    }

    /// Output paths that name a file with another use.
    pub(super) fn disputed_outputs(&self, manifest: &Manifest) -> Result<Vec<Drift>> {
        let (inputs, mut drift) = (self.inputs(manifest)?, Vec::new());
        for (role, written) in &manifest.outputs {
            let path = self.path.join(written);
            // Most artists' disks ignore case.
            let mut earlier = manifest.outputs.range(..role).map(|(_, other)| other);
            let mut rival =
                earlier.any(|other| other.eq_ignore_ascii_case(written)).then_some("another output");
            for input in &inputs {
                rival = rival.or(same_place(self.storage, input, &path)?.then_some("an input of the bake"));
            }
            for inner in Path::new(written).ancestors().skip(1).filter(|inner| *inner != Path::new("")) {
                let is_setup = exists(self.storage, &self.path.join(inner).join(MANIFEST))?;
                rival = rival.or(is_setup.then_some("in another setup's folder"));
            }
            drift.extend(rival.map(|rival| {
                let role = json::name_of(role);
                Drift::new(
                    DriftKind::ReferenceMismatch,
                    Effect::Blocks(Code::NotOwned),
                    &path,
                    &format!("the manifest names it as the setup's {role}, but it is {rival}"),
                    &format!("give `outputs.{role}` a file of its own"),
                )
            }));
        }
        Ok(drift)
    }

    pub(super) fn unsaved_changes(&self, manifest: &Manifest, unsaved: &[PathBuf]) -> Result<Vec<Drift>> {
        if unsaved.is_empty() {
            return Ok(Vec::new());
        }
        let mut involved = self.inputs(manifest)?;
        involved
            .extend(manifest.outputs.values().map(|path| self.path.join(path)).chain([self.manifest_path()]));
        let mut drift = Vec::new();
        for dirty in unsaved {
            // A name that leads nowhere from the working folder may be meant within the setup.
            let dirty = if exists(self.storage, dirty)? { dirty.clone() } else { self.path.join(dirty) };
            for path in &involved {
                if same_place(self.storage, &dirty, path)? {
                    drift.push(Drift::new(
                        DriftKind::UnsavedChanges,
                        Effect::Blocks(Code::UnsavedChanges),
                        path,
                        "an editor has unsaved changes to it",
                        "save or discard them first",
                    ));
                }
            }
        }
        Ok(drift)
    }
}
