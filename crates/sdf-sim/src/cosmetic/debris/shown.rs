//! The breaks that debris has shown, which a rollback may take back.

use std::collections::{BTreeMap, BTreeSet};

use sdf_core::{Pose, PropId};
use sdf_physics::Shape;

use crate::api::Object;
use crate::collections::digest;
use crate::state::Break;

/// Names one break by what came of it, so that it is the same break even if it now falls on another tick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BreakKey {
    pub(super) prop: PropId,
    pub(super) life: u32,
    pub(super) outcome: u64,
}

/// A break that debris has dealt with.
#[derive(Clone)]
pub(super) struct Shown {
    /// The prop's count of occasions by then.
    pub(super) occasions: u32,
    pub(super) pieces: Vec<u32>,
}

/// What debris knew when gameplay was taken back.
#[derive(Clone, Default)]
pub(super) struct Rewind {
    /// The breaks that were taken back and have not happened again.
    pub(super) doubtful: BTreeSet<BreakKey>,
    /// The shapes and poses that the things had which debris rests on or is near.
    pub(super) places: BTreeMap<Object, Option<(Shape, Pose)>>,
}

impl BreakKey {
    pub(super) fn new(prop: PropId, life: u32, plan: &Break) -> Self {
        // Shards have the same numbers wherever the pane was hit.
        Self {
            prop,
            life,
            outcome: digest(&(&plan.loose, &plan.chips, plan.into, plan.crack.as_ref().map(|_| plan.point))),
        }
    }
}
