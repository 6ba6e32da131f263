//! Where the props, the floor and the pawn are, the same for every engine.

use sdf_author::Baked;
use sdf_sim::Vec3;

/// Props of one kind on one square floor, whose top is at height 0, and a pawn.
#[derive(Clone)]
pub struct Layout<'a> {
    /// What they are.
    pub prop: &'a Baked,
    /// Their pivots.
    pub places: Vec<Vec3>,
    /// Whether they are held static.
    pub fixed: bool,
}

impl<'a> Layout<'a> {
    /// `stacks` stacks in a square, `spacing` metres apart, each of `height` props.
    pub fn grid(prop: &'a Baked, stacks: usize, height: usize, spacing: f32) -> Self {
        let row = stacks.isqrt();
        let heights = prop.asset.intact.positions.iter().map(|point| point[1]);
        let (low, high) = (heights.clone().fold(0.0, f32::min), heights.fold(0.0, f32::max));
        let place = |at: usize| {
            let (stack, level) = (at / height, (at % height) as f32);
            Vec3::new(
                (stack % row) as f32 * spacing,
                level * (high - low) - low,
                (stack / row) as f32 * spacing,
            )
        };
        Self { prop, places: (0..stacks * height).map(place).collect(), fixed: false }
    }

    /// The floor's size and centre: it reaches 20 m past the props.
    pub(crate) fn floor(&self) -> (Vec3, Vec3) {
        let far = self.places.iter().map(|place| place.x.max(place.z)).fold(0.0, f32::max);
        (Vec3::new(far + 40.0, 1.0, far + 40.0), Vec3::new(far / 2.0, -0.5, far / 2.0))
    }
}

/// Where the pawn is on a tick: up and down the first aisle of a 2 m grid, at 3 m/s.
pub(crate) fn pawn_position(tick: u64) -> Vec3 {
    Vec3::new((tick % 600).abs_diff(300) as f32 * 0.05, 0.91, 1.0)
}
