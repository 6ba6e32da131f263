//! Lifts a glTF material out of its file, with its images.

use std::collections::BTreeMap;
use std::sync::Arc;

use sdf_core::Result;
use serde_json::Value;

use super::{Document, missing};
use crate::import::Builder;
use crate::material::{Material, Texture, retain_textures};

/// The images read so far, by index, so that materials share them.
pub(super) type Images = BTreeMap<u64, Option<Arc<[u8]>>>;

pub(super) fn convert(
    document: &Document,
    index: usize,
    images: &mut Images,
    builder: &mut Builder,
) -> Result<Material> {
    let definition = document.json["materials"].get(index).filter(|material| material.is_object());
    let mut definition = definition.cloned().ok_or_else(|| missing().at(format!("materials[{index}]")))?;
    let mut textures = Vec::new();
    retain_textures(&mut definition, &mut |reference| {
        let texture = &document.json["textures"]
            [reference["index"].as_u64().map_or(usize::MAX, |index| index as usize)];
        match load(document, texture, images) {
            Ok(_) if reference["texCoord"].as_u64() > Some(1) => {
                builder.warn("a texture on a third set of UVs is left out".into())
            }
            Ok(texture) => {
                reference["index"] = textures.len().into();
                textures.push(texture);
                return true;
            }
            Err(name) => {
                builder.warn(format!("the texture {name} is missing or unreadable, so it is left out"))
            }
        }
        false
    });
    Ok(Material { definition, textures })
}

/// The texture, or else something to call it in a warning.
fn load(document: &Document, texture: &Value, images: &mut Images) -> std::result::Result<Texture, String> {
    let extended =
        || texture["extensions"].as_object()?.values().find_map(|extension| extension["source"].as_u64());
    let index = texture["source"].as_u64().or_else(extended).ok_or("without an image")?;
    let image = &document.json["images"][index as usize];
    let uri = image["uri"].as_str();
    let bytes = images.entry(index).or_insert_with(|| match uri {
        Some(uri) => document.fetch(uri).ok().map(Arc::from),
        None => document.view(image["bufferView"].as_u64()? as usize).ok().map(Arc::from),
    });
    let sampler = texture["sampler"].as_u64().and_then(|index| document.json["samplers"].get(index as usize));
    let name = || {
        uri.filter(|uri| !uri.starts_with("data:"))
            .map_or_else(|| format!("in images[{index}]"), str::to_owned)
    };
    bytes.clone().and_then(|bytes| Texture::new(bytes, sampler.cloned())).ok_or_else(name)
}
