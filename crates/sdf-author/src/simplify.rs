//! Brings the meshes of an asset's pieces within a number of triangles. Their mass and collision stay as they are.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use optimesh::simplifier::{SIMPLIFY_ERROR_ABSOLUTE, SimplifyTarget, VertexData, simplify};
use sdf_core::{Result, Vec3};
use sdf_fracture::{Asset, AssetData, Field, Hull, Mesh, Piece, Point, Solid, area_vector, map_each};

use crate::parts::linked;

/// What every piece can be brought down to: a hull of eight corners.
pub(crate) const TRIANGLES_PER_PIECE: u32 = 12;
/// The search for the least error that will do starts from this share of the prop's diagonal, which nobody sees.
const FINEST: f32 = 1.0e-5;
/// It ends at these shares: while the seams of the UVs are kept, and once they may be crossed.
const COARSEST: [f32; 2] = [0.004, 0.1];
/// Each halves the range of the error's logarithm.
const SEARCH_STEPS: usize = 8;
/// A piece that has shrunk to less than this share of its volume no longer looks like itself.
const MIN_VOLUME: f64 = 0.4;

type Triangles = Vec<[u32; 3]>;

/// The asset with at most `budget` triangles in the pieces of both levels, which must allow [`TRIANGLES_PER_PIECE`] each.
pub(crate) fn within(asset: Asset, budget: u32, diagonal: f32, warnings: &mut Vec<String>) -> Result<Asset> {
    let count = |all: &[Triangles]| all.iter().map(Vec::len).sum::<usize>();
    if asset.all_pieces().map(|piece| piece.mesh.triangles.len()).sum::<usize>() <= budget as usize {
        return Ok(asset);
    }
    let pieces = Vec::from_iter(asset.all_pieces());
    // One error for all spends the triangles where they show.
    let searched = [true, false].into_iter().zip(COARSEST).find_map(|(keeps_seams, coarsest)| {
        let surfaces = map_each(&pieces, |piece| Surface::of(&piece.mesh, keeps_seams));
        let at = |share: f32| map_each(&surfaces, |surface| surface.simplified(share * diagonal));
        let mut best = Some(at(coarsest)).filter(|all| count(all) <= budget as usize)?;
        let (mut low, mut high) = (FINEST, coarsest);
        for _ in 0..SEARCH_STEPS {
            let middle = (low * high).sqrt();
            match at(middle) {
                all if count(&all) <= budget as usize => (best, high) = (all, middle),
                _ => low = middle,
            }
        }
        Some(best)
    });
    let simplified = searched.unwrap_or_else(|| {
        warnings.push(format!("to fit in {budget} triangles, pieces were made convex, which fills rings and hollows; raise `max_triangles`"));
        map_each(&pieces, |piece| hull_of(&piece.mesh, budget as usize / pieces.len()))
    });
    assert!(count(&simplified) <= budget as usize);
    let jobs = Vec::from_iter(pieces.iter().zip(&simplified));
    let mut meshes = map_each(&jobs, |(piece, triangles)| dressed(&piece.mesh, triangles)).into_iter();
    let mut data = AssetData::clone(&asset);
    for Piece { mesh, .. } in data.pieces.iter_mut().chain(&mut data.second_level) {
        *mesh = meshes.next().expect("there is one for each piece");
    }
    Asset::new(data)
}

/// A piece's mesh with its hard edges joined, since the simplifier never moves a vertex that is split several ways.
struct Surface<'a> {
    mesh: &'a Mesh,
    /// For each vertex here, one of the mesh's in its place.
    originals: Vec<u32>,
    positions: Vec<f32>,
    indices: Vec<u32>,
}

impl<'a> Surface<'a> {
    fn of(mesh: &'a Mesh, keeps_seams: bool) -> Self {
        let (mut originals, mut known) = (Vec::new(), BTreeMap::new());
        let mut indices = Vec::new();
        for (triangle, &slot) in mesh.triangles.iter().zip(&mesh.slots) {
            for &vertex in triangle {
                let look = keeps_seams.then(|| (slot, mesh.uvs[vertex as usize].map(f32::to_bits)));
                indices.push(*known.entry((mesh.place(vertex), look)).or_insert_with(|| {
                    originals.push(vertex);
                    originals.len() as u32 - 1
                }));
            }
        }
        let positions = originals.iter().flat_map(|&vertex| mesh.positions[vertex as usize]).collect();
        Self { mesh, originals, positions, indices }
    }

    /// Triangles of the mesh's own vertices, within `error` metres of it if that leaves it a body, and else nearer.
    fn simplified(&self, mut error: f32) -> Triangles {
        let vertices = VertexData {
            positions: &self.positions,
            count: self.originals.len(),
            stride: size_of::<[f32; 3]>(),
        };
        let (whole, mut kept) = (volume(self.mesh, &self.mesh.triangles), vec![0; self.indices.len()]);
        for _ in 0..SEARCH_STEPS {
            let target = SimplifyTarget {
                target_index_count: 3 * TRIANGLES_PER_PIECE as usize,
                target_error: error,
                options: SIMPLIFY_ERROR_ABSOLUTE,
            };
            let (count, _) = simplify(&mut kept, &self.indices, &vertices, &target);
            let triangles = kept[..count]
                .as_chunks()
                .0
                .iter()
                .map(|triangle| triangle.map(|at| self.originals[at as usize]));
            let triangles = Vec::from_iter(triangles);
            if volume(self.mesh, &triangles) > MIN_VOLUME * whole {
                return triangles;
            }
            error /= 3.0;
        }
        self.mesh.triangles.clone()
    }
}

