//! Reads a setup for a world, without ever writing.

use std::path::{Path, PathBuf};

use sdf_core::{Profile, Result};
use sdf_fracture::Asset;

use super::disk::{Settled, is_plain};
use super::manifest::{MANIFEST, Manifest};
use super::outputs::Role;
use crate::import::all_materials;
use crate::{Files, Material};

/// What a world needs from a baked folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// From `asset.sdf`.
    pub asset: Asset,
    /// From `profile.json`.
    pub profile: Profile,
}

impl Setup {
    /// Reads a baked folder. If a write was interrupted there, this is the setup from before it.
    pub fn read(folder: &Path, files: &dyn Files) -> Result<Self> {
        let files = Settled::new(files, folder);
        let [asset, profile] = locate([Role::Asset, Role::Profile], folder, &files);
        Ok(Self {
            asset: Asset::from_bytes(&files.read(&asset)?).map_err(|error| error.in_file(asset.display()))?,
            profile: Profile::from_json(files.read(&profile)?)
                .map_err(|error| error.in_file(profile.display()))?,
        })
    }

    /// What the asset's material slots look like, from `fragments.glb` in the folder that it was read from.
    /// Those that are not there are grey.
    pub fn materials(&self, folder: &Path, files: &dyn Files) -> Vec<Material> {
        let files = Settled::new(files, folder);
        let [fragments] = locate([Role::Fragments], folder, &files);
        let found = files.read(&fragments).and_then(|bytes| all_materials(&bytes, &fragments, &files));
        let mut found = found.unwrap_or_default().into_iter();
        self.asset
            .materials
            .iter()
            .map(|name| found.next().unwrap_or_else(|| Material::plain(name, Material::GREY)))
            .collect()
    }
}

/// A game need not ship the manifest, so without a usable one the usual names hold.
fn locate<const N: usize>(roles: [Role; N], folder: &Path, files: &dyn Files) -> [PathBuf; N] {
    let manifest = files.bytes(&folder.join(MANIFEST)).ok().and_then(|bytes| Manifest::parse(&bytes).ok());
    roles.map(|role| {
        let written = manifest.as_ref().map(|manifest| manifest.output(role)).filter(|path| is_plain(path));
        folder.join(written.unwrap_or(role.usual_path()))
    })
}
