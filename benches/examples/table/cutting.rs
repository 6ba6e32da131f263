//! The rows about cutting: each clean mesh of over 3,000 triangles in `SDF_BENCH_MESHES`, in the same 32 cells.

use std::io::Write;
use std::process::{Command, Stdio};

use manifold_rust::manifold::Manifold;
use manifold_rust::types::{BooleanEngine, Error, OpType};
use sdf_author::{Bake, Disk, Mesh, Preset, Source};
use sdf_benches::cutting::{cell_solids, cells, mesh_files, sites, welded};
use sdf_benches::work::timed;
use sdf_fracture::{Point, cut_meshes};

use crate::report::Sense::Faster;
use crate::report::{rounds, row};
use crate::threads::on_threads;

const MIN_TRIANGLES: usize = 3000;

/// The CPU seconds of each round in three-pinata.
fn pinata(mesh: &Mesh, sites: &[Point], rounds: usize) -> Vec<f64> {
    let job = serde_json::json!({ "mesh": mesh, "sites": sites, "rounds": rounds });
    let mut node = Command::new("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/peers/cut.mjs"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let output = node.spawn().and_then(|mut child| {
        child.stdin.take().map(|mut input| input.write_all(job.to_string().as_bytes())).transpose()?;
        child.wait_with_output()
    });
    serde_json::from_slice(&output.expect("Node.js runs").stdout)
        .expect("`npm ci` has been run in benches/peers")
}

pub fn cutting() {
    let mut bake = Bake::new(Preset::named("generic", &Disk).expect("it is built in"));
    (bake.choices.pieces, bake.choices.runtime_cutting) = (32, true);
    let mut found = false;
    for path in mesh_files() {
        let Ok(source) = Source::read(&path, &bake.choices, &Disk) else { continue };
        let (mesh, name) = (source.mesh(), path.file_stem().unwrap_or_default().display());
        let whole = Manifold::from_mesh_gl64(&welded(mesh, true));
        if mesh.triangles.len() <= MIN_TRIANGLES
            || whole.status() != Error::NoError
            || whole.has_self_intersections()
        {
            continue;
        }
        found = true;
        let asset = bake.run(&source, &Disk).expect("a clean mesh bakes").asset;
        let (solid, sites) = (asset.solid.as_ref().expect("it was asked for"), sites(&asset));
        let tools = cell_solids(&cells(&sites), mesh);
        let ours = || cut_meshes(solid, mesh, &cells(&sites)).expect("flat cuts never fail");
        let cut =
            |tool| whole.boolean_with_engine(tool, OpType::Intersect, BooleanEngine::Auto).get_mesh_gl(-1);
        let theirs = || Vec::from_iter(tools.iter().map(cut));
        let times = on_threads(1, || rounds(|| [timed(ours), timed(theirs)]));
        let triangles = ours().iter().map(|piece| piece.triangles.len()).sum::<usize>() as f64
            / theirs().iter().map(|piece| piece.num_tri()).sum::<usize>() as f64;
        let work =
            format!("Cutting {name}, {} triangles, into {triangles:.2}× the peer's", mesh.triangles.len());
        row(&work, "manifold-rust", Faster, &times);
        let against =
            times.iter().zip(pinata(mesh, &sites, times.len())).map(|([ours, _], theirs)| [*ours, theirs]);
        row("↳ the same", "three-pinata", Faster, &Vec::from_iter(against));
    }
    if !found {
        eprintln!(
            "To time cutting, set SDF_BENCH_MESHES to a folder with clean meshes of over {MIN_TRIANGLES} triangles."
        );
    }
}
