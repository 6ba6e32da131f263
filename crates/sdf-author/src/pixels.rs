//! Decodes the images that artists use, and encodes PNG, with the same result on every platform.

use std::io::Cursor;
use std::sync::Arc;

use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageFormat, ImageReader, Limits, RgbaImage};
use sdf_core::Vec3;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

/// In pixels. A square of this side takes 256 MiB.
const MAX_SIDE: u32 = 8192;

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

/// `None` if the image is damaged, too large, or of a kind that is not read.
pub(crate) fn decode(bytes: &[u8]) -> Option<RgbaImage> {
    let image = match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) => decode_jpeg(bytes)?,
        #[cfg(feature = "ktx2")]
        _ if bytes.starts_with(b"\xABKTX") => decode_ktx2(bytes)?,
        format => {
            // TGA alone has no mark at its start, and some begin as a cursor's file does.
            let format = format.ok().filter(ImageFormat::reading_enabled).unwrap_or(ImageFormat::Tga);
            let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
            let mut limits = Limits::default();
            (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
            reader.limits(limits);
            reader.decode().ok()?.into_rgba8()
        }
    };
    (!image.is_empty()).then_some(image)
}

/// Without the decoder's routines for particular processors, which need not round alike.
fn decode_jpeg(bytes: &[u8]) -> Option<RgbaImage> {
    let options = DecoderOptions::new_safe()
        .set_strict_mode(false)
        .set_max_width(MAX_SIDE as usize)
        .set_max_height(MAX_SIDE as usize)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    let pixels = decoder.decode().ok()?;
    let (width, height) = decoder.dimensions()?;
    Some(
        DynamicImage::ImageRgb8(image::RgbImage::from_raw(width as u32, height as u32, pixels)?).into_rgba8(),
    )
}

#[cfg(feature = "ktx2")]
fn decode_ktx2(bytes: &[u8]) -> Option<RgbaImage> {
    let texture = basisu::Transcoder::new(bytes).ok()?;
    let (width, height) =
        Some(texture.base_dimensions()).filter(|(width, height)| *width.max(height) <= MAX_SIDE)?;
    RgbaImage::from_raw(
        width,
        height,
        texture.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE).ok()?,
    )
}

/// As PNG, with alpha only if it has any.
pub(crate) fn encode(image: &RgbaImage) -> Image {
    let mut image = DynamicImage::ImageRgba8(image.clone());
    if image.as_bytes().iter().skip(3).step_by(4).all(|&alpha| alpha == u8::MAX) {
        image = image.into_rgb8().into();
    }
    let mut bytes = Vec::new();
    image.write_with_encoder(PngEncoder::new(&mut bytes)).expect("memory can always be written");
    Image::as_it_is(bytes.into()).expect("it is a PNG")
}

/// From sRGB with a linear alpha, all from 0 to 1.
pub(crate) fn linear_colour([red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
    let linear =
        |srgb: f32| if srgb <= 0.04045 { srgb / 12.92 } else { libm::powf((srgb + 0.055) / 1.055, 2.4) };
    [linear(red), linear(green), linear(blue), alpha]
}

/// From linear RGB.
pub(crate) fn srgb_colour(linear: Vec3) -> Vec3 {
    linear.map(
        |part| if part <= 0.003_130_8 { 12.92 * part } else { 1.055 * libm::powf(part, 1.0 / 2.4) - 0.055 },
    )
}
