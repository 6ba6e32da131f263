//! OBJ, STL and raw buffers, and the choices that place a source.

use sdf_author::{Code, Source, Vec3};
use serde_json::json;

use crate::kit::*;

/// An L of area 3, one unit deep: two concave hexagons and six quads.
const L_PRISM: &str = "mtllib look.mtl\no ell\n\
    v 2 0 1\nv 2 1 1\nv 1 1 1\nv 1 2 1\nv 0 2 1\nv 0 0 1\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nvt 0.25 0.25\n\
    usemtl painted\nf 1/1 2/1 3/1 4/1 5/1 6/1\nf -1/1 -2/1 -3/1 -4/1 -5/1 -6/1\n\
    usemtl red\nf 1 7 8 2\nf 2 8 9 3\nf 3 9 10 4\nf 4 10 11 5\nf 5 11 12 6\nf 6 12 7 1\n";
const LOOK: &[u8] = b"newmtl painted\nmap_Kd maps\\my paint.png\nnewmtl red\nKd 1 0 0\n";

fn enclosed(source: &Source) -> f64 {
    let solid = welded(source.mesh(), Vec3::zeros());
    assert!(solid.is_closed());
    solid.volume()
}

fn text_stl() -> Vec<u8> {
    let facet = |face: &Triangle| {
        let corners =
            face.map(|corner| format!("  vertex {:e} {} {}\r\n", corner.x, corner.y, corner.z)).concat();
        format!("facet normal 0 0 0\r\n outer loop\r\n{corners} endloop\r\nendfacet\r\n")
    };
    format!("solid\r\n{}endsolid\r\n", String::from_iter(unit_cube().iter().map(facet))).into_bytes()
}

fn binary_stl() -> Vec<u8> {
    let mut bytes = [format!("{:80}", "solid, though binary").as_bytes(), &12u32.to_le_bytes()].concat();
    for face in unit_cube() {
        bytes.extend([0; 12]);
        bytes.extend(face.iter().flatten().flat_map(|&at| (at as f32).to_le_bytes()));
        bytes.extend([0; 2]);
    }
    bytes
}

#[test]
fn obj_has_quads_concave_faces_and_materials() {
    for text in [L_PRISM.to_owned(), format!("\u{FEFF}{}", L_PRISM.replace('\n', "\r\n"))] {
        let files = [("ell.OBJ", text.as_bytes()), ("look.mtl", LOOK), ("maps/my paint.png", b"\x89PNG")];
        let source = read(&files, json!({})).unwrap();
        assert_near(enclosed(&source), 3.0, 1.0e-6);
        assert_eq!([0, 1].map(|slot| slot_area(source.mesh(), slot)), [6.0, 8.0]);
        assert!(source.materials()[0].image().is_some() && source.mesh().uvs[0] == [0.25, 0.75]);
        assert_eq!(source.materials()[1].colour(), [1.0, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn a_missing_library_or_texture_is_a_warning() {
    let files = [("ell.obj", L_PRISM.as_bytes()), ("look.mtl", LOOK)];
    for (count, missing) in [(1, "look.mtl"), (2, "my paint.png")] {
        let warnings = bake(&read(&files[..count], json!({})).unwrap(), "generic", json!({})).warnings;
        assert!(warnings.iter().any(|warning| warning.contains(missing)), "{warnings:?}");
    }
}

#[test]
fn both_kinds_of_stl_are_read() {
    for bytes in [text_stl(), binary_stl()] {
        assert_near(enclosed(&read(&[("cube.stl", &bytes)], json!({})).unwrap()), 1.0, 1.0e-6);
    }
}

#[test]
fn a_file_cut_short_is_refused_by_name() {
    for (name, bytes) in
        [("a.stl", text_stl()), ("b.stl", binary_stl()), ("c.glb", glb(&[("cube", unit_cube())]))]
    {
        // The last two bytes of the text are its line end.
        for length in 0..bytes.len() - 2 {
            assert_eq!(read(&[(name, &bytes[..length])], json!({})).unwrap_err().file(), Some(name));
        }
    }
    assert_eq!(read(&[("d.obj", b"v 0 0 0\nf 1 2 3\n")], json!({})).unwrap_err().code(), Code::Mesh);
    assert_eq!(read(&[("e.fbx", b"Kaydara")], json!({})).unwrap_err().code(), Code::Unsupported);
}

#[test]
fn raw_buffers_are_checked() {
    let mut meshes = [(); 3].map(|()| soup(&unit_cube()));
    meshes[0].triangles[0][0] = 99;
    meshes[1].positions[0][0] = f32::NAN;
    meshes[2].uvs = vec![[0.0; 2]];
    for mesh in meshes {
        assert_eq!(Source::from_mesh(mesh, Vec::new()).unwrap_err().code(), Code::Mesh);
    }
}

#[test]
fn one_prop_is_picked_from_a_pack_scaled_and_stood_up() {
    let pack = glb(&[("stool", unit_cube()), ("post", box_faces([100.0, 0.0, 0.0], [120.0, 40.0, 300.0]))]);
    let choices = json!({ "node": "post", "source_scale": 0.01, "up_axis": "z", "pivot": "base" });
    let post = read(&[("pack.glb", &pack)], choices).unwrap();
    let bounds = post.mesh().bounds().unwrap();
    assert!(
        (bounds.min - Vec3::new(-0.1, 0.0, -0.2)).norm() + (bounds.max - Vec3::new(0.1, 3.0, 0.2)).norm()
            < 1.0e-5
    );
    assert_near(enclosed(&post), 0.24, 1.0e-5);
    let error = read(&[("pack.glb", &pack)], json!({ "node": "posts" })).unwrap_err();
    assert!(error.message().contains("did you mean `post`"), "{error}");
}

#[test]
fn a_far_pivot_moves_the_pieces_and_nothing_else() {
    let [near, far] = [0.0, 5.0]
        .map(|x| bake(&source(&box_faces([x, 0.0, 0.0], [x + 1.0, 1.0, 1.0])), "generic", json!({})));
    for (a, b) in solids(&near).iter().zip(solids(&far)) {
        assert!((a.extent().min + point(5.0, 0.0, 0.0) - b.extent().min).norm() < 1.0e-5);
        assert_near(b.volume(), a.volume(), 1.0e-5);
    }
}
