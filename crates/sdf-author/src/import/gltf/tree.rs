//! The node tree: which meshes the scene shows, and where each node is.

use std::collections::BTreeSet;

use gltf::json::{Index, Mesh, Node};
use nalgebra::{Matrix4, Quaternion, UnitQuaternion};
use sdf_core::Result;
use sdf_fracture::Point;
use serde_json::Value;

use super::buffers::Document;
use crate::import::error::{bad_mesh, missing};
use crate::import::limits::{DEPTH, Tally};
use crate::import::outline::{Lineage, Step};

pub(super) struct Tree {
    /// The nodes of the scene that have a mesh.
    pub(super) placed: Vec<(Index<Node>, Index<Mesh>)>,
    /// One for each of those.
    pub(super) lineages: Vec<Lineage>,
    /// Of every node that has a place. A skin's joints need not be in the scene.
    pub(super) matrices: Vec<Option<Matrix4<f64>>>,
}

impl Tree {
    /// No vertex is read.
    pub(super) fn of(document: &Document, tally: &mut Tally) -> Result<Self> {
        let root = &document.root;
        let scene = match root.scene {
            Some(index) => Some(root.get(index).ok_or_else(|| missing().at(format!("scenes[{index}]")))?),
            None => root.scenes.first(),
        };
        let tree = Self { placed: Vec::new(), lineages: Vec::new(), matrices: vec![None; root.nodes.len()] };
        let coarser = document.json["nodes"].as_array().into_iter().flatten().flat_map(|node| {
            node["extensions"]["MSFT_lod"]["ids"].as_array().into_iter().flatten().filter_map(Value::as_u64)
        });
        let mut walk = Walk { document, tally, tree, coarser: coarser.collect(), is_in_scene: true };
        let children = BTreeSet::from_iter(
            root.nodes.iter().flat_map(|node| node.children.iter().flatten()).map(Index::value),
        );
        let parentless =
            (0..root.nodes.len()).filter(|node| !children.contains(node)).map(|node| Index::new(node as u32));
        for node in scene.map_or_else(|| parentless.clone().collect(), |scene| scene.nodes.clone()) {
            walk.node(node, &mut Vec::new(), &Matrix4::identity())?;
        }
        walk.is_in_scene = false;
        for node in parentless.filter(|_| !root.skins.is_empty()) {
            if walk.tree.matrices[node.value()].is_none() {
                walk.node(node, &mut Vec::new(), &Matrix4::identity())?;
            }
        }
        Ok(walk.tree)
    }
}

struct Walk<'a> {
    document: &'a Document<'a>,
    tally: &'a mut Tally,
    tree: Tree,
    /// The nodes that stand in for others at a distance.
    coarser: BTreeSet<u64>,
    is_in_scene: bool,
}

impl Walk<'_> {
    fn node(&mut self, index: Index<Node>, lineage: &mut Lineage, parent: &Matrix4<f64>) -> Result<()> {
        let (root, place) = (&self.document.root, format!("nodes[{index}]"));
        let node = root.get(index).ok_or_else(|| missing().at(&place))?;
        let matrix = parent * local_matrix(node);
        if self.tree.matrices[index.value()].is_some() {
            let fault = bad_mesh("has two parents, or contains itself").at(&place);
            return if self.is_in_scene { Err(fault) } else { Ok(()) };
        }
        self.tree.matrices[index.value()] = Some(matrix);
        if self.is_in_scene && !matrix.iter().all(|number| number.is_finite()) {
            return Err(bad_mesh("its transform is not finite").at(&place));
        }
        let extensions = &self.document.json["nodes"][index.value()]["extensions"];
        // Without that extension, a scale of zero is the way to hide a node.
        let is_shrunk = node.skin.is_none() && node.scale == Some([0.0; 3]);
        let mesh_name = || root.get(node.mesh?)?.name.clone();
        let is_coarser = self.coarser.contains(&(index.value() as u64));
        lineage.push(Step {
            name: node.name.clone().or_else(mesh_name).unwrap_or_default(),
            is_hidden: is_shrunk || extensions["KHR_node_visibility"]["visible"] == false,
            lod: (is_coarser || extensions.get("MSFT_lod").is_some()).then_some(is_coarser.into()),
            origin: Some(matrix.column(3).xyz()),
        });
        DEPTH.check(lineage.len() as u64).map_err(|error| error.at(&place))?;
        if let Some(mesh) = node.mesh.filter(|_| self.is_in_scene) {
            self.tally.parts(1, lineage).map_err(|error| error.at(&place))?;
            self.tree.placed.push((index, mesh));
            self.tree.lineages.push(lineage.clone());
        }
        node.children.iter().flatten().try_for_each(|&child| self.node(child, lineage, &matrix))?;
        lineage.pop();
        Ok(())
    }
}

fn local_matrix(node: &Node) -> Matrix4<f64> {
    match node.matrix {
        Some(columns) => Matrix4::from_column_slice(&columns.map(f64::from)),
        None => compose(node.translation, node.rotation.map(|rotation| rotation.0), node.scale),
    }
}

pub(super) fn compose(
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
