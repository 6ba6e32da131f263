//! A whole bake into 32 pieces, against manifold-rust only uniting the same mesh and cutting it into as many.
//!
//! `SDF_BENCH_MESHES` may name another folder of meshes. Run it with `RAYON_NUM_THREADS=1`: the peer has one thread.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{self, BooleanEngine, MeshGL64, OpType, WindingRule};
use sdf_author::{Asset, Bake, Disk, Mesh, Preset, Result, Source};
use sdf_fracture::{HalfSpace, Point, Solid};

const PIECES: u32 = 32;
const MAX_TRIANGLES: usize = 5000;

fn welded(mesh: &Mesh) -> Solid {
    let (mut solid, mut known) = (Solid::default(), BTreeMap::new());
    for corners in mesh.faces() {
        let triangle = corners.map(|corner| {
            *known.entry(<[u64; 3]>::from(corner.map(|at| (at + 0.0).to_bits()))).or_insert_with(|| {
                solid.points.push(corner);
                solid.points.len() as u32 - 1
            })
        });
        solid.triangles.push(triangle);
    }
    solid
}

fn manifold(solid: &Solid) -> Manifold {
    Manifold::from_mesh_gl64_robust(&MeshGL64 {
        num_prop: 3,
        vert_properties: solid.points.iter().flatten().copied().collect(),
        tri_verts: solid.triangles.as_flattened().iter().map(|&corner| corner.into()).collect(),
        ..MeshGL64::default()
    })
}

/// Voronoi cells round our pieces' centres. The peer gets them, and the welding, for nothing.
fn cells(asset: &Asset, prop: &Solid) -> Vec<Manifold> {
    let room = Solid::cuboid(&prop.extent().grown(0.1 * prop.extent().diagonal()));
    let sites: Vec<Point> = asset.pieces.iter().map(|piece| piece.mass.centre().cast()).collect();
    let cell =
        |site: &Point| {
            let others = sites.iter().filter(|other| *other != site);
            manifold(&room.clipped(&Vec::from_iter(
                others.map(|other| HalfSpace::new(other - site, (site + other) / 2.0)),
            )))
        };
    sites.iter().map(cell).collect()
}

fn unite_and_cut(prop: &Solid, cells: &[Manifold]) -> Vec<Manifold> {
    let mut whole = manifold(prop);
    if whole.as_impl().is_soup || whole.has_self_intersections() {
        whole = whole.rebuild_solid(WindingRule::Positive);
    }
    cells.iter().map(|cell| whole.boolean_with_engine(cell, OpType::Intersect, BooleanEngine::Auto)).collect()
}

fn main() -> Result<()> {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(800))
        .sample_size(10)
        .configure_from_args();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/meshes");
    let folder = std::env::var_os("SDF_BENCH_MESHES").map_or(fixtures, PathBuf::from);
    let mut paths = Vec::from_iter(
        folder.read_dir().expect("the folder of meshes exists").flatten().map(|entry| entry.path()),
    );
    paths.sort();
    let mut bake = Bake::new(Preset::named("generic", &Disk)?);
    bake.choices.pieces = PIECES;
    for path in paths {
        let Ok(source) = Source::read(&path, &bake.choices, &Disk) else { continue };
        let prop = welded(source.mesh());
        // The peer refuses open meshes.
        if prop.triangles.len() > MAX_TRIANGLES || manifold(&prop).status() != types::Error::NoError {
            continue;
        }
        let cells = cells(&bake.run(&source, &Disk)?.asset, &prop);
        let mut group =
            criterion.benchmark_group(format!("bake_{}", path.file_stem().unwrap_or_default().display()));
        group.sampling_mode(SamplingMode::Flat);
        group.bench_function("sdf", |bench| bench.iter(|| bake.run(&source, &Disk)));
        group.bench_function("manifold", |bench| bench.iter(|| unite_and_cut(&prop, &cells)));
    }
    criterion.final_summary();
    Ok(())
}
