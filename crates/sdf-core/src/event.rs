//! What the rules report, and the names of events.

use serde::{Deserialize, Serialize};

use crate::PropId;

/// What applying a prop's physics mode did. A refusal leaves the prop's body as it arrived.
#[cfg_attr(feature = "schema", crate::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PhysicsStatus {
    /// The mode was changed while the prop was broken; the next reset applies it.
    NotApplied,
    /// The prop keeps the body that it arrived with.
    KeptExisting,
    /// Simulation is off.
    AppliedStatic,
    /// The prop simulates under the world's gravity.
    AppliedSimulated,
    /// The asset has no intact geometry.
    RefusedNoIntact,
    /// The prop is attached to a parent body.
    RefusedIntactNotRoot,
    /// The prop is one of several that form a single object.
    RefusedMultipleDestructibles,
    /// The asset has no hulls, or they span under a quarter of the mesh along some axis.
    RefusedNoSimpleCollision,
    /// The asset collides as its triangle mesh.
    RefusedComplexAsSimple,
    /// The prop has no mass that the solver can use.
    RefusedByPhysicsEngine,
}

/// Names one event. Simulating a tick again gives its events the same ids, so a host can skip repeats.
///
/// Only a piece that settles or thaws a second time uses an id twice.
#[cfg_attr(feature = "schema", crate::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct EventId {
    /// The prop that it happened to.
    pub prop: PropId,
    /// The prop's life. Each reset starts a new one.
    #[doc(alias = "generation")]
    pub life: u32,
    /// A number for the kind of event, which never changes between versions.
    pub kind: u8,
    /// Tells the events of one kind in one life apart.
    pub ordinal: u32,
}

/// A step from one damage stage to a worse one.
#[cfg_attr(feature = "schema", crate::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StageChange {
    /// The stage before; -1 for none.
    pub previous: i32,
    /// The stage now: its rank by threshold, the highest threshold being 0.
    pub stage: i32,
    /// The stage's name in the profile.
    pub name: Option<String>,
    /// Health left, as a share of the maximum.
    pub health_ratio: f32,
    /// The mesh to show from now on; the current one stays if absent.
    pub mesh: Option<String>,
    /// The new material of each slot that gets one.
    pub materials: Vec<Option<String>>,
    /// Whether there is a `mesh`.
    pub mesh_applied: bool,
    /// How many slots get a material.
    pub material_overrides_applied: u32,
}

/// How a whole prop looks after the stages that it has been in. Those that it skipped leave no trace.
#[cfg_attr(feature = "schema", crate::describe(typescript))]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Appearance {
    /// The mesh to show instead of the asset's.
    pub mesh: Option<String>,
    /// The material to show in each slot instead of the mesh's own.
    pub materials: Vec<Option<String>>,
}

impl Appearance {
    /// Takes in one change.
    pub fn apply(&mut self, change: &StageChange) {
        self.mesh = change.mesh.clone().or(self.mesh.take());
        self.materials.resize(self.materials.len().max(change.materials.len()), None);
        for (shown, new) in self.materials.iter_mut().zip(&change.materials) {
            *shown = new.clone().or(shown.take());
        }
    }
}
