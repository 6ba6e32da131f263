//! Triangles for what has no mesh: the shapes of the level and the host's bodies, and cracks.

use std::f32::consts::{PI, TAU};

use sdf_author::Source;
use sdf_sim::{Hull, Pane, ShapeDef, Vec3};

/// Facets round a ball or capsule, and from its pole to its equator.
const AROUND: u32 = 24;
const UP: u32 = 6;
/// In metres: wider than life, so that it shows in a small picture.
const CRACK_WIDTH: f32 = 0.004;

pub type Outline = (Vec<[f32; 3]>, Vec<[u32; 3]>);

pub fn outline(shape: &ShapeDef) -> Outline {
    match shape {
        ShapeDef::Box(size) => {
            let unit = Source::cuboid([1.0; 3].into()).unwrap_or_default();
            (
                unit.mesh()
                    .positions
                    .iter()
                    .map(|corner| [0, 1, 2].map(|axis| corner[axis] * size[axis]))
                    .collect(),
                unit.mesh().triangles.clone(),
            )
        }
        ShapeDef::Ball(radius) => capsule(*radius, 0.0),
        ShapeDef::Capsule { radius, height } => capsule(*radius, height / 2.0 - radius),
        ShapeDef::Hull(points) => {
            let hull = Hull::around(&Vec::from_iter(points.iter().map(|point| point.cast())), 64);
            hull.map(|hull| {
                (hull.points().iter().map(|&point| point.into()).collect(), hull.triangles().to_vec())
            })
            .unwrap_or_default()
        }
        ShapeDef::Mesh { points, triangles } => {
            (points.iter().map(|&point| point.into()).collect(), triangles.clone())
        }
        ShapeDef::Heightfield { .. } => shape.as_mesh().map(|mesh| outline(&mesh)).unwrap_or_default(),
        _ => Outline::default(),
    }
}

fn capsule(radius: f32, half_shaft: f32) -> Outline {
    let rings = (0..=UP).map(|ring| (ring, -half_shaft)).chain((UP..=2 * UP).map(|ring| (ring, half_shaft)));
    let points = rings.flat_map(|(ring, lift)| {
        let (out, down) = libm::sincosf(PI * ring as f32 / (2 * UP) as f32);
        (0..AROUND).map(move |step| {
            let (sine, cosine) = libm::sincosf(TAU * step as f32 / AROUND as f32);
            [radius * out * sine, lift - radius * down, radius * out * cosine]
        })
    });
    let triangles = (0..(2 * UP + 1) * AROUND).flat_map(|corner| {
        let next = corner - corner % AROUND + (corner + 1) % AROUND;
        [[corner, next, next + AROUND], [corner, next + AROUND, corner + AROUND]]
    });
    (points.collect(), triangles.collect())
}

/// A strip along each crack, on both faces of the pane.
pub fn crack_ribbons(pane: &Pane, lines: &[[Vec3; 2]]) -> Outline {
    let (mut points, mut triangles) = Outline::default();
    for ([from, to], side) in lines.iter().flat_map(|line| [(line, 1.0), (line, -1.0)]) {
        let out = pane.normal() * side;
        let Some(across) = out.cross(&(to - from)).try_normalize(0.0) else { continue };
        let (lift, across, first) =
            (out * 0.55 * pane.thickness(), across * CRACK_WIDTH / 2.0, points.len() as u32);
        points.extend(
            [from - across, to - across, to + across, from + across]
                .map(|corner| <[f32; 3]>::from(corner + lift)),
        );
        triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    }
    (points, triangles)
}
