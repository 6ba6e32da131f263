//! A prop as it was read, with the names of its nodes and materials, by which choices pick out its parts.

use std::collections::BTreeSet;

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
    /// Whether its last material is that of the inner faces already.
    pub(crate) has_own_interior: bool,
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

    /// The innermost name that a node goes by, which may be empty.
    pub(crate) fn own_name(&self, node: usize) -> &str {
        self.nodes[node].iter().rfind(|name| !name.is_empty()).map_or("", String::as_str)
    }

    fn names<'a>(&'a self, regions: &'a [String]) -> impl Iterator<Item = &'a str> {
        let own =
            self.nodes.iter().flatten().map(String::as_str).chain(self.materials.iter().map(Material::name));
        regions.iter().map(String::as_str).chain(BTreeSet::from_iter(own.filter(|name| !name.is_empty())))
    }

    /// Those of its `regions`, nodes and materials, for a message.
    pub(crate) fn listed_names(&self, regions: &[String]) -> String {
        listed(self.names(regions))
    }

    /// Refuses a name in the choice `place` that no region, node or material has.
    pub(crate) fn check_names<'a>(
        &self,
        place: &str,
        names: impl IntoIterator<Item = &'a String>,
        regions: &[String],
    ) -> Result<()> {
        let Some(unknown) = names.into_iter().find(|name| !self.names(regions).any(|known| known == *name))
        else {
            return Ok(());
        };
        let nearest = json::nearest(unknown, self.names(regions))
            .map_or_else(String::new, |name| format!("; did you mean `{name}`?"));
        let message = format!(
            "there is no node, material or region named `{unknown}` (there are: {}){nearest}",
            self.listed_names(regions)
        );
        Err(Error::value(place, message).at_key(unknown))
    }

    /// The same prop with its material named `interior` in the last slot, where a bake has it. `None` if it has none.
    pub(crate) fn with_interior_last(&self) -> Option<Self> {
        // Blender adds a number to a name that its file has already.
        let is_interior = |name: &str| {
            name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.') == "interior"
        };
        let find =
            |test: &dyn Fn(&str) -> bool| self.materials.iter().position(|material| test(material.name()));
        // The main part may have had no inner face, and then only the others' insides come back.
        let slot = find(&is_interior).or_else(|| find(&|name| name.starts_with("interior_")))?;
        let mut source = Self { has_own_interior: true, ..self.clone() };
        source.materials[slot..].rotate_left(1);
        let last = source.materials.len() - 1;
        source.materials[last].definition["name"] = "interior".into();
        for own in &mut source.mesh.slots {
            *own = if *own as usize == slot { last as u32 } else { *own - u32::from(*own as usize > slot) };
        }
        source.sort_by_slot();
        Some(source)
    }

    pub(crate) fn sort_by_slot(&mut self) {
        // Both sorts are stable, so each triangle's node stays with it.
        let mut nodes_by_slot =
            Vec::from_iter(self.mesh.slots.iter().copied().zip(self.node_of.iter().copied()));
        nodes_by_slot.sort_by_key(|(slot, _)| *slot);
        self.node_of = nodes_by_slot.into_iter().map(|(_, node)| node).collect();
        self.mesh.sort_by_slot();
    }
}
