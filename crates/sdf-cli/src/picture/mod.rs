//! Pictures of runs and bakes, drawn without a GPU.

mod cutaway;
mod loads;
mod raster;
mod render;
mod sheet;
mod strip;

use image::RgbImage;
use rayon::prelude::*;
use sdf_author::Baked;
use sdf_core::{Pose, Vec3};

pub use loads::loads;
pub use strip::strip;

use render::{Look, Shot, Thing};

const EXPLODED_SIZE: [u32; 2] = [520, 520];
/// How much farther from the middle each piece is drawn.
const EXPLOSION: f32 = 0.9;

/// One row: the prop whole, then exploded from two sides.
pub fn exploded(baked: &Baked, name: &str) -> RgbImage {
    let (asset, looks) = (&baked.asset, Look::all(&baked.materials));
    let thing = |mesh, position: Vec3| Thing {
        mesh,
        looks: &looks,
        pose: Pose::from(position),
        scale: Vec3::repeat(1.0),
        tiled: false,
    };
    let middle = asset.intact.bounds().map_or_else(Vec3::zeros, |bounds| bounds.centre());
    let whole = [thing(&asset.intact, Vec3::zeros())];
    let apart =
        Vec::from_iter(asset.pieces.iter().map(|piece| {
            thing(&piece.mesh, piece.mass.centre() + (piece.mass.centre() - middle) * EXPLOSION)
        }));
    let views: [(&[Thing], _, _); 3] = [
        (&whole, Vec3::new(0.55, 0.45, 1.0), name.to_owned()),
        (&apart, Vec3::new(0.55, 0.45, 1.0), format!("{} pieces", asset.pieces.len())),
        (&apart, Vec3::new(-1.0, 0.9, -0.35), "from behind".to_owned()),
    ];
    let frames = views.into_par_iter().map(|(things, from, caption)| {
        let subject = Vec::from_iter(things.iter().flat_map(Thing::corners));
        (Shot::framing(&subject, from, EXPLODED_SIZE).render(things), caption)
    });
    sheet::grid(&frames.collect::<Vec<_>>(), 3)
}

/// The rows one above another, as a PNG file.
pub fn stacked(rows: &[RgbImage]) -> Vec<u8> {
    let [width, height] = rows.first().map_or([1, 1], |row| [row.width(), row.height()]);
    let mut image = RgbImage::new(width, height * rows.len().max(1) as u32);
    for (index, row) in (0..).zip(rows) {
        image::imageops::replace(&mut image, row, 0, index * i64::from(height));
    }
    sheet::png(&image)
}
