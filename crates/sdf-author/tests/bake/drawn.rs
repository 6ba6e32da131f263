//! glTF as the specification says that it is drawn, and what we write of it.

use base64::Engine;
use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute,
};
use image::ImageFormat;
use sdf_author::{Code, Source, Vec3};
use serde_json::{Value, json};

use crate::gltf::File;
use crate::kit::*;
use crate::obj::{first_pixel, picture};

impl File {
    fn add_floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": 4 * N * elements.len() });
        self.buffer.extend(elements.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        views.push(view);
        let (view, shape) = (views.len() - 1, if N == 16 { "MAT4".into() } else { format!("VEC{N}") });
        self.add_accessor(
            json!({ "bufferView": view, "componentType": 5126, "type": shape, "count": elements.len() }),
        )
    }

    /// Adds a list with a value for each corner of the cube.
    fn add_by_position<const N: usize>(&mut self, value: impl Fn([f32; 3]) -> [f32; N]) -> usize {
        self.add_floats(&Vec::from_iter(soup(&unit_cube()).positions.into_iter().map(value)))
    }

    fn set_attribute<const N: usize>(&mut self, name: &str, value: impl Fn([f32; 3]) -> [f32; N]) {
        self.primitive()["attributes"][name] = self.add_by_position(value).into();
    }

    fn painted(material: Value, texture: Value, image: &[u8]) -> Self {
        let mut file = Self::cube();
        file.primitive()["material"] = 0.into();
        file.set_attribute("TEXCOORD_0", |[x, y, z]| [x + z, -y]);
        let uri = format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(image));
        (file.json["materials"], file.json["textures"], file.json["images"]) =
            (json!([material]), json!([texture]), json!([{ "uri": uri }]));
        file
    }

    /// A unit cube at the origin, and one 5 m along.
    fn two_cubes() -> Self {
        let mut file = Self::cube();
        file.json["nodes"] = json!([{ "mesh": 0, "name": "near" }, { "name": "far", "translation": [5, 0, 0], "children": [2] }, { "mesh": 0 }]);
        file
    }
}

#[test]
fn a_skin_follows_its_joints_at_rest_and_not_its_node() {
    let mut file = File::cube();
    // The top follows the second joint, through a second set of weights that does not add up to 1.
    file.set_attribute("JOINTS_0", |_| [0.0; 4]);
    file.set_attribute("WEIGHTS_0", |[_, y, _]| [1.0 - y, 0.0, 0.0, 0.0]);
    file.set_attribute("JOINTS_1", |_| [0.0, 1.0, 0.0, 0.0]);
    file.set_attribute("WEIGHTS_1", |[_, y, _]| [0.0, 0.99 * y, 0.0, 0.0]);
    let hundredfold: [f32; 16] =
        std::array::from_fn(|at| [100.0, 100.0, 100.0, 1.0][at / 4] * f32::from(at % 5 == 0));
    let binds = file.add_floats(&[hundredfold; 2]);
    file.json["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": binds }]);
    file.json["nodes"] = json!([
        { "mesh": 0, "skin": 0, "translation": [50, 0, 0] },
        { "scale": [-0.01, 0.01, 0.01], "children": [2] },
        { "translation": [0, 100, 0] },
    ]);
    file.json["scenes"] = json!([{ "nodes": [0] }]);
    let source = file.read().unwrap();
    assert_bounds(&source, [-1.0, 0.0, 0.0], [0.0, 2.0, 1.0]);
    assert_near(welded(source.mesh(), Vec3::zeros()).volume(), 2.0, 1.0e-5);
    file.json["skins"][0]["joints"] = json!([1]);
    assert!(file.read().unwrap_err().place().contains("JOINTS_1"));
}

#[test]
fn morph_targets_have_the_nodes_weights_or_else_the_meshs() {
    let mut file = File::cube();
    let targets =
        [file.add_by_position(|[_, y, _]| [0.0, y, 0.0]), file.add_by_position(|[x, ..]| [x, 0.0, 0.0])];
    file.primitive()["targets"] = targets.map(|target| json!({ "POSITION": target })).into();
    assert_bounds(&file.read().unwrap(), [0.0; 3], [1.0; 3]);
    file.json["meshes"][0]["weights"] = json!([1, 0.5]);
    assert_bounds(&file.read().unwrap(), [0.0; 3], [1.5, 2.0, 1.0]);
    file.json["nodes"][0]["weights"] = json!([0, -0.5]);
    assert_bounds(&file.read().unwrap(), [0.0; 3], [0.5, 1.0, 1.0]);
}

