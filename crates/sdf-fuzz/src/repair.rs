//! Repair, of any small heap of triangles, as a part of a whole bake.

use std::sync::LazyLock;

use sdf_author::{Bake, Disk, Length, Mesh, PartKind, Pattern, Preset, Source};

const MAX_TRIANGLES: usize = 40;
const PRESETS: [&str; 3] = ["generic", "glass", "glass_window"];
const PATTERNS: [Pattern; 8] = {
    use Pattern::*;
    [Uniform, Precut, Slices, Bricks, Grain, Planks, Staves, Boards]
};

static BAKES: LazyLock<[Bake; 3]> =
    LazyLock::new(|| PRESETS.map(|name| Bake::new(Preset::named(name, &Disk).unwrap())));

/// In metres: a place on a coarse grid, so that corners and faces often coincide, and then a nudge off it.
fn coordinate(byte: u8) -> f32 {
    const NUDGES: [f32; 8] = [0.0, 0.0, 0.0, 1.0e-7, 1.0e-5, -1.0e-3, 0.03, 0.11];
    f32::from(byte % 8) * 0.25 + NUDGES[usize::from(byte / 8 % 8)]
}

/// Twelve triangles, in steps of the grid.
fn cuboid(low: u8, high: [u8; 3]) -> Vec<u8> {
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corner = |corner: u8| [0, 1, 2].map(|axis| if corner >> axis & 1 == 0 { low } else { high[axis] });
    faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).flat_map(corner).collect()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let (cube, tetrahedron) = (cuboid(0, [4; 3]), [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]);
    let heaps = [
        tetrahedron
            .into_iter()
            .flat_map(|corner| [1, 2, 3].map(|axis| 4 * u8::from(corner == axis)))
            .collect(),
        cube[..18].to_vec(),
        cube[18..].to_vec(),
        [cube.clone(), cuboid(1, [3; 3])].concat(),
        [cube.clone(), cuboid(2, [7, 3, 4])].concat(),
        cube,
    ];
    heaps.iter().flat_map(|heap| [0, 1, 6].map(|kind| [&[kind, 0, 0], &heap[..]].concat())).collect()
}

pub fn run(input: &[u8]) {
    let [kind, options, scale, corners @ ..] = input else { return };
    let mut mesh = Mesh::default();
    let scale = [1.0, 1.0, 1.0, 1.0e-2, 1.0e-5, 1.0e-20, 100.0, 5.0e4][usize::from(scale % 8)];
    let corners = corners.as_chunks::<3>().0.iter().take(3 * MAX_TRIANGLES);
    mesh.positions = corners.map(|corner| corner.map(|byte| coordinate(byte) * scale)).collect();
    mesh.triangles =
        (0..mesh.positions.len() as u32 / 3).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect();
    let Ok(source) = Source::from_mesh(mesh, Vec::new()) else { return };

    let mut bake = BAKES[usize::from(kind % 8).saturating_sub(5)].clone();
    bake.choices.pieces = u32::from(1 + kind % 8 % 3);
    bake.choices.pattern = PATTERNS[usize::from(options % 8)];
    match options / 8 {
        1 => drop(bake.choices.parts.insert("*".into(), PartKind::Solid)),
        2 => drop(bake.choices.parts.insert("*".into(), PartKind::Shell)),
        3 => bake.choices.hollow = Length::Metres(0.2 * scale),
        _ => {}
    }
    if let Ok(baked) = bake.run(&source, &Disk) {
        sdf_sim::Asset::from_bytes(&baked.asset.to_bytes()).unwrap();
    }
}
