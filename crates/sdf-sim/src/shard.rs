//! A piece of glass that was made during play.

use std::sync::{Arc, OnceLock};

use sdf_fracture::{Flat, Outline, Piece};
use serde::{Deserialize, Serialize};

use crate::form::{Form, PieceForm};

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

pub(crate) struct Built {
    pub(crate) piece: Arc<Piece>,
    pub(crate) form: Arc<PieceForm>,
}

impl Shard {
    pub(crate) fn new(index: u32, pane: u32, outline: Outline) -> Self {
        Self { index, pane, outline, built: OnceLock::new() }
    }

    /// `None` for dust that is too fine to collide.
    pub(crate) fn built(&self, form: &Form) -> Option<&Built> {
        let build = || {
            let pane = &form.asset.panes[self.pane as usize];
            let piece = pane.shard(
                &self.outline.stretched(&Flat::repeat(1.0).component_div(&pane.stretch(&form.scale))),
            )?;
            Some(Built { form: Arc::new(PieceForm::new(&piece, &form.scale, 1.0)?), piece: Arc::new(piece) })
        };
        self.built.get_or_init(build).as_ref()
    }
}

impl std::fmt::Debug for Shard {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "shard {} of pane {}", self.index, self.pane)
    }
}
