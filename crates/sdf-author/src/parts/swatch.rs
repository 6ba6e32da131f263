//! How a bit of skin looks, read from its material's factors and images.

use image::RgbaImage;
use sdf_core::Vec3;
use sdf_fracture::{Point, area_vector, map_each};
use serde_json::Value;

use crate::material::uv_set_of;
use crate::pixels::{decode, linear_colour, srgb_colour};
use crate::{Material, Source};

/// Where a triangle is sampled, by the weights of its corners.
const SPOTS: [[f32; 3]; 4] = [[0.34, 0.33, 0.33], [0.66, 0.17, 0.17], [0.17, 0.66, 0.17], [0.17, 0.17, 0.66]];
/// A texel is compared with the one this many further along, to tell a photograph from a palette.
const NEIGHBOUR: u32 = 2;

/// Sums over some of the skin, each weighted by area.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Swatch {
    /// In m².
    pub(crate) area: f64,
    /// In sRGB, where distances are about those that the eye sees.
    colour: Point,
    /// Counted as 0 where the material does not say.
    metalness: f64,
    /// How much nearby texels differ.
    detail: f64,
}

/// A colour by hue in degrees, and by saturation and value from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct Shade {
    pub(crate) hue: f64,
    pub(crate) saturation: f64,
    pub(crate) value: f64,
}

impl std::ops::AddAssign for Swatch {
    fn add_assign(&mut self, other: Self) {
        self.area += other.area;
        self.colour += other.colour;
        self.metalness += other.metalness;
        self.detail += other.detail;
    }
}

impl Swatch {
    /// Colours nearer than this by [`Swatch::distance`] are one material in another light.
    pub(crate) const ALIKE: f64 = 0.2;

    fn mean(&self, sum: f64) -> f64 {
        if self.area > 0.0 { sum / self.area } else { 0.0 }
    }

    /// In sRGB.
    pub(crate) fn colour(&self) -> Point {
        self.colour.map(|sum| self.mean(sum))
    }

    pub(crate) fn metalness(&self) -> f64 {
        self.mean(self.metalness)
    }

    /// Whether it is of plain colours or smooth gradients, as a stylised prop's palette is.
    pub(crate) fn is_plain(&self) -> bool {
        self.mean(self.detail) < 0.012
    }

    pub(crate) fn shade(&self) -> Shade {
        let colour = self.colour();
        let (value, chroma, strongest) = (colour.max(), colour.max() - colour.min(), colour.imax());
        let towards_next = (colour[(strongest + 1) % 3] - colour[(strongest + 2) % 3]) / chroma.max(1.0e-9);
        let hue = (120.0 * strongest as f64 + 60.0 * towards_next).rem_euclid(360.0);
        Shade { hue, saturation: chroma / value.max(1.0e-9), value }
    }

    /// How unlike two look. Brightness counts for less than hue, since artists paint light into their textures.
    pub(crate) fn distance(&self, other: &Self) -> f64 {
        /// Keeps the noise in what is nearly black from counting as hue.
        const DARK: f64 = 0.08;
        const BRIGHTNESS_WEIGHT: f64 = 0.45;
        let [a, b] = [self, other].map(|swatch| swatch.colour().add_scalar(DARK));
        let brightness = (a.max() - b.max()).abs() / a.max().max(b.max());
        (a / a.max() - b / b.max()).norm()
            + BRIGHTNESS_WEIGHT * brightness
            + (self.metalness() - other.metalness()).abs() / 2.0
    }
}

/// One of a material's textures, decoded.
struct Picture<'a> {
    pixels: RgbaImage,
    reference: &'a Value,
}

impl<'a> Picture<'a> {
    fn of(material: &'a Material, field: &str) -> Option<Self> {
        let reference = &material.definition["pbrMetallicRoughness"][field];
        let texture = material.textures.get(reference["index"].as_u64()? as usize)?;
        Some(Self { pixels: decode(&texture.image.bytes)?, reference })
    }

    /// The texel at these first and second UVs, and one near it, from 0 to 1.
    fn texels(&self, uvs: [[f32; 2]; 2]) -> [[f32; 4]; 2] {
        let (uv, transform) = (
            uvs[uv_set_of(self.reference).min(1) as usize],
            &self.reference["extensions"]["KHR_texture_transform"],
        );
        let sizes = [self.pixels.width(), self.pixels.height()];
        let [x, y] = [0, 1].map(|axis| {
            let [scale, offset] = [("scale", 1.0), ("offset", 0.0)]
                .map(|(name, usual)| transform[name][axis].as_f64().unwrap_or(usual));
            let place = f64::from(uv[axis]) * scale + offset;
            ((place - place.floor()) * f64::from(sizes[axis])) as u32
        });
        [0, NEIGHBOUR].map(|step| {
            let texel = self.pixels.get_pixel((x + step).min(sizes[0] - 1), (y + step).min(sizes[1] - 1));
            texel.0.map(|byte| f32::from(byte) / 255.0)
        })
    }
}

/// A swatch of each of the source's triangles.
pub(super) fn swatches(source: &Source) -> Vec<Swatch> {
    let (mesh, mut first) = (&source.mesh, 0);
    let sections = Vec::from_iter(mesh.sections().map(|(slot, triangles)| {
        first += triangles.len();
        (&source.materials[slot as usize], first - triangles.len()..first)
    }));
    map_each(&sections, |(material, triangles)| {
        let [colours, finishes] =
            ["baseColorTexture", "metallicRoughnessTexture"].map(|field| Picture::of(material, field));
        let stated = material.definition["pbrMetallicRoughness"]["metallicFactor"].as_f64();
        let factor = Vec3::from_row_slice(&material.colour()[..3]);
        let swatch = |triangle: usize| {
            let corners = mesh.triangles[triangle].map(|index| mesh.vertex(index));
            let area = area_vector(&corners.map(|corner| Vec3::from(corner.position).cast())).norm()
                / SPOTS.len() as f64;
            let mut sum = Swatch::default();
            for weights in SPOTS {
                let blend = |part: &dyn Fn(usize) -> f32| {
                    (0..3).map(|corner| weights[corner] * part(corner)).sum::<f32>()
                };
                let uvs = [
                    [0, 1].map(|axis| blend(&|corner| corners[corner].uv[axis])),
                    [0, 1].map(|axis| blend(&|corner| corners[corner].second_uv.unwrap_or_default()[axis])),
                ];
                let tint = Vec3::from_fn(|part, _| {
                    blend(&|corner| corners[corner].colour.unwrap_or([1.0; 4])[part])
                });
                let [texel, nearby] = colours.as_ref().map_or([[1.0; 4]; 2], |picture| picture.texels(uvs));
                let linear = Vec3::from_row_slice(&linear_colour(texel)[..3])
                    .component_mul(&factor)
                    .component_mul(&tint);
                // glTF's default is metal, so a material that says nothing is no evidence.
                let metalness = match &finishes {
                    Some(picture) => f64::from(picture.texels(uvs)[0][2]) * stated.unwrap_or(1.0),
                    None => stated.unwrap_or(0.0),
                };
                let detail =
                    (0..3).map(|part| f64::from((texel[part] - nearby[part]).abs())).fold(0.0, f64::max);
                sum += Swatch {
                    area,
                    colour: srgb_colour(linear).cast() * area,
                    metalness: metalness * area,
                    detail: detail * area,
                };
            }
            sum
        };
        Vec::from_iter(triangles.clone().map(swatch))
    })
    .concat()
}
