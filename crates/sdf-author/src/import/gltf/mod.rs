//! glTF 2.0 and GLB: the meshes that the node tree places.
//!
//! The `gltf` crate's own reader trusts every index and knows no quantized data, so only its parsers are used.

mod accessors;
mod buffers;
mod materials;
mod meshopt;
mod tree;

use std::collections::BTreeMap;
use std::path::Path;

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use sdf_core::{Code, Error, Result};
use sdf_fracture::Mesh;
use serde_json::Value;

use buffers::Document;
use tree::Placed;

use super::builder::{Builder, NO_MATERIAL, Placement};
use super::shading::Creases;
use crate::{Choices, Files, Material};

pub(super) fn read(bytes: &[u8], path: &Path, files: &dyn Files, builder: &mut Builder) -> Result<()> {
    let document = Document::open(bytes, path, files)?;
    let placed = tree::placed_meshes(&document, builder)?;
    let mut reader = Reader { document: &document, builder, slots: BTreeMap::new(), images: BTreeMap::new() };
    placed.iter().try_for_each(|placed| reader.mesh(placed))
}

/// Every material of a file in its own order, used or not.
pub(crate) fn all_materials(path: &Path, files: &dyn Files) -> Result<Vec<Material>> {
    let (bytes, choices) = (files.read(path)?, Choices::default());
    let document = Document::open(&bytes, path, files)?;
    let (mut builder, mut images) = (Builder::new(&choices), BTreeMap::new());
    let count = document.json["materials"].as_array().map_or(0, Vec::len);
    (0..count).map(|index| materials::convert(&document, index, &mut images, &mut builder)).collect()
}

struct Reader<'a, 'b> {
    document: &'a Document<'a>,
    builder: &'a mut Builder<'b>,
    /// The slot of each material that has been used.
    slots: BTreeMap<usize, u32>,
    images: materials::Images,
}

impl Reader<'_, '_> {
    fn mesh(&mut self, Placed { mesh, names, matrices }: &Placed) -> Result<()> {
        for &matrix in matrices {
            self.builder.next_node();
            for (number, primitive) in self.document.root.meshes[mesh.value()].primitives.iter().enumerate() {
                self.primitive(primitive, [mesh.value(), number], &Placement { names, matrix })
                    .map_err(|error| error.at(format!("meshes[{mesh}].primitives[{number}]")))?;
            }
        }
        Ok(())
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
        let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = primitive.mode else {
            self.builder.warn("points and lines are left out".into());
            return Ok(());
        };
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
        mesh.triangles = match mode {
            Mode::TriangleStrip => {
                runs.enumerate().map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect()
            }
            Mode::TriangleFan => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
            _ => indices.as_chunks().0.to_vec(),
        };
        let slot = primitive.material.map_or(Ok(NO_MATERIAL), |material| self.slot(material.value()))?;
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
