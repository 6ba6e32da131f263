//! glTF 2.0 and GLB: the meshes of the file's scene, as they are drawn before any animation.
//!
//! The `gltf` crate's own reader trusts every index and knows no quantized data, so only its parsers are used.

mod accessors;
mod buffers;
mod draco;
mod extensions;
mod materials;
mod meshopt;
mod primitive;
mod tree;

use std::collections::BTreeMap;
use std::path::Path;

use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Mesh, Node};
use nalgebra::Matrix4;
use sdf_core::Result;

use buffers::Document;
use primitive::{Primitive, Usage, accessor};
use tree::{Tree, compose};

use super::builder::{Builder, NO_MATERIAL};
use super::error::{bad_mesh, missing};
use super::limits::Tally;
use super::outline::Lineage;
use super::shading::Creases;
use crate::{Choices, Files, Material};

pub(super) fn read(bytes: &[u8], path: &Path, files: &dyn Files, builder: &mut Builder) -> Result<()> {
    let (document, mut tally) = (Document::open(bytes, path, files)?, Tally::default());
    extensions::check_required(&document.json)?;
    let Tree { placed, lineages, matrices } = Tree::of(&document, &mut tally)?;
    let chosen = builder.choose(lineages.clone())?;
    for &index in &chosen {
        let (node, mesh) = placed[index];
        document
            .count_up(node, mesh, &lineages[index], &mut tally)
            .map_err(|error| error.at(format!("nodes[{node}]")))?;
    }
    let mut reader =
        Reader { document: &document, builder, matrices, slots: BTreeMap::new(), images: BTreeMap::new() };
    chosen.into_iter().try_for_each(|index| reader.mesh(index, placed[index]))
}

/// Every material of a file in its own order, used or not.
pub(crate) fn all_materials(bytes: &[u8], path: &Path, files: &dyn Files) -> Result<Vec<Material>> {
    let (document, choices) = (Document::open(bytes, path, files)?, Choices::default());
    let (mut builder, mut images) = (Builder::new(&choices), BTreeMap::new());
    let count = document.json["materials"].as_array().map_or(0, Vec::len);
    (0..count).map(|index| Ok(materials::convert(&document, index, &mut images, &mut builder)?.0)).collect()
}

impl Document<'_> {
    /// Holds what a node's mesh says that it has to the limits, before any of that is read.
    fn count_up(
        &self,
        node: Index<Node>,
        mesh: Index<Mesh>,
        lineage: &Lineage,
        tally: &mut Tally,
    ) -> Result<()> {
        let primitives =
            &self.root.get(mesh).ok_or_else(|| missing().at(format!("meshes[{mesh}]")))?.primitives;
        let copies = self.copies(node);
        tally.parts(copies.saturating_mul(primitives.len().max(1) as u64) - 1, lineage)?;
        let targets = self.weights(node, mesh).iter().filter(|weight| **weight != 0.0).count() as u64;
        let skin = self.root.nodes[node.value()].skin.and_then(|skin| self.root.get(skin));
        tally.geometry(skin.map_or(0, |skin| skin.joints.len() as u64), 0)?;
        for primitive in primitives {
            let [vertices, triangles] = self.size(primitive);
            // Each morph target and each further set of joints is as much again to read.
            let sets = primitive
                .attributes
                .keys()
                .filter(|name| matches!(name, Valid(Semantic::Joints(1..))))
                .count();
            let readings = copies.saturating_add(targets + sets as u64);
            tally.geometry(vertices.saturating_mul(readings), triangles.saturating_mul(copies))?;
        }
        Ok(())
    }

    /// How many elements the accessor says that it has.
    fn count(&self, accessor: Option<Index<Accessor>>) -> u64 {
        accessor.and_then(|index| self.root.get(index)).map_or(0, |accessor| accessor.count.0)
    }

    /// The vertices and triangles that the primitive says that it has.
    fn size(&self, primitive: &gltf::json::mesh::Primitive) -> [u64; 2] {
        let vertices = primitive.attributes.values().map(|&list| self.count(Some(list))).max().unwrap_or(0);
        let corners =
            self.count(primitive.indices.or(primitive.attributes.get(&Valid(Semantic::Positions)).copied()));
        match primitive.mode {
            Valid(Mode::Triangles) => [vertices, corners / 3],
            Valid(Mode::TriangleStrip | Mode::TriangleFan) => [vertices, corners.saturating_sub(2)],
            _ => [0, 0],
        }
    }

    /// The translations, rotations and scales of the node's instances.
    fn instancing(&self, node: Index<Node>) -> [Option<Index<Accessor>>; 3] {
        let attributes =
            &self.json["nodes"][node.value()]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
        ["TRANSLATION", "ROTATION", "SCALE"].map(|name| accessor(&attributes[name]))
    }

    fn copies(&self, node: Index<Node>) -> u64 {
        self.instancing(node).into_iter().map(|list| self.count(list)).fold(1, u64::max)
    }

    /// Of the mesh's morph targets at this node.
    fn weights(&self, node: Index<Node>, mesh: Index<Mesh>) -> &[f32] {
        let own = self.root.nodes[node.value()].weights.as_deref();
        own.or(self.root.meshes[mesh.value()].weights.as_deref()).unwrap_or_default()
    }
}

