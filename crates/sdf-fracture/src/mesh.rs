//! Triangles as a renderer wants them.

use sdf_core::{Bounds, Error, MAX_COORDINATE, Result, Vec3};
use serde::{Deserialize, Serialize};

use crate::Point;

/// An indexed triangle mesh, wound anticlockwise. A list of attributes is as long as `positions`, or empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mesh {
    /// In metres.
    pub positions: Vec<[f32; 3]>,
    /// Of unit length. Never left empty.
    pub normals: Vec<[f32; 3]>,
    /// Texture coordinates, with the origin at the top left as in glTF. Never left empty.
    pub uvs: Vec<[f32; 2]>,
    /// A second set of texture coordinates.
    pub second_uvs: Vec<[f32; 2]>,
    /// Of unit length, with the handedness in the last component.
    pub tangents: Vec<[f32; 4]>,
    /// Linear RGBA.
    pub colours: Vec<[f32; 4]>,
    /// Indices into the lists above.
    pub triangles: Vec<[u32; 3]>,
    /// Each triangle's material slot.
    pub slots: Vec<u32>,
}

/// One vertex with all its attributes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// In metres.
    pub position: [f32; 3],
    /// Of unit length.
    pub normal: [f32; 3],
    /// Texture coordinates.
    pub uv: [f32; 2],
    /// A second set of texture coordinates.
    pub second_uv: Option<[f32; 2]>,
    /// With the handedness in the last component.
    pub tangent: Option<[f32; 4]>,
    /// Linear RGBA.
    pub colour: Option<[f32; 4]>,
}

impl Vertex {
    /// A vertex with no optional attributes.
    pub fn new(position: [f32; 3], normal: [f32; 3], uv: [f32; 2]) -> Self {
        Self { position, normal, uv, second_uv: None, tangent: None, colour: None }
    }
}

impl Mesh {
    /// An empty mesh with room for this many vertices, without optional attributes, and triangles.
    pub(crate) fn with_capacity(vertices: usize, triangles: usize) -> Self {
        Self {
            positions: Vec::with_capacity(vertices),
            normals: Vec::with_capacity(vertices),
            uvs: Vec::with_capacity(vertices),
            triangles: Vec::with_capacity(triangles),
            slots: Vec::with_capacity(triangles),
            ..Self::default()
        }
    }

    /// Adds a vertex and returns its index. An attribute that only some vertices have is filled in for the rest.
    #[inline]
    pub fn push(&mut self, vertex: Vertex) -> u32 {
        fn extend<T: Copy>(list: &mut Vec<T>, count: usize, value: Option<T>, filler: T) {
            if value.is_some() || !list.is_empty() {
                list.resize(count, filler);
                list.push(value.unwrap_or(filler));
            }
        }
        let count = self.positions.len();
        self.positions.push(vertex.position);
        self.normals.push(vertex.normal);
        self.uvs.push(vertex.uv);
        extend(&mut self.second_uvs, count, vertex.second_uv, [0.0; 2]);
        extend(&mut self.tangents, count, vertex.tangent, [1.0, 0.0, 0.0, 1.0]);
        extend(&mut self.colours, count, vertex.colour, [1.0; 4]);
        count as u32
    }

    /// Adds a triangle in a material slot.
    pub fn push_triangle(&mut self, corners: [u32; 3], slot: u32) {
        self.triangles.push(corners);
        self.slots.push(slot);
    }

    /// The vertex of this index.
    ///
    /// # Panics
    /// If there is none.
    pub fn vertex(&self, index: u32) -> Vertex {
        let index = index as usize;
        Vertex {
            second_uv: self.second_uvs.get(index).copied(),
            tangent: self.tangents.get(index).copied(),
            colour: self.colours.get(index).copied(),
            ..Vertex::new(self.positions[index], self.normals[index], self.uvs[index])
        }
    }

