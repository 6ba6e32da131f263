//! FBX: its units, axes and many transforms, in text files written here and in a binary one from Blender.

use base64::Engine;
use image::ImageFormat;
use sdf_author::{Code, Source, Vec3};
use serde_json::json;

use crate::kit::*;
use crate::obj::{first_pixel, picture};

/// A text FBX file in metres with Y up. The node of each mesh has the id 100, 101 and so on.
#[derive(Default)]
pub struct File {
    settings: String,
    /// The name, kind and properties of each node.
    nodes: Vec<(String, &'static str, String)>,
    parents: Vec<usize>,
    objects: String,
    connections: String,
}

fn vector(name: &str, [x, y, z]: [f64; 3]) -> String {
    format!("P: \"{name}\", \"Vector3D\", \"Vector\", \"\",{x},{y},{z}\n")
}

fn scalar(name: &str, value: f64) -> String {
    format!("P: \"{name}\", \"double\", \"Number\", \"\",{value}\n")
}

fn array(name: &str, numbers: Vec<String>) -> String {
    format!("{name}: *{} {{\na: {}\n}}\n", numbers.len(), numbers.join(","))
}

impl File {
    pub fn of(meshes: &[(&str, Vec<Triangle>)]) -> Self {
        let mut file = Self { settings: scalar("UnitScaleFactor", 100.0), ..Self::default() };
        for (name, faces) in meshes {
            let node = file.node(name, "Mesh", String::new());
            let points = array("Vertices", faces.iter().flatten().flatten().map(f64::to_string).collect());
            let corners =
                (0..3 * faces.len() as i32).map(|at| if at % 3 == 2 { !at } else { at }.to_string());
            let corners = array("PolygonVertexIndex", corners.collect());
            file.objects +=
                &format!("Geometry: {}, \"Geometry::\", \"Mesh\" {{\n{points}{corners}}}\n", node + 100);
            file.connections += &format!("C: \"OO\",{},{node}\n", node + 100);
        }
        file
    }

    fn cube(properties: &[String]) -> Self {
        let mut file = Self::of(&[("Cube", unit_cube())]);
        file.nodes[0].2 = properties.concat();
        file
    }

    fn node(&mut self, name: &str, kind: &'static str, properties: String) -> usize {
        self.nodes.push((name.into(), kind, properties));
        self.parents.push(0);
        99 + self.nodes.len()
    }

    pub fn text(&self) -> String {
        let (settings, mut objects, mut connections) =
            (&self.settings, self.objects.clone(), self.connections.clone());
        for (id, ((name, kind, properties), parent)) in (100..).zip(self.nodes.iter().zip(&self.parents)) {
            objects += &format!(
                "Model: {id}, \"Model::{name}\", \"{kind}\" {{\nProperties70: {{\n{properties}}}\n}}\n"
            );
            connections += &format!("C: \"OO\",{id},{parent}\n");
        }
        format!(
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nGlobalSettings: {{\nProperties70: {{\n{settings}}}\n}}\n\
            Objects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n"
        )
    }