#[test]
fn only_what_the_named_scene_shows_is_baked() {
    let edits: [fn(&mut Value); 4] = [
        |json| json["nodes"][1]["extensions"] = json!({ "KHR_node_visibility": { "visible": false } }),
        |json| json["nodes"][1]["scale"] = json!([0, 0, 0]),
        |json| json["nodes"][0]["extensions"] = json!({ "MSFT_lod": { "ids": [1] } }),
        |json| (json["scenes"], json["scene"]) = (json!([{ "nodes": [1] }, { "nodes": [0] }]), 1.into()),
    ];
    for edit in edits {
        let mut file = File::two_cubes();
        edit(&mut file.json);
        assert_bounds(&file.read().unwrap(), [0.0; 3], [1.0; 3]);
    }
    let mut file = File::two_cubes();
    (file.json["scenes"], file.json["scene"]) = (json!([{ "nodes": [0] }]), 3.into());
    assert_eq!(file.read().unwrap_err().place(), "scenes[3]");
}

#[test]
fn a_name_speaks_for_the_nameless_mesh_under_it_and_not_for_a_meshs_children() {
    let mut file = File::two_cubes();
    file.json["nodes"][1]["name"] = "UCX_near".into();
    assert_bounds(&file.read().unwrap(), [0.0; 3], [1.0; 3]);
    file.json["nodes"] = json!([{ "mesh": 0, "name": "a-colonly", "children": [1] }, { "mesh": 0, "name": "a", "scale": [2, 2, 2] }]);
    assert_bounds(&file.read().unwrap(), [0.0; 3], [2.0; 3]);
}

#[test]
fn a_prop_from_a_pack_can_keep_its_own_origin() {
    let file = File::two_cubes();
    let files = [("a.gltf", &file.json.to_string().into_bytes()[..]), ("my data.bin", &file.buffer)];
    assert_bounds(&read(&files, json!({ "node": "far", "pivot": "node" })).unwrap(), [0.0; 3], [1.0; 3]);
}

#[test]
fn an_unknown_extension_is_refused_only_if_it_is_required() {
    let mut file = File::cube();
    file.json["extensionsUsed"] = json!(["ACME_splines"]);
    file.json["extensionsRequired"] = json!(["KHR_lights_punctual"]);
    assert_bounds(&file.read().unwrap(), [0.0; 3], [1.0; 3]);
    file.json["extensionsRequired"] = json!(["KHR_lights_punctual", "ACME_splines"]);
    let error = file.read().unwrap_err();
    assert!(error.code() == Code::Unsupported && error.message().starts_with("ACME_splines"), "{error}");
}

#[test]
fn draco_is_decoded_within_what_its_accessors_state() {
    let cube = block([0.0; 3], [1.0, 2.0, 3.0]);
    let mut positions = PointAttribute::new();
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 8);
    let bytes = Vec::from_iter(cube.points.iter().flatten().flat_map(|&at| (at as f32).to_le_bytes()));
    positions.buffer_mut().write(0, &bytes);
    let mut mesh = draco_core::Mesh::new();
    mesh.set_num_points(8);
    mesh.add_attribute(positions);
    cube.triangles.iter().for_each(|triangle| mesh.add_face(triangle.map(draco_core::PointIndex)));
    let (mut encoder, mut packed) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut packed).unwrap();

    let mut file = File::cube();
    file.buffer = packed.data().to_vec();
    file.json["bufferViews"][0]["byteLength"] = file.buffer.len().into();
    file.json["accessors"] = json!([{ "componentType": 5126, "type": "VEC3", "count": 8 }, { "componentType": 5123, "type": "SCALAR", "count": 36 }]);
    file.primitive()["indices"] = 1.into();
    file.primitive()["extensions"] =
        json!({ "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": { "POSITION": 0 } } });
    assert_near(welded(file.read().unwrap().mesh(), Vec3::zeros()).volume(), 6.0, 1.0e-3);
    file.json["accessors"][1]["count"] = 33.into();
    assert!(file.read().unwrap_err().message().contains("Draco"));
}

fn red() -> Vec<u8> {
    picture([255, 0, 0, 255], ImageFormat::Png)
}

