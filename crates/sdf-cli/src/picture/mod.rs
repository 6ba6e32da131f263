//! Pictures of runs and bakes, drawn without a GPU.

mod baked;
mod cutaway;
mod loads;
mod look;
mod raster;
mod render;
mod sheet;
mod strip;

use image::RgbImage;

pub use baked::baked;
pub use loads::loads;
pub use strip::strip;

/// The rows one above another, as a PNG file.
pub fn stacked(rows: &[RgbImage]) -> Vec<u8> {
    let [width, height] = rows.first().map_or([1, 1], |row| [row.width(), row.height()]);
    let mut image = RgbImage::new(width, height * rows.len().max(1) as u32);
    for (index, row) in (0..).zip(rows) {
        image::imageops::replace(&mut image, row, 0, index * i64::from(height));
    }
    sheet::png(&image)
}
