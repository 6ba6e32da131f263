//! Textures that several setups share, in a folder outside them.
//!
//! Each is named after its contents, so it is only ever added. A backup's `fragments.glb` still finds its own.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use sdf_core::Result;

use super::disk::{self, exists};
use super::drift::Effect;
use super::folder::Opened;
use super::manifest::Manifest;
use super::outputs::{Outputs, Role, outputs_of};
use super::recipe::Recipe;
use super::{Drift, DriftKind, Outcome, SetupFolder, seal};
use crate::Baked;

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

    /// Writes those of a bake's textures that the shared folder lacks.
    pub(super) fn share_textures(&self, recipe: &Recipe, outcome: &mut Outcome) -> Result<()> {
        let (Some(folder), Some(baked)) = (recipe.shared_textures(), &outcome.baked) else { return Ok(()) };
        for texture in baked.materials.iter().flat_map(|material| &material.textures) {
            let path = folder.join(texture.image.file_name());
            if !exists(self.storage, &path)? {
                disk::add_shared_file(self.storage, &path, &texture.image.bytes, &self.path)?;
                outcome.written.push(self.relative(&path)?);
            }
        }
        Ok(())
    }

    pub(super) fn missing_textures(&self, opened: &Opened) -> Result<Vec<Drift>> {
        let fragments = opened.output(Role::Fragments).filter(|_| opened.is_as_stamped(Role::Fragments));
        let json = fragments.and_then(seal::json_of).unwrap_or_default();
        let mut drift = Vec::new();
        for uri in json["images"].as_array().into_iter().flatten().filter_map(|image| image["uri"].as_str()) {
            let written = percent_decode_str(uri).decode_utf8_lossy();
            let path = disk::resolve(self.storage, &self.beside_fragments(&opened.manifest), &written)?;
            if !exists(self.storage, &path)? {
                let (explanation, action) =
                    ("this shared texture is missing", "run `sdf regenerate` to write it again");
                drift.push(
                    Drift::new(DriftKind::OutputMissing, Effect::Outdated, &path, explanation, action)
                        .severe(),
                );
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
