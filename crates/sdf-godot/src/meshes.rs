//! Between Godot's meshes and SDF's. Godot's triangles are wound clockwise, and SDF's anticlockwise.

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Mesh};
use godot::prelude::*;
use sdf_sim as sdf;

/// The bones that Godot has room for at each vertex.
const BONES_PER_VERTEX: usize = 4;

/// One surface of a mesh, moved by `place`, with every triangle in `slot`. Lines and points give nothing.
pub fn read_surface(mesh: &Gd<Mesh>, surface: i32, place: &Transform3D, slot: u32) -> sdf::Mesh {
    let mut read = sdf::Mesh::default();
    let kind = mesh.clone().try_cast::<ArrayMesh>().map(|mesh| mesh.surface_get_primitive_type(surface));
    let (kind, arrays) = (kind.unwrap_or(PrimitiveType::TRIANGLES), mesh.surface_get_arrays(surface));
    let volume = place.basis.determinant();
    if !volume.is_normal() {
        return read;
    }
    // Normals turn by the inverse transpose, which is this but for a factor.
    let [x, y, z] = place.basis.to_cols();
    let for_normals = Basis::from_cols(y.cross(z), z.cross(x), x.cross(y)) * volume.signum();
    let positions: Vec<Vector3> = list(&arrays, ArrayType::VERTEX);
    read.positions = positions.iter().map(|&at| (*place * at).to_array()).collect();
    let normals = list::<Vector3>(&arrays, ArrayType::NORMAL).into_iter();
    read.normals = normals.map(|normal| (for_normals * normal).normalized_or_zero().to_array()).collect();
    let uvs = |kind| list::<Vector2>(&arrays, kind).iter().map(Vector2::to_array).collect();
    (read.uvs, read.second_uvs) = (uvs(ArrayType::TEX_UV), uvs(ArrayType::TEX_UV2));
    let colours = list::<Color>(&arrays, ArrayType::COLOR).into_iter();
    read.colours = colours.map(|it| [it.r, it.g, it.b, it.a].map(|part| part.clamp(0.0, 1.0))).collect();
    for &[x, y, z, side] in list::<f32>(&arrays, ArrayType::TANGENT).as_chunks().0 {
        let along = (place.basis * Vector3::new(x, y, z)).normalized_or_zero();
        read.tangents.push([along.x, along.y, along.z, (side * volume).signum()]);
    }

    let mut indices =
        Vec::from_iter(list::<i32>(&arrays, ArrayType::INDEX).into_iter().map(i32::cast_unsigned));
    if indices.is_empty() {
        indices.extend(0..positions.len() as u32);
    }
    let clockwise = match kind {
        PrimitiveType::TRIANGLES => indices.as_chunks().0.to_vec(),
        PrimitiveType::TRIANGLE_STRIP => {
            let turn = |(i, run): (usize, &[u32])| [run[i % 2], run[1 - i % 2], run[2]];
            indices.windows(3).enumerate().map(turn).collect()
        }
        _ => Vec::new(),
    };
    read.triangles =
        clockwise.into_iter().map(|[a, b, c]| if volume > 0.0 { [a, c, b] } else { [a, b, c] }).collect();
    read.slots = vec![slot; read.triangles.len()];
    read
}

fn list<T: godot::meta::PackedElement>(arrays: &VarArray, kind: ArrayType) -> Vec<T> {
    let packed = arrays.get(kind.ord() as usize).and_then(|list| list.try_to::<PackedArray<T>>().ok());
    packed.map_or_else(Vec::new, |list| list.to_vec())
}

/// A mesh with a surface for each slot that has triangles, and those slots. Each vertex follows one of `bones` alone.
pub fn skinned(source: &sdf::Mesh, bones: &[u32]) -> (Gd<ArrayMesh>, Vec<u32>) {
    let mut slots = source.slots.clone();
    slots.sort_unstable();
    slots.dedup();
    let mut mesh = ArrayMesh::new_gd();
    for &slot in &slots {
        let (mut used, mut places) = (Vec::new(), vec![None; source.positions.len()]);
        let mut place_of = |corner: u32| {
            *places[corner as usize].get_or_insert_with(|| {
                used.push(corner as usize);
                used.len() as i32 - 1
            })
        };
        let own = source.triangles.iter().zip(&source.slots).filter(|(_, own)| **own == slot);
        let indices =
            PackedInt32Array::from_iter(own.flat_map(|(&[a, b, c], _)| [a, c, b].map(&mut place_of)));

        let mut arrays = Arrays::new(&used);
        arrays.0.set(ArrayType::INDEX.ord() as usize, &indices.to_variant());
        arrays.fill(ArrayType::VERTEX, &source.positions, |at| [Vector3::from_array(at)]);
        arrays.fill(ArrayType::NORMAL, &source.normals, |normal| [Vector3::from_array(normal)]);
        arrays.fill(ArrayType::TANGENT, &source.tangents, |tangent| tangent);
        arrays.fill(ArrayType::TEX_UV, &source.uvs, |uv| [Vector2::from_array(uv)]);
        arrays.fill(ArrayType::TEX_UV2, &source.second_uvs, |uv| [Vector2::from_array(uv)]);
        arrays.fill(ArrayType::COLOR, &source.colours, |[r, g, b, a]| [Color::from_rgba(r, g, b, a)]);
        arrays.fill(ArrayType::BONES, bones, |bone| [bone as i32; BONES_PER_VERTEX]);
        arrays.fill(ArrayType::WEIGHTS, bones, |_| [1.0_f32, 0.0, 0.0, 0.0]);
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays.0);
    }
    (mesh, slots)
}

/// The lists of one surface, and which of the source's vertices it has.
struct Arrays<'a>(VarArray, &'a [usize]);

impl<'a> Arrays<'a> {
    fn new(used: &'a [usize]) -> Self {
        Self(VarArray::from_iter((0..ArrayType::MAX.ord()).map(|_| Variant::nil())), used)
    }

    fn fill<S: Copy, T: godot::meta::PackedElement, const N: usize>(
        &mut self,
        kind: ArrayType,
        source: &[S],
        convert: impl Fn(S) -> [T; N],
    ) {
        if !source.is_empty() {
            let values = Vec::from_iter(self.1.iter().flat_map(|&vertex| convert(source[vertex])));
            self.0.set(kind.ord() as usize, &PackedArray::from(values).to_variant());
        }
    }
}

/// A mesh of lines, each with its two ends and its colour. It has no surface if there are none.
pub fn lines(lines: &[([Vector3; 2], Color)]) -> Gd<ArrayMesh> {
    let (mut mesh, all) = (ArrayMesh::new_gd(), Vec::from_iter(0..lines.len()));
    if !lines.is_empty() {
        let mut arrays = Arrays::new(&all);
        arrays.fill(ArrayType::VERTEX, lines, |(ends, _)| ends);
        arrays.fill(ArrayType::COLOR, lines, |(_, colour)| [colour; 2]);
        mesh.add_surface_from_arrays(PrimitiveType::LINES, &arrays.0);
    }
    mesh
}

/// The corners of each triangle in turn, wound as Godot's are, after `scale`.
pub fn faces<'a>(
    triangles: &'a [[u32; 3]],
    corner: impl Fn(usize) -> Vector3 + 'a,
    scale: Vector3,
) -> impl Iterator<Item = Vector3> + 'a {
    let is_mirrored = scale.x * scale.y * scale.z < 0.0;
    let wound = triangles.iter().flat_map(move |&[a, b, c]| if is_mirrored { [a, b, c] } else { [a, c, b] });
    wound.map(move |index| corner(index as usize) * scale)
}
