//! A whole bake into 32 pieces, against manifold-rust only uniting the same mesh and cutting it into as many.
//!
//! `SDF_BENCH_MESHES` may name another folder of meshes. Run it with `RAYON_NUM_THREADS=1`: the peer has one thread.

use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{self, BooleanEngine, MeshGL64, OpType, WindingRule};
use sdf_author::{Bake, Disk, Preset, Result, Source};
use sdf_benches::cutting::{cell_solids, cells, mesh_files, sites, welded};

const PIECES: u32 = 32;
const MAX_TRIANGLES: usize = 5000;

fn unite_and_cut(prop: &MeshGL64, cells: &[Manifold]) -> Vec<Manifold> {
    let mut whole = Manifold::from_mesh_gl64_robust(prop);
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
    let mut bake = Bake::new(Preset::named("generic", &Disk)?);
    bake.choices.pieces = PIECES;
    for path in mesh_files() {
        let Ok(source) = Source::read(&path, &bake.choices, &Disk) else { continue };
        let prop = welded(source.mesh(), false);
        // The peer refuses open meshes.
        if prop.num_tri() > MAX_TRIANGLES
            || Manifold::from_mesh_gl64_robust(&prop).status() != types::Error::NoError
        {
            continue;
        }
        let cells = cell_solids(&cells(&sites(&bake.run(&source, &Disk)?.asset)), source.mesh());
        let mut group =
            criterion.benchmark_group(format!("bake_{}", path.file_stem().unwrap_or_default().display()));
        group.sampling_mode(SamplingMode::Flat);
        group.bench_function("sdf", |bench| bench.iter(|| bake.run(&source, &Disk)));
        group.bench_function("manifold", |bench| bench.iter(|| unite_and_cut(&prop, &cells)));
    }
    criterion.final_summary();
    Ok(())
}
