//! The baked props that the benchmarks break.

use std::path::Path;

use sdf_author::{Bake, Baked, Disk, Preset, Source};
use sdf_sim::Vec3;

/// A fixture mesh in 32 pieces.
pub fn fixture(mesh: &str, preset: &str) -> Baked {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../fixtures/meshes/{mesh}.glb"));
    from_file(&path, preset)
}

/// Any mesh in 32 pieces.
pub fn from_file(path: &Path, preset: &str) -> Baked {
    in_32_pieces(preset, |bake| Source::read(path, &bake.choices, &Disk))
}

/// A solid cube of 1 m in 32 pieces.
pub fn block() -> Baked {
    in_32_pieces("generic", |_| Source::cuboid(Vec3::repeat(1.0)))
}

/// A solid cube of `size` metres and `density` kg/m³.
pub fn cube(size: f32, density: f32) -> Baked {
    let baked = Preset::named("generic", &Disk).map(Bake::new).and_then(|mut bake| {
        bake.choices.density = density;
        bake.run(&Source::cuboid(Vec3::repeat(size))?, &Disk)
    });
    baked.expect("a cube bakes")
}

fn in_32_pieces(preset: &str, source: impl FnOnce(&Bake) -> sdf_sim::Result<Source>) -> Baked {
    let baked = Preset::named(preset, &Disk).map(Bake::new).and_then(|mut bake| {
        bake.choices.pieces = 32;
        bake.run(&source(&bake)?, &Disk)
    });
    baked.expect("the fixtures bake")
}
