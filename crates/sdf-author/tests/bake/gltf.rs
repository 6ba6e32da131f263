//! glTF as exporters and optimisers write it.

use base64::Engine;
use optimesh::{indexcodec, vertexcodec};
use sdf_author::{Code, Result, Source, Vec3};
use serde_json::{Value, json};

use crate::kit::*;

/// A glTF file with one mesh, and its buffer.
struct File {
    json: Value,
    buffer: Vec<u8>,
}

impl File {
    /// Positions only: no indices, normals or UVs.
    fn new(positions: &[[f32; 3]]) -> Self {
        let buffer = Vec::from_iter(positions.as_flattened().iter().flat_map(|at| at.to_le_bytes()));
        let json = json!({
            "asset": { "version": "2.0" },
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [{ "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": positions.len() }],
            "bufferViews": [{ "buffer": 0, "byteLength": buffer.len() }],
            "buffers": [{ "uri": "my%20data.bin" }],
        });
        Self { json, buffer }
    }

    fn cube() -> Self {
        Self::new(&soup(&unit_cube()).positions)
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn read(&self) -> Result<Source> {
        read(
            &[("props/a.gltf", self.json.to_string().as_bytes()), ("props/my data.bin", &self.buffer)],
            json!({}),
        )
    }

    fn volume(&self) -> f64 {
        volume(&bake(&self.read().unwrap(), "generic", json!({ "pieces": 4 })))
    }
}

#[test]
fn buffers_may_be_files_or_data_uris() {
    let mut file = File::cube();
    assert_near(file.volume(), 1.0, 1.0e-6);
    let encoded = base64::prelude::BASE64_STANDARD.encode(std::mem::take(&mut file.buffer));
    assert_eq!(file.read().unwrap_err().code(), Code::Mesh);
    file.json["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{encoded}").into();
    assert_near(file.volume(), 1.0, 1.0e-6);
}

#[test]
fn strips_and_fans_face_one_way() {
    let [a, b, c, d] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    for (mode, corners) in [(5, [a, b, d, c]), (6, [a, b, c, d])] {
        let mut file = File::new(&corners);
        file.primitive()["mode"] = mode.into();
        let source = file.read().unwrap();
        assert_eq!(slot_area(source.mesh(), 0), 1.0);
        assert!(source.mesh().normals.iter().all(|normal| *normal == [0.0, 0.0, 1.0]));
    }
}

#[test]
fn a_mirrored_node_under_a_scaled_parent_faces_outwards() {
    let ell =
        sdf_fracture::Solid::union(&[block([0.0; 3], [2.0, 1.0, 1.0]), block([0.0; 3], [1.0, 2.0, 1.0])])
            .unwrap();
    let mut file = File::new(&soup(&Vec::from_iter(ell.faces())).positions);
    file.json["nodes"] = json!([{ "children": [1], "scale": [2, 2, 2] }, { "mesh": 0, "scale": [-1, 1, 1] }]);
    let source = file.read().unwrap();
    for (face, triangle) in source.mesh().faces().zip(&source.mesh().triangles) {
        let normal = Vec3::from(source.mesh().normals[triangle[0] as usize]);
        assert!(sdf_fracture::area_vector(&face).dot(&normal.cast()) > 0.0);
    }
    let baked = bake(&source, "generic", json!({}));
    assert_eq!(baked.repairs.triangles_flipped, 0);
    assert_near(volume(&baked), 24.0, 1.0e-6);
    assert_eq!([-1.0, -3.0, 1.0].map(|x| holders(&solids(&baked), &point(x, 3.0, 1.0))), [1, 0, 0]);
}

#[test]
fn each_instance_counts() {
    let mut file = File::cube();
    file.json["nodes"] = json!([{ "mesh": 0 }, { "mesh": 0, "translation": [3, 0, 0] }]);
    assert_near(file.volume(), 2.0, 1.0e-6);
    // The cube's first three corners serve as the places of three more.
    let places = json!({ "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3 });
    file.json["accessors"].as_array_mut().unwrap().push(places);
    file.json["nodes"][1]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 1 } } });
    assert_near(file.volume(), 4.0, 1.0e-6);
}

