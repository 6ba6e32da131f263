//! Writes GLB files, still or animated.

use std::collections::{BTreeMap, BTreeSet};

use gltf::binary::{Glb, Header};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sdf_core::{Pose, Vec3};
use sdf_fracture::Mesh;
use serde_json::{Map, Value, json};

use crate::Material;
use crate::material::{Texture, retain_textures};
use crate::pixels::Image;

const VERTEX_DATA: u32 = 34962;
const INDEX_DATA: u32 = 34963;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// Where a node is from one moment on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keyframe {
    /// In seconds.
    pub time: f32,
    /// Blended into the next keyframe's.
    pub pose: Pose,
    /// A hidden node has scale 0.
    pub visible: bool,
}

/// A GLB file in the making.
#[derive(Debug, Default)]
pub struct GlbWriter {
    /// The top-level lists, by name.
    lists: BTreeMap<&'static str, Vec<Value>>,
    binary: Vec<u8>,
    images: Vec<Image>,
    /// The URI of the folder that holds the images, if they are not embedded.
    image_folder: Option<String>,
    /// The name and the first node of each scene after the file's own.
    scenes: Vec<(&'static str, usize)>,
    channels: Vec<Value>,
    samplers: Vec<Value>,
}

impl GlbWriter {
    /// What each file names as its generator.
    pub const GENERATOR: &str = "SDF";

    /// A writer that refers to each image by its [`Image::file_name`] in a folder, given as a path from the file.
    pub(crate) fn with_images_in(folder: &str) -> Self {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
        Self { image_folder: Some(utf8_percent_encode(folder, ESCAPED).to_string()), ..Self::default() }
    }

    /// Later nodes go into a scene of their own, which is not the one that a viewer shows.
    pub(crate) fn start_scene(&mut self, name: &'static str) {
        self.scenes.push((name, self.lists.get("nodes").map_or(0, Vec::len)));
    }

    fn push(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        let offset = self.binary.len();
        self.binary.extend(bytes);
        let mut view = json!({ "buffer": 0, "byteOffset": offset, "byteLength": self.binary.len() - offset });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn floats<const N: usize>(&mut self, elements: &[[f32; N]], target: Option<u32>, bounded: bool) -> usize {
        let view = self.view(elements.as_flattened().iter().flat_map(|number| number.to_le_bytes()), target);
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        let mut accessor =
            json!({ "bufferView": view, "componentType": FLOAT, "count": elements.len(), "type": shape });
        let ends = [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)];
        for (name, pick) in ends.into_iter().filter(|_| bounded) {
            // Adding zero turns -0 into 0: which of the two `min` picks differs between platforms.
            accessor[name] = (0..N)
                .filter_map(|part| elements.iter().map(|element| element[part] + 0.0).reduce(pick))
                .collect();
        }
        self.push("accessors", accessor)
    }

    /// Adds the materials of one asset's slots, and returns the number to pass to [`GlbWriter::add_mesh`].
    pub fn add_materials(&mut self, materials: &[Material]) -> usize {
        let first = self.lists.get("materials").map_or(0, Vec::len);
        for material in materials {
            let mut definition = material.definition.clone();
            retain_textures(&mut definition, &mut |reference| {
                let texture =
                    reference["index"].as_u64().and_then(|index| material.textures.get(index as usize));
                texture.map(|texture| reference["index"] = self.add_texture(texture).into()).is_some()
            });
            self.push("materials", definition);
        }
        first
    }

    fn add_texture(&mut self, texture: &Texture) -> usize {
        let image = self.images.iter().position(|known| *known == texture.image).unwrap_or_else(|| {
            self.images.push(texture.image.clone());
            let image = match &self.image_folder {
                Some(folder) => json!({ "uri": format!("{folder}/{}", texture.image.file_name()) }),
                None => {
                    let view = self.view(texture.image.bytes.iter().copied(), None);
                    json!({ "bufferView": view, "mimeType": format!("image/{}", texture.image.kind) })
                }
            };
            self.push("images", image)
        });
        let mut entry = json!({ "source": image });
        if let Some(sampler) = &texture.sampler {
            entry["sampler"] = self.push("samplers", sampler.clone()).into();
        }
        self.push("textures", entry)
    }

    /// Adds a mesh whose slots start at `first_material`, and returns its number. `None` if it is empty.
    pub fn add_mesh(&mut self, mesh: &Mesh, first_material: usize) -> Option<usize> {
        let primitives = Vec::from_iter(
            mesh.sections()
                .map(|(slot, triangles)| self.primitive(mesh, triangles, first_material + slot as usize)),
        );
        (!primitives.is_empty()).then(|| self.push("meshes", json!({ "primitives": primitives })))
    }

