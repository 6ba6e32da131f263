//! The support wake: which bodies must fall when the thing they rest on goes.

use sdf_core::Pose;

use crate::{Handle, Shape, Space};

/// Added round the support's box on every side, in metres.
const SKIN: f32 = 0.02;
/// Added on top of that, in metres.
const BAND: f32 = 0.10;

impl<T: Copy + Ord + Sync> Space<T> {
    /// The dynamic bodies, awake or not, that reach into the support's box with its skin and band, by tag.
    pub fn resting_on(&self, support: Handle) -> Vec<Handle> {
        let zone = self.bounds(support).grown(SKIN).swept(self.up() * BAND);
        let (shape, pose) = (Shape::cuboid(&zone.size()), Pose::from(zone.centre()));
        let mut resting = Vec::new();
        self.for_each_near(&zone, |body| {
            if body != support && self.is_dynamic(body) && self.within(body, &shape, &pose, 0.0) {
                resting.push(body);
            }
        });
        resting.sort_by_key(|&body| self.tag(body));
        resting
    }
}
