//! The picture of one bake: the prop, its pieces, its regions, its collision and a close-up.

use image::RgbImage;
use rayon::prelude::*;
use sdf_author::{Baked, Mesh, Source};
use sdf_core::{Bounds, Pose, Vec3};
use sdf_sim::{Collision, Hull, Piece};

use super::look::Look;
use super::render::{Shot, Thing};
use super::sheet;

const SIZE: [u32; 2] = [520, 520];
/// How much farther from the middle each piece is drawn.
const EXPLOSION: f32 = 0.9;
const FRONT: Vec3 = Vec3::new(0.55, 0.45, 1.0);
const BEHIND: Vec3 = Vec3::new(-1.0, 0.9, -0.35);
/// Told apart easily, in linear RGB.
const PALETTE: [[f32; 3]; 8] = [
    [0.75, 0.55, 0.25],
    [0.1, 0.35, 0.85],
    [0.85, 0.12, 0.1],
    [0.15, 0.6, 0.15],
    [0.55, 0.2, 0.7],
    [0.1, 0.65, 0.65],
    [0.9, 0.35, 0.55],
    [0.35, 0.35, 0.35],
];
/// The close-up shows so many pieces, in two rows.
const CLOSE_UP: usize = 6;

fn thing<'a>(mesh: &'a Mesh, looks: &'a [Look], position: Vec3) -> Thing<'a> {
    Thing { mesh, looks, pose: Pose::from(position), scale: Vec3::repeat(1.0), tiled: false }
}

fn shot_of(things: &[Thing], from: Vec3) -> Shot {
    Shot::framing(&Vec::from_iter(things.iter().flat_map(Thing::corners)), from, SIZE)
}

/// Two rows of three frames.
pub fn baked(baked: &Baked, name: &str) -> RgbImage {
    let looks = Look::all(&baked.materials);
    let frames: [&(dyn Fn() -> (RgbImage, String) + Sync); 6] = [
        &|| whole(baked, &looks, name),
        &|| (exploded(baked, &looks, FRONT), format!("{} pieces", baked.asset.pieces.len())),
        &|| (exploded(baked, &looks, BEHIND), "from behind".into()),
        &|| regions(baked),
        &|| collision(baked),
        &|| (close_up(baked, &looks), "close-up".into()),
    ];
    sheet::grid(&frames.into_par_iter().map(|frame| frame()).collect::<Vec<_>>(), 3)
}

fn whole(baked: &Baked, looks: &[Look], name: &str) -> (RgbImage, String) {
    let things = [thing(&baked.asset.intact, looks, Vec3::zeros())];
    let shot = shot_of(&things, FRONT);
    let mut image = shot.render(&things);
    sheet::draw_scale(&mut image, shot.pixels_per_metre());
    (image, name.into())
}

fn exploded(baked: &Baked, looks: &[Look], from: Vec3) -> RgbImage {
    let middle = baked.asset.intact.bounds().map_or_else(Vec3::zeros, |bounds| bounds.centre());
    let place = |piece: &Piece| piece.mass.centre() + (piece.mass.centre() - middle) * EXPLOSION;
    let things =
        Vec::from_iter(baked.asset.pieces.iter().map(|piece| thing(&piece.mesh, looks, place(piece))));
    shot_of(&things, from).render(&things)
}

fn palette(count: usize) -> Vec<Look> {
    PALETTE.iter().cycle().take(count).flat_map(|&colour| Look::plain(colour.into(), 1)).collect()
}

