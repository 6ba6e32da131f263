//! Parry's triangle meshes, built from ours.

use parry3d::shape::SharedShape;
use sdf_core::Vec3;

use crate::convert::to_vector;

/// `None` if no triangle has an area.
pub(crate) fn triangle_mesh(points: &[Vec3], triangles: &[[u32; 3]]) -> Option<SharedShape> {
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| points.get(corner as usize));
        Some((b? - a?).cross(&(c? - a?)).norm_squared() > 0.0)
    };
    let triangles = triangles.iter().filter(|triangle| has_area(triangle) == Some(true)).copied().collect();
    // Asked to merge vertices, Parry also makes normals that nothing uses, at several times the cost.
    SharedShape::trimesh(points.iter().map(to_vector).collect(), triangles).ok()
}
