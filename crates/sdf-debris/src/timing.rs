//! What follows from a solver's gravity and the length of its step.

use crate::lanes::{greater, lesser};
use crate::math::V3;

/// The fewest substeps in a second. A heap is as firm at any tick rate, and costs about as much each second.
const SUBSTEP_RATE: f32 = 180.0;
/// The gravity that the times and speeds of the solver are meant for, in m/s².
pub(crate) const USUAL_GRAVITY: f32 = 9.8;
/// Rest is judged no more slowly than at this share of its usual pace.
const MIN_TEMPO: f32 = 0.01;

#[derive(Clone, Copy)]
pub(crate) struct Timing {
    /// In m/s².
    pub(crate) gravity: V3,
    /// The unit vector against that; +Y without it.
    pub(crate) up: V3,
    /// In seconds, as is `substep`.
    pub(crate) step: f32,
    pub(crate) substep: f32,
    pub(crate) substeps: u32,
    /// How far a piece at rest would fall in one step, in metres.
    pub(crate) fall: f32,
    /// How fast things fall and topple, compared with on Earth, and at most 1.
    pub(crate) tempo: f32,
}

impl Timing {
    pub(crate) fn new(gravity: V3, step: f32) -> Self {
        // Without the slack, a sixtieth of a second would come to a hair over three substeps.
        let substeps = greater((step * SUBSTEP_RATE - 1.0e-3).ceil(), 1.0);
        let strength = gravity.length();
        Self {
            gravity,
            up: (-gravity).unit().unwrap_or(V3::Y),
            step,
            substep: step / substeps,
            substeps: substeps as u32,
            fall: 0.5 * strength * step * step,
            // With no gravity nothing falls, and there is nothing to wait for.
            tempo: if strength == 0.0 {
                1.0
            } else {
                lesser(greater((strength / USUAL_GRAVITY).sqrt(), MIN_TEMPO), 1.0)
            },
        }
    }

    /// The nearest whole number of steps, and at least one.
    pub(crate) fn steps(&self, seconds: f32) -> u32 {
        ((seconds / self.step + 0.5) as u32).max(1)
    }
}
