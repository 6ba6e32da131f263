//! An FBX file's materials, with the textures that it embeds or names.

use std::collections::BTreeMap;
use std::path::Path;

use sdf_core::Result;
use ufbx::{MaterialMap, WrapMode};

use super::property::triple;
use crate::import::builder::Builder;
use crate::import::references::{References, UNUSABLE};
use crate::import::surface::{Map, Mapping, Surface};
use crate::material::{TOO_MANY_UV_SETS, kept_uv_sets};
use crate::pixels::Image;

pub(super) struct Converter<'a> {
    path: &'a Path,
    references: References<'a>,
    /// By each material's `typed_id`.
    slots: BTreeMap<u32, (u32, [u64; 2])>,
    /// What came of each embedded image, by its texture's `typed_id`.
    embedded: BTreeMap<u32, Option<Image>>,
}

impl<'a> Converter<'a> {
    pub(super) fn new(path: &'a Path, references: References<'a>) -> Self {
        Self { path, references, slots: BTreeMap::new(), embedded: BTreeMap::new() }
    }

    /// Adds the material if it is new, and returns its slot and the sets of UVs that it calls 0 and 1.
    ///
    /// Its textures name their UVs, which are looked up in the first mesh to use it.
    pub(super) fn slot(
        &mut self,
        material: &ufbx::Material,
        mesh: &ufbx::Mesh,
        builder: &mut Builder,
    ) -> Result<(u32, [u64; 2])> {
        if let Some(&slot) = self.slots.get(&material.element.typed_id) {
            return Ok(slot);
        }
        let (pbr, fbx, mut warnings) = (&material.pbr, &material.fbx, Vec::new());
        let set_of = |texture: &ufbx::Texture| {
            mesh.uv_sets.iter().position(|set| set.name == &*texture.uv_set).unwrap_or(0) as u64
        };
        let textures = material.textures.iter().filter_map(|used| used.texture.file_textures.first());
        let uv_sets = kept_uv_sets(&textures.map(|texture| set_of(texture)).collect());
        let mut map = |choices: &[&MaterialMap]| {
            let texture = choices.iter().find_map(|map| map.texture.as_ref()?.file_textures.first())?;
            let image = self.image(texture).map_err(|why| warnings.push(why)).ok()?;
            let Some(set) = uv_sets.iter().position(|&set| set == set_of(texture)) else {
                warnings.push(TOO_MANY_UV_SETS.into());
                return None;
            };
            Some(Map { image, mapping: Mapping { is_on_second_uvs: set == 1, ..mapping_of(texture) } })
        };
        let surface = Surface {
            colour_map: map(&[&pbr.base_color, &fbx.diffuse_color]),
            opacity_map: map(&[&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor]),
            emission_map: map(&[&pbr.emission_color]),
            normal_map: map(&[&fbx.normal_map]),
            bump_map: map(&[&pbr.normal_map, &fbx.bump]),
            // A Phong material has shininess here, which runs the other way.
            roughness_map: material.features.pbr.enabled.then(|| map(&[&pbr.roughness])).flatten(),
            metalness_map: map(&[&pbr.metalness]),
            ..plain_surface(material)
        };
        let converted = surface.into_material(&material.element.name, &self.references, &mut warnings);
        warnings.into_iter().for_each(|warning| builder.warn(warning));
        self.references.check()?;
        Ok(*self.slots.entry(material.element.typed_id).or_insert((builder.add_material(converted), uv_sets)))
    }

    /// The error is a warning.
    fn image(&mut self, texture: &ufbx::Texture) -> std::result::Result<Image, String> {
        let names = [&*texture.relative_filename, &texture.absolute_filename, &texture.element.name];
        let names = Vec::from_iter(names.into_iter().filter(|name| !name.is_empty()));
        let label = names.first().unwrap_or(&"without a name");
        if texture.content.is_empty() && !names.is_empty() {
            return self.references.image(&[self.path], &names);
        }
        let load = || {
            self.references
                .spend(texture.content.len())
                .ok()
                .and_then(|()| self.references.usable(&texture.content))
        };
        let image = self.embedded.entry(texture.element.typed_id).or_insert_with(load).clone();
        image.ok_or_else(|| format!("the embedded texture {label} {UNUSABLE}, so it is left out"))
    }
}

fn plain_surface(material: &ufbx::Material) -> Surface {
    let pbr = &material.pbr;
    let scalar = |map: &MaterialMap| map.has_value.then_some(map.value_vec4.x as f32);
    let colour = |map: &MaterialMap| {
        let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
        map.has_value.then(|| [x, y, z].map(|part| part as f32))
    };
    let glow = scalar(&pbr.emission_factor).unwrap_or(1.0);
    // Lambert and Phong have a colour and a factor, and each exporter leaves one of the two at full.
    let transparency = || {
        let tint = colour(&material.fbx.transparency_color)?.iter().sum::<f32>() / 3.0;
        Some(tint * scalar(&material.fbx.transparency_factor).unwrap_or(0.0))
    };
    let stated = triple(&material.element, "Opacity").map(|opacity| opacity.x as f32);
    Surface {
        colour: colour(&pbr.base_color).or(colour(&material.fbx.diffuse_color)),
        opacity: scalar(&pbr.opacity).or(stated).or(transparency().map(|transparency| 1.0 - transparency)),
        emission: colour(&pbr.emission_color).map(|colour| colour.map(|part| part * glow)),
        roughness: scalar(&pbr.roughness),
        metalness: scalar(&pbr.metalness),
        ..Surface::default()
    }
}

fn mapping_of(texture: &ufbx::Texture) -> Mapping {
    // Blender writes the size of the image, where others write how often it repeats.
    let is_inverted = texture.element.scene.metadata.exporter == ufbx::Exporter::BlenderBinary;
    let pair = |name: &str, default: f32| {
        let pair = triple(&texture.element, name).map(|parts| [parts.x as f32, parts.y as f32]);
        pair.filter(|pair| pair.iter().all(|part| part.is_finite())).unwrap_or([default; 2])
    };
    Mapping {
        scale: pair("Scaling", 1.0)
            .map(|scale| if is_inverted && scale.is_normal() { 1.0 / scale } else { scale }),
        offset: pair("Translation", 0.0),
        is_clamped: [texture.wrap_u, texture.wrap_v].map(|wrap| wrap == WrapMode::Clamp),
        ..Mapping::default()
    }
}
