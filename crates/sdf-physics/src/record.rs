//! What a space keeps of each body, whether it is in the active set or the sleeping set.

use rapier3d::prelude::ColliderHandle;
use sdf_core::{Bounds, Layers};
use serde::{Deserialize, Serialize};

use crate::{BodySpec, BodyState, Motion, Shape, Surface};

#[derive(Clone)]
pub(crate) struct Record<T> {
    pub(crate) tag: T,
    pub(crate) shape: Shape,
    pub(crate) stored: StoredBody,
}

/// The part of a record that a snapshot stores. The order of the fields is part of that format.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct StoredBody {
    pub(crate) motion: Motion,
    pub(crate) surface: Surface,
    pub(crate) layers: Layers,
    pub(crate) rest_speed: Option<f32>,
    pub(crate) residence: Residence,
}

/// Which set a body is in, and so where its pose is kept.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Residence {
    /// Rapier does not know of it. It has this state, and fills this box.
    Sleeping(BodyState, Bounds),
    /// Rapier holds it as this collider. It may be asleep there too.
    Active(ColliderHandle),
}

impl Residence {
    /// In the sleeping set, with the box that `shape` fills in `state`.
    pub(crate) fn sleeping(shape: &Shape, state: BodyState) -> Self {
        Self::Sleeping(state, shape.bounds(&state.pose))
    }
}

impl<T> Record<T> {
    /// As it would enter the active set in `state`.
    pub(crate) fn spec(&self, state: BodyState) -> BodySpec<'_> {
        let StoredBody { motion, surface, layers, rest_speed, .. } = self.stored;
        BodySpec { layers, rest_speed, ..BodySpec::new(&self.shape, motion, state, surface) }
    }

    /// Its state and its box, if it is in the sleeping set.
    pub(crate) fn asleep_at(&self) -> Option<(&BodyState, &Bounds)> {
        match &self.stored.residence {
            Residence::Sleeping(state, bounds) => Some((state, bounds)),
            Residence::Active(_) => None,
        }
    }
}
