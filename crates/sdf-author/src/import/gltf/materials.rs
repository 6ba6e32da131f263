//! Lifts a glTF material out of its file, with its images.

use std::collections::BTreeMap;
use std::sync::Arc;

use sdf_core::Result;
use serde_json::Value;

use super::buffers::Document;
use crate::import::builder::Builder;
use crate::import::error::missing;
use crate::material::{Material, Texture, retain_textures};

const SAMPLER_FIELDS: [&str; 5] = ["name", "magFilter", "minFilter", "wrapS", "wrapT"];
/// In bytes.
const MAX_SAMPLER_NAME: usize = 256;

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
        let index = reference["index"].as_u64();
        let texture = index.map_or(&Value::Null, |index| &document.json["textures"][index as usize]);
        match load(document, texture, images) {
            Ok(_) if reference["texCoord"].as_u64() > Some(1) => {
                builder.warn("a texture on a third set of UVs is left out".into())
            }
            Ok(texture) => {
                reference["index"] = textures.len().into();
                textures.push(texture);
                return true;
            }
            Err(name) => builder.warn(format!(
                "the texture {name} is missing, unreadable or not a local file, so it is left out"
            )),
        }
        false
    });
    document.references.check().map(|()| Material { definition, textures })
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
        None => {
            let view = document.view(image["bufferView"].as_u64()? as usize).ok()?;
            document.references.spend(view.len()).ok().map(|()| Arc::from(view))
        }
    });
    let sampler = texture["sampler"].as_u64().and_then(|index| document.json["samplers"].get(index as usize));
    let name = || {
        uri.filter(|uri| !uri.starts_with("data:"))
            .map_or_else(|| format!("in images[{index}]"), str::to_owned)
    };
    bytes.clone().and_then(|bytes| Texture::new(bytes, sampler.map(settings_of))).ok_or_else(name)
}

/// A sampler without its extras, which could be of any size and are copied for every use.
fn settings_of(sampler: &Value) -> Value {
    let is_small = |value: &Value| {
        value.is_number() || value.as_str().is_some_and(|name| name.len() <= MAX_SAMPLER_NAME)
    };
    let fields = sampler.as_object().into_iter().flatten();
    let kept = fields.filter(|(key, value)| SAMPLER_FIELDS.contains(&key.as_str()) && is_small(value));
    kept.map(|(key, value)| (key, value.clone())).collect()
}
