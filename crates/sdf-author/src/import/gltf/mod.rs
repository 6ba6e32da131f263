//! glTF 2.0 and GLB: the node tree and its meshes.
//!
//! The `gltf` crate's own reader trusts every index and knows no quantized data, so only its parsers are used.

mod accessors;
mod buffers;
mod materials;

use std::collections::BTreeMap;
use std::path::Path;

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Node, Root};
use nalgebra::{Matrix4, Quaternion, UnitQuaternion};
use sdf_core::{Code, Error, Result};
use sdf_fracture::{Mesh, Point};
use serde_json::Value;

use buffers::Document;

use super::{Builder, Creases, Placement, bad_mesh};
use crate::{Choices, Files, Material};

/// Deeper trees than this come from a fault, not an artist.
const MAX_DEPTH: usize = 256;

pub(super) fn read(bytes: &[u8], path: &Path, files: &dyn Files, builder: &mut Builder) -> Result<()> {
    let document = Document::open(bytes, path, files)?;
    let root = &document.root;
    let roots = match root.scene.and_then(|scene| root.get(scene)).or(root.scenes.first()) {
        Some(scene) => scene.nodes.clone(),
        None => parentless(root),
    };
    let mut walk = Walk {
        document: &document,
        builder,
        slots: BTreeMap::new(),
        images: BTreeMap::new(),
        seen: vec![false; root.nodes.len()],
    };
    roots.into_iter().try_for_each(|node| walk.node(node, &mut Vec::new(), &Matrix4::identity()))
}

/// Every material of a file in its own order, used or not.
pub(crate) fn all_materials(path: &Path, files: &dyn Files) -> Result<Vec<Material>> {
    let (bytes, choices) = (files.read(path)?, Choices::default());
    let document = Document::open(&bytes, path, files)?;
    let (mut builder, mut images) = (Builder::new(&choices), BTreeMap::new());
    let count = document.json["materials"].as_array().map_or(0, Vec::len);
    (0..count).map(|index| materials::convert(&document, index, &mut images, &mut builder)).collect()
}

fn parentless(root: &Root) -> Vec<Index<Node>> {
    let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten().map(Index::value));
    let children = std::collections::BTreeSet::from_iter(children);
    (0..root.nodes.len())
        .filter(|node| !children.contains(node))
        .map(|node| Index::new(node as u32))
        .collect()
}

struct Walk<'a, 'b> {
    document: &'a Document<'a>,
    builder: &'a mut Builder<'b>,
    /// The slot of each material that has been used.
    slots: BTreeMap<usize, u32>,
    images: materials::Images,
    seen: Vec<bool>,
}

impl Walk<'_, '_> {
    fn node(&mut self, index: Index<Node>, names: &mut Vec<String>, parent: &Matrix4<f64>) -> Result<()> {
        let place = format!("nodes[{index}]");
        let node = self.document.root.get(index).ok_or_else(|| missing().at(&place))?;
        if std::mem::replace(&mut self.seen[index.value()], true) || names.len() > MAX_DEPTH {
            return Err(bad_mesh("has two parents, contains itself, or is nested too deeply").at(&place));
        }
        let matrix = parent * local_matrix(node);
        if !matrix.iter().all(|number| number.is_finite()) {
            return Err(bad_mesh("its transform is not finite").at(&place));
        }
        names.push(node.name.clone().unwrap_or_default());
        if let Some(mesh) = node.mesh.filter(|_| self.builder.wants(names)) {
            let primitives = &self
                .document
                .root
                .get(mesh)
                .ok_or_else(|| missing().at(format!("meshes[{mesh}]")))?
                .primitives;
            // A skinned mesh ignores its node's transform, and is taken in its bind pose.
            let matrix = if node.skin.is_some() { Matrix4::identity() } else { matrix };
            for instance in self.instances(index).map_err(|error| error.at(&place))? {
                self.builder.next_node();
                for (number, primitive) in primitives.iter().enumerate() {
                    let placement = Placement { names, matrix: matrix * instance };
                    self.primitive(primitive, [mesh.value(), number], &placement)
                        .map_err(|error| error.at(format!("meshes[{mesh}].primitives[{number}]")))?;
                }
            }
        }
        node.children.iter().flatten().try_for_each(|&child| self.node(child, names, &matrix))?;
        names.pop();
        Ok(())
    }

