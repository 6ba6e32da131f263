//! OBJ, STL and raw buffers, and the choices that place a source.

use std::path::Path;

use sdf_author::{Choices, Code, Files, Result, Source, Vec3};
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
    assert_eq!(read(&[("e.blend", b"BLENDER")], json!({})).unwrap_err().code(), Code::Unsupported);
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

/// Ways to name a file on another machine. Only [`read_only`] is ever given them.
pub const REMOTE: [&str; 11] = [
    "http://host.invalid/x",
    "HTTPS://host.invalid/x",
    "file://host.invalid/x",
    "smb:host.invalid",
    "http%3A%2F%2Fhost.invalid/x",
    "//host.invalid/x",
    "\\\\host.invalid\\x",
    "/\\host.invalid/x",
    "%2F%2Fhost.invalid/x",
    "%5c%5chost.invalid%5cx",
    "\\??\\UNC\\host.invalid\\x",
];

/// Reads the first of these files from memory, and fails the test if any file but these is asked for.
pub fn read_only(files: &[(&str, &[u8])]) -> Result<Source> {
    struct Only<'a>(&'a [(&'a str, &'a [u8])]);
    impl Files for Only<'_> {
        fn bytes(&self, path: &Path) -> std::io::Result<Vec<u8>> {
            let found = self.0.iter().find(|(name, _)| path == Path::new(name));
            // The OBJ file's own name stands in for that of a library which is not found.
            if path == Path::new("a.mtl") {
                return Err(std::io::ErrorKind::NotFound.into());
            }
            Ok(found.unwrap_or_else(|| panic!("{} was opened", path.display())).1.to_vec())
        }

        fn names_in(&self, _: &Path) -> Option<Vec<String>> {
            Some(Vec::new())
        }
    }
    Source::read(files[0].0.as_ref(), &Choices::default(), &Only(files))
}

#[test]
fn a_library_or_texture_on_a_network_is_left_out_unopened() {
    for name in REMOTE {
        let (obj, mtl) = (L_PRISM.replace("look.mtl", name), format!("newmtl painted\nmap_Kd {name}\n"));
        let sources = [
            read_only(&[("a.obj", obj.as_bytes())]),
            read_only(&[("a.obj", L_PRISM.as_bytes()), ("look.mtl", mtl.as_bytes())]),
        ];
        for source in sources {
            let warnings = bake(&source.unwrap(), "generic", json!({ "pieces": 2 })).warnings;
            assert!(warnings.iter().any(|warning| warning.contains("not a local file")), "{warnings:?}");
        }
    }
}

#[test]
fn untidy_text_and_names_read_as_clean_ones_do() {
    let untidy =
        |text: &str| format!("\u{FEFF}{}", text.replace("\r\n", "\n").replace('\n', "\r\n")).into_bytes();
    let clean =
        read_only(&[("a.obj", L_PRISM.as_bytes()), ("look.mtl", LOOK), ("maps/my paint.png", b"\x89PNG")])
            .unwrap();
    for options in ["", "-s 1 1 1 ", "-o 0 -clamp off -mm 0 1 -bm -2 "] {
        let obj = untidy(&L_PRISM.replace("look.mtl", "Matériaux\\my look.MTL"));
        let mtl =
            untidy(&format!("newmtl painted\nmap_Kd {options}木\\2 my paint.PNG\nnewmtl red\nKd 1 0 0\n"));
        let files = [
            ("A.OBJ", &obj[..]),
            ("Matériaux/my look.MTL", &mtl),
            ("Matériaux/木/2 my paint.PNG", b"\x89PNG"),
        ];
        let source = read_only(&files).unwrap();
        assert_eq!(source.mesh(), clean.mesh());
        assert_eq!(format!("{:?}", source.materials()), format!("{:?}", clean.materials()));
    }
    let stl = String::from_utf8(text_stl()).unwrap().replace("\r\n", "\n");
    let clean = read_only(&[("a.stl", stl.as_bytes())]).unwrap();
    assert_eq!(read_only(&[("A.STL", &untidy(&stl.to_uppercase()))]).unwrap().mesh(), clean.mesh());
    for (name, text) in [("a.stl", stl.as_str()), ("a.obj", &L_PRISM.replace("mtllib", "#"))] {
        let wide = Vec::from_iter(format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes));
        let [wide, narrow] = [&wide, text.as_bytes()].map(|bytes| read_only(&[(name, bytes)]).unwrap());
        assert_eq!(wide.mesh(), narrow.mesh());
    }
}

