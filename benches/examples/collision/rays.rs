//! Rays from all round a prop.

use sdf_author::Baked;
use sdf_core::{Purpose, Random};
use sdf_sim::{LevelId, Vec3};

use crate::visible::Visible;
use crate::{Result, world_with};

const RAYS: u32 = 1000;
/// Two hits agree if they are this near, as a share of the prop's diagonal.
const NEAR: f32 = 0.005;

/// The share of rays through the prop's box that hit where its triangles are, or miss where they are not.
pub fn agreement(baked: &Baked, visible: &Visible) -> Result<f32> {
    let mut world = world_with(baked, 1.0)?;
    world.remove_level(LevelId(0))?;
    let (mut random, diagonal) = (Random::new(0, Purpose::Probe, [0, 0]), visible.bounds.size().norm());
    let mut agree = 0;
    for _ in 0..RAYS {
        let way: Vec3 = random.in_ball().normalize().cast();
        let origin = visible.within([(); 3].map(|()| random.amount(0.0, 1.0))) - way * diagonal;
        agree += match (world.cast_ray(origin, way, 2.0 * diagonal)?, visible.cast(origin, way)) {
            (Some(touch), Some(distance)) => u32::from((touch.distance - distance).abs() <= NEAR * diagonal),
            (ours, theirs) => u32::from(ours.is_none() && theirs.is_none()),
        };
    }
    Ok(agree as f32 / RAYS as f32)
}
