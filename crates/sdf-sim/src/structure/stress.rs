//! How far the solving of a structure's stress has got, which is gameplay state and may span ticks.

use sdf_core::Vec3;
use serde::{Deserialize, Serialize};

use super::solver::{Solver, SpatialVector};

/// A blow's impulse acts as a force for this many seconds.
pub(crate) const BLOW_TIME: f32 = 0.02;

/// A force on a piece, in the prop's space.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Blow {
    pub(crate) piece: u32,
    pub(crate) at: Vec3,
    /// In N.
    pub(crate) force: Vec3,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Stress {
    /// By rank, and last the ground; empty until the first solve starts.
    pub(super) motions: Vec<SpatialVector>,
    /// The solve that is under way.
    pub(super) solver: Option<Solver>,
    /// By bond, how many times its material's strength it has; empty until the undamaged structure is solved.
    pub(super) reinforcement: Vec<f32>,
    /// The hardest blow that has not been borne yet.
    pub(crate) blow: Option<Blow>,
    /// Whether something has changed since the solver started.
    pub(super) stale: bool,
}

impl Stress {
    /// Asks for a new solve, under `blow` unless a harder one is pressing already.
    pub(crate) fn disturb(&mut self, blow: Option<Blow>) {
        self.stale = true;
        let blows = [self.blow, blow].into_iter().flatten();
        self.blow = blows.max_by(|a, b| a.force.norm().total_cmp(&b.force.norm()));
    }

    /// Whether it has its answer.
    pub(crate) fn is_solved(&self) -> bool {
        !self.reinforcement.is_empty() && self.solver.is_none() && !self.stale
    }
}
