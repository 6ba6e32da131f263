//! Materials, kept in glTF's own terms so that an export loses nothing.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::pixels::{self, Image};

/// How one material slot looks.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// A glTF material whose texture indices point into `textures`.
    pub(crate) definition: Value,
    pub(crate) textures: Vec<Texture>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Texture {
    pub(crate) image: Image,
    pub(crate) sampler: Option<Value>,
}

impl Material {
    /// The colour of what has no material.
    pub(crate) const GREY: [f32; 4] = [0.6, 0.6, 0.6, 1.0];

    /// A matt material of one colour, in linear RGBA.
    pub fn plain(name: &str, colour: [f32; 4]) -> Self {
        let colour = colour.map(|part| if part.is_nan() { 1.0 } else { part.clamp(0.0, 1.0) });
        let surface = json!({ "baseColorFactor": colour, "metallicFactor": 0, "roughnessFactor": 0.9 });
        let mut definition = json!({ "name": name, "pbrMetallicRoughness": surface });
        if colour[3] < 1.0 {
            definition["alphaMode"] = "BLEND".into();
        }
        Self { definition, textures: Vec::new() }
    }

    /// The same material, with its colour multiplied by an image.
    ///
    /// `None` if the bytes are not PNG, JPEG, WebP, TGA, BMP or TIFF.
    pub fn with_image(mut self, image: Vec<u8>) -> Option<Self> {
        self.definition["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": self.textures.len() });
        let converted = || Some(pixels::encode(&pixels::decode(&image)?));
        self.textures
            .push(Texture { image: Image::as_it_is(image[..].into()).or_else(converted)?, sampler: None });
        Some(self)
    }

    /// A glTF material whose texture indices point into `images`. `None` if one of those is not a PNG or a JPEG.
    #[doc(hidden)]
    pub fn from_gltf(definition: Value, images: Vec<Vec<u8>>) -> Option<Self> {
        let texture =
            |bytes: Vec<u8>| Some(Texture { image: Image::as_it_is(bytes[..].into())?, sampler: None });
        Some(Self { definition, textures: images.into_iter().map(texture).collect::<Option<_>>()? })
    }

    /// Its name in the source; may be empty.
    pub fn name(&self) -> &str {
        self.definition["name"].as_str().unwrap_or("")
    }

    /// Its base colour, in linear RGBA.
    pub fn colour(&self) -> [f32; 4] {
        let factor = &self.definition["pbrMetallicRoughness"]["baseColorFactor"];
        [0, 1, 2, 3].map(|part| factor[part].as_f64().unwrap_or(1.0) as f32)
    }

    /// The bytes of its base colour image, with the scale and then the offset to apply to UVs.
    pub fn image(&self) -> Option<(&[u8], [[f32; 2]; 2])> {
        self.image_at(&self.definition["pbrMetallicRoughness"]["baseColorTexture"])
    }

    fn image_at(&self, texture: &Value) -> Option<(&[u8], [[f32; 2]; 2])> {
        let transform = &texture["extensions"]["KHR_texture_transform"];
        let pair = |name: &str, default: f64| {
            [0, 1].map(|part| transform[name][part].as_f64().unwrap_or(default) as f32)
        };
        let image = &self.textures.get(texture["index"].as_u64()? as usize)?.image.bytes;
        Some((image, [pair("scale", 1.0), pair("offset", 0.0)]))
    }

    /// The bytes of its normal map, with the scale and then the offset to apply to UVs.
    #[doc(hidden)]
    pub fn normal_map(&self) -> Option<(&[u8], [[f32; 2]; 2])> {
        self.image_at(&self.definition["normalTexture"])
    }

    /// About how much it hides of what is behind it, from 0 to 1.
    #[doc(hidden)]
    pub fn opacity(&self) -> f32 {
        let transmits = self.definition["extensions"].get("KHR_materials_transmission").is_some();
        if transmits { 0.5 } else { self.colour()[3] }
    }

    /// The set of UVs that tangents must follow, if it needs any.
    pub(crate) fn tangent_uv_set(&self) -> Option<u64> {
        let users = [
            "/normalTexture",
            "/extensions/KHR_materials_clearcoat/clearcoatNormalTexture",
            "/extensions/KHR_materials_anisotropy",
        ];
        users
            .iter()
            .find_map(|pointer| self.definition.pointer(pointer))
            .map(|reference| uv_set_of(reference).min(1))
    }

    pub(crate) fn uses_second_uvs(&self) -> bool {
        let mut found = false;
        retain_textures(&mut self.definition.clone(), &mut |reference| {
            found |= uv_set_of(reference) == 1;
            true
        });
        found
    }
}

pub(crate) const TOO_MANY_UV_SETS: &str =
    "a material uses more than two sets of UVs, so the textures on the others are left out";

/// A mesh keeps two sets of UVs: these, of those that a material has `used`.
///
/// The first two stay where they are, and a later one takes the place of one that is not used.
pub(crate) fn kept_uv_sets(used: &BTreeSet<u64>) -> [u64; 2] {
    let mut later = used.range(2..).copied();
    [0, 1].map(|set| if used.contains(&set) { set } else { later.next().unwrap_or(set) })
}

/// The set of UVs that a reference to a texture uses.
pub(crate) fn uv_set_of(reference: &Value) -> u64 {
    let overridden = reference["extensions"]["KHR_texture_transform"]["texCoord"].as_u64();
    overridden.or(reference["texCoord"].as_u64()).unwrap_or(0)
}

/// Calls `visit` on each texture reference in a glTF material, and removes those for which it returns false.
pub(crate) fn retain_textures(definition: &mut Value, visit: &mut dyn FnMut(&mut Value) -> bool) {
    let Some(fields) = definition.as_object_mut() else { return };
    fields.retain(|key, value| {
        if key.ends_with("Texture") && value.get("index").is_some() {
            return visit(value);
        }
        retain_textures(value, visit);
        true
    });
}
