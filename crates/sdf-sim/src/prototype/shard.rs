//! A piece of glass that was made during play.

use std::sync::{Arc, OnceLock};

use sdf_fracture::{Flat, Outline, Piece};
use serde::{Deserialize, Serialize};

use super::piece::PiecePrototype;
use super::scaled_asset::Prototype;

#[derive(Serialize, Deserialize)]
pub(crate) struct Shard {
    /// Among its prop's pieces, after the baked ones.
    pub(crate) index: u32,
    pub(crate) pane: u32,
    /// In true metres, which is the pane's own plane stretched by the prop's scale.
    pub(crate) outline: Outline,
    /// Made when first needed, which on a server is never for those that fall.
    #[serde(skip)]
    built: OnceLock<Option<Built>>,
}

/// A shard's mesh for the host, and its shapes for physics.
pub(crate) struct Built {
    pub(crate) piece: Arc<Piece>,
    pub(crate) prototype: Arc<PiecePrototype>,
}

impl Shard {
    pub(crate) fn new(index: u32, pane: u32, outline: Outline) -> Self {
        Self { index, pane, outline, built: OnceLock::new() }
    }

    /// `None` for dust that is too fine to collide.
    pub(crate) fn built(&self, of: &Prototype) -> Option<&Built> {
        let build = || {
            let pane = &of.asset.panes[self.pane as usize];
            // The mesh is made in the asset's space, as a baked piece's is, so the prop's scale is taken out again.
            let unstretch = Flat::repeat(1.0).component_div(&pane.stretch(&of.scale));
            let unstretched = (unstretch != Flat::repeat(1.0)).then(|| self.outline.stretched(&unstretch));
            let piece = Arc::new(pane.shard(unstretched.as_ref().unwrap_or(&self.outline))?);
            let prototype = PiecePrototype::deferred(&piece, of.scale)?;
            Some(Built { prototype: Arc::new(prototype), piece })
        };
        self.built.get_or_init(build).as_ref()
    }
}

impl std::fmt::Debug for Shard {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "shard {} of pane {}", self.index, self.pane)
    }
}
