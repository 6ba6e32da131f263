//! What a reader knows of a file's nodes before it reads any vertex.

use sdf_fracture::Point;

/// One node on the way from the top of a file to a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Step {
    /// May be empty.
    pub(super) name: String,
    /// Whether the file hides it, and so all that is under it.
    pub(super) is_hidden: bool,
    /// Its level of detail, where the format has a way to say so. 0 is the finest.
    pub(super) lod: Option<u32>,
    /// In the file's space, in metres, where the format has transforms.
    pub(super) origin: Option<Point>,
}

impl Step {
    pub(super) fn named(name: &str) -> Self {
        Self { name: name.trim().into(), ..Self::default() }
    }
}

impl AsRef<str> for Step {
    fn as_ref(&self) -> &str {
        &self.name
    }
}

/// A node that has a mesh: its ancestors, outermost first, and then itself.
pub(super) type Lineage = Vec<Step>;
