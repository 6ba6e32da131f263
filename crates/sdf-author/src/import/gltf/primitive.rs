//! One primitive's vertices as they are drawn at rest: unpacked, morphed, and with the joints that move them.

use gltf::json::Index;
use gltf::json::mesh::Mode;
use nalgebra::Matrix4;
use sdf_core::Result;
use sdf_fracture::Mesh;
use serde_json::Value;

use super::accessors::elements;
use super::buffers::Document;
use super::draco::Unpacked;
use crate::import::error::bad_mesh;
use crate::import::placing::blended;

/// Four joints of each vertex, and their weights.
type Influences = [Vec<[f32; 4]>; 2];

pub(super) struct Primitive {
    pub(super) mesh: Mesh,
    influences: Vec<Influences>,
}

/// How a node, and the primitive's material, have it read.
pub(super) struct Usage<'a> {
    /// Of the morph targets.
    pub(super) weights: &'a [f32],
    /// How many the node's skin has. 0 without one.
    pub(super) joints: usize,
    /// The file's sets of UVs that become our first and second.
    pub(super) uv_sets: [u64; 2],
}

struct Attributes<'a> {
    document: &'a Document<'a>,
    json: &'a Value,
    unpacked: Option<Unpacked<'a>>,
    weights: &'a [f32],
}

pub(super) fn accessor(index: &Value) -> Option<Index<gltf::json::Accessor>> {
    index.as_u64().map(|index| Index::new(index.try_into().unwrap_or(u32::MAX)))
}

impl Attributes<'_> {
    /// Empty if the primitive lacks it.
    fn get<const N: usize>(&self, name: &str) -> Result<Vec<[f32; N]>> {
        let index = accessor(&self.json["attributes"][name]);
        let mut values = match (index, self.unpacked.as_ref().and_then(|unpacked| unpacked.numbers(name))) {
            (Some(index), Some((mut numbers, width))) => {
                self.document.normalize(index, &mut numbers);
                self.document.longest.update(|longest| longest.max(numbers.len() / width));
                elements(&numbers, width, 1.0).map_err(|error| error.at(name))?
            }
            _ => self.document.optional(index)?,
        };
        let targets = self.json["targets"].as_array().into_iter().flatten();
        for (target, weight) in targets.zip(self.weights).filter(|(_, weight)| **weight != 0.0) {
            // A target has no fourth number for a tangent, and need have none for a colour.
            let offsets: Vec<[f32; N]> = self.document.padded(accessor(&target[name]), 0.0)?;
            if !offsets.is_empty() && !values.is_empty() && offsets.len() != values.len() {
                return Err(bad_mesh("has another number of vertices than its primitive")
                    .at(name)
                    .at("targets"));
            }
            for (value, offset) in values.as_flattened_mut().iter_mut().zip(offsets.as_flattened()) {
                *value += weight * offset;
            }
        }
        Ok(values)
    }
}

impl Primitive {
    /// `triangles` is how many its accessors state.
    pub(super) fn read(
        document: &Document,
        json: &Value,
        mode: Mode,
        triangles: u64,
        usage: &Usage,
    ) -> Result<Self> {
        let draco = json["extensions"].get("KHR_draco_mesh_compression");
        // A plain copy is only there for readers without Draco, but it has not been quantized.
        let positions = accessor(&json["attributes"]["POSITION"]).and_then(|index| document.root.get(index));
        let draco = draco.filter(|_| positions.is_none_or(|accessor| accessor.buffer_view.is_none()));
        let unpacked = draco.map(|draco| Unpacked::new(document, draco, triangles)).transpose()?;
        let attributes = Attributes { document, json, unpacked, weights: usage.weights };
        let mut mesh = Mesh::default();
        mesh.positions = attributes.get("POSITION")?;
        mesh.normals = attributes.get("NORMAL")?;
        mesh.uvs = attributes.get(&format!("TEXCOORD_{}", usage.uv_sets[0]))?;
        mesh.second_uvs = attributes.get(&format!("TEXCOORD_{}", usage.uv_sets[1]))?;
        mesh.colours = attributes.get("COLOR_0")?;
        // Tangents only mean something beside the normals that they were made for.
        if !mesh.normals.is_empty() {
            mesh.tangents = attributes.get("TANGENT")?;
        }
        mesh.triangles = match (&attributes.unpacked, accessor(&json["indices"])) {
            (Some(unpacked), _) => unpacked.triangles(),
            (None, Some(indices)) => assemble(&document.indices(indices)?, mode),
            (None, None) => assemble(&Vec::from_iter(0..mesh.positions.len() as u32), mode),
        };
        let mut influences = Vec::new();
        for set in (0..).take_while(|_| usage.joints > 0) {
            let [joints, weights] =
                [attributes.get(&format!("JOINTS_{set}"))?, attributes.get(&format!("WEIGHTS_{set}"))?];
            if joints.is_empty() {
                break;
            }
            let mut pairs = joints.as_flattened().iter().zip(weights.as_flattened());
            if [joints.len(), weights.len()] != [mesh.positions.len(); 2]
                || pairs.any(|(&joint, &weight)| weight > 0.0 && joint as usize >= usage.joints)
            {
                return Err(bad_mesh("does not fit its weights or its skin; export the file again")
                    .at(format!("JOINTS_{set}")));
            }
            influences.push([joints, weights]);
        }
        Ok(Self { mesh, influences })
    }

    /// Where the skin's `joints` take a vertex. `None` if none has a hold on it.
    pub(super) fn skinned(&self, vertex: u32, joints: &[Matrix4<f64>]) -> Option<Matrix4<f64>> {
        let pairs = self
            .influences
            .iter()
            .flat_map(|[joints, weights]| joints[vertex as usize].into_iter().zip(weights[vertex as usize]));
        blended(pairs.filter_map(|(joint, weight)| Some((joints.get(joint as usize)?, weight.into()))))
    }
}

fn assemble(indices: &[u32], mode: Mode) -> Vec<[u32; 3]> {
    let runs = indices.windows(3);
    match mode {
        Mode::TriangleStrip => {
            runs.enumerate().map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect()
        }
        Mode::TriangleFan => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}
