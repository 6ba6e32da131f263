//! The node tree: where each mesh is placed, and whether all of that is within the limits.

use std::collections::BTreeSet;

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Mesh, Node, Root};
use nalgebra::{Matrix4, Quaternion, UnitQuaternion};
use sdf_core::Result;
use sdf_fracture::Point;

use super::buffers::Document;
use crate::import::builder::Builder;
use crate::import::error::{bad_mesh, missing};
use crate::import::limits::{DEPTH, Tally};

/// A mesh at one node.
pub(super) struct Placed {
    pub(super) mesh: Index<Mesh>,
    /// The node's ancestors' names, then its own.
    pub(super) names: Vec<String>,
    /// One for each instance.
    pub(super) matrices: Vec<Matrix4<f64>>,
}

/// The meshes that the builder wants. No vertex is read.
pub(super) fn placed_meshes(document: &Document, builder: &mut Builder) -> Result<Vec<Placed>> {
    let root = &document.root;
    let roots = match root.scene.and_then(|scene| root.get(scene)).or(root.scenes.first()) {
        Some(scene) => scene.nodes.clone(),
        None => parentless(root),
    };
    let seen = vec![false; root.nodes.len()];
    let mut walk = Walk { document, builder, seen, tally: Tally::default(), found: Vec::new() };
    roots.into_iter().try_for_each(|node| walk.node(node, &mut Vec::new(), &Matrix4::identity()))?;
    Ok(walk.found)
}

fn parentless(root: &Root) -> Vec<Index<Node>> {
    let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten().map(Index::value));
    let children = BTreeSet::from_iter(children);
    (0..root.nodes.len())
        .filter(|node| !children.contains(node))
        .map(|node| Index::new(node as u32))
        .collect()
}

struct Walk<'a, 'b> {
    document: &'a Document<'a>,
    builder: &'a mut Builder<'b>,
    seen: Vec<bool>,
    tally: Tally,
    found: Vec<Placed>,
}

impl Walk<'_, '_> {
    fn node(&mut self, index: Index<Node>, names: &mut Vec<String>, parent: &Matrix4<f64>) -> Result<()> {
        let place = format!("nodes[{index}]");
        let node = self.document.root.get(index).ok_or_else(|| missing().at(&place))?;
        if std::mem::replace(&mut self.seen[index.value()], true) {
            return Err(bad_mesh("has two parents, or contains itself").at(&place));
        }
        let matrix = parent * local_matrix(node);
        if !matrix.iter().all(|number| number.is_finite()) {
            return Err(bad_mesh("its transform is not finite").at(&place));
        }
        names.push(node.name.clone().unwrap_or_default());
        DEPTH.check(names.len() as u64).map_err(|error| error.at(&place))?;
        if let Some(mesh) = node.mesh {
            // A skinned mesh ignores its node's transform, and is taken in its bind pose.
            let matrix = if node.skin.is_some() { Matrix4::identity() } else { matrix };
            self.place(index, mesh, names, &matrix).map_err(|error| error.at(&place))?;
        }
        node.children.iter().flatten().try_for_each(|&child| self.node(child, names, &matrix))?;
        names.pop();
        Ok(())
    }

    fn place(
        &mut self,
        node: Index<Node>,
        mesh: Index<Mesh>,
        names: &[String],
        matrix: &Matrix4<f64>,
    ) -> Result<()> {
        let document = self.document;
        self.tally.parts(1, names)?;
        if !self.builder.wants(names) {
            return Ok(());
        }
        let primitives =
            &document.root.get(mesh).ok_or_else(|| missing().at(format!("meshes[{mesh}]")))?.primitives;
        let instancing =
            &document.json["nodes"][node.value()]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
        let [moves, turns, scales] = ["TRANSLATION", "ROTATION", "SCALE"]
            .map(|name| instancing[name].as_u64().map(|index| Index::new(index as u32)));
        let copies = [moves, turns, scales].into_iter().map(|list| document.count(list)).fold(1, u64::max);
        self.tally.parts(copies.saturating_mul(primitives.len().max(1) as u64) - 1, names)?;
        for primitive in primitives {
            let [vertices, triangles] = document.size(primitive).map(|count| count.saturating_mul(copies));
            self.tally.geometry(vertices, triangles)?;
        }
        let (moves, turns, scales) =
            (document.optional(moves)?, document.optional(turns)?, document.optional(scales)?);
        let instance =
            |i| matrix * compose(moves.get(i).copied(), turns.get(i).copied(), scales.get(i).copied());
        self.found.push(Placed {
            mesh,
            names: names.to_vec(),
            matrices: (0..copies as usize).map(instance).collect(),
        });
        Ok(())
    }
}

impl Document<'_> {
    /// How many elements the accessor says that it has.
    fn count(&self, accessor: Option<Index<Accessor>>) -> u64 {
        accessor.and_then(|index| self.root.get(index)).map_or(0, |accessor| accessor.count.0)
    }

    /// The vertices and triangles that the primitive says that it has.
    fn size(&self, primitive: &Primitive) -> [u64; 2] {
        let vertices = primitive.attributes.values().map(|&list| self.count(Some(list))).max().unwrap_or(0);
        let corners =
            self.count(primitive.indices.or(primitive.attributes.get(&Valid(Semantic::Positions)).copied()));
        match primitive.mode {
            Valid(Mode::Triangles) => [vertices, corners / 3],
            Valid(Mode::TriangleStrip | Mode::TriangleFan) => [vertices, corners.saturating_sub(2)],
            _ => [0, 0],
        }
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
