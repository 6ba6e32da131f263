//! Traces a surface through a field, with as few triangles as stay close to it.

use optimesh::simplifier::{SIMPLIFY_ERROR_ABSOLUTE, SimplifyTarget, VertexData, simplify};
use sdf_fracture::{Extent, Origin, Point, Solid};

/// The solid where `depth` is positive, sampled every `spacing` metres and then moved by up to `error`.
pub(crate) fn trace(
    depth: impl Fn(&Point) -> f64 + Sync,
    extent: &Extent,
    spacing: f64,
    error: f64,
) -> Option<Solid> {
    let traced = Solid::level_set(depth, extent, spacing)?;
    simplified(&traced, error).or_else(|| traced.untangled()).filter(|solid| solid.volume() > 0.0)
}

fn simplified(solid: &Solid, error: f64) -> Option<Solid> {
    let centre = solid.extent().centre();
    let positions =
        Vec::from_iter(solid.points.iter().flat_map(|point| <[f32; 3]>::from((point - centre).cast())));
    let indices = solid.triangles.as_flattened();
    let mut kept = vec![0; indices.len()];
    let vertices =
        VertexData { positions: &positions, count: solid.points.len(), stride: size_of::<[f32; 3]>() };
    let target = SimplifyTarget {
        target_index_count: 36,
        target_error: error as f32,
        options: SIMPLIFY_ERROR_ABSOLUTE,
    };
    let (count, _) = simplify(&mut kept, indices, &vertices, &target);
    let triangles = kept[..count].as_chunks().0.to_vec();
    let coarse =
        Solid { points: solid.points.clone(), origins: vec![Origin::Fill; triangles.len()], triangles };
    coarse.subsets(&[(0..coarse.triangles.len() as u32).collect()])[0].untangled()
}
