//! What SDF and plain Rapier both do for a benchmark.

use crate::Tally;

/// What the benchmarks ask of an engine.
pub trait Engine {
    /// A copy to roll back to.
    type Snapshot;

    /// One step, with the host collecting what moved.
    fn tick(&mut self);
    /// Moves the pawn for the coming step.
    fn walk(&mut self);
    /// Breaks a prop into all its pieces.
    fn smash(&mut self, prop: usize);
    /// Throws a prop straight up, at this many m/s.
    fn toss(&mut self, prop: usize, speed: f32);
    /// Copies the state that rollback needs.
    fn snapshot(&self) -> Self::Snapshot;
    /// Goes back to it.
    fn restore(&mut self, snapshot: &Self::Snapshot);
    /// What became of the pieces.
    fn tally(&self) -> Tally;
}
