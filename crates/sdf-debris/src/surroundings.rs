//! What the solver asks of its host: the things round the pieces, and threads.

use sdf_core::{Bounds, Layers, Pose};

use crate::convex::Convex;

/// Names a *thing*: a shape of the level, or a body that pushes pieces and feels nothing.
pub trait Key: Copy + Ord + Send + Sync {
    /// Whether it is of the level. Between that and anything else, a piece gives way to the level.
    fn is_level(self) -> bool;
}

/// All that is not debris. A thing is made of convex parts, which keep their numbers until it is changed.
pub trait Surroundings<K: Key> {
    /// Adds each part of a `wanted` thing that may reach into `bounds` and that collides with `layers`, in any order and
    /// any number of times.
    fn parts_near(
        &self,
        bounds: &Bounds,
        layers: Layers,
        wanted: impl Fn(K) -> bool,
        found: &mut Vec<(K, u32)>,
    );

    /// A part that was just found, in the space of its thing.
    fn part(&self, key: K, part: u32) -> Convex;

    /// Where a thing that was just found is.
    fn pose(&self, key: K) -> Pose;
}

/// Shares out work whose items do not depend on each other. How it does so changes no result.
pub trait Threads {
    /// Calls `work` with runs of the items, so that each is in one run.
    fn share<T: Send>(&self, items: &mut [T], work: impl Fn(&mut [T]) + Sync);
}

/// The caller's own thread.
pub struct OneThread;

impl Threads for OneThread {
    fn share<T: Send>(&self, items: &mut [T], work: impl Fn(&mut [T]) + Sync) {
        work(items);
    }
}
