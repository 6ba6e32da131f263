//! What weighs on one structure, and what solving its stress has found. Only rules read it, so it is not hashed.

use std::collections::BTreeMap;
use std::sync::Arc;

use sdf_core::Vec3;
use serde::{Deserialize, Serialize};

use super::solver::SpatialVector;
use crate::api::Object;

/// A blow's impulse acts as a force for this many seconds.
pub(crate) const BLOW_TIME: f32 = 0.02;

/// A force on a piece that passes, in the prop's space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Blow {
    pub(crate) piece: u32,
    pub(crate) at: Vec3,
    /// In N.
    pub(crate) force: Vec3,
}

/// A weight that rests on a structure.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Burden {
    /// In the prop's space.
    pub(crate) at: Vec3,
    /// In N.
    pub(crate) weight: f32,
    /// Whether it is that of a prop that is still where it was placed.
    pub(crate) is_dressing: bool,
}

/// The sums of a structure's burdens.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Weighed {
    /// In N.
    pub(super) weight: f32,
    /// Weight times place, from the middle of the structure.
    pub(super) moment: Vec3,
    /// The most dressing that it has had, in N.
    pub(super) dressing: f32,
}

/// What a structure needs to stand while its building is undamaged.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Baseline {
    /// For the bonds that come near to their material's limit, the share of it that they carry.
    pub(super) needs: BTreeMap<u32, f32>,
    /// How many times harder the building pulls at its footing than a footing holds.
    pub(super) lean: f32,
}

/// An earlier answer of the solver, to start the next from.
#[derive(Serialize, Deserialize)]
pub(super) struct Motions {
    /// What they are taken about, in the world.
    pub(super) origin: Vec3,
    pub(super) by_rank: Vec<SpatialVector>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Stress {
    pub(super) motions: Option<Arc<Motions>>,
    /// It is found when first needed, which for most buildings is never.
    pub(super) baseline: Option<Arc<Baseline>>,
    /// The hardest blow that has not been borne yet.
    pub(crate) blow: Option<Blow>,
    pub(crate) burdens: Arc<BTreeMap<Object, Vec<Burden>>>,
    /// The burdens as they were when a solve was last asked for on their account.
    pub(super) weighed: Weighed,
    /// The highest utilisation of its bonds at the last solve.
    pub(super) peak: f32,
    /// How many solves in a row have broken bonds in its building.
    pub(super) failures: u32,
}

impl Stress {
    /// Presses with `blow`, unless a harder one is pressing already.
    pub(crate) fn strike(&mut self, blow: Option<Blow>) {
        let blows = [self.blow, blow].into_iter().flatten();
        self.blow = blows.max_by(|a, b| a.force.norm().total_cmp(&b.force.norm()));
    }

    /// Has the undamaged building solved again before anything is judged.
    pub(crate) fn forget_baseline(&mut self) {
        self.baseline = None;
    }

    pub(crate) fn all_burdens(&self) -> impl Iterator<Item = &Burden> {
        self.burdens.values().flatten()
    }
}