    fn read(&self) -> Source {
        read(&[("a.fbx", self.text().as_bytes())], json!({})).unwrap()
    }
}

#[test]
fn units_and_axes_become_metres_with_y_up() {
    let mut file = File::of(&[("Post", box_faces([0.0; 3], [20.0, 40.0, 300.0]))]);
    let axes = [
        ("UpAxis", 2.0),
        ("UpAxisSign", 1.0),
        ("FrontAxis", 1.0),
        ("FrontAxisSign", -1.0),
        ("CoordAxis", 0.0),
        ("CoordAxisSign", 1.0),
    ];
    file.settings = scalar("UnitScaleFactor", 1.0) + &axes.map(|(name, value)| scalar(name, value)).concat();
    assert_bounds(&file.read(), [0.0, 0.0, -0.4], [0.2, 3.0, 0.0]);
}

#[test]
fn a_geometric_transform_moves_the_mesh_and_not_its_children() {
    let mut file = File::of(&[("Parent", unit_cube()), ("Child", unit_cube())]);
    file.nodes[0].2 =
        vector("GeometricTranslation", [0.0, 5.0, 0.0]) + &vector("Lcl Translation", [2.0, 0.0, 0.0]);
    file.parents[1] = 100;
    assert_bounds(&file.read(), [2.0, 0.0, 0.0], [3.0, 6.0, 1.0]);
}

/// The library has the platform's maths, so its answers can only be a check on ours.
#[test]
fn pivots_orders_and_kinds_of_inheritance_agree_with_the_librarys_own_sums() {
    let names = [
        "Lcl Translation",
        "Lcl Rotation",
        "Lcl Scaling",
        "PreRotation",
        "PostRotation",
        "RotationPivot",
        "ScalingPivot",
        "RotationOffset",
        "ScalingOffset",
        "GeometricTranslation",
        "GeometricRotation",
        "GeometricScaling",
    ];
    for case in 0..18 {
        let properties = |seed: usize| {
            let vectors = names.iter().enumerate().map(|(index, name)| {
                let size = if name.ends_with("Rotation") { 37.0 } else { 0.5 };
                vector(name, [1, 2, 3].map(|axis| size * (((seed + index * 5 + axis * 3) % 7) as f64 - 2.5)))
            });
            let kinds = [
                ("RotationOrder", case % 6),
                ("InheritType", (case / 6 + seed / 2) % 3),
                ("RotationActive", 1),
            ];
            String::from_iter(vectors) + &kinds.map(|(name, value)| scalar(name, value as f64)).concat()
        };
        let mut file = File::cube(&[properties(0)]);
        file.parents[0] = file.node("Parent", "Null", properties(1));
        file.parents[1] = file.node("Grandparent", "Null", properties(2));
        let scene = ufbx::load_memory(file.text().as_bytes(), ufbx::LoadOpts::default()).unwrap();
        let matrix = &ufbx::find_node(&scene, "Cube").unwrap().geometry_to_world;
        let source = file.read();
        for corner in block([0.0; 3], [1.0; 3]).points {
            let ufbx::Vec3 { x, y, z } =
                ufbx::transform_position(matrix, ufbx::Vec3 { x: corner.x, y: corner.y, z: corner.z });
            let is_there =
                |position: &[f32; 3]| (Vec3::from(*position).cast() - point(x, y, z)).norm() < 1.0e-5;
            assert!(source.mesh().positions.iter().any(is_there), "case {case}");
        }
        assert!(welded(source.mesh(), Vec3::zeros()).volume() > 0.0);
    }
}

#[test]
fn a_lod_group_gives_its_first_child_and_hidden_nodes_are_left_out() {
    let larger = || box_faces([-1.0; 3], [2.0; 3]);
    let mut file = File::of(&[("Near", unit_cube()), ("Far", larger()), ("Old", larger())]);
    let group = file.node("Levels", "LodGroup", String::new());
    file.objects += "NodeAttribute: 900, \"NodeAttribute::\", \"LodGroup\" {\n}\n";
    file.connections += &format!("C: \"OO\",900,{group}\n");
    file.parents[..2].fill(group);
    for hidden in [0, 2] {
        file.nodes[hidden].2 = scalar("Visibility", 0.0);
    }
    assert_bounds(&file.read(), [0.0; 3], [1.0; 3]);
}

#[test]
fn a_texture_is_embedded_or_lies_near() {
    let green = picture([0, 200, 0, 255], ImageFormat::Tga);
    for is_embedded in [true, false] {
        let mut file = File::cube(&[]);
        let name = r#"RelativeFilename: "D:\work\green.tga""#;
        let content = if is_embedded {
            format!("Content: , \"{}\"", base64::prelude::BASE64_STANDARD.encode(&green))
        } else {
            String::new()
        };
        file.objects += &format!(
            "Material: 1, \"Material::moss\", \"\" {{\nShadingModel: \"phong\"\nProperties70: {{\n{}}}\n}}\n\
            Texture: 2, \"Texture::t\", \"\" {{\n{name}\n}}\nVideo: 3, \"Video::t\", \"Clip\" {{\n{name}\n{content}\n}}\n",
            scalar("Opacity", 0.5)
        );
        file.connections += "C: \"OO\",1,100\nC: \"OP\",2,1,\"DiffuseColor\"\nC: \"OO\",3,2\n";
        let text = file.text();
        let files = [("a.fbx", text.as_bytes()), ("a.fbm/green.tga", &green)];
        let source = read(&files[..2 - usize::from(is_embedded)], json!({})).unwrap();
        assert_eq!(first_pixel(&source), [0, 200, 0, 255]);
        assert_eq!(
            (source.materials()[0].name(), source.materials()[0].colour()),
            ("moss", [1.0, 1.0, 1.0, 0.5])
        );
    }
}

#[test]
fn text_reads_the_same_as_windows_saves_it() {
    let file = File::cube(&[]);
    let marked = format!("\u{FEFF}{}", file.text().replace('\n', "\r\n"));
    let wide = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [marked.as_bytes(), &wide, file.text().replace('\n', "\r").as_bytes()] {
        assert_eq!(read(&[("A.FBX", bytes)], json!({})).unwrap().mesh(), file.read().mesh());
    }
}

/// It is `rigged` of `sdf-cli/tests/exporters/props.py`, in centimetres: 0.3 by 0.4 by 2 m, and leaning.
#[test]
fn a_binary_file_with_a_rig_is_read_and_refused_when_cut_short() {
    let bytes = include_bytes!("files/rigged_post.fbx");
    let source = read(&[("post.fbx", bytes)], json!({})).unwrap();
    assert_near(welded(source.mesh(), Vec3::zeros()).volume(), 0.24, 1.0e-4);
    let (sin, cos) = libm::sincos(25.0_f64.to_radians());
    assert_near(source.mesh().bounds().unwrap().size().y.into(), 2.0 * cos + 0.4 * sin, 1.0e-4);
    for length in (7..bytes.len() - 1000).step_by(499) {
        assert_eq!(read(&[("post.fbx", &bytes[..length])], json!({})).unwrap_err().code(), Code::Mesh);
    }
}
