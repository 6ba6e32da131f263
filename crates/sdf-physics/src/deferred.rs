//! Shapes that are built only when something needs more of them than their box.
//!
//! Glass makes hundreds of shards in one hit, and nothing comes near most of them in that tick. No answer depends on
//! whether a shape has been built yet, so peers may build theirs at different times.

use std::sync::{Arc, LazyLock};

use parry3d::bounding_volume::Aabb;
use sdf_core::Bounds;

use crate::Shape;
use crate::convert::to_aabb;
use crate::shape::Geometry;

pub(crate) struct Deferred {
    /// In the shape's own space. It serves after the shape is built too.
    pub(crate) aabb: Aabb,
    pub(crate) shape: LazyLock<Shape, Box<dyn FnOnce() -> Shape + Send>>,
}

impl Shape {
    /// The shape that `build` makes when it is first needed. That must fill `bounds`, and be no stretched one.
    pub fn deferred(bounds: &Bounds, build: impl FnOnce() -> Self + Send + 'static) -> Self {
        let deferred = Deferred { aabb: to_aabb(bounds), shape: LazyLock::new(Box::new(build)) };
        Self { geometry: Geometry::Deferred(Arc::new(deferred)), parts: None, source: None }
    }

    pub(crate) fn as_deferred(&self) -> Option<&Deferred> {
        if let Geometry::Deferred(deferred) = &self.geometry { Some(deferred) } else { None }
    }
}

#[cfg(test)]
mod tests;
