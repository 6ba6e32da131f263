//! Normals and tangents for meshes that come without them.

use std::collections::BTreeMap;

use bevy_mikktspace::{Geometry, Ops, TangentSpace};
use sdf_fracture::{Mesh, Point, Vertex, area_vector};

/// Faces that meet at under 40° are shaded as one surface. This is its cosine.
const SMOOTH: f64 = 0.766;
/// A point where more faces meet, such as the tip of a cone, is shaded flat. Smoothing costs their number squared.
const MAX_FAN: usize = 256;

/// Which edges are sharp.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Creases<'a> {
    /// All of them, as glTF requires.
    Everywhere,
    ByAngle,
    /// Those between smoothing groups. Each triangle has its group here, and those in group 0 are flat.
    ByGroup(&'a [u32]),
}

/// Exporters write zero or NaN for the normals and tangents of degenerate faces.
pub(super) fn has_length(direction: &[f32]) -> bool {
    Point::from_iterator(direction.iter().map(|&part| part.into())).norm().is_normal()
}

/// A mesh with some attribute set corner by corner, and for each of its vertices the one that it was copied from.
pub(super) struct Split {
    pub(super) mesh: Mesh,
    pub(super) originals: Vec<u32>,
}

impl Split {
    pub(super) fn whole(mesh: Mesh) -> Self {
        Self { originals: (0..mesh.positions.len() as u32).collect(), mesh }
    }

    /// Gives each corner its value, sharing a vertex between those of one vertex that get the same.
    fn with<const N: usize>(&self, values: &[[f32; N]], set: fn(&mut Vertex, [f32; N])) -> Self {
        let (mut split, mut made) = (Self::whole(Mesh::default()), BTreeMap::new());
        let triangles = self.mesh.triangles.iter().zip(&self.mesh.slots);
        for ((triangle, &slot), values) in triangles.zip(values.as_chunks::<3>().0) {
            let corners = [0, 1, 2].map(|corner| {
                let (index, value) = (triangle[corner], values[corner]);
                *made.entry((index, value.map(f32::to_bits))).or_insert_with(|| {
                    let mut vertex = self.mesh.vertex(index);
                    set(&mut vertex, value);
                    split.originals.push(self.originals[index as usize]);
                    split.mesh.push(vertex)
                })
            });
            split.mesh.push_triangle(corners, slot);
        }
        split
    }

    /// Gives a normal to each corner whose own has no length.
    pub(super) fn with_normals(&self, creases: Creases) -> Self {
        let mesh = &self.mesh;
        let facings = Vec::from_iter(mesh.faces().map(|corners| area_vector(&corners)));
        let flat =
            Vec::from_iter(facings.iter().map(|facing| facing.try_normalize(0.0).unwrap_or_else(Point::y)));
        let is_smooth = |one: usize, other: usize| match creases {
            Creases::Everywhere => false,
            Creases::ByAngle => flat[one].dot(&flat[other]) > SMOOTH,
            Creases::ByGroup(groups) => groups[one] != 0 && groups[one] == groups[other],
        };
        let indices = mesh.triangles.as_flattened();
        let place =
            |corner: usize| mesh.positions[indices[corner] as usize].map(|part| (part + 0.0).to_bits());
        let mut normals = Vec::from_iter(indices.iter().map(|&index| mesh.normals[index as usize]));
        let mut corners = Vec::from_iter(0..indices.len());
        // Corners are grouped by position and not by index, since a seam in the UVs is no crease.
        corners.sort_by_cached_key(|&corner| place(corner));
        for fan in corners.chunk_by(|&a, &b| place(a) == place(b)) {
            let blended = if fan.len() <= MAX_FAN { fan } else { &[] };
            for &corner in fan {
                if !has_length(&normals[corner]) {
                    let alike =
                        blended.iter().map(|other| other / 3).filter(|&other| is_smooth(corner / 3, other));
                    let sum: Point = alike.map(|other| facings[other]).sum();
                    normals[corner] = sum.try_normalize(0.0).unwrap_or(flat[corner / 3]).cast().into();
                }
            }
        }
        self.with(&normals, |vertex, normal| vertex.normal = normal)
    }

    /// Gives it MikkTSpace's tangents for these UVs, which are the ones that normal maps are baked against.
    pub(super) fn with_mapped_tangents(&self, uvs: &[[f32; 2]]) -> Self {
        // These stay wherever MikkTSpace has no answer, as on faces that were never unwrapped.
        let plain = tangents(&self.mesh, uvs);
        let tangents =
            self.mesh.triangles.as_flattened().iter().map(|&index| plain[index as usize]).collect();
        let mut corners = Corners { mesh: &self.mesh, uvs, tangents };
        let Ok(()) = bevy_mikktspace::generate_tangents(&mut corners) else {
            unreachable!("it has no errors")
        };
        self.with(&corners.tangents, |vertex, tangent| vertex.tangent = Some(tangent))
    }
}

/// A mesh as MikkTSpace asks for it.
struct Corners<'a> {
    mesh: &'a Mesh,
    uvs: &'a [[f32; 2]],
    tangents: Vec<[f32; 4]>,
}

/// Maths that gives the same bits on every platform.
struct Portable;

impl Ops for Portable {
    fn sqrt(x: f32) -> f32 {
        x.sqrt()
    }

    fn acos(x: f32) -> f32 {
        libm::acosf(x)
    }
}

impl Geometry<Portable> for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.mesh.triangles[face][corner] as usize]
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        let normal = self.mesh.normals[self.mesh.triangles[face][corner] as usize];
        Point::from(normal.map(f64::from)).normalize().cast().into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        // V grows upwards there.
        let [u, v] = self.uvs[self.mesh.triangles[face][corner] as usize];
        [u, 1.0 - v]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        if let Some(tangent) =
            space.map(|space| space.tangent_encoded()).filter(|tangent| has_length(&tangent[..3]))
        {
            self.tangents[3 * face + corner] = tangent;
        }
    }
}

/// For each vertex, the direction in which U grows.
pub(super) fn tangents(mesh: &Mesh, uvs: &[[f32; 2]]) -> Vec<[f32; 4]> {
    let mut sums = vec![[Point::zeros(); 2]; mesh.positions.len()];
    for (triangle, [a, b, c]) in mesh.triangles.iter().zip(mesh.faces()) {
        let uvs = triangle.map(|vertex| uvs[vertex as usize].map(f64::from));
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
