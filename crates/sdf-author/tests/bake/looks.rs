//! Pieces keep the source's looks, and their inner faces have their own.

use sdf_author::{Baked, Material, Mesh, Source, Vec3, Vertex};
use sdf_fracture::{Piece, area_vector};
use serde_json::{Value, json};

use crate::kit::*;

const IMAGE: &[u8] = b"\x89PNG stands in for an image";

/// Every attribute is linear in the position, and jumps at the cube's edges.
fn painted(position: Vec3, normal: Vec3) -> Vertex {
    let axis = normal.iamax();
    let [u, v] = [1, 2].map(|step| position[(axis + step) % 3]);
    let along = Vec3::ith((axis + 1) % 3, 1.0);
    let mut vertex = Vertex::new(position.into(), normal.into(), [u + axis as f32, v + normal[axis]]);
    vertex.second_uv = Some([v, u]);
    vertex.tangent = Some([along.x, along.y, along.z, -1.0]);
    vertex.colour = Some([position.x, position.y, position.z, 1.0]);
    vertex
}

/// Iron at the top and bottom, and textured wood round the sides.
fn painted_cube() -> Source {
    let mut mesh = Mesh::default();
    for face in unit_cube() {
        let normal: Vec3 = area_vector(&face).normalize().cast();
        let triangle = face.map(|corner| mesh.push(painted(corner.cast(), normal)));
        mesh.push_triangle(triangle, u32::from(normal.y != 0.0));
    }
    let wood = Material::plain("wood", [1.0; 4]).with_image(IMAGE.to_vec()).unwrap();
    Source::from_mesh(mesh, vec![wood, Material::plain("iron", [0.2, 0.2, 0.2, 1.0])]).unwrap()
}

/// The painted cube as one part, with one inside.
fn bake_as_one(preset: &str, mut choices: Value) -> Baked {
    (choices["guess_parts"], choices["skin_tint"]) = (false.into(), 0.into());
    bake(&painted_cube(), preset, choices)
}

fn triangles(piece: &Piece, inner: bool) -> impl Iterator<Item = [Vertex; 3]> {
    let own =
        piece.mesh.triangles.iter().zip(&piece.mesh.slots).filter(move |(_, slot)| (**slot == 2) == inner);
    own.map(|(triangle, _)| triangle.map(|index| piece.mesh.vertex(index)))
}

fn numbers(vertex: &Vertex) -> Vec<f32> {
    [
        &vertex.normal[..],
        &vertex.uv,
        &vertex.second_uv.unwrap(),
        &vertex.tangent.unwrap(),
        &vertex.colour.unwrap(),
    ]
    .concat()
}

#[test]
fn outer_faces_match_the_source_through_two_levels() {
    for noise in [0.0, 0.03] {
        let baked = bake_as_one("generic", json!({ "pieces": 6, "second_level_pieces": 3, "noise": noise }));
        assert!(baked.asset.second_level.len() > 6);
        for piece in baked.asset.all_pieces() {
            for vertex in triangles(piece, false).flatten() {
                let (position, normal) =
                    (Vec3::from(vertex.position) + piece.mass.centre(), Vec3::from(vertex.normal));
                assert!((normal.dot(&position.add_scalar(-0.5)) - 0.5).abs() < 1.0e-5, "it is off its face");
                let expected = numbers(&painted(position, normal));
                assert!(
                    numbers(&vertex).iter().zip(expected).all(|(a, b)| (a - b).abs() < 1.0e-4),
                    "{vertex:?}"
                );
            }
        }
    }
}

#[test]
fn inner_uvs_are_metres_and_continuous_on_each_cut() {
    let baked = bake_as_one("generic", json!({ "pieces": 6, "second_level_pieces": 3 }));
    for piece in baked.asset.all_pieces() {
        let vertices = Vec::from_iter(triangles(piece, true).flatten());
        assert!(!vertices.is_empty());
        for (a, b) in vertices.iter().flat_map(|a| vertices.iter().map(move |b| (a, b))) {
            if (Vec3::from(a.normal) - Vec3::from(b.normal)).norm() < 1.0e-4 {
                let in_uv = Vec3::new(a.uv[0] - b.uv[0], a.uv[1] - b.uv[1], 0.0).norm();
                assert!((in_uv - (Vec3::from(a.position) - Vec3::from(b.position)).norm()).abs() < 1.0e-4);
            }
        }
    }
}

#[test]
fn each_material_keeps_its_area_and_the_interior_has_its_own_slot() {
    for preset in ["generic", "stone", "wooden_crate"] {
        let baked = bake_as_one(preset, json!({}));
        assert_eq!(baked.asset.materials, ["wood", "iron", "interior"]);
        assert_near(area_in_slot(&baked, 0), 4.0, 1.0e-5);
        assert_near(area_in_slot(&baked, 1), 2.0, 1.0e-5);
        assert!(area_in_slot(&baked, 2) > 1.0);

        let in_parts = bake(&painted_cube(), preset, json!({}));
        assert!(in_parts.parts.len() > 1 && in_parts.asset.materials.last().unwrap() == "interior");
        assert_near(area_in_slot(&in_parts, 0), 4.0, 1.0e-3);
        assert_near(area_in_slot(&in_parts, 1), 2.0, 1.0e-3);
    }
}

#[test]
fn the_fragments_file_holds_it_all() {
    let baked = bake_as_one("generic", json!({ "pieces": 5, "interior": "#ff0000" }));
    let file = baked.fragments_glb();
    assert_eq!(::gltf::Gltf::from_slice(&file).unwrap().nodes().len(), 5);
    let again = read(&[("fragments.glb", &file)], json!({})).unwrap();
    let material = |name: &str| again.materials().iter().find(|material| material.name() == name).unwrap();
    assert_eq!(
        (material("wood").image().unwrap().0, material("interior").colour()),
        (IMAGE, [1.0, 0.0, 0.0, 1.0])
    );
    let mesh = again.mesh();
    assert_eq!([mesh.tangents.len(), mesh.colours.len(), mesh.second_uvs.len()], [mesh.positions.len(); 3]);
    assert_near(welded(mesh, Vec3::zeros()).volume(), 1.0, 1.0e-5);
}
