//! What SDF and its peers do for a benchmark.

use std::collections::BTreeMap;

use sdf_sim::{Pose, Vec3};

use crate::Tally;

/// How one piece leaves its prop.
#[derive(Clone, Copy)]
pub struct Launch {
    /// Among its asset's pieces.
    pub index: u32,
    /// Of its centre of mass.
    pub pose: Pose,
    /// In m/s.
    pub velocity: Vec3,
    /// In rad/s.
    pub spin: Vec3,
}

/// By prop, how SDF launches its pieces. The peers are given the very same.
pub type Launches = BTreeMap<usize, Vec<Launch>>;

/// What the rows about debris ask of an engine.
pub trait Rubble {
    /// One step, with the host collecting what moved.
    fn tick(&mut self);
    /// Breaks a prop into all its pieces.
    fn smash(&mut self, prop: usize);
    /// What became of the pieces.
    fn tally(&self) -> Tally;
}

/// What the other rows ask too.
pub trait Engine: Rubble {
    /// A copy to roll back to.
    type Snapshot;

    /// Moves the pawn for the coming step.
    fn walk(&mut self);
    /// Throws a prop straight up, at this many m/s.
    fn toss(&mut self, prop: usize, speed: f32);
    /// Copies the state that rollback needs.
    fn snapshot(&self) -> Self::Snapshot;
    /// Goes back to it.
    fn restore(&mut self, snapshot: &Self::Snapshot);
}
