//! A prop as it was read, with the names of its nodes and materials, by which choices pick out its parts.

use sdf_core::{Error, Result, json};
use sdf_fracture::Mesh;

use crate::Material;

/// A prop's triangles and materials, in metres with Y up.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// Sorted by material slot.
    pub(crate) mesh: Mesh,
    pub(crate) materials: Vec<Material>,
    /// For each triangle, its index in `nodes`.
    pub(crate) node_of: Vec<u32>,
    /// For each node that has triangles: its ancestors' names, then its own.
    pub(crate) nodes: Vec<Vec<String>>,
    pub(crate) proxies: Vec<Proxy>,
    pub(crate) props: Vec<String>,
    /// Whether it may have been read in the wrong unit.
    pub(crate) is_from_file: bool,
    /// What was taken for what, a sentence each.
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

/// A node that the artist has marked as simple collision.
#[derive(Clone, Debug)]
pub(crate) struct Proxy {
    pub(crate) mesh: Mesh,
    /// Whether it stands for its convex hull, and not for its own shape.
    pub(crate) is_convex: bool,
}

/// Names for a sentence. Of a great many, only the first are given.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 40;
    let mut names = names.into_iter();
    let first = Vec::from_iter(names.by_ref().take(MOST)).join(", ");
    match names.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

impl Source {
    /// Its triangles.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// What its material slots look like.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// The outermost nodes that it can be parted into, by names for [`Choices::node`](crate::Choices::node).
    ///
    /// For a pack these are its props. Helpers and coarser levels of detail are not among them.
    pub fn props(&self) -> &[String] {
        &self.props
    }

    /// The diagonal of its box, in metres.
    pub(crate) fn diagonal(&self) -> f32 {
        self.mesh.bounds().map_or(0.0, |bounds| bounds.size().norm())
    }

    pub(crate) fn material_at(&self, triangle: u32) -> &Material {
        &self.materials[self.mesh.slots[triangle as usize] as usize]
    }

    /// The names of the triangle's node and its ancestors, outermost first.
    pub(crate) fn nodes_at(&self, triangle: u32) -> &[String] {
        &self.nodes[self.node_of[triangle as usize] as usize]
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().flatten().map(String::as_str).chain(self.materials.iter().map(Material::name))
    }

    /// Refuses a name in the choice `place` that no node or material has.
    pub(crate) fn check_names<'a>(
        &self,
        place: &str,
        names: impl IntoIterator<Item = &'a String>,
    ) -> Result<()> {
        let Some(unknown) = names.into_iter().find(|name| !self.names().any(|known| known == *name)) else {
            return Ok(());
        };
        let advice = json::nearest(unknown, self.names())
            .map_or_else(String::new, |name| format!("; did you mean `{name}`?"));
        Err(Error::value(place, format!("there is no node or material named `{unknown}`{advice}"))
            .at_key(unknown))
    }
}