    /// With its own vertices, since importers copy all that a primitive can see.
    fn primitive(&mut self, whole: &Mesh, triangles: &[[u32; 3]], material: usize) -> Value {
        let mut mesh = Mesh::default();
        let mut copied = vec![None; whole.positions.len()];
        let copy =
            |&index: &u32| *copied[index as usize].get_or_insert_with(|| mesh.push(whole.vertex(index)));
        let view =
            self.view(triangles.as_flattened().iter().map(copy).flat_map(u32::to_le_bytes), Some(INDEX_DATA));
        let indices = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": 3 * triangles.len(), "type": "SCALAR" });
        let mut attributes = Map::new();
        let vertices = Some(VERTEX_DATA);
        attributes.insert("POSITION".into(), self.floats(&mesh.positions, vertices, true).into());
        attributes.insert("NORMAL".into(), self.floats(&mesh.normals, vertices, false).into());
        for (name, list) in [("TEXCOORD_0", &mesh.uvs), ("TEXCOORD_1", &mesh.second_uvs)]
            .into_iter()
            .filter(|(_, list)| !list.is_empty())
        {
            attributes.insert(name.into(), self.floats(list, vertices, false).into());
        }
        for (name, list) in [("TANGENT", &mesh.tangents), ("COLOR_0", &mesh.colours)]
            .into_iter()
            .filter(|(_, list)| !list.is_empty())
        {
            attributes.insert(name.into(), self.floats(list, vertices, false).into());
        }
        json!({ "attributes": attributes, "indices": self.push("accessors", indices), "material": material })
    }

    /// Adds a node that shows a mesh. With several keyframes, in order of time, it is animated.
    pub fn add_node(&mut self, name: &str, mesh: usize, scale: Vec3, keyframes: &[Keyframe]) {
        let Some(first) = keyframes.first() else { return };
        let position = |key: &Keyframe| <[f32; 3]>::from(key.pose.translation.vector);
        let rotation = |key: &Keyframe| <[f32; 4]>::from(key.pose.rotation.coords.normalize());
        let size = |key: &Keyframe| <[f32; 3]>::from(if key.visible { scale } else { Vec3::zeros() });
        let node = json!({ "name": name, "mesh": mesh, "translation": position(first), "rotation": rotation(first), "scale": size(first) });
        let node = self.push("nodes", node);
        if keyframes.iter().any(|key| key.pose != first.pose) {
            let times = self.times(keyframes);
            self.animate(
                node,
                "translation",
                "LINEAR",
                times,
                &Vec::from_iter(keyframes.iter().map(position)),
            );
            self.animate(node, "rotation", "LINEAR", times, &Vec::from_iter(keyframes.iter().map(rotation)));
        }
        let mut switches = keyframes.to_vec();
        switches.dedup_by_key(|key| key.visible);
        if switches.len() > 1 {
            let times = self.times(&switches);
            self.animate(node, "scale", "STEP", times, &Vec::from_iter(switches.iter().map(size)));
        }
    }

    fn times(&mut self, keyframes: &[Keyframe]) -> usize {
        self.floats(&Vec::from_iter(keyframes.iter().map(|key| [key.time])), None, true)
    }

    fn animate<const N: usize>(
        &mut self,
        node: usize,
        path: &str,
        blend: &str,
        times: usize,
        values: &[[f32; N]],
    ) {
        let output = self.floats(values, None, false);
        self.channels
            .push(json!({ "sampler": self.samplers.len(), "target": { "node": node, "path": path } }));
        self.samplers.push(json!({ "input": times, "output": output, "interpolation": blend }));
    }

    /// The file's bytes.
    pub fn finish(self) -> Vec<u8> {
        self.finish_with_extras(None)
    }

    /// `extras` goes into the file's `asset`, which comes first.
    pub fn finish_with_extras(self, extras: Option<Value>) -> Vec<u8> {
        let mut root = json!({ "asset": { "version": "2.0", "generator": Self::GENERATOR }, "scene": 0 });
        if let Some(extras) = extras {
            root["asset"]["extras"] = extras;
        }
        let mut end = self.lists.get("nodes").map_or(0, Vec::len);
        let mut scenes = Vec::new();
        for &(name, first) in self.scenes.iter().rev() {
            scenes
                .extend((first < end).then(|| json!({ "name": name, "nodes": Vec::from_iter(first..end) })));
            end = first;
        }
        scenes.push(if end > 0 { json!({ "nodes": Vec::from_iter(0..end) }) } else { json!({}) });
        root["scenes"] = scenes.into_iter().rev().collect();
        for (name, list) in self.lists {
            root[name] = list.into();
        }
        if !self.channels.is_empty() {
            root["animations"] =
                json!([{ "name": "run", "channels": self.channels, "samplers": self.samplers }]);
        }
        let mut used = BTreeSet::new();
        find_extensions(&root, &mut used);
        if !used.is_empty() {
            root["extensionsUsed"] = used.into_iter().collect();
        }
        let bin = Some(self.binary).filter(|binary| !binary.is_empty());
        if let Some(bin) = &bin {
            root["buffers"] = json!([{ "byteLength": bin.len() }]);
        }
        // The length is worked out on writing.
        let header = Header { magic: *b"glTF", version: 2, length: 0 };
        let file = Glb { header, json: root.to_string().into_bytes().into(), bin: bin.map(Into::into) };
        file.to_vec().expect("memory can always be written")
    }
}

fn find_extensions(value: &Value, used: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| find_extensions(item, used)),
        Value::Object(fields) => {
            used.extend(value["extensions"].as_object().into_iter().flat_map(Map::keys).cloned());
            for (_, field) in fields.iter().filter(|(key, _)| *key != "extras") {
                find_extensions(field, used);
            }
        }
        _ => {}
    }
}
