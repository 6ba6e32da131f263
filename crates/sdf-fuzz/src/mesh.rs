//! glTF, GLB, OBJ with its MTL, STL and FBX.

use std::io;
use std::path::Path;

use sdf_author::{Choices, Files, Source};

use crate::{fixture, frugally, seed};

const NAMES: [&str; 5] = ["a.glb", "a.gltf", "a.obj", "a.stl", "a.fbx"];

const GLTF: &str = r#"{"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],
"nodes":[{"name":"a","children":[1,2],"scale":[1,-2,1],"rotation":[0,0,0,1]},{"name":"UCX_a","mesh":0,"skin":0},
{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":2,"SCALE":2}}}}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0,"NORMAL":0,"COLOR_0":0,"JOINTS_0":0,"WEIGHTS_0":0},"targets":[{"POSITION":0}],
"indices":1,"material":0,"mode":5}],"weights":[0.5]}],"skins":[{"joints":[0,2]}],
"accessors":[{"bufferView":0,"componentType":5120,"normalized":true,"type":"VEC3","count":4},
{"bufferView":1,"byteOffset":0,"componentType":5121,"type":"SCALAR","count":4},
{"componentType":5120,"type":"VEC3","count":2,"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":0}}}],
"bufferViews":[{"buffer":0,"byteOffset":4,"byteLength":16,"byteStride":4},{"buffer":1,"byteLength":4}],
"buffers":[{"uri":"b%20c.bin"},{"uri":"data:;base64,AAECAw=="}],
"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}},"normalTexture":{"index":1,"texCoord":1}}],
"textures":[{"source":0,"sampler":0},{"source":1}],"samplers":[{"wrapS":10497}],"images":[{"uri":"i.png"},{"bufferView":0}]}"#;
/// Its view is compressed in the way that replaces `MODE`.
const MESHOPT: &str = r#"{"asset":{"version":"2.0"},"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
"accessors":[{"bufferView":0,"componentType":5120,"type":"VEC3","count":3}],"buffers":[{"uri":"b"}],
"bufferViews":[{"buffer":0,"byteLength":12,"extensions":{"EXT_meshopt_compression":{"buffer":0,"count":3,MODE}}}]}"#;
const OBJ: &str = "mtllib a b.mtl\no a\nv 0 0 0 1 0 0\nv 2 0 0\nv 1 1 0\nv 2 2 0\nv 0 2 \\\n1\nvt 0 1\nvn 0 0 1\n\
    usemtl m\nf 1/1/1 2/1/1 3/1/1 4/1/1 5/1/1\ng UCX_a\nf -1 -2 -3\nl 1 2\n\0newmtl m\nKd 1 0 0\nd 0.5\nmap_Kd -s 1 1 -bm 2 m\\i.png\nbump h.tga\nmap_d h.tga\n";
const STL: &str = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1e0 0\nendloop\nendfacet\nendsolid\n";
const FBX: &str = r#"; FBX 7.4.0 project file
Objects: {
Model: 1, "Model::a", "Mesh" { Properties70: { P: "Lcl Rotation","","","",1,2,3
P: "InheritType","","","",2 } }
Geometry: 2, "Geometry::", "Mesh" { Vertices: *12 { a: 0,0,0,2,0,0,1,1,0,2,2,0 }
PolygonVertexIndex: *4 { a: 0,1,2,-4 }
LayerElementUV: 0 { MappingInformationType: "ByVertice"
ReferenceInformationType: "Direct"
UV: *8 { a: 0,0,1,0,1,1,0,1 } } }
Material: 3, "Material::m", "" { }
Texture: 4, "Texture::t", "" { RelativeFilename: "C:\i.png" }
}
Connections: { C: "OO",1,0
C: "OO",2,1
C: "OO",3,1
C: "OP",4,3,"NormalMap"
}"#;

/// A mesh file, and the bytes of every other file that it asks for.
struct Pair<'a>(&'a str, &'a [u8], &'a [u8]);

impl Files for Pair<'_> {
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let name = path.to_string_lossy();
        assert!(!name.starts_with("//") && !name.contains("://"), "{name} would be fetched over the network");
        Ok(match &*name {
            name if name == self.0 => self.1,
            name if name.ends_with(".png") => b"\x89PNG",
            name if name.ends_with(".tga") => b"\0\0\x03\0\0\0\0\0\0\0\0\0\x01\0\x01\0\x08\0\x40",
            _ => self.2,
        }
        .to_vec())
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let gltf = |text: &str, buffer: &[u8]| seed(1, [text.as_bytes(), &[0], buffer].concat());
    let mut seeds = vec![
        seed(0, fixture("meshes/pane.glb")),
        seed(0, fixture("meshes/coffin.glb")),
        gltf(GLTF, b"\x89PNG\x01\0\0\0\x09\0\0\0\0\x09\0\0\0\0\x09\0"),
        seed(2, OBJ),
        seed(3, STL),
        seed(4, FBX),
        seed(4, include_bytes!("../../sdf-author/tests/bake/files/rigged_post.fbx")),
        seed(3, [&[0; 80][..], &[1, 0, 0, 0], &Vec::from_iter(20..70)].concat()),
    ];
    // Each is the least that its decoder accepts.
    let vertices = |stride: usize| [vec![0xA0], vec![0; stride + 32]].concat();
    let packings = [
        ("ATTRIBUTES", "OCTAHEDRAL", 4, vertices(4)),
        ("ATTRIBUTES", "OCTAHEDRAL", 8, vertices(8)),
        ("ATTRIBUTES", "QUATERNION", 8, vertices(8)),
        ("ATTRIBUTES", "EXPONENTIAL", 4, vertices(4)),
        ("ATTRIBUTES", "COLOR", 4, vertices(4)),
        ("ATTRIBUTES", "COLOR", 8, vertices(8)),
        ("TRIANGLES", "NONE", 4, [vec![0xE1, 0xF0], vec![0; 16]].concat()),
        ("INDICES", "NONE", 4, vec![0xD1, 0, 4, 4, 0, 0, 0, 0]),
    ];
    for (mode, filter, stride, bytes) in packings {
        let fields = format!(
            r#""mode":"{mode}","filter":"{filter}","byteStride":{stride},"byteLength":{}"#,
            bytes.len()
        );
        seeds.push(gltf(&MESHOPT.replace("MODE", &fields), &bytes));
    }
    seeds
}

pub fn run(input: &[u8]) {
    let [kind, bytes @ ..] = input else { return };
    let name = NAMES[usize::from(kind % 8) % NAMES.len()];
    // The file that a text refers to follows it, after a zero.
    let end = bytes.iter().position(|&byte| byte == 0).filter(|_| matches!(name, "a.gltf" | "a.obj"));
    let files = end.map_or(Pair(name, bytes, &[]), |end| Pair(name, &bytes[..end], &bytes[end + 1..]));
    let mut choices = Choices::default();
    if kind & 8 != 0 {
        (choices.node, choices.pivot) = (Some("a".into()), sdf_author::Pivot::Node);
    }
    if let Ok(source) = frugally(input, || Source::read(name.as_ref(), &choices, &files)) {
        source.mesh().check(source.materials().len()).unwrap();
        source.materials().iter().for_each(|material| _ = (material.colour(), material.image()));
    }
}