struct Reader<'a, 'b> {
    document: &'a Document<'a>,
    builder: &'a mut Builder<'b>,
    matrices: Vec<Option<Matrix4<f64>>>,
    /// The slot of each material that has been used, and the sets of UVs that go with it.
    slots: BTreeMap<usize, (u32, [u64; 2])>,
    images: materials::Images,
}

impl Reader<'_, '_> {
    /// `index` is its place among those that the builder was offered.
    fn mesh(&mut self, index: usize, (node, mesh): (Index<Node>, Index<Mesh>)) -> Result<()> {
        let document = self.document;
        let in_node = |error: sdf_core::Error| error.at(format!("nodes[{node}]"));
        let in_primitive = |number: usize| {
            move |error: sdf_core::Error| error.at(format!("meshes[{mesh}].primitives[{number}]"))
        };
        let (instances, joints) =
            (self.instances(node).map_err(in_node)?, self.joints(node).map_err(in_node)?);
        let mut primitives = Vec::new();
        for (number, primitive) in document.root.meshes[mesh.value()].primitives.iter().enumerate() {
            let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = primitive.mode
            else {
                self.builder.warn("points and lines are left out".into());
                continue;
            };
            if !primitive.attributes.contains_key(&Valid(Semantic::Positions)) {
                continue;
            }
            let material = primitive.material.filter(|_| self.builder.draws(index));
            let look = material.map_or(Ok((NO_MATERIAL, [0, 1])), |material| self.slot(material.value()));
            let (slot, uv_sets) = look.map_err(in_primitive(number))?;
            let usage = Usage { weights: document.weights(node, mesh), joints: joints.len(), uv_sets };
            let json = &document.json["meshes"][mesh.value()]["primitives"][number];
            let mut read = Primitive::read(document, json, mode, document.size(primitive)[1], &usage)
                .map_err(in_primitive(number))?;
            read.mesh.slots = vec![slot; read.mesh.triangles.len()];
            primitives.push((number, read));
        }
        for matrix in instances {
            self.builder.begin(index);
            for (number, primitive) in &primitives {
                // A skinned vertex follows its joints alone, wherever its node is.
                let place = |vertex: u32| primitive.skinned(vertex, &joints).unwrap_or(matrix);
                self.builder
                    .add(primitive.mesh.clone(), &place, Creases::Everywhere)
                    .map_err(in_primitive(*number))?;
            }
        }
        Ok(())
    }

    fn instances(&self, node: Index<Node>) -> Result<Vec<Matrix4<f64>>> {
        let (document, matrix) = (self.document, self.matrices[node.value()].expect("it is in the scene"));
        let [moves, turns, scales] = document.instancing(node);
        let (moves, turns, scales) =
            (document.optional(moves)?, document.optional(turns)?, document.optional(scales)?);
        let instance =
            |i| matrix * compose(moves.get(i).copied(), turns.get(i).copied(), scales.get(i).copied());
        Ok((0..document.copies(node) as usize).map(instance).collect())
    }

    /// What each joint of the node's skin does to a vertex, with the joints where the file has them.
    fn joints(&self, node: Index<Node>) -> Result<Vec<Matrix4<f64>>> {
        let root = &self.document.root;
        let Some(index) = root.nodes[node.value()].skin else { return Ok(Vec::new()) };
        let place = format!("skins[{index}]");
        let skin = root.get(index).ok_or_else(|| missing().at(&place))?;
        let inverse_binds: Vec<[f32; 16]> = self.document.optional(skin.inverse_bind_matrices)?;
        if skin.inverse_bind_matrices.is_some() && inverse_binds.len() < skin.joints.len() {
            return Err(bad_mesh("has fewer matrices than joints; export the file again").at(place));
        }
        let joint = |(number, node): (usize, &Index<Node>)| {
            let matrix = self.matrices.get(node.value()).copied().flatten();
            let matrix = matrix.ok_or_else(|| missing().at(format!("{place}.joints[{number}]")))?;
            Ok(inverse_binds
                .get(number)
                .map_or(matrix, |columns| matrix * Matrix4::from_column_slice(&columns.map(f64::from))))
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }

    fn slot(&mut self, material: usize) -> Result<(u32, [u64; 2])> {
        if !self.slots.contains_key(&material) {
            let (converted, uv_sets) =
                materials::convert(self.document, material, &mut self.images, self.builder)?;
            self.slots.insert(material, (self.builder.add_material(converted), uv_sets));
        }
        Ok(self.slots[&material])
    }
}
