//! Textures that several setups share, in a folder outside them.
//!
//! Each is named after its contents, so it is only ever added. A backup's `fragments.glb` still finds its own.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use sdf_core::Result;

use super::disk::{self, read_if_there};
use super::drift::Effect;
use super::folder::Opened;
use super::manifest::Manifest;
use super::outputs::{Outputs, Role, outputs_of};
use super::recipe::Recipe;
use super::{Action, Drift, DriftKind, Outcome, SetupFolder, SetupRequest, seal};
use crate::Baked;
use crate::pixels::Image;

impl SetupFolder<'_> {
    /// The folder that `fragments.glb` is in, which its URIs start from.
    fn beside_fragments(&self, manifest: &Manifest) -> PathBuf {
        self.path.join(manifest.output(Role::Fragments)).parent().unwrap_or(&self.path).to_owned()
    }

    /// The bytes of a bake's outputs, for a setup that may share its textures.
    pub(super) fn outputs(&self, manifest: &Manifest, recipe: &Recipe, baked: &Baked) -> Result<Outputs> {
        let from_fragments = |folder| disk::relative(self.storage, folder, &self.beside_fragments(manifest));
        let folder = recipe.shared_textures().map(from_fragments).transpose()?;
        Ok(outputs_of(baked, folder.as_deref().map(|folder| if folder.is_empty() { "." } else { folder })))
    }

    /// Writes those of a bake's textures that the shared folder lacks, once the setup that needs them is in place.
    pub(super) fn share_textures(
        &self,
        recipe: &Recipe,
        request: &SetupRequest,
        mut outcome: Outcome,
    ) -> Result<Outcome> {
        let (Some(folder), Some(baked)) = (recipe.shared_textures(), &outcome.baked) else {
            return Ok(outcome);
        };
        for texture in baked.materials.iter().flat_map(|material| &material.textures) {
            let path = folder.join(texture.image.file_name());
            let present = read_if_there(self.storage, &path)?;
            if present.is_none_or(|bytes| request.replace_edits && *bytes != *texture.image.bytes) {
                disk::add_shared_file(self.storage, &path, &texture.image.bytes, &self.path)?;
                outcome.written.push(self.relative(&path)?);
            }
        }
        if outcome.action == Action::Current && !outcome.written.is_empty() {
            outcome.action = Action::Regenerated;
        }
        Ok(outcome)
    }

    pub(super) fn texture_drift(&self, opened: &Opened) -> Result<Vec<Drift>> {
        let fragments = opened.output(Role::Fragments).filter(|_| opened.is_as_stamped(Role::Fragments));
        let json = fragments.and_then(seal::json_of).unwrap_or_default();
        let mut drift = Vec::new();
        for uri in json["images"].as_array().into_iter().flatten().filter_map(|image| image["uri"].as_str()) {
            let written = percent_decode_str(uri).decode_utf8_lossy();
            let path = disk::resolve(self.storage, &self.beside_fragments(&opened.manifest), &written)?;
            let Some(bytes) = read_if_there(self.storage, &path)? else {
                let (explanation, action) =
                    ("this shared texture is missing", "run `sdf regenerate` to write it again");
                drift.push(
                    Drift::new(DriftKind::OutputMissing, Effect::Outdated, &path, explanation, action)
                        .severe(),
                );
                continue;
            };
            if Image::as_it_is(bytes.into()).is_none_or(|image| !path.ends_with(image.file_name())) {
                let explanation = "this shared texture has been changed or damaged";
                let action =
                    "put it back, or regenerate with `--replace-edits`; a shared texture gets no backup";
                drift.push(Drift::new(
                    DriftKind::GeometryCollectionChanged,
                    Effect::Edit,
                    &path,
                    explanation,
                    action,
                ));
            }
        }
        Ok(drift)
    }
}

impl Recipe {
    pub fn shared_textures(&self) -> Option<&Path> {
        self.bake.choices.shared_textures.as_deref().map(Path::new)
    }
}
