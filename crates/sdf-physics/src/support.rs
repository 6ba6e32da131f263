//! The support wake: which bodies must fall when the thing they rest on goes.

use sdf_core::{Bounds, Pose, Vec3};

use crate::{Handle, Shape, Space};

/// Added round the support's box on every side, in metres.
const SKIN: f32 = 0.02;
/// Added on top of that, in metres.
const BAND: f32 = 0.10;

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// The support's box with its skin and band.
    pub fn wake_bounds(&self, support: Handle) -> Bounds {
        self.zone(&self.bounds(support))
    }

    fn zone(&self, bounds: &Bounds) -> Bounds {
        bounds.grown(SKIN).swept(self.up() * BAND)
    }

    /// The accepted bodies that are within the skin of the support itself, by tag.
    pub fn touching(&self, support: Handle, accept: impl Fn(T) -> bool) -> Vec<Handle> {
        let near = self.sweep(self.shape(support), &self.state(support).pose, &Vec3::zeros(), SKIN, |body| {
            body != support && accept(self.tag(body))
        });
        let mut near = Vec::from_iter(near.into_iter().map(|met| met.handle));
        near.sort_by_key(|&body| self.tag(body));
        near
    }

    /// The dynamic bodies, awake or not, that reach into the support's box with its skin and band, by tag.
    pub fn resting_on(&self, support: Handle) -> Vec<Handle> {
        let mut resting = self.resting_in(&self.bounds(support));
        resting.retain(|&body| body != support);
        resting
    }

    /// The same for a support that fills `bounds`.
    pub fn resting_in(&self, bounds: &Bounds) -> Vec<Handle> {
        let zone = self.zone(bounds);
        let (shape, pose) = (Shape::cuboid(&zone.size()), Pose::from(zone.centre()));
        let mut resting = Vec::new();
        self.for_each_near(&zone, |body| {
            if self.is_dynamic(body) && self.within(body, &shape, &pose, 0.0) {
                resting.push(body);
            }
        });
        resting.sort_by_key(|&body| self.tag(body));
        resting
    }
}
