//! Turns a material as MTL and FBX describe one into glTF's terms.

use image::RgbaImage;
use serde_json::{Value, json};

use super::references::References;
use crate::Material;
use crate::material::Texture;
use crate::pixels::Image;
use crate::pixels::encode;

const REPEAT: u32 = 10497;
const CLAMP_TO_EDGE: u32 = 33071;

/// How an image lies on the UVs, whose V grows upwards here.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Mapping {
    pub(super) scale: [f32; 2],
    pub(super) offset: [f32; 2],
    pub(super) is_clamped: [bool; 2],
    pub(super) is_on_second_uvs: bool,
    /// Of a normal map.
    pub(super) strength: f32,
}

impl Default for Mapping {
    fn default() -> Self {
        Self {
            scale: [1.0; 2],
            offset: [0.0; 2],
            is_clamped: [false; 2],
            is_on_second_uvs: false,
            strength: 1.0,
        }
    }
}

#[derive(Clone)]
pub(super) struct Map {
    pub(super) image: Image,
    pub(super) mapping: Mapping,
}

/// What the file says. Colours are linear, and a map takes the place of the value that it stands for.
#[derive(Default)]
pub(super) struct Surface {
    pub(super) colour: Option<[f32; 3]>,
    pub(super) opacity: Option<f32>,
    pub(super) emission: Option<[f32; 3]>,
    pub(super) roughness: Option<f32>,
    pub(super) metalness: Option<f32>,
    pub(super) colour_map: Option<Map>,
    pub(super) opacity_map: Option<Map>,
    pub(super) emission_map: Option<Map>,
    pub(super) normal_map: Option<Map>,
    /// Exporters put both heights and normals here.
    pub(super) bump_map: Option<Map>,
    pub(super) roughness_map: Option<Map>,
    pub(super) metalness_map: Option<Map>,
}

impl Surface {
    pub(super) fn into_material(
        self,
        name: &str,
        references: &References,
        warnings: &mut Vec<String>,
    ) -> Material {
        fn images(maps: [&Option<Map>; 2]) -> [Option<&Image>; 2] {
            maps.map(|map| map.as_ref().map(|map| &map.image))
        }
        // glTF has opacity in the colour's image, and roughness and metalness in one of their own.
        let see_through = self.opacity_map.as_ref().and_then(|opacity| {
            let image = references.derive(
                "opacity",
                images([&self.colour_map, &self.opacity_map]),
                |[colour, opacity]| Some(packed(colour, [None, None, None, Some(&as_alpha(opacity?)?)])),
            )?;
            Some(Map { image, mapping: self.colour_map.as_ref().unwrap_or(opacity).mapping })
        });
        let finish = self.roughness_map.as_ref().or(self.metalness_map.as_ref()).and_then(|map| {
            let image = references.derive(
                "finish",
                images([&self.roughness_map, &self.metalness_map]),
                |[rough, metal]| Some(packed(None, [None, rough.as_ref(), metal.as_ref(), None])),
            )?;
            Some(Map { image, mapping: map.mapping })
        });
        let normal_map = self.normal_map.clone().or_else(|| {
            let bump = self.bump_map.clone()?;
            let as_normals =
                |[pixels, _]: [Option<RgbaImage>; 2]| holds_normals(&pixels?).then(|| bump.image.clone());
            if references.derive("normals", [Some(&bump.image), None], as_normals).is_none() {
                warnings.push(format!(
                    "the height map of the material {name} is left out; bake it to a normal map"
                ));
                return None;
            }
            Some(bump)
        });

        let unit = |value: f32| if value.is_nan() { 1.0 } else { value.clamp(0.0, 1.0) };
        let [red, green, blue] =
            if self.colour_map.is_some() { [1.0; 3] } else { self.colour.unwrap_or([Material::GREY[0]; 3]) };
        // Programs disagree on which way round transparency runs, and none means a prop that cannot be seen.
        let opacity = self.opacity.filter(|&opacity| opacity > 0.0 && see_through.is_none()).unwrap_or(1.0);
        let mut material = Material::plain(name, [red, green, blue, opacity]);
        if see_through.is_some() {
            material.definition["alphaMode"] = "BLEND".into();
        }
        if let Some(map) = see_through.or(self.colour_map) {
            material.definition["pbrMetallicRoughness"]["baseColorTexture"] = attach(&mut material, map);
        }
        let factors = [
            ("roughnessFactor", &self.roughness_map, self.roughness),
            ("metallicFactor", &self.metalness_map, self.metalness),
        ];
        for (field, map, value) in factors {
            if let Some(factor) = map.as_ref().and(finish.as_ref()).map(|_| 1.0).or(value) {
                material.definition["pbrMetallicRoughness"][field] = unit(factor).into();
            }
        }
        if let Some(map) = finish {
            material.definition["pbrMetallicRoughness"]["metallicRoughnessTexture"] =
                attach(&mut material, map);
        }
        if let Some(map) = normal_map {
            let strength = map.mapping.strength;
            material.definition["normalTexture"] = attach(&mut material, map);
            material.definition["normalTexture"]["scale"] = strength.into();
        }
        let emission = self.emission_map.as_ref().map(|_| [1.0; 3]).or(self.emission).unwrap_or_default();
        let brightest = emission.into_iter().fold(0.0, f32::max);
        if brightest.is_normal() {
            material.definition["emissiveFactor"] =
                json!(emission.map(|part| unit(part / brightest.max(1.0))));
            if brightest > 1.0 {
                material.definition["extensions"] =
                    json!({ "KHR_materials_emissive_strength": { "emissiveStrength": brightest } });
            }
        }
        if let Some(map) = self.emission_map {
            material.definition["emissiveTexture"] = attach(&mut material, map);
        }
        material
    }
}

