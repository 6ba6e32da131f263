//! Lifts a glTF material out of its file, with its images and with nothing that refers to the rest of that file.

use std::collections::{BTreeMap, BTreeSet};

use sdf_core::Result;
use serde_json::{Map, Value, json};

use super::buffers::Document;
use super::extensions::OF_MATERIALS;
use crate::import::builder::Builder;
use crate::import::error::missing;
use crate::import::references::UNUSABLE;
use crate::import::uri::decoded;
use crate::material::{Material, TOO_MANY_UV_SETS, Texture, kept_uv_sets, retain_textures, uv_set_of};
use crate::pixels::Image;

const SAMPLER_FIELDS: [&str; 5] = ["name", "magFilter", "minFilter", "wrapS", "wrapT"];
/// In bytes.
const MAX_SAMPLER_NAME: usize = 256;

/// An image, or a warning that says why there is none.
type Loaded = std::result::Result<Image, String>;
/// The images read so far, by index, so that materials share them.
pub(super) type Images = BTreeMap<u64, Loaded>;

/// Also returns the two of the file's sets of UVs that the material's textures now call 0 and 1.
pub(super) fn convert(
    document: &Document,
    index: usize,
    images: &mut Images,
    builder: &mut Builder,
) -> Result<(Material, [u64; 2])> {
    let definition = document.json["materials"].get(index).filter(|material| material.is_object());
    let mut definition = definition.cloned().ok_or_else(|| missing().at(format!("materials[{index}]")))?;
    from_specular_glossiness(&mut definition);
    drop_unknown_extensions(&mut definition);
    clamp_factors(&mut definition);
    let (uv_sets, mut textures) = (uv_sets_of(&mut definition), Vec::new());
    retain_textures(&mut definition, &mut |reference| {
        let Some(set) = uv_sets.iter().position(|&set| set == uv_set_of(reference)) else {
            builder.warn(TOO_MANY_UV_SETS.into());
            return false;
        };
        let index = reference["index"].as_u64();
        let texture = index.map_or(&Value::Null, |index| &document.json["textures"][index as usize]);
        let Ok(texture) = load(document, texture, images).map_err(|warning| builder.warn(warning)) else {
            return false;
        };
        reference["index"] = textures.len().into();
        let transform =
            reference.pointer_mut("/extensions/KHR_texture_transform").and_then(Value::as_object_mut);
        transform.and_then(|transform| transform.shift_remove("texCoord"));
        if uv_set_of(reference) != set as u64 {
            reference["texCoord"] = set.into();
        }
        textures.push(texture);
        true
    });
    document.references.check().map(|()| (Material { definition, textures }, uv_sets))
}

fn uv_sets_of(definition: &mut Value) -> [u64; 2] {
    let mut used = BTreeSet::new();
    retain_textures(definition, &mut |reference| {
        used.insert(uv_set_of(reference));
        true
    });
    kept_uv_sets(&used)
}

/// Engines have dropped this older model, so its colour and gloss are carried over to the one that they draw.
fn from_specular_glossiness(definition: &mut Value) {
    let Some(old) = definition.pointer("/extensions/KHR_materials_pbrSpecularGlossiness") else { return };
    let gloss = old["glossinessFactor"].as_f64().filter(|_| old.get("specularGlossinessTexture").is_none());
    let mut surface = json!({ "metallicFactor": 0, "roughnessFactor": 1.0 - gloss.unwrap_or(0.5) });
    for (from, to) in [("diffuseFactor", "baseColorFactor"), ("diffuseTexture", "baseColorTexture")] {
        if let Some(value) = old.get(from) {
            surface[to] = value.clone();
        }
    }
    definition["pbrMetallicRoughness"] = surface;
}

/// One that is not known may hold indices into its own file.
fn drop_unknown_extensions(value: &mut Value) {
    let Some(fields) = value.as_object_mut() else { return };
    if let Some(extensions) = fields.get_mut("extensions").and_then(Value::as_object_mut) {
        extensions.retain(|name, _| OF_MATERIALS.contains(&name.as_str()));
    }
    fields.retain(|key, value| key != "extensions" || value.as_object().is_some_and(|kept| !kept.is_empty()));
    for (_, inner) in fields.iter_mut().filter(|(key, _)| *key != "extras") {
        drop_unknown_extensions(inner);
    }
}

/// Exporters write colours brighter than white, which the format forbids and strict loaders refuse.
fn clamp_factors(definition: &mut Value) {
    let surface = ["baseColorFactor", "metallicFactor", "roughnessFactor"]
        .map(|name| format!("/pbrMetallicRoughness/{name}"));
    for pointer in surface.iter().map(String::as_str).chain(["/emissiveFactor", "/occlusionTexture/strength"])
    {
        let numbers = match definition.pointer_mut(pointer) {
            Some(Value::Array(parts)) => &mut parts[..],
            Some(number) => std::slice::from_mut(number),
            None => continue,
        };
        for number in numbers {
            if let Some(value) = number.as_f64().filter(|value| !(0.0..=1.0).contains(value)) {
                *number = value.clamp(0.0, 1.0).into();
            }
        }
    }
}

/// The error is a warning.
fn load(document: &Document, texture: &Value, images: &mut Images) -> std::result::Result<Texture, String> {
    // The plain image comes first, where there is one: it needs no converting.
    let extended = texture["extensions"]
        .as_object()
        .into_iter()
        .flat_map(Map::values)
        .map(|extension| &extension["source"]);
    let mut loaded = Err("a texture has no image, so it is left out".to_owned());
    for index in [&texture["source"]].into_iter().chain(extended).filter_map(Value::as_u64) {
        loaded =
            loaded.or_else(|_| images.entry(index).or_insert_with(|| load_image(document, index)).clone());
    }
    let sampler = texture["sampler"].as_u64().and_then(|index| document.json["samplers"].get(index as usize));
    Ok(Texture { image: loaded?, sampler: sampler.map(settings_of) })
}

fn load_image(document: &Document, index: u64) -> Loaded {
    let (image, references) = (&document.json["images"][index as usize], &document.references);
    let usable = match image["uri"].as_str() {
        Some(uri) if !uri.starts_with("data:") => {
            return references.image(&[document.path], &[&decoded(uri), uri]);
        }
        Some(uri) => document.fetch(uri).ok().and_then(|bytes| references.usable(&bytes)),
        None => {
            let view = image["bufferView"].as_u64().and_then(|view| document.view(view as usize).ok());
            view.filter(|view| references.spend(view.len()).is_ok()).and_then(|view| references.usable(view))
        }
    };
    usable.ok_or_else(|| format!("the texture in images[{index}] {UNUSABLE}, so it is left out"))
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
