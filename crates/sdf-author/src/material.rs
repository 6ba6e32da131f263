//! Materials, kept in glTF's own terms so that an export loses nothing.

use std::sync::Arc;

use sdf_core::{Error, Result};
use serde_json::{Value, json};

use crate::Files;

/// How one material slot looks.
#[derive(Clone, Debug)]
pub struct Material {
    /// A glTF material whose texture indices point into `textures`.
    pub(crate) definition: Value,
    pub(crate) textures: Vec<Texture>,
}

#[derive(Clone, Debug)]
pub(crate) struct Texture {
    pub(crate) image: Arc<[u8]>,
    pub(crate) format: ImageFormat,
    pub(crate) sampler: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ImageFormat {
    pub(crate) mime: &'static str,
    /// The glTF extension that allows it.
    pub(crate) extension: Option<&'static str>,
}

impl Texture {
    /// `None` if glTF cannot hold such an image.
    pub(crate) fn new(image: Arc<[u8]>, sampler: Option<Value>) -> Option<Self> {
        let (mime, extension) = match *image {
            [0x89, b'P', b'N', b'G', ..] => ("image/png", None),
            [0xFF, 0xD8, 0xFF, ..] => ("image/jpeg", None),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => {
                ("image/webp", Some("EXT_texture_webp"))
            }
            [0xAB, b'K', b'T', b'X', b' ', b'2', ..] => ("image/ktx2", Some("KHR_texture_basisu")),
            _ => return None,
        };
        Some(Self { image, format: ImageFormat { mime, extension }, sampler })
    }
}

impl Material {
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

    /// The same material, with its colour multiplied by a PNG or JPEG image. `None` if the bytes are neither.
    pub fn with_image(mut self, image: Vec<u8>) -> Option<Self> {
        self.definition["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": self.textures.len() });
        self.textures.push(Texture::new(image.into(), None)?);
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
        let [red, green, blue, alpha] = packed.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
        let linear =
            |srgb: f32| if srgb <= 0.04045 { srgb / 12.92 } else { libm::powf((srgb + 0.055) / 1.055, 2.4) };
        Ok(Self::plain("interior", [linear(red), linear(green), linear(blue), alpha]))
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
        let image = &self.textures.get(texture["index"].as_u64()? as usize)?.image;
        Some((image, [pair("scale", 1.0), pair("offset", 0.0)]))
    }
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