    /// The corners of each triangle.
    #[doc(hidden)]
    pub fn faces(&self) -> impl ExactSizeIterator<Item = [Point; 3]> + Clone + '_ {
        (0..self.triangles.len()).map(|triangle| self.corners(triangle))
    }

    /// A key that two vertices share only if they are in one place. Adding zero turns -0 into 0.
    #[doc(hidden)]
    pub fn place(&self, vertex: u32) -> [u32; 3] {
        self.positions[vertex as usize].map(|part| (part + 0.0).to_bits())
    }

    /// Where a triangle's corners are.
    #[doc(hidden)]
    pub fn corners(&self, triangle: usize) -> [Point; 3] {
        self.triangles[triangle].map(|vertex| Vec3::from(self.positions[vertex as usize]).cast())
    }

    /// Each run of triangles in one material slot: one draw call. Baked meshes have one run a slot.
    pub fn sections(&self) -> impl Iterator<Item = (u32, &[[u32; 3]])> {
        let mut start = 0;
        // The lists are public, so a caller may have left them of unequal length.
        let count = self.slots.len().min(self.triangles.len());
        self.slots[..count].chunk_by(|a, b| a == b).map(move |run| {
            start += run.len();
            (run[0], &self.triangles[start - run.len()..start])
        })
    }

    /// Gathers the triangles of each material slot, keeping their order.
    #[doc(hidden)]
    pub fn sort_by_slot(&mut self) {
        let mut pairs = Vec::from_iter(self.slots.iter().copied().zip(self.triangles.iter().copied()));
        pairs.sort_by_key(|(slot, _)| *slot);
        (self.slots, self.triangles) = pairs.into_iter().unzip();
    }

    /// The smallest box round it, in metres; `None` if it is empty.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::of(self.positions.iter().map(|&position| position.into()))
    }

    /// Refuses lists of unequal length, indices out of range and numbers that are not finite.
    #[doc(hidden)]
    pub fn check(&self, slot_count: usize) -> Result<()> {
        let count = self.positions.len();
        let optional = [self.second_uvs.len(), self.tangents.len(), self.colours.len()];
        let attributes = [
            self.normals.as_flattened(),
            self.uvs.as_flattened(),
            self.second_uvs.as_flattened(),
            self.tangents.as_flattened(),
            self.colours.as_flattened(),
        ];
        let fault = if self.normals.len() != count || self.uvs.len() != count {
            "there must be a normal and a UV for each position"
        } else if optional.iter().any(|&length| length != 0 && length != count) {
            "a list of attributes must be empty or as long as the positions"
        } else if self.slots.len() != self.triangles.len()
            || self.slots.iter().any(|&slot| slot as usize >= slot_count)
        {
            "each triangle must have a material slot that exists"
        } else if self.triangles.as_flattened().iter().any(|&vertex| vertex as usize >= count) {
            "a triangle uses a vertex that does not exist"
        } else if !self.positions.as_flattened().iter().all(|coordinate| coordinate.abs() <= MAX_COORDINATE) {
            "a position is not finite, or is over 100 km from the origin"
        } else if !attributes.iter().all(|list| list.iter().all(|number| number.is_finite())) {
            "a normal, UV, tangent or colour is not finite"
        } else {
            return Ok(());
        };
        Err(Error::new(sdf_core::Code::Mesh, fault))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sections_are_the_runs_of_slots_as_far_as_both_lists_go() {
        let triangles = Vec::from_iter((0..4).map(|corner| [corner; 3]));
        let sections = |slots: &[u32]| {
            let mesh = Mesh { triangles: triangles.clone(), slots: slots.to_vec(), ..Mesh::default() };
            Vec::from_iter(mesh.sections().map(|(slot, run)| (slot, run.to_vec())))
        };
        let whole = [(7, triangles[..1].to_vec()), (2, triangles[1..].to_vec())];
        assert_eq!(sections(&[7, 2, 2, 2]), whole);
        assert_eq!(sections(&[7, 2, 2, 2, 2, 5]), whole);
        assert_eq!(sections(&[7]), whole[..1]);
    }
}
