//! The materials of broken faces: coloured after the skin round them, with small textures that are worked out here.

use image::RgbaImage;
use sdf_core::{Error, Result, Vec3};
use serde_json::{Value, json};

use crate::material::Texture;
use crate::pixels::{encode, linear_colour};
use crate::{Choices, Files, InteriorTexture, Material};

/// Pixels along each side of a texture.
const SIDE: u32 = 128;
/// A texture repeats after this share of the prop's diagonal, so that its marks show on a piece of any prop.
const TILE_SHARE: f32 = 0.22;
/// A texture's mean brightness in sRGB. The colour is raised to make up for it.
const MEAN: f32 = 0.88;

impl Material {
    /// The inside that `choices` describe, of a prop with this diagonal in metres and a `skin` of this colour in sRGB.
    pub(crate) fn interior(
        name: &str,
        choices: &Choices,
        skin: Vec3,
        diagonal: f32,
        files: &dyn Files,
    ) -> Result<Self> {
        let choice = &choices.interior;
        let Some(digits) = choice.strip_prefix('#') else {
            let textured = Self::plain(name, [1.0; 4]).with_image(files.read(choice.as_ref())?);
            return textured
                .ok_or_else(|| Error::value("interior", format!("`{choice}` is not a PNG or JPEG image")));
        };
        let hex = matches!(digits.len(), 6 | 8) && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let packed = u32::from_str_radix(&format!("{digits:f<8}"), 16).ok().filter(|_| hex);
        let packed = packed
            .ok_or_else(|| Error::value("interior", format!("`{choice}` is not a colour such as #d9b99b")))?;
        let [red, green, blue, alpha] = packed.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
        let texture = choices.interior_texture;
        let colour = Vec3::new(red, green, blue).lerp(&skin, choices.skin_tint);
        let colour = if texture == InteriorTexture::None { colour } else { colour / MEAN.max(colour.max()) };
        let mut material = Self::plain(name, linear_colour([colour.x, colour.y, colour.z, alpha]));
        let repeats = 1.0 / (TILE_SHARE * diagonal);
        if let Some(shade) = texture.shade() {
            let image = paint(|at| [MEAN + shade(at); 3]);
            material.definition["pbrMetallicRoughness"]["baseColorTexture"] =
                material.attach(&image, repeats);
        }
        if texture.has_normal_map() {
            material.definition["normalTexture"] = material.attach(&paint(stone_normal), repeats);
        }
        Ok(material)
    }

    fn attach(&mut self, image: &RgbaImage, repeats: f32) -> Value {
        self.textures.push(Texture { image: encode(image), sampler: None });
        json!({ "index": self.textures.len() - 1, "extensions": { "KHR_texture_transform": { "scale": [repeats, repeats] } } })
    }
}

/// A place in a texture, from 0 to 1 each way.
type Place = [f32; 2];

impl InteriorTexture {
    pub(crate) fn has_normal_map(self) -> bool {
        self == Self::Stone
    }

    /// How much lighter or darker than the mean each place is.
    fn shade(self) -> Option<fn(Place) -> f32> {
        Some(match self {
            Self::None => return None,
            // Fibres are long in U, which a bake lays along each piece.
            Self::Grain => {
                |at| 0.13 * noise(at, [2, 24], 1) + 0.09 * noise(at, [5, 64], 2) + 0.04 * noise(at, [3, 7], 3)
            }
            Self::Clay => |at| 0.04 * noise(at, [16, 16], 4) + 0.06 * noise(at, [64, 64], 5),
            Self::Stone => |at| {
                0.06 * noise(at, [6, 6], 6) + 0.05 * noise(at, [20, 20], 7) + 0.06 * noise(at, [64, 64], 8)
            },
        })
    }
}

fn paint(colour: impl Fn(Place) -> [f32; 3]) -> RgbaImage {
    RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let [red, green, blue] =
            colour([x, y].map(|at| at as f32 / SIDE as f32)).map(|part| (part * 255.0).round() as u8);
        [red, green, blue, u8::MAX].into()
    })
}

/// The slopes of a broken face: broad ridges, with finer ones on them.
fn stone_normal([u, v]: Place) -> [f32; 3] {
    // In widths of the texture. Folding the noise at zero leaves sharp crests.
    let height = |at: Place| {
        let layers = [(3, 0.11), (7, 0.04), (16, 0.012), (40, 0.004)].into_iter();
        layers.map(|(cells, depth)| -noise(at, [cells; 2], cells).abs() * depth).sum::<f32>()
    };
    let step = 1.0 / SIDE as f32;
    let rise = |along: Place| {
        (height([u + along[0], v + along[1]]) - height([u - along[0], v - along[1]])) / (2.0 * step)
    };
    // A normal map's green points up the image, where V falls.
    Vec3::new(-rise([step, 0.0]), rise([0.0, step]), 1.0).normalize().map(|part| part / 2.0 + 0.5).into()
}

/// Smooth values from -1 to 1, on a grid of so many cells that wraps round.
fn noise(at: Place, cells: [u32; 2], seed: u32) -> f32 {
    let scaled = [0, 1].map(|axis| (at[axis] + 1.0) * cells[axis] as f32);
    let [across, down] = scaled.map(|at| at - at.floor()).map(|share| share * share * (3.0 - 2.0 * share));
    let corner = |step: [u32; 2]| {
        let [x, y] = [0, 1].map(|axis| (scaled[axis] as u32 + step[axis]) % cells[axis]);
        let mix = |hash: u32, part: u32| (hash ^ hash >> 15 ^ part).wrapping_mul(0x2C1B_3C6D);
        ([x, y, 0x9E37, 0x79B9].into_iter().fold(seed.wrapping_mul(0x9E37_79B9), mix) >> 16) as f32 / 32_768.0
            - 1.0
    };
    let row = |y: u32| corner([0, y]) * (1.0 - across) + corner([1, y]) * across;
    row(0) * (1.0 - down) + row(1) * down
}
