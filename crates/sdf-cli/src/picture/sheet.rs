//! Lays frames out in a grid, with captions.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1::FONT_9X15};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};
use image::{Rgb, RgbImage};
use sdf_core::Vec3;

use super::look::encode;
use crate::outputs::PICTURE_MARK;

const GAP: u32 = 4;
const CAPTION_HEIGHT: u32 = 24;
const PAPER: Rgb<u8> = Rgb([28, 30, 34]);
const INK: Rgb<u8> = Rgb([235, 235, 230]);

/// The frames must all be one size.
pub(super) fn grid(frames: &[(RgbImage, String)], columns: u32) -> RgbImage {
    let [width, height] = frames.first().map_or([0, 0], |(frame, _)| [frame.width(), frame.height()]);
    let (across, down) = (width + GAP, height + CAPTION_HEIGHT);
    let columns = columns.min(frames.len() as u32).max(1);
    let mut page = Page(RgbImage::from_pixel(
        columns * across + GAP,
        (frames.len() as u32).div_ceil(columns) * down + GAP,
        PAPER,
    ));
    for (index, (frame, caption)) in (0..).zip(frames) {
        let (left, top) = (GAP + index % columns * across, index / columns * down);
        image::imageops::replace(&mut page.0, frame, left.into(), (top + CAPTION_HEIGHT).into());
        let fits = (width / FONT_9X15.character_size.width) as usize - 1;
        let caption = String::from_iter(caption.chars().filter(|letter| !letter.is_control()).take(fits));
        let style = MonoTextStyle::new(&FONT_9X15, BinaryColor::On);
        let Ok(_) =
            Text::with_baseline(&caption, Point::new(left as i32 + 4, top as i32 + 6), style, Baseline::Top)
                .draw(&mut page);
    }
    page.0
}

/// Writes on a dark plate whose top left is at this pixel, after a square of this linear colour if there is one.
pub(super) fn draw_label(image: &mut RgbImage, [left, top]: [u32; 2], text: &str, swatch: Option<Vec3>) {
    let Size { width: letter, height } = FONT_9X15.character_size;
    let indent = if swatch.is_some() { height } else { 0 };
    fill(image, [left, top], [indent + letter * text.chars().count() as u32 + 4, height], PAPER);
    fill(image, [left, top], [indent, height], encode(swatch.unwrap_or_default()));
    let mut page = Page(std::mem::take(image));
    let place = Point::new((left + indent + 2) as i32, top as i32);
    let Ok(_) =
        Text::with_baseline(text, place, MonoTextStyle::new(&FONT_9X15, BinaryColor::On), Baseline::Top)
            .draw(&mut page);
    *image = page.0;
}

/// A bar of a round length, in the bottom left corner.
pub(super) fn draw_scale(image: &mut RgbImage, pixels_per_metre: f64) {
    let millimetres = (0..8).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
    let length = |millimetres: u32| (f64::from(millimetres) / 1000.0 * pixels_per_metre) as u32;
    let longest = millimetres.take_while(|&round| length(round) <= image.width() / 2).last().unwrap_or(1);
    let top = image.height() - 30;
    fill(image, [8, top + 18], [length(longest), 4], PAPER);
    draw_label(image, [8, top], &format!("{} m", f64::from(longest) / 1000.0), None);
}

fn fill(image: &mut RgbImage, [left, top]: [u32; 2], [width, height]: [u32; 2], colour: Rgb<u8>) {
    image::imageops::replace(
        image,
        &RgbImage::from_pixel(width.min(image.width()), height, colour),
        left.into(),
        top.into(),
    );
}

/// It names SDF as its maker, which is what lets a later picture replace it.
pub(super) fn png(image: &RgbImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgb);
    let [keyword, text] = PICTURE_MARK.map(String::from);
    let marked = encoder.add_text_chunk(keyword, text);
    marked
        .and_then(|()| encoder.write_header()?.write_image_data(image))
        .expect("memory can always be written");
    bytes
}

struct Page(RgbImage);

impl OriginDimensions for Page {
    fn size(&self) -> Size {
        self.0.dimensions().into()
    }
}

impl DrawTarget for Page {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for Pixel(point, _) in pixels {
            if let Some(pixel) = self.0.get_pixel_mut_checked(point.x as u32, point.y as u32) {
                *pixel = INK;
            }
        }
        Ok(())
    }
}
