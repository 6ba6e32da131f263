//! What the source itself says about inside and outside. A clean mesh never asks, so it is worked out on demand.

use std::sync::OnceLock;

use sdf_fracture::{Field, Solid};

use super::visible::Visible;

pub(super) struct Survey<'a> {
    /// The welded source, which need not be closed.
    pub(super) soup: &'a Solid,
    /// That of a sheet, in metres.
    pub(super) thickness: f64,
    field: OnceLock<Field>,
    visible: OnceLock<Visible>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(soup: &'a Solid, thickness: f64) -> Self {
        Self { soup, thickness, field: OnceLock::new(), visible: OnceLock::new() }
    }

    pub(super) fn field(&self) -> &Field {
        self.field.get_or_init(|| Field::new(self.soup.faces()))
    }

    pub(super) fn visible(&self) -> &Visible {
        self.visible.get_or_init(|| Visible::new(self.soup, self.field()))
    }
}