/// Adds the texture to the material, and returns the reference to it.
fn attach(material: &mut Material, Map { image, mapping }: Map) -> Value {
    let mut reference = json!({ "index": material.textures.len() });
    let Mapping { scale, offset, .. } = mapping;
    if (scale, offset) != ([1.0; 2], [0.0; 2]) {
        // V grows downwards in glTF.
        let offset = [offset[0], 1.0 - scale[1] - offset[1]];
        reference["extensions"] = json!({ "KHR_texture_transform": { "scale": scale, "offset": offset } });
    }
    if mapping.is_on_second_uvs {
        reference["texCoord"] = 1.into();
    }
    let [across, up] = mapping.is_clamped.map(|is_clamped| if is_clamped { CLAMP_TO_EDGE } else { REPEAT });
    let sampler = mapping.is_clamped.contains(&true).then(|| json!({ "wrapS": across, "wrapT": up }));
    material.textures.push(Texture { image, sampler });
    reference
}

/// An opacity map with its values in the red channel: its alpha if it has any, or else its grey. `None` if it is opaque.
fn as_alpha(mut image: RgbaImage) -> Option<RgbaImage> {
    let has_alpha = image.pixels().any(|pixel| pixel[3] < u8::MAX);
    // Blender names the colour's image here too whenever its alpha is wired up, even if it has none.
    let is_grey =
        image.pixels().all(|pixel| pixel[0].abs_diff(pixel[1]).max(pixel[1].abs_diff(pixel[2])) < 16);
    if has_alpha {
        image.pixels_mut().for_each(|pixel| pixel[0] = pixel[3]);
    }
    ((has_alpha || is_grey) && image.pixels().any(|pixel| pixel[0] < u8::MAX)).then_some(image)
}

/// Normals mostly point out of the surface, which is blue. Heights are grey.
fn holds_normals(image: &RgbaImage) -> bool {
    let is_blue = |pixel: &&image::Rgba<u8>| pixel[2] > pixel[0].max(pixel[1]).saturating_add(32);
    2 * image.pixels().filter(is_blue).count() > image.pixels().len()
}

/// `base`, or white, with some channels replaced by the red of other images. It has the size of the largest.
fn packed(base: Option<RgbaImage>, channels: [Option<&RgbaImage>; 4]) -> Image {
    let largest = channels.into_iter().flatten().chain(&base).max_by_key(|image| image.len());
    let (width, height) = largest.map_or((1, 1), RgbaImage::dimensions);
    let nearest = |image: &RgbaImage, x: u32, y: u32| {
        *image.get_pixel(x * image.width() / width, y * image.height() / height)
    };
    encode(&RgbaImage::from_fn(width, height, |x, y| {
        let mut pixel = base.as_ref().map_or([u8::MAX; 4].into(), |base| nearest(base, x, y));
        for (channel, image) in channels.iter().enumerate() {
            pixel[channel] = image.map_or(pixel[channel], |image| nearest(image, x, y)[0]);
        }
        pixel
    }))
}
