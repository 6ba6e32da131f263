//! Primitives that are compressed with Draco.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use sdf_core::Result;
use serde_json::Value;

use super::buffers::Document;
use crate::import::error::bad_mesh;

/// In bytes: more than the attributes of any real vertex take.
const MAX_VERTEX_BYTES: u64 = 1024;

pub(super) struct Unpacked<'a> {
    mesh: Mesh,
    /// The id of each attribute, by its name in glTF.
    ids: &'a Value,
}

impl<'a> Unpacked<'a> {
    /// The stream may hold no more than the `triangles` that its accessors state, which were held to the limits.
    pub(super) fn new(document: &Document, extension: &'a Value, triangles: u64) -> Result<Self> {
        let view = extension["bufferView"].as_u64().and_then(|view| usize::try_from(view).ok());
        let bytes = document.view(view.unwrap_or(usize::MAX))?;
        let limits = DecodeLimits::default()
            .with_max_faces(triangles)
            .with_max_points(3 * triangles)
            .with_max_decoded_bytes(
                (3 * triangles * MAX_VERTEX_BYTES).min(DecodeLimits::default().max_decoded_bytes),
            );
        let mut mesh = Mesh::new();
        MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh).map_err(
            |error| bad_mesh(format!("its Draco data is damaged ({error}); export the file again")),
        )?;
        Ok(Self { mesh, ids: &extension["attributes"] })
    }

    pub(super) fn triangles(&self) -> Vec<[u32; 3]> {
        self.mesh.faces().iter().map(|face| face.map(|point| point.0)).collect()
    }

    /// Every component of the attribute in turn, and how many make an element. `None` if it is not in the stream.
    pub(super) fn numbers(&self, name: &str) -> Option<(Vec<f64>, usize)> {
        let attribute = self.mesh.attribute_by_unique_id(self.ids[name].as_u64()?.try_into().ok()?)?;
        let width = usize::from(attribute.num_components()).clamp(1, 4);
        Some((attribute.read_f32s(self.mesh.num_points(), width).into_iter().map(f64::from).collect(), width))
    }
}
