//! Shapes that are built only when something needs more of them than their box.
//!
//! Glass makes hundreds of shards in one hit, and nothing comes near most of them in that tick. No answer depends on
//! whether a shape has been built yet, so peers may build theirs at different times.

use std::sync::LazyLock;

use parry3d::bounding_volume::Aabb;

pub(crate) struct Deferred<S> {
    /// In the shape's own space. It serves after the shape is built too.
    pub(crate) aabb: Aabb,
    pub(crate) shape: LazyLock<S, Box<dyn FnOnce() -> S + Send>>,
}

impl<S> Deferred<S> {
    pub(crate) fn new(aabb: Aabb, build: impl FnOnce() -> S + Send + 'static) -> Self {
        Self { aabb, shape: LazyLock::new(Box::new(build)) }
    }
}

#[cfg(test)]
mod tests;
