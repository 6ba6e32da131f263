//! glTF as exporters and optimisers write it.

use base64::Engine;
use optimesh::{indexcodec, vertexcodec};
use sdf_author::{Code, Result, Source, Vec3};
use serde_json::{Value, json};

use crate::import::{REMOTE, read_only};
use crate::kit::*;

/// A glTF file with one mesh, and its buffer.
pub struct File {
    pub json: Value,
    pub buffer: Vec<u8>,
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

    pub fn cube() -> Self {
        Self::new(&soup(&unit_cube()).positions)
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn read(&self) -> Result<Source> {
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

impl File {
    pub fn add_accessor(&mut self, accessor: Value) -> usize {
        let accessors = self.json["accessors"].as_array_mut().unwrap();
        accessors.push(accessor);
        accessors.len() - 1
    }

    /// Says that the node has this many instances, and gives no data for them.
    fn claim_instances(&mut self, count: u64) {
        let places = self.add_accessor(json!({ "componentType": 5126, "type": "VEC3", "count": count }));
        self.json["nodes"][0]["extensions"] =
            json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    }
}

/// Nodes that each hold the next. The last has the mesh.
fn chain(length: usize) -> Value {
    (1..length).map(|next| json!({ "children": [next] })).chain([json!({ "mesh": 0 })]).collect()
}

#[test]
fn a_limit_is_named_before_any_data_is_read() {
    type Edit = fn(&mut File);
    let edits: [(&str, Edit); 6] = [
        ("5000000 triangles", |file| file.json["accessors"][0]["count"] = 15_000_003.into()),
        ("5000000 triangles", |file| file.claim_instances(500_000)),
        ("1000000 parts", |file| file.claim_instances(u64::MAX)),
        ("50000000 vertices", |file| {
            let uvs =
                file.add_accessor(json!({ "componentType": 5126, "type": "VEC2", "count": 50_000_001 }));
            file.primitive()["attributes"]["TEXCOORD_0"] = uvs.into();
        }),
        ("bytes of names", |file| {
            file.json["nodes"][0]["name"] = "n".repeat(10_000).into();
            file.claim_instances(100_000);
        }),
        ("256 levels", |file| file.json["nodes"] = chain(257)),
    ];
    for (limit, edit) in edits {
        let mut file = File::cube();
        edit(&mut file);
        file.json["buffers"][0]["uri"] = "missing.bin".into();
        let error = file.read().unwrap_err();
        assert!(error.code() == Code::Unsupported && error.message().contains(limit), "{error}");
    }
    let mut deepest = File::cube();
    deepest.json["nodes"] = chain(256);
    assert_eq!(deepest.read().unwrap().mesh().triangles.len(), 12);
}

#[test]
fn an_accessor_without_data_is_no_longer_than_the_data_warrants() {
    let mut file = File::cube();
    let uvs = file.add_accessor(json!({ "componentType": 5126, "type": "VEC2", "count": 36 }));
    file.primitive()["attributes"]["TEXCOORD_0"] = uvs.into();
    assert!(file.read().unwrap().mesh().uvs.iter().all(|uv| *uv == [0.0; 2]));
    file.claim_instances(100_000);
    let error = file.read().unwrap_err();
    assert!(error.code() == Code::Mesh && error.message().contains("no data"), "{error}");
}

#[test]
fn simple_collision_must_be_within_reach() {
    let mut file = File::cube();
    file.json["nodes"] = json!([{ "mesh": 0 }, { "mesh": 0, "name": "UCX_cube", "scale": [1e30, 1, 1] }]);
    assert_eq!(file.read().unwrap_err().code(), Code::Mesh);
}

#[test]
fn a_uri_on_a_network_is_never_opened() {
    for uri in REMOTE {
        let mut file = File::cube();
        file.primitive()["material"] = 0.into();
        file.json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
        file.json["textures"] = json!([{ "source": 0 }]);
        file.json["images"] = json!([{ "uri": uri }]);
        let read = |file: &File| {
            read_only(&[("a.gltf", file.json.to_string().as_bytes()), ("my data.bin", &file.buffer)])
        };
        assert!(read(&file).unwrap().materials()[0].image().is_none());
        file.json["buffers"][0]["uri"] = uri.into();
        assert_eq!(read(&file).unwrap_err().code(), Code::Unsupported, "{uri}");
    }
}

#[test]
fn untidy_text_and_names_read_as_clean_ones_do() {
    let mut file = File::cube();
    let clean = file.read().unwrap();
    for uri in ["Données\\my größe.BIN", "Donn%C3%A9es/my%20gr%C3%B6%C3%9Fe.BIN", "Données%5Cmy größe.BIN"]
    {
        file.json["buffers"][0]["uri"] = uri.into();
        let text = format!("\u{FEFF}{:#}", file.json).replace('\n', "\r\n");
        let source = read_only(&[("A.GLTF", text.as_bytes()), ("Données/my größe.BIN", &file.buffer)]);
        assert_eq!(source.unwrap().mesh(), clean.mesh());
    }
    let binary = glb(&[("cube", unit_cube())]);
    let [upper, lower] = ["A.GLB", "a.glb"].map(|name| read_only(&[(name, &binary)]).unwrap());
    assert_eq!(upper.mesh(), lower.mesh());
}
