//! Copies a primitive's vertices to where its node, or its skin, puts them.

use nalgebra::{Matrix3, Matrix4};
use sdf_fracture::{Mesh, Point, Vertex};

/// The transform of each of a primitive's vertices, by its index. Only a skin gives them different ones.
pub(super) type Transforms<'a> = &'a dyn Fn(u32) -> Matrix4<f64>;

/// Adds the triangles of `mesh`, and the vertices that they use, to `out`.
pub(super) fn append(out: &mut Mesh, mesh: &Mesh, transforms: Transforms) {
    let mut copied = vec![None; mesh.positions.len()];
    for (triangle, &slot) in mesh.triangles.iter().zip(&mesh.slots) {
        let [(a, is_mirrored), (b, _), (c, _)] = triangle.map(|index| {
            *copied[index as usize].get_or_insert_with(|| {
                let (vertex, is_mirrored) = transformed(mesh.vertex(index), &transforms(index));
                (out.push(vertex), is_mirrored)
            })
        });
        out.push_triangle(if is_mirrored { [a, c, b] } else { [a, b, c] }, slot);
    }
}

/// Also says whether the transform mirrors it.
fn transformed(mut vertex: Vertex, matrix: &Matrix4<f64>) -> (Vertex, bool) {
    let linear: Matrix3<f64> = matrix.fixed_view::<3, 3>(0, 0).into();
    let sign = linear.determinant().signum();
    // Normals turn by the cofactors, which unlike the inverse exist even for a matrix that flattens.
    let cofactors = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| linear.column(i).cross(&linear.column(j)) * sign);
    let turn = |by: &Matrix3<f64>, direction: [f32; 3]| -> [f32; 3] {
        (by * Point::from(direction.map(f64::from))).try_normalize(0.0).unwrap_or_else(Point::y).cast().into()
    };
    vertex.position = matrix.transform_point(&vertex.position.map(f64::from).into()).coords.cast().into();
    vertex.normal = turn(&Matrix3::from_columns(&cofactors), vertex.normal);
    vertex.tangent = vertex.tangent.map(|[x, y, z, handedness]| {
        let [x, y, z] = turn(&linear, [x, y, z]);
        [x, y, z, handedness.signum() * sign as f32]
    });
    vertex.colour = vertex.colour.map(|colour| colour.map(|part| part.clamp(0.0, 1.0)));
    (vertex, sign < 0.0)
}

/// The transform of a vertex that follows these joints with these weights. `None` if it follows none.
pub(super) fn blended<'a>(influences: impl Iterator<Item = (&'a Matrix4<f64>, f64)>) -> Option<Matrix4<f64>> {
    let (mut sum, mut total) = (Matrix4::zeros(), 0.0);
    for (joint, weight) in influences.filter(|(_, weight)| *weight > 0.0) {
        sum += joint * weight;
        total += weight;
    }
    // Quantized weights do not quite add up to 1.
    (total > 0.0).then(|| sum / total)
}
