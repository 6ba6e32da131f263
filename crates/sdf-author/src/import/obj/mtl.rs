//! The MTL files of an OBJ file, and their textures.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sdf_core::Result;

use super::builder::Builder;
use super::references::{References, locate};
use super::text::statements;
use crate::{Files, Material};

pub(super) struct Libraries<'a> {
    obj: &'a Path,
    references: References<'a>,
    named: BTreeSet<String>,
    /// The first that was read. Textures lie beside it.
    first: Option<PathBuf>,
    warnings: Vec<String>,
}

impl<'a> Libraries<'a> {
    pub(super) fn new(obj: &'a Path, files: &'a dyn Files) -> Self {
        Self {
            obj,
            references: References::new(files),
            named: BTreeSet::new(),
            first: None,
            warnings: Vec::new(),
        }
    }

    /// One that cannot be read, or has been read already, has no materials.
    pub(super) fn load(&mut self, name: &str) -> tobj::MTLLoadResult {
        if !self.named.insert(name.into()) {
            return Ok(Default::default());
        }
        let loaded =
            locate(self.obj, name).map_err(|_| format!("{name} is not a local file")).and_then(|path| {
                let bytes = self.references.read(&path).ok();
                let parsed = bytes.and_then(|bytes| {
                    tobj::load_mtl_buf(&mut what_is_used(&statements(&bytes)).as_bytes()).ok()
                });
                let parsed = parsed.ok_or_else(|| format!("{} is missing or unreadable", path.display()))?;
                self.first.get_or_insert(path);
                Ok(parsed)
            });
        Ok(loaded.unwrap_or_else(|why| {
            self.warnings.push(format!("{why}, so its materials are plain"));
            Default::default()
        }))
    }

    pub(super) fn warn_of_missing(&self, builder: &mut Builder) {
        for warning in &self.warnings {
            builder.warn(warning.clone());
        }
    }

    /// Fails if the files that were read are over the limit.
    pub(super) fn check(&self) -> Result<()> {
        self.references.check()
    }

    pub(super) fn convert(&self, material: &tobj::Material, builder: &mut Builder) -> Material {
        let plain = |[red, green, blue]: [f32; 3]| {
            Material::plain(&material.name, [red, green, blue, material.dissolve.unwrap_or(1.0)])
        };
        let textured = |name: &str| {
            let path = locate(self.first.as_deref().unwrap_or(self.obj), name)
                .map_err(|_| format!("{name} is not a local file"))?;
            let image = self.references.read(&path).ok();
            image
                .and_then(|image| plain([1.0; 3]).with_image(image))
                .ok_or_else(|| format!("{} is missing or is not PNG or JPEG", path.display()))
        };
        let name = material.diffuse_texture.as_deref().map(without_options);
        name.and_then(|name| {
            textured(name).map_err(|why| builder.warn(format!("the texture {why}, so it is left out"))).ok()
        })
        .unwrap_or_else(|| plain(material.diffuse.unwrap_or([0.6; 3])))
    }
}

/// The statements that we use. The parser panics at a colour of under three numbers, though one number is a valid grey.
fn what_is_used(text: &str) -> String {
    let kept = |line: &str| match Vec::from_iter(line.split_whitespace().take(4))[..] {
        ["newmtl" | "d" | "map_Kd", ..] | ["Kd", _, _, _] => Some(format!("{line}\n")),
        ["Kd", grey] => Some(format!("Kd {grey} {grey} {grey}\n")),
        _ => None,
    };
    text.lines().filter_map(kept).collect()
}

/// The name in a texture statement. It may have spaces, and follows options such as `-s 1 1 1` and `-clamp on`.
fn without_options(mut rest: &str) -> &str {
    // How many more numbers the last option can take, and whether it has had its first value, which may be a word.
    let (mut room, mut valued) = (0, true);
    while let Some((word, after)) = rest.split_once(char::is_whitespace) {
        (room, valued) = match word {
            _ if !valued || (room > 0 && word.parse::<f32>().is_ok()) => (room - 1, true),
            "-o" | "-s" | "-t" => (3, false),
            "-mm" => (2, false),
            _ if word.starts_with('-') => (1, false),
            _ => break,
        };
        rest = after.trim_start();
    }
    rest
}
