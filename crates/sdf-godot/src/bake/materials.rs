//! Godot's materials as a bake reads them, and the bake's own as Godot draws them.

use godot::classes::base_material_3d::{Feature, TextureChannel, TextureParam, Transparency};
use godot::classes::image::{Format, Interpolation};
use godot::classes::{BaseMaterial3D, Image, ImageTexture, Material, StandardMaterial3D, Texture2D};
use godot::prelude::*;
use serde_json::{Value, json};

/// A bake takes only colours from an image, so a larger one is sampled down to this many pixels along a side.
const LARGEST_IMAGE: i32 = 1024;

/// What a bake can learn from one material: its name, colour, metalness and transparency.
pub struct Look {
    /// A glTF material, whose textures are those below.
    definition: Value,
    /// Each with the channel that is to be its blue, where glTF has the metalness.
    textures: Vec<(Gd<Texture2D>, Option<usize>)>,
}

impl Look {
    pub fn of(material: Option<&Gd<Material>>) -> Self {
        let name = material.map_or_else(String::new, |material| match material.get_name().to_string() {
            name if name.is_empty() && !material.is_built_in() => {
                material.get_path().get_file().get_basename().to_string()
            }
            name => name,
        });
        let mut look = Self { definition: json!({ "name": name }), textures: Vec::new() };
        // Of a shader, only the name is known.
        let Some(material) = material.and_then(|material| material.clone().try_cast::<BaseMaterial3D>().ok())
        else {
            look.definition["pbrMetallicRoughness"] = json!({ "baseColorFactor": [0.6, 0.6, 0.6, 1.0] });
            return look;
        };
        let colour = material.get_albedo().srgb_to_linear();
        let colour = [colour.r, colour.g, colour.b, colour.a].map(|part| part.clamp(0.0, 1.0));
        let mut surface = json!({ "baseColorFactor": colour, "metallicFactor": material.get_metallic() });
        let metal = match material.is_class("ORMMaterial3D") {
            true => (TextureParam::ORM, TextureChannel::BLUE),
            false => (TextureParam::METALLIC, material.get_metallic_texture_channel()),
        };
        let [scale, offset] = [material.get_uv1_scale(), material.get_uv1_offset()].map(|it| [it.x, it.y]);
        for (field, texture, channel) in [
            ("baseColorTexture", TextureParam::ALBEDO, None),
            ("metallicRoughnessTexture", metal.0, Some(metal.1.ord() as usize % 4)),
        ] {
            if let Some(texture) = material.get_texture(texture) {
                let transform = json!({ "KHR_texture_transform": { "scale": scale, "offset": offset } });
                surface[field] = json!({ "index": look.textures.len(), "extensions": transform });
                look.textures.push((texture, channel));
            }
        }
        look.definition["pbrMetallicRoughness"] = surface;
        look.definition["alphaMode"] = match material.get_transparency() {
            _ if material.get_feature(Feature::REFRACTION) => "BLEND",
            Transparency::DISABLED => "OPAQUE",
            Transparency::ALPHA_SCISSOR | Transparency::ALPHA_HASH => "MASK",
            _ => "BLEND",
        }
        .into();
        look
    }

    /// Text that changes when the look does. It names the images, and does not read them.
    pub fn describe(&self) -> String {
        let name = |(texture, _): &(Gd<Texture2D>, _)| match texture.is_built_in() {
            true => texture.get_size().to_string(),
            false => texture.get_path().to_string(),
        };
        format!("{} {:?}", self.definition, Vec::from_iter(self.textures.iter().map(name)))
    }

    pub fn material(&self) -> sdf_author::Material {
        let images = self.textures.iter().map(|(texture, channel)| png_of(texture, *channel)).collect();
        sdf_author::Material::from_gltf(self.definition.clone(), images)
            .expect("Godot has written each as a PNG")
    }
}

/// An image that cannot be read, as a viewport's, counts as white.
fn png_of(texture: &Gd<Texture2D>, blue_from: Option<usize>) -> Vec<u8> {
    let read = || {
        let mut image = texture.get_image().filter(|image| !image.is_empty())?.duplicate_resource();
        if image.is_compressed() && image.decompress() != godot::global::Error::OK {
            return None;
        }
        image.clear_mipmaps();
        image.convert(Format::RGBA8);
        let size = image.get_size().coord_min(Vector2i::splat(LARGEST_IMAGE));
        image.resize_ex(size.x, size.y).interpolation(Interpolation::NEAREST).done();
        Some((size, image.get_data()))
    };
    let (size, mut pixels) = read().unwrap_or((Vector2i::ONE, [u8::MAX; 4].into()));
    if let Some(channel) = blue_from {
        pixels
            .as_mut_slice()
            .as_chunks_mut::<4>()
            .0
            .iter_mut()
            .for_each(|pixel| *pixel = [0, 0, pixel[channel], u8::MAX]);
    }
    let image = Image::create_from_data(size.x, size.y, false, Format::RGBA8, &pixels);
    image.expect("there are four bytes for each pixel").save_png_to_buffer().to_vec()
}

/// One of the bake's own materials, as it is kept in a scene. Its images stay PNGs, which are small.
pub fn stored(material: &sdf_author::Material) -> VarDictionary {
    let [red, green, blue, alpha] = material.colour();
    let mut stored = VarDictionary::new();
    stored.set("name", material.name());
    stored.set("colour", Color::from_rgba(red, green, blue, alpha).linear_to_srgb());
    for (field, image) in [("image", material.image()), ("normal_map", material.normal_map())] {
        if let Some((bytes, [[u, v], _])) = image {
            stored.set(field, &PackedByteArray::from(bytes));
            stored.set("repeats", Vector3::new(u, v, 1.0));
        }
    }
    stored
}

/// The reverse of [`stored`].
pub fn restored(stored: &VarDictionary) -> Gd<Material> {
    fn field<T: FromGodot>(stored: &VarDictionary, name: &str) -> Option<T> {
        stored.get(name)?.try_to().ok()
    }
    let texture = |name: &str| {
        let (bytes, mut image) = (field::<PackedByteArray>(stored, name)?, Image::new_gd());
        let is_png = bytes.as_slice().starts_with(b"\x89PNG");
        _ = if is_png { image.load_png_from_buffer(&bytes) } else { image.load_jpg_from_buffer(&bytes) };
        image.generate_mipmaps();
        ImageTexture::create_from_image(&image)
    };
    let (mut material, colour) =
        (StandardMaterial3D::new_gd(), field(stored, "colour").unwrap_or(Color::GRAY));
    material.set_name(&field::<GString>(stored, "name").unwrap_or_default());
    material.set_albedo(colour);
    material.set_uv1_scale(field(stored, "repeats").unwrap_or(Vector3::ONE));
    if colour.a < 1.0 {
        material.set_transparency(Transparency::ALPHA);
    }
    if let Some(image) = texture("image") {
        material.set_texture(TextureParam::ALBEDO, &image);
    }
    if let Some(image) = texture("normal_map") {
        material.set_feature(Feature::NORMAL_MAPPING, true);
        material.set_texture(TextureParam::NORMAL, &image);
    }
    material.upcast()
}
