//! OBJ, MTL and STL as exporters and editors write them.

use std::io::Cursor;

use image::{ImageFormat, RgbaImage};
use sdf_author::{Code, Source};
use serde_json::{Value, json};

use crate::kit::*;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.25\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\n";

fn obj(text: &str) -> Source {
    read(&[("a.obj", text.as_bytes())], json!({})).unwrap()
}

pub fn picture(colour: [u8; 4], format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_pixel(4, 4, colour.into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn first_pixel(source: &Source) -> [u8; 4] {
    image::load_from_memory(source.materials()[0].image().unwrap().0).unwrap().to_rgba8()[(0, 0)].0
}

/// A triangle in the material that these statements describe, with more files round `pack/meshes/`.
fn painted(statements: &[u8], more: &[(&str, &[u8])]) -> Source {
    let (obj, mtl) = (format!("mtllib a.mtl\nusemtl m\n{TRIANGLE}"), [b"newmtl m\n", statements].concat());
    read(&[&[("pack/meshes/a.obj", obj.as_bytes()), ("pack/meshes/a.mtl", &mtl)], more].concat(), json!({}))
        .unwrap()
}

fn material_of(source: &Source) -> Value {
    fragments_json(source)["materials"][0].take()
}

#[test]
fn every_way_to_write_a_triangle_gives_the_same_one() {
    let spellings = [
        TRIANGLE.replace('\n', "\r"),
        TRIANGLE.replace('\n', "\r\r\n") + "\u{1A}",
        TRIANGLE.replace(' ', "\t"),
        TRIANGLE.replace('\n', " # a remark, with a comma\n"),
        TRIANGLE.replace('\n', "#Roof\n"),
        format!("# from C:\\art\\\n{TRIANGLE}"),
        TRIANGLE.replace("2/1/1", "\\ \n2/1/1"),
        TRIANGLE.replace("v 1 0 0", "v +1. 0e0 .0 1.0").replace("0.25", "0.25 0"),
        TRIANGLE.to_uppercase(),
        format!("{TRIANGLE}l 1 2 3\np 1\nf 1 2\nusemtl\ng\ns off\n"),
        format!("f 1/1/1 2/1/1 3/1/1\n{}", TRIANGLE.replace("f ", "# ")),
        TRIANGLE.replace("vn 0 0 1", "vn -1.#IND00 -nan(ind) NaN") + "v inf 0 0\n",
    ];
    for text in spellings {
        assert_eq!(obj(&text).mesh(), obj(TRIANGLE).mesh(), "{text:?}");
    }
    assert_eq!(obj(&TRIANGLE.replace("0.5 0.25", "0.5")).mesh().uvs[0], [0.5, 1.0]);
    assert_eq!(obj(&TRIANGLE.replace("0.5 0.25", "nan 1.#QNAN")).mesh().uvs[0], [0.0, 0.0]);
}

#[test]
fn a_fault_is_refused_with_its_line() {
    for (line, cause) in
        [("v 1 2", "2 numbers"), ("v 1 2 three", "`three`"), ("v 1,5 2 3", "comma"), ("f 1 2 9", "exist")]
    {
        let error = read(&[("a.obj", format!("{TRIANGLE}\r{line}\r").as_bytes())], json!({})).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
        assert_eq!((error.code(), error.file(), error.line()), (Code::Mesh, Some("a.obj"), Some(8)));
    }
}

#[test]
fn vertex_colours_are_srgb_in_either_range_and_some_may_lack_one() {
    for colour in ["1 0.5019608 0", "255 128 0", "255 128 0 255"] {
        let source = obj(&TRIANGLE.replace("v 1 0 0", &format!("v 1 0 0 {colour}")));
        let [plain, orange] = [0, 1].map(|vertex| source.mesh().colours[vertex]);
        assert_near(orange[1].into(), 0.215_86, 1.0e-4);
        assert_eq!(([orange[0], orange[2], orange[3]], plain), ([1.0, 0.0, 1.0], [1.0; 4]));
        assert_eq!(source.materials()[0].colour(), [1.0; 4]);
    }
}

#[test]
fn smoothing_groups_say_which_edges_are_sharp() {
    let fold = |groups: [&str; 2]| {
        let [one, other] = groups;
        obj(&format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\ns {one}\nf 1 2 3\ns {other}\nf 2 1 4\n"))
            .mesh()
            .positions
            .len()
    };
    assert_eq!([["1", "1"], ["1", "2"], ["1", "off"]].map(fold), [4, 6, 6]);
}

#[test]
fn materials_keep_their_names_apart_whatever_those_hold() {
    let pairs: [[&[u8]; 2]; 3] =
        [[b"\xE4\xF3\xE1", b"\xEB\xE5\xE4"], [b"Material #25", b"Material #26"], [b"#ff0000", b"#0000ff"]];
    for [red, blue] in pairs {
        let face = b" # a remark\nf 1 2 3\n";
        let obj = [
            b"v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl ",
            red,
            face,
            b"usemtl ",
            blue,
            face,
            b"mtllib my a.mtl b.mtl",
        ]
        .concat();
        let [a, b] = [[b"newmtl ", red, b"\nKd 1 0 0"].concat(), [b"NEWMTL ", blue, b"\rkd 0 0 1"].concat()];
        let source = read(&[("a.obj", &obj), ("my a.mtl", &a), ("b.mtl", &b)], json!({})).unwrap();
        assert_eq!(
            [0, 1].map(|slot| source.materials()[slot].colour()),
            [[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]]
        );
    }
}

#[test]
fn transparency_is_read_either_way_round() {
    let opacity = |statements: &str| painted(statements.as_bytes(), &[]).materials()[0].colour()[3];
    assert_eq!(
        ["d 0.25", "Tr 0.75", "d -halo 0.25", "d 1\nTr 1", "Tr 1"].map(opacity),
        [0.25, 0.25, 0.25, 1.0, 1.0]
    );
}

#[test]
fn a_texture_is_found_wherever_the_artist_had_it() {
    let cases: [(&[u8], &str); 9] = [
        (br"C:\art\props\red.png", "pack/meshes/red.png"),
        (b"/Users/kim/art/maps/wood/red.png", "pack/meshes/wood/red.png"),
        (br"\\studio.invalid\art\red.png", "pack/meshes/red.png"),
        (br"..\..\..\work\red.png", "pack/Textures/red.png"),
        (br"MAPS\Red.PNG", "pack/meshes/maps/red.png"),
        (b"red.psd", "pack/meshes/textures/red.png"),
        (b"\"my red.png\"", "pack/meshes/my red.png"),
        (b"my%20red.png", "pack/meshes/my red.png"),
        (b"\xE4\xF3\xE1_2.png", "pack/meshes/дуб_2.png"),
    ];
    let red = picture([255, 0, 0, 255], ImageFormat::Png);
    for (written, place) in cases {
        assert_eq!(
            first_pixel(&painted(&[b"map_kd ", written].concat(), &[(place, &red)])),
            [255, 0, 0, 255],
            "{place}"
        );
    }
    // Either could be meant.
    let two =
        painted(b"map_Kd \xE4\xF3\xE1.png", &[("pack/meshes/дуб.png", &red), ("pack/meshes/лед.png", &red)]);
    assert!(two.materials()[0].image().is_none());
}

#[test]
fn every_kind_of_image_becomes_one_that_engines_load() {
    for format in [ImageFormat::Tga, ImageFormat::Bmp, ImageFormat::Tiff, ImageFormat::WebP] {
        let source =
            painted(b"map_Kd paint.img", &[("pack/meshes/paint.img", &picture([10, 200, 30, 255], format))]);
        assert!(source.materials()[0].image().unwrap().0.starts_with(b"\x89PNG"));
        assert_eq!(first_pixel(&source), [10, 200, 30, 255]);
    }
}

#[test]
fn texture_options_and_further_maps_are_kept() {
    let [red, grey, blue] = [[255, 0, 0, 255], [64, 64, 64, 255], [128, 128, 255, 255]]
        .map(|colour| picture(colour, ImageFormat::Png));
    let files = [
        ("pack/meshes/2 red.png", &red[..]),
        ("pack/meshes/grey.png", &grey),
        ("pack/meshes/blue.png", &blue),
    ];
    let source = painted(
        b"map_Kd -s 4 2 1 -o 0.5 0.25 0 2 red.png\nmap_d grey.png\nmap_Bump -bm 0.5 blue.png\nNs 250",
        &files,
    );
    // A point at V = 0 upwards is at 1 downwards, and must come to 0.25 upwards.
    assert_eq!(source.materials()[0].image().unwrap().1, [[4.0, 2.0], [0.5, -1.25]]);
    assert_eq!(first_pixel(&source), [255, 0, 0, 64]);
    let material = material_of(&source);
    assert_eq!(
        [&material["normalTexture"]["scale"], &material["pbrMetallicRoughness"]["roughnessFactor"]],
        [0.5, 0.5]
    );
    assert_eq!((&material["alphaMode"], source.mesh().tangents.len()), (&json!("BLEND"), 3));
    assert!(material_of(&painted(b"bump grey.png", &files)).get("normalTexture").is_none());
}

#[test]
fn every_way_to_write_an_stl_facet_gives_the_same_one() {
    let clean = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n";
    let stl = |bytes: &[u8]| read(&[("a.stl", bytes)], json!({})).unwrap();
    let spellings = [
        clean.replace('\n', "\r"),
        clean.replace("end", "end "),
        clean.replace("0 0 1", "nan -1.#IND00 -nan(ind)"),
        clean.replace("\nvertex", "\tvertex").replace("\nendloop\n", " endloop "),
        clean.replace("solid a\n", "solid vertex\n"),
    ];
    let numbers = [f32::NAN, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let uncounted = [&[0; 84][..], numbers.map(f32::to_le_bytes).as_flattened(), &[0; 2]].concat();
    for bytes in spellings.iter().map(String::as_bytes).chain([&uncounted[..]]) {
        assert_eq!(stl(bytes).mesh(), stl(clean.as_bytes()).mesh());
    }
    let error = read(&[("a.stl", clean.replace("vertex 1 0 0\n", "").as_bytes())], json!({})).unwrap_err();
    assert_eq!(error.line(), Some(6));
}

#[test]
fn mayas_and_blenders_own_ways_are_read() {
    let red = picture([255, 0, 0, 255], ImageFormat::Png);
    let source = painted(
        b"illum 4\nTf 0.5 0.5 0.5\nKe 4 2 0\nmap_Kd my red.png -s 2 2",
        &[("pack/meshes/my red.png", &red)],
    );
    assert_eq!(
        (source.materials()[0].colour()[3], source.materials()[0].image().unwrap().1[0]),
        (0.5, [2.0; 2])
    );
    assert_eq!(material_of(&source)["emissiveFactor"], json!([1.0, 0.5, 0.0]));
    assert!(
        painted(b"map_Kd red.png", &[("pack/meshes/red.png", &red[..40])]).materials()[0].image().is_none()
    );
}

#[test]
fn a_count_or_an_end_that_loses_triangles_is_refused() {
    let undercounted = [&[0; 80][..], &[1, 0, 0, 0], &[0; 50], &Vec::from_iter(0..50)].concat();
    for (name, bytes) in [("a.stl", undercounted), ("a.obj", format!("{TRIANGLE}f 1/1/1 2").into_bytes())] {
        assert_eq!(read(&[(name, &bytes)], json!({})).unwrap_err().code(), Code::Mesh);
    }
}
