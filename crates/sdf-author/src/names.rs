//! The names of a source's nodes and materials, by which choices pick out its parts.

use sdf_core::{Error, Result, json};

use crate::{Material, Source};

impl Source {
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
        Err(Error::value(place, format!("there is no node or material named `{unknown}`{advice}")))
    }
}
