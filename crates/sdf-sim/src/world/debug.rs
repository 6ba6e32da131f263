//! Lines that show what collides.

use sdf_core::{Bounds, Result, Vec3, check};
use sdf_physics::Space;

use crate::{Object, World};

/// One edge of something that collides.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// In the world.
    pub ends: [Vec3; 2],
    /// Whose it is.
    pub object: Object,
    /// RGB. Gameplay is green while it moves, blue asleep and grey when fixed; debris is orange, or brown once frozen.
    pub colour: [u8; 3],
}

impl World {
    /// The edges of the props, host bodies and pieces that reach into `bounds`.
    pub fn debug_lines(&self, bounds: &Bounds) -> Result<Vec<DebugLine>> {
        check::vector("bounds.min", &bounds.min)?;
        check::vector("bounds.max", &bounds.max)?;
        let mut lines = Vec::new();
        draw(&self.gameplay.space, bounds, &mut lines, |object| !matches!(object, Object::Level(_)));
        draw(&self.debris.space, bounds, &mut lines, |object| matches!(object, Object::Piece(_)));
        Ok(lines)
    }
}

fn draw(space: &Space<Object>, bounds: &Bounds, lines: &mut Vec<DebugLine>, shown: fn(Object) -> bool) {
    space.for_each_near(bounds, |handle| {
        let (object, state) = (space.tag(handle), space.state(handle));
        let colour = match (object, space.is_fixed(handle)) {
            _ if !shown(object) => return,
            (Object::Piece(_), true) => [140, 100, 60],
            (Object::Piece(_), false) => [255, 160, 40],
            (_, true) => [160, 160, 160],
            _ if state.asleep => [80, 130, 255],
            _ => [70, 220, 90],
        };
        lines.extend(space.shape(handle).outline(&state.pose).into_iter().map(|ends| DebugLine {
            ends,
            object,
            colour,
        }));
    });
}
