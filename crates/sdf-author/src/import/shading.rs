//! Normals and tangents for meshes that come without them.

use std::collections::BTreeMap;

use sdf_fracture::{Mesh, Point, area_vector};

/// Faces that meet at under 40° are shaded as one surface. This is its cosine.
const SMOOTH: f64 = 0.766;
/// A point where more faces meet, such as the tip of a cone, is shaded flat. Smoothing costs their number squared.
const MAX_FAN: usize = 256;

/// Which edges are sharp.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Creases {
    /// All of them, as glTF requires.
    Everywhere,
    ByAngle,
}

pub(super) fn with_normals(mesh: &Mesh, creases: Creases) -> Mesh {
    let facings = Vec::from_iter(mesh.faces().map(|corners| area_vector(&corners)));
    let normals =
        Vec::from_iter(facings.iter().map(|facing| facing.try_normalize(0.0).unwrap_or_else(Point::y)));
    let place = |corner: usize| {
        mesh.positions[mesh.triangles[corner / 3][corner % 3] as usize].map(|part| (part + 0.0).to_bits())
    };
    let mut corners = Vec::from_iter(0..3 * mesh.triangles.len());
    // Corners are grouped by position and not by index, since a seam in the UVs is no crease.
    corners.sort_by_cached_key(|&corner| place(corner));
    let mut shaded = Mesh::default();
    shaded.triangles = mesh.triangles.clone();
    shaded.slots = mesh.slots.clone();
    for fan in corners.chunk_by(|&a, &b| place(a) == place(b)) {
        let mut made = BTreeMap::new();
        for &corner in fan {
            let (own, index) = (normals[corner / 3], mesh.triangles[corner / 3][corner % 3]);
            let blended = if creases == Creases::ByAngle && fan.len() <= MAX_FAN { fan } else { &[] };
            let alike =
                blended.iter().map(|other| other / 3).filter(|&other| normals[other].dot(&own) > SMOOTH);
            let normal: [f32; 3] = alike
                .map(|other| facings[other])
                .sum::<Point>()
                .try_normalize(0.0)
                .unwrap_or(own)
                .cast()
                .into();
            shaded.triangles[corner / 3][corner % 3] =
                *made.entry((index, normal.map(f32::to_bits))).or_insert_with(|| {
                    let mut vertex = mesh.vertex(index);
                    vertex.normal = normal;
                    shaded.push(vertex)
                });
        }
    }
    shaded
}

/// For each vertex, the direction in which U grows.
pub(super) fn tangents(mesh: &Mesh) -> Vec<[f32; 4]> {
    let mut sums = vec![[Point::zeros(); 2]; mesh.positions.len()];
    for (triangle, [a, b, c]) in mesh.triangles.iter().zip(mesh.faces()) {
        let uvs = triangle.map(|vertex| mesh.uvs[vertex as usize].map(f64::from));
        let [[u1, v1], [u2, v2]] =
            [1, 2].map(|corner| [uvs[corner][0] - uvs[0][0], uvs[corner][1] - uvs[0][1]]);
        let sign = (u1 * v2 - u2 * v1).signum();
        for &vertex in triangle {
            sums[vertex as usize][0] += ((b - a) * v2 - (c - a) * v1) * sign;
            sums[vertex as usize][1] += ((c - a) * u1 - (b - a) * u2) * sign;
        }
    }
    let tangent = |([along_u, along_v], normal): (&[Point; 2], &[f32; 3])| {
        let normal = Point::from(normal.map(f64::from)).normalize();
        let any = || normal.cross(&Point::ith(normal.iamin(), 1.0)).normalize();
        let tangent = (along_u - normal * normal.dot(along_u)).try_normalize(1.0e-20).unwrap_or_else(any);
        // V grows downwards in glTF, and the bitangent points up.
        let handedness = if normal.cross(&tangent).dot(along_v) > 0.0 { -1.0 } else { 1.0 };
        [tangent.x as f32, tangent.y as f32, tangent.z as f32, handedness]
    };
    sums.iter().zip(&mesh.normals).map(tangent).collect()
}
