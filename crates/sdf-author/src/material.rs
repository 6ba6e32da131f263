//! Materials, kept in glTF's own terms so that an export loses nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use sdf_core::{Error, Result};
use serde_json::{Value, json};

use crate::{Files, pixels};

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

/// A PNG or JPEG file: the two kinds that every glTF loader takes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Image {
    pub(crate) bytes: Arc<[u8]>,
    /// `png` or `jpeg`: the end of its MIME type, and of a file's name.
    pub(crate) kind: &'static str,
}

impl Image {
    /// `None` if it is neither.
    pub(crate) fn as_it_is(bytes: Arc<[u8]>) -> Option<Self> {
        let has = |mark: &[u8]| bytes.windows(mark.len()).any(|bytes| bytes == mark);
        let kind = match *bytes {
            // One that has a first chunk and no last was cut short.
            [0x89, b'P', b'N', b'G', ..] if has(b"IHDR") && !has(b"IEND") => return None,
            [0x89, b'P', b'N', b'G', ..] => "png",
            [0xFF, 0xD8, 0xFF, ..] => "jpeg",
            _ => return None,
        };
        Some(Self { bytes, kind })
    }

    /// A name that only these bytes have, so that setups share the file and none ever replaces another's.
    pub(crate) fn file_name(&self) -> String {
        format!("{}.{}", &blake3::hash(&self.bytes).to_hex()[..16], self.kind)
    }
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

    /// The interior material that a bake's `interior` choice describes.
    pub(crate) fn interior(choice: &str, files: &dyn Files) -> Result<Self> {
        let Some(digits) = choice.strip_prefix('#') else {
            let textured = Self::plain("interior", [1.0; 4]).with_image(files.read(choice.as_ref())?);
            return textured
                .ok_or_else(|| Error::value("interior", format!("`{choice}` is not a PNG or JPEG image")));
        };
        let hex = matches!(digits.len(), 6 | 8) && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let packed = u32::from_str_radix(&format!("{digits:f<8}"), 16).ok().filter(|_| hex);
        let packed = packed
            .ok_or_else(|| Error::value("interior", format!("`{choice}` is not a colour such as #d9b99b")))?;
        Ok(Self::plain(
            "interior",
            pixels::linear_colour(packed.to_be_bytes().map(|byte| f32::from(byte) / 255.0)),
        ))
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
        let texture = &self.definition["pbrMetallicRoughness"]["baseColorTexture"];
        let transform = &texture["extensions"]["KHR_texture_transform"];
        let pair = |name: &str, default: f64| {
            [0, 1].map(|part| transform[name][part].as_f64().unwrap_or(default) as f32)
        };
        let image = &self.textures.get(texture["index"].as_u64()? as usize)?.image.bytes;
        Some((image, [pair("scale", 1.0), pair("offset", 0.0)]))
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
