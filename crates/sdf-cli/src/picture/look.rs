//! A material as the pictures draw it.

use image::{Rgb, RgbImage};
use sdf_author::Material;
use sdf_core::Vec3;

/// An image, with the scale and the offset of its UVs.
struct Texture(RgbImage, [[f32; 2]; 2]);

impl Texture {
    fn of((bytes, mapping): (&[u8], [[f32; 2]; 2])) -> Option<Self> {
        Some(Self(image::load_from_memory(bytes).ok()?.into_rgb8(), mapping))
    }

    /// From 0 to 1, blended between the four nearest texels.
    fn at(&self, uv: [f32; 2]) -> Vec3 {
        let (Self(image, [scale, offset]), sizes) = (self, [self.0.width(), self.0.height()]);
        let place = [0, 1].map(|axis| (uv[axis] * scale[axis] + offset[axis]) * sizes[axis] as f32 - 0.5);
        let texel = |step: [i64; 2]| {
            let [x, y] = [0, 1].map(|axis| {
                (place[axis].floor() as i64).wrapping_add(step[axis]).rem_euclid(sizes[axis].max(1).into())
                    as u32
            });
            Vec3::from(image.get_pixel_checked(x, y).map_or([255; 3], |texel| texel.0).map(f32::from)) / 255.0
        };
        let [across, down] = place.map(|at| at - at.floor());
        texel([0, 0]).lerp(&texel([1, 0]), across).lerp(&texel([0, 1]).lerp(&texel([1, 1]), across), down)
    }
}

/// A material, decoded.
pub(super) struct Look {
    colour: Vec3,
    pub(super) opacity: f32,
    image: Option<Texture>,
    normal_map: Option<Texture>,
}

impl Look {
    pub(super) fn all(materials: &[Material]) -> Vec<Self> {
        let look = |material: &Material| Self {
            colour: Vec3::from_row_slice(&material.colour()[..3]),
            opacity: material.opacity(),
            image: material.image().and_then(Texture::of),
            normal_map: material.normal_map().and_then(Texture::of),
        };
        materials.iter().map(look).collect()
    }

    /// One colour, in linear RGB, for each of so many slots.
    pub(super) fn plain(colour: Vec3, slots: usize) -> Vec<Self> {
        (0..slots).map(|_| Self { colour, opacity: 1.0, image: None, normal_map: None }).collect()
    }

    pub(super) fn colour_at(&self, uv: [f32; 2]) -> Vec3 {
        // Squaring is near enough to sRGB, and `encode` undoes it.
        self.image
            .as_ref()
            .map_or(self.colour, |image| image.at(uv).map(|part| part * part).component_mul(&self.colour))
    }

    /// Along the tangent, the bitangent and the normal.
    pub(super) fn normal_at(&self, uv: [f32; 2]) -> Option<Vec3> {
        self.normal_map.as_ref().map(|map| map.at(uv).map(|part| 2.0 * part - 1.0))
    }
}

pub(super) fn encode(linear: Vec3) -> Rgb<u8> {
    Rgb(linear.map(|part| (part.clamp(0.0, 1.0).sqrt() * 255.0).round() as u8).into())
}