/// Each region in a colour of its own, with its number on it and in a key that says what it was taken for.
fn regions(baked: &Baked) -> (RgbImage, String) {
    let (mut mesh, looks) = (baked.asset.intact.clone(), palette(baked.regions.len()));
    mesh.slots.clone_from(&baked.region_of);
    mesh.colours.clear();
    let things = [thing(&mesh, &looks, Vec3::zeros())];
    let shot = shot_of(&things, FRONT);
    let mut image = shot.render(&things);
    for (slot, pixel) in shot.label_places(&things[0]) {
        sheet::draw_label(&mut image, pixel, &(slot + 1).to_string(), None);
    }
    for (index, (region, colour)) in (0..).zip(baked.regions.iter().zip(PALETTE.iter().cycle())) {
        let rule =
            baked.parts.iter().find(|part| part.names.contains(&region.name)).map_or("", |part| &part.rule);
        sheet::draw_label(
            &mut image,
            [2, 2 + 17 * index],
            format!("{} {rule}", region.name).trim_end(),
            Some((*colour).into()),
        );
    }
    (image, "regions".into())
}

fn collision(baked: &Baked) -> (RgbImage, String) {
    let hulls = if let Collision::Hulls(hulls) = &baked.asset.collision { &hulls[..] } else { &[] };
    let shaded = |hull: &Hull| {
        let mut mesh = Mesh::default();
        mesh.positions = hull.points().iter().map(|&point| point.into()).collect();
        mesh.triangles = hull.triangles().to_vec();
        Source::from_mesh(mesh, Vec::new()).ok()
    };
    let (sources, looks) = (Vec::from_iter(hulls.iter().filter_map(shaded)), palette(hulls.len()));
    let plain = Look::plain(PALETTE[3].into(), baked.materials.len());
    let mut things = Vec::from_iter(
        sources.iter().zip(looks.chunks(1)).map(|(source, look)| thing(source.mesh(), look, Vec3::zeros())),
    );
    let caption = if things.is_empty() {
        things.push(thing(&baked.asset.intact, &plain, Vec3::zeros()));
        "collides as its triangles".into()
    } else {
        format!("collides as {}", crate::console::counted(hulls.len(), "hull"))
    };
    (shot_of(&things, FRONT).render(&things), caption)
}

/// Pieces with much broken face, each filling its own place and turned to show that.
fn close_up(baked: &Baked, looks: &[Look]) -> RgbImage {
    let last_skin = baked.asset.intact.slots.iter().max().copied().unwrap_or(0);
    let inner_facings = |piece: &'_ Piece| {
        let inner = piece.mesh.faces().zip(&piece.mesh.slots).filter(|(_, slot)| **slot > last_skin);
        Vec::from_iter(inner.map(|([a, b, c], _)| (b - a).cross(&(c - a)).cast::<f32>()))
    };
    let area = |piece: &Piece| inner_facings(piece).iter().map(Vec3::norm).sum::<f32>();
    let mut pieces = Vec::from_iter(baked.asset.pieces.iter().map(|piece| (area(piece), piece)));
    pieces.sort_by(|a, b| b.0.total_cmp(&a.0));
    let shown = pieces.iter().step_by((pieces.len() / (CLOSE_UP + 2)).max(1)).take(CLOSE_UP);
    let things = Vec::from_iter((0_u8..).zip(shown).map(|(index, (_, piece))| {
        let bounds = piece.mesh.bounds().unwrap_or(Bounds { min: Vec3::zeros(), max: Vec3::repeat(1.0) });
        let scale = 1.25 / bounds.size().norm();
        // A piece's broken faces look, on the whole, away from its skin. Seen from half beside, both show.
        let inwards = inner_facings(piece).iter().sum::<Vec3>().try_normalize(0.0).unwrap_or_else(Vec3::z);
        let rotation =
            sdf_core::Rotation::rotation_between(&inwards, &Vec3::new(0.6, 0.45, 0.65)).unwrap_or_default();
        let place = Vec3::new(f32::from(index % 3) * 0.9, -f32::from(index / 3) * 1.2, 0.0)
            - rotation * bounds.centre() * scale;
        Thing {
            pose: Pose::from_parts(place.into(), rotation),
            scale: Vec3::repeat(scale),
            ..thing(&piece.mesh, looks, place)
        }
    }));
    Shot::framing(&[Vec3::new(-0.4, 0.6, 0.0), Vec3::new(2.2, -1.8, 0.0)], Vec3::new(0.0, 0.1, 1.0), SIZE)
        .render(&things)
}
