//! A prototype's pieces, which are not built until one is needed. Most props never break.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use sdf_core::Vec3;

use super::model::Model;
use super::piece::PiecePrototype;

/// Those of the first level, and then those of the second. Looking at any of them builds them all.
pub(crate) struct Pieces {
    model: Arc<Model>,
    scale: Vec3,
    built: OnceLock<Box<[Arc<PiecePrototype>]>>,
}

impl Pieces {
    pub(super) fn new(model: Arc<Model>, scale: Vec3) -> Self {
        let pieces = Self { model, scale, built: OnceLock::new() };
        // Unscaled props are the most common, and their first break need not pay for this.
        if scale == Vec3::repeat(1.0) {
            pieces.built();
        }
        pieces
    }

    /// How many there are. This builds none.
    pub(crate) fn len(&self) -> usize {
        self.model.pieces.len()
    }

    /// In m³. This builds none either.
    pub(crate) fn volume_of(&self, piece: u32) -> f32 {
        self.model.pieces[piece as usize].volume * self.scale.product().abs()
    }

    /// A copy of a piece that is smaller by the factor `size`.
    pub(crate) fn chip_of(&self, piece: u32, size: f32) -> PiecePrototype {
        self.model.pieces[piece as usize].at(&(self.scale * size))
    }

    fn built(&self) -> &[Arc<PiecePrototype>] {
        self.built
            .get_or_init(|| self.model.pieces.iter().map(|piece| Arc::new(piece.at(&self.scale))).collect())
    }
}

impl Deref for Pieces {
    type Target = [Arc<PiecePrototype>];

    fn deref(&self) -> &Self::Target {
        self.built()
    }
}