#[test]
fn a_material_takes_nothing_with_it_that_refers_to_its_old_file() {
    let transform = json!({ "KHR_texture_transform": { "texCoord": 2, "scale": [2, 2] } });
    let material = json!({
        "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "extensions": transform }, "metallicFactor": 3 },
        "extensions": { "MSFT_lod": { "ids": [1, 2] }, "KHR_materials_ior": { "ior": 1.4 } },
    });
    let mut file = File::painted(material, json!({ "source": 0 }), &red());
    file.set_attribute("TEXCOORD_2", |_| [0.25, 0.75]);
    let source = file.read().unwrap();
    assert_eq!(source.mesh().uvs[0], [0.25, 0.75]);
    let written = fragments_json(&source);
    assert_eq!(written["extensionsUsed"], json!(["KHR_materials_ior", "KHR_texture_transform"]));
    assert!(!written.to_string().contains("texCoord"));
    assert_eq!(written["materials"][0]["pbrMetallicRoughness"]["metallicFactor"], 1.0);
}

#[test]
fn the_older_material_model_keeps_its_texture() {
    let material = json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": { "diffuseTexture": { "index": 0 } } } });
    assert_eq!(
        first_pixel(&File::painted(material, json!({ "source": 0 }), &red()).read().unwrap()),
        [255, 0, 0, 255]
    );
}

#[test]
fn no_image_needs_an_extension() {
    let images = [
        ("EXT_texture_webp", picture([200, 60, 20, 255], ImageFormat::WebP)),
        #[cfg(feature = "ktx2")]
        ("KHR_texture_basisu", include_bytes!("files/orange.ktx2").to_vec()),
    ];
    for (extension, image) in images {
        let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } });
        let source = File::painted(material, json!({ "extensions": { extension: { "source": 0 } } }), &image)
            .read()
            .unwrap();
        assert!(
            first_pixel(&source).iter().zip([200, 60, 20, 255]).all(|(found, own)| found.abs_diff(own) < 8)
        );
        let written = fragments_json(&source);
        assert_eq!(
            (written.get("extensionsUsed"), &written["images"][0]["mimeType"]),
            (None, &json!("image/png"))
        );
    }
}

#[test]
fn a_normal_map_comes_with_tangents() {
    let source: Source =
        File::painted(json!({ "normalTexture": { "index": 0 } }), json!({ "source": 0 }), &red())
            .read()
            .unwrap();
    let mesh = source.mesh();
    // On the front, U grows with x and the image's top is up, which is right-handed. The back is its mirror image.
    for (facing, handedness) in [(1.0, 1.0), (-1.0, -1.0)] {
        let vertex = mesh.normals.iter().position(|normal| *normal == [0.0, 0.0, facing]).unwrap();
        assert_eq!(mesh.tangents[vertex], [1.0, 0.0, 0.0, handedness]);
    }
    let primitives = &fragments_json(&source)["meshes"][0]["primitives"];
    assert!(primitives[0]["attributes"]["TANGENT"].is_u64());
}

#[test]
fn the_second_level_is_a_scene_of_its_own() {
    let baked = bake(&source(&unit_cube()), "generic", json!({ "pieces": 3, "second_level_pieces": 2 }));
    let file = ::gltf::Gltf::from_slice(&baked.fragments_glb()).unwrap();
    let names = Vec::from_iter(
        file.scenes().map(|scene| Vec::from_iter(scene.nodes().map(|node| node.name().unwrap()))),
    );
    assert_eq!((file.default_scene().unwrap().index(), names[0].len(), names[1][0]), (0, 3, "piece_003"));
    assert_eq!(names[1].len(), baked.asset.second_level.len());
}

#[test]
fn a_prop_is_not_its_levels_or_another_props_part_of_the_same_name() {
    let mut file = File::cube();
    file.json["nodes"] = json!([
        { "name": "Barrel", "children": [1, 2] },
        { "name": "LOD_0", "children": [3] },
        { "name": "LOD_1", "children": [4] },
        { "name": "Lid", "mesh": 0, "translation": [5, 0, 0] },
        { "name": "pCube2", "mesh": 0 },
    ]);
    assert_eq!(file.read().unwrap().props(), ["Barrel"]);
    file.json["nodes"].as_array_mut().unwrap().push(json!({ "name": "Lid", "mesh": 0 }));
    let files = [("a.gltf", &file.json.to_string().into_bytes()[..]), ("my data.bin", &file.buffer)];
    assert_bounds(&read(&files, json!({ "node": "Lid" })).unwrap(), [0.0; 3], [1.0; 3]);
}