    /// The transforms from `EXT_mesh_gpu_instancing`, or just one.
    fn instances(&self, node: Index<Node>) -> Result<Vec<Matrix4<f64>>> {
        let attributes =
            &self.document.json["nodes"][node.value()]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
        let accessor = |name: &str| attributes[name].as_u64().map(|index| Index::new(index as u32));
        let moves = self.document.optional::<3>(accessor("TRANSLATION"))?;
        let turns = self.document.optional::<4>(accessor("ROTATION"))?;
        let scales = self.document.optional::<3>(accessor("SCALE"))?;
        let count = moves.len().max(turns.len()).max(scales.len()).max(1);
        Ok((0..count)
            .map(|i| compose(moves.get(i).copied(), turns.get(i).copied(), scales.get(i).copied()))
            .collect())
    }

    fn primitive(
        &mut self,
        primitive: &Primitive,
        [mesh, number]: [usize; 2],
        placement: &Placement,
    ) -> Result<()> {
        let document = self.document;
        let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let Some(positions) = attribute(Semantic::Positions) else { return Ok(()) };
        let extensions: &Value = &document.json["meshes"][mesh]["primitives"][number]["extensions"];
        let has_plain_copy =
            document.root.get(positions).is_some_and(|accessor| accessor.buffer_view.is_some());
        if extensions.get("KHR_draco_mesh_compression").is_some() && !has_plain_copy {
            let message = "Draco compression (KHR_draco_mesh_compression) cannot be read; export without it, \
                or convert the file with `npx @gltf-transform/cli copy in.glb out.glb`";
            return Err(Error::new(Code::Unsupported, message));
        }
        let mut mesh = Mesh::default();
        mesh.positions = document.optional(Some(positions))?;
        mesh.normals = document.optional(attribute(Semantic::Normals))?;
        mesh.uvs = document.optional(attribute(Semantic::TexCoords(0)))?;
        mesh.second_uvs = document.optional(attribute(Semantic::TexCoords(1)))?;
        mesh.tangents = document.optional(attribute(Semantic::Tangents))?;
        mesh.colours = document.optional(attribute(Semantic::Colors(0)))?;
        // Exporters write NaN for the tangents and UVs of faces that were never unwrapped.
        for number in [
            mesh.uvs.as_flattened_mut(),
            mesh.second_uvs.as_flattened_mut(),
            mesh.tangents.as_flattened_mut(),
        ]
        .into_iter()
        .flatten()
        {
            *number = if number.is_finite() { *number } else { 0.0 };
        }
        let indices = match primitive.indices {
            Some(accessor) => document.indices(accessor)?,
            None => (0..mesh.positions.len() as u32).collect(),
        };
        let runs = indices.windows(3);
        mesh.triangles = match primitive.mode {
            Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
            Valid(Mode::TriangleStrip) => {
                runs.enumerate().map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect()
            }
            Valid(Mode::TriangleFan) => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
            _ => {
                self.builder.warn("points and lines are left out".into());
                return Ok(());
            }
        };
        let slot = primitive.material.map_or(Ok(u32::MAX), |material| self.slot(material.value()))?;
        mesh.slots = vec![slot; mesh.triangles.len()];
        self.builder.add(mesh, placement, Creases::Everywhere)
    }

    fn slot(&mut self, material: usize) -> Result<u32> {
        if !self.slots.contains_key(&material) {
            let converted = materials::convert(self.document, material, &mut self.images, self.builder)?;
            self.slots.insert(material, self.builder.add_material(converted));
        }
        Ok(self.slots[&material])
    }
}

fn local_matrix(node: &Node) -> Matrix4<f64> {
    match node.matrix {
        Some(columns) => Matrix4::from_column_slice(&columns.map(f64::from)),
        None => compose(node.translation, node.rotation.map(|rotation| rotation.0), node.scale),
    }
}

fn compose(
    translation: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
) -> Matrix4<f64> {
    let rotation =
        rotation.map(|parts| UnitQuaternion::new_normalize(Quaternion::from(parts.map(f64::from))));
    Matrix4::new_translation(&Point::from(translation.unwrap_or_default().map(f64::from)))
        * rotation.unwrap_or_default().to_homogeneous()
        * Matrix4::new_nonuniform_scaling(&Point::from(scale.unwrap_or([1.0; 3]).map(f64::from)))
}

fn missing() -> Error {
    bad_mesh("is referred to but does not exist; export the file again")
}