fn point(mesh: &Mesh, vertex: u32) -> Point {
    Vec3::from(mesh.positions[vertex as usize]).cast()
}

fn volume(mesh: &Mesh, triangles: &[[u32; 3]]) -> f64 {
    let points = (0..mesh.positions.len() as u32).map(|vertex| point(mesh, vertex)).collect();
    Solid { points, triangles: triangles.to_vec(), origins: Vec::new() }.volume()
}

/// Up to `most` triangles round the vertices that stand out most.
fn hull_of(mesh: &Mesh, most: usize) -> Triangles {
    if mesh.triangles.len() <= most {
        return mesh.triangles.clone();
    }
    let points = Vec::from_iter((0..mesh.positions.len() as u32).map(|vertex| point(mesh, vertex)));
    // Euler's formula: a hull of triangles has twice as many as it has corners, less four.
    let Some(hull) = Hull::around(&points, (most / 2 + 2).min(64)) else {
        return mesh.triangles[..most].to_vec();
    };
    let nearest = |corner: &Vec3| {
        let distance = |&vertex: &u32| (points[vertex as usize] - corner.cast()).norm_squared();
        (0..points.len() as u32).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    };
    let corners = Vec::from_iter(hull.points().iter().map(nearest));
    hull.triangles()
        .iter()
        .take(most)
        .map(|triangle| triangle.map(|corner| corners[corner as usize]))
        .collect()
}

/// A mesh of these triangles, each with the material and the UVs of the part of the old one that it stands for.
fn dressed(old: &Mesh, triangles: &[[u32; 3]]) -> Mesh {
    let mut island_of = vec![0; old.triangles.len()];
    let islands = linked(old, &Vec::from_iter(0..old.triangles.len() as u32), |triangle, vertex| {
        (old.slots[triangle], old.uvs[vertex].map(f32::to_bits))
    });
    // By place, and then by island.
    let mut vertices_at: BTreeMap<[u32; 3], BTreeMap<usize, Vec<u32>>> = BTreeMap::new();
    for (island, members) in islands.iter().enumerate() {
        for &triangle in members {
            island_of[triangle as usize] = island;
            for vertex in old.triangles[triangle as usize] {
                vertices_at.entry(old.place(vertex)).or_default().entry(island).or_default().push(vertex);
            }
        }
    }
    let field = Field::new(old.faces());
    let (mut mesh, mut made) = (Mesh::default(), BTreeMap::new());
    for triangle in triangles {
        let corners = triangle.map(|vertex| point(old, vertex));
        let facing = area_vector(&corners).try_normalize(0.0).unwrap_or_default();
        let nearest =
            LazyCell::new(|| field.nearest(&(corners.iter().sum::<Point>() / 3.0), f64::MAX).unwrap_or(0));
        let islands_at = |vertex: u32| &vertices_at[&old.place(vertex)];
        // On a thin wall the nearest may be the other side, so an island that has all three corners goes first.
        let has_all = |island: &usize| triangle.iter().all(|&vertex| islands_at(vertex).contains_key(island));
        let agreement = |vertex: u32| Vec3::from(old.normals[vertex as usize]).cast().dot(&facing);
        let best_in = |island: usize, vertex: u32| {
            let here = islands_at(vertex).get(&island)?.iter().copied();
            here.max_by(|&a, &b| agreement(a).total_cmp(&agreement(b)))
        };
        let score = |island: &usize| {
            triangle.iter().filter_map(|&vertex| best_in(*island, vertex)).map(agreement).sum::<f64>()
        };
        let whole = islands_at(triangle[0])
            .keys()
            .copied()
            .filter(has_all)
            .max_by(|a, b| score(a).total_cmp(&score(b)));
        let island = whole.filter(|island| score(island) > 0.0).unwrap_or_else(|| island_of[*nearest]);
        let indices = triangle.map(|vertex| {
            // A corner beyond the island's edge takes the look of a vertex near it, and so no other part of the atlas.
            let look = best_in(island, vertex).unwrap_or_else(|| {
                let distance = |&other: &u32| (point(old, other) - point(old, vertex)).norm_squared();
                let near = old.triangles[*nearest]
                    .into_iter()
                    .chain(triangle.iter().filter_map(|&own| best_in(island, own)));
                near.min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("a triangle has corners")
            });
            *made.entry((look, old.place(vertex))).or_insert_with(|| {
                let mut copy = old.vertex(look);
                copy.position = old.positions[vertex as usize];
                mesh.push(copy)
            })
        });
        mesh.push_triangle(indices, old.slots[islands[island][0] as usize]);
    }
    mesh.sort_by_slot();
    mesh
}
