//! The same Voronoi cells for every cutter, and manifold-rust's side of the work.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use manifold_rust::manifold::Manifold;
use manifold_rust::types::MeshGL64;
use sdf_author::{Asset, Mesh};
use sdf_fracture::{HalfSpace, Point, Solid};

/// The files in the folder that `SDF_BENCH_MESHES` names, or else the fixtures.
pub fn mesh_files() -> Vec<PathBuf> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/meshes");
    let folder = std::env::var_os("SDF_BENCH_MESHES").map_or(fixtures, PathBuf::from);
    let entries = folder.read_dir().expect("the folder of meshes exists");
    let mut paths = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
    paths.sort();
    paths
}

/// The centres of an asset's pieces.
pub fn sites(asset: &Asset) -> Vec<Point> {
    asset.pieces.iter().map(|piece| piece.mass.centre().cast()).collect()
}

/// Each site's cell, with its nearest wall first.
pub fn cells(sites: &[Point]) -> Vec<Vec<HalfSpace>> {
    let cell = |site: &Point| {
        let mut others = Vec::from_iter(sites.iter().filter(|other| *other != site));
        others.sort_by(|a, b| (*a - site).norm_squared().total_cmp(&(*b - site).norm_squared()));
        others.into_iter().map(|other| HalfSpace::new(other - site, (site + other) / 2.0)).collect()
    };
    sites.iter().map(cell).collect()
}

/// The cells as solids round a mesh. The peer gets them, and the welding, for nothing.
pub fn cell_solids(cells: &[Vec<HalfSpace>], mesh: &Mesh) -> Vec<Manifold> {
    let extent = sdf_fracture::Extent::of(&Vec::from_iter(mesh.faces().flatten()));
    let room = Solid::cuboid(&extent.grown(0.1 * extent.diagonal()));
    let solid = |cell: &Vec<HalfSpace>| {
        let cell = room.clipped(cell);
        Manifold::from_mesh_gl64_robust(&MeshGL64 {
            num_prop: 3,
            vert_properties: cell.points.iter().flatten().copied().collect(),
            tri_verts: cell.triangles.as_flattened().iter().map(|&corner| corner.into()).collect(),
            ..MeshGL64::default()
        })
    };
    cells.iter().map(solid).collect()
}

/// A mesh as manifold-rust takes it, welded by position; with its normals and UVs if `attributes` is set.
pub fn welded(mesh: &Mesh, attributes: bool) -> MeshGL64 {
    let mut welded = MeshGL64 { num_prop: if attributes { 8 } else { 3 }, ..MeshGL64::default() };
    let mut known = BTreeMap::new();
    for (vertex, position) in mesh.positions.iter().enumerate() {
        let all = position.iter().chain(&mesh.normals[vertex]).chain(&mesh.uvs[vertex]);
        welded.vert_properties.extend(all.take(welded.num_prop as usize).map(|&value| f64::from(value)));
        let first = *known.entry(position.map(|at| (at + 0.0).to_bits())).or_insert(vertex);
        if first != vertex {
            welded.merge_from_vert.push(vertex as u64);
            welded.merge_to_vert.push(first as u64);
        }
    }
    welded.tri_verts = mesh.triangles.as_flattened().iter().map(|&corner| corner.into()).collect();
    welded
}