#[test]
fn quantized_and_meshopt_data_is_unpacked() {
    let cube = block([0.0; 3], [1.0; 3]);
    let shorts =
        cube.points.iter().flat_map(|point| [point.x, point.y, point.z, 0.0]).map(|at| at as u16 * u16::MAX);
    let (vertices, indices) =
        (Vec::from_iter(shorts.flat_map(u16::to_le_bytes)), cube.triangles.as_flattened());
    let mut packed = [
        vec![0; vertexcodec::encode_vertex_buffer_bound(8, 8)],
        vec![0; indexcodec::encode_index_buffer_bound(36, 8)],
    ];
    let lengths = [
        vertexcodec::encode_vertex_buffer(&mut packed[0], &vertices, 8, 8),
        indexcodec::encode_index_buffer(&mut packed[1], indices),
    ];
    let view = |mode: &str, offset: usize, length: usize, stride: usize, count: usize| {
        let packing = json!({ "buffer": 0, "byteOffset": offset, "byteLength": length, "byteStride": stride, "count": count, "mode": mode });
        json!({ "buffer": 1, "byteLength": stride * count, "extensions": { "EXT_meshopt_compression": packing } })
    };
    let mut file = File::cube();
    file.buffer = [&packed[0][..lengths[0]], &packed[1][..lengths[1]]].concat();
    file.json["bufferViews"] =
        json!([view("ATTRIBUTES", 0, lengths[0], 8, 8), view("TRIANGLES", lengths[0], lengths[1], 2, 36)]);
    file.json["bufferViews"][0]["byteStride"] = 8.into();
    file.json["accessors"] = json!([
        { "bufferView": 0, "componentType": 5123, "normalized": true, "type": "VEC3", "count": 8 },
        { "bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": 36 },
    ]);
    file.primitive()["indices"] = 1.into();
    assert_near(file.volume(), 1.0, 1.0e-6);
    file.buffer[0] = 0;
    assert!(file.read().unwrap_err().message().contains("meshopt"));
}

#[test]
fn draco_is_refused_with_a_way_out() {
    let mut file = File::cube();
    file.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    file.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": { "bufferView": 0 } });
    let error = file.read().unwrap_err();
    assert!(
        error.code() == Code::Unsupported
            && error.message().contains("Draco")
            && error.message().contains("gltf-transform")
    );
}

#[test]
fn a_missing_texture_is_a_warning() {
    let mut file = File::cube();
    file.primitive()["material"] = 0.into();
    file.json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
    file.json["textures"] = json!([{ "source": 0 }]);
    file.json["images"] = json!([{ "uri": "gone.png" }]);
    let baked = bake(&file.read().unwrap(), "generic", json!({}));
    assert!(baked.warnings.iter().any(|warning| warning.contains("gone.png")));
    assert_eq!(::gltf::Gltf::from_slice(&baked.fragments_glb()).unwrap().textures().len(), 0);
}

#[test]
fn a_false_reference_is_refused_with_its_place() {
    let cases = [
        ("/nodes/0", json!({ "mesh": 4 }), "meshes[4]"),
        ("/accessors/0/count", json!(37), "accessors[0]"),
        ("/accessors/0/bufferView", json!(9), "bufferViews[9]"),
        ("/bufferViews/0/buffer", json!(2), "buffers[2]"),
        ("/nodes", json!([{ "children": [1] }, { "children": [1] }]), "nodes[1]"),
    ];
    for (pointer, value, place) in cases {
        let mut file = File::cube();
        *file.json.pointer_mut(pointer).unwrap() = value;
        let error = file.read().unwrap_err();
        assert!(error.place().contains(place), "{error}");
    }
}