/// Zeros that take no memory until they are touched, under any name but `a.obj` and `look.mtl`.
struct Huge(usize);

impl Files for Huge {
    fn bytes(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        Ok(match path.to_str() {
            Some("a.obj") => L_PRISM.into(),
            Some("look.mtl") => LOOK.into(),
            _ => vec![0; self.0],
        })
    }
}

#[test]
fn a_refusal_names_the_limit() {
    let huge = |name: &str| Source::read(name.as_ref(), &Choices::default(), &Huge((1 << 30) + 1));
    let obj = |text: String| read_only(&[("a.obj", text.as_bytes())]);
    let comb = String::from_iter((0..16_385).map(|at| format!("v {at} {} 0\n", at % 2)));
    let corners = String::from_iter((1..=16_385).map(|corner| format!(" {corner}")));
    let mut stl = vec![0; 84 + 50 * 5_000_001];
    stl[80..84].copy_from_slice(&5_000_001u32.to_le_bytes());
    let cases = [
        ("1073741824 bytes in its file", huge("b.glb")),
        ("1073741824 bytes of buffers, images", huge("a.obj")),
        ("5000000 triangles", obj(format!("v 0 0 0\nf{}\n", " 1".repeat(5_000_003)))),
        ("5000000 triangles", read_only(&[("a.stl", &stl)])),
        ("bytes of names", obj(format!("o {}\n{}", "n".repeat(100_000), "usemtl a\n".repeat(2000)))),
        ("16384 corners", obj(format!("{comb}f{corners}\n"))),
    ];
    for (limit, read) in cases {
        let error = read.unwrap_err();
        assert!(error.code() == Code::Unsupported && error.message().contains(limit), "{error}");
    }
    let error = sdf_author::Asset::from_bytes(&{
        let mut bytes = vec![0; 1 << 31];
        bytes[..12].copy_from_slice(b"SDFASSET\x01\0\0\0");
        bytes
    });
    assert!(error.is_err_and(|error| error.code() == Code::Asset && error.message().contains("2 GiB")));
}

#[test]
fn a_colour_of_one_number_is_grey_and_other_short_ones_are_skipped() {
    let mtl = b"newmtl painted\nKd 0.25\nKs\nnewmtl red\nKa 1 0\nKd 1 0\n";
    let source = read_only(&[("a.obj", L_PRISM.as_bytes()), ("look.mtl", mtl)]).unwrap();
    assert_eq!(
        [0, 1].map(|slot| source.materials()[slot].colour()),
        [[0.25, 0.25, 0.25, 1.0], [0.6, 0.6, 0.6, 1.0]]
    );
}

#[test]
fn a_face_with_false_numbers_is_refused() {
    let start = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\n";
    for rest in ["f 1/-9 2 3", "f 1//-9 2 3", "f 1//9223372036854775807 2 3", "v nan 0 0\nf 1 2 3 4"] {
        let error = read_only(&[("a.obj", format!("{start}{rest}\n").as_bytes())]).unwrap_err();
        assert_eq!(error.code(), Code::Mesh, "{rest}");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_never_read() {
    let folder = tempfile::tempdir().unwrap();
    let (obj, pipe) = (folder.path().join("a.obj"), folder.path().join("look.mtl"));
    std::fs::write(&obj, L_PRISM).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    // Nothing writes to the pipe, so opening it would wait for ever.
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        sender.send(Source::read(&obj, &Choices::default(), &sdf_author::Disk)).is_ok()
    });
    let source = receiver.recv_timeout(std::time::Duration::from_secs(60)).unwrap().unwrap();
    let warnings = bake(&source, "generic", json!({ "pieces": 2 })).warnings;
    assert!(warnings.iter().any(|warning| warning.contains("look.mtl")), "{warnings:?}");
}
