//! All of an asset's pieces as one mesh, so that a break takes one draw call for each material.

use crate::{AssetData, Mesh};

/// The pieces of both levels in one mesh, to be posed vertex by vertex as a skin is.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MergedMesh {
    /// Each vertex is measured from its own piece's centre of mass. There is one run of triangles for each slot.
    pub mesh: Mesh,
    /// The index of the piece that each vertex belongs to.
    pub pieces: Vec<u32>,
}

impl AssetData {
    /// Its pieces as one mesh. This copies them, so call it once for each asset.
    #[doc(alias = "batch")]
    pub fn merged_mesh(&self) -> MergedMesh {
        let mut merged = MergedMesh::default();
        for (index, piece) in (0..).zip(self.all_pieces()) {
            let first = merged.pieces.len() as u32;
            for vertex in 0..piece.mesh.positions.len() as u32 {
                merged.mesh.push(piece.mesh.vertex(vertex));
                merged.pieces.push(index);
            }
            for (triangle, &slot) in piece.mesh.triangles.iter().zip(&piece.mesh.slots) {
                merged.mesh.push_triangle(triangle.map(|vertex| first + vertex), slot);
            }
        }
        merged.mesh.sort_by_slot();
        merged
    }
}
