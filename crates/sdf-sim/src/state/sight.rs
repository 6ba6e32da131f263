//! What can be seen from a point, and so what is sheltered from a blast, a swing or a chain that starts there.

use sdf_core::vectors::unit;
use sdf_core::{Bounds, Vec3};
use sdf_physics::{Handle, Space};

use crate::api::Object;

/// A line of sight starts and ends this far short, in metres, so that the surfaces there do not block it.
pub(super) const SIGHT_SLACK: f32 = 0.01;
/// A point this deep in a surface, in metres, was meant to be on it: a rocket's last step ends past the wall.
const SKIN_DEPTH: f32 = 0.15;
/// In a prop or a body that depth is at most this share of its size. A point that lies deeper is its own explosion.
const SKIN_SHARE: f32 = 0.25;
/// A point in a corner is inside this many surfaces at most.
const MAX_SURFACES: usize = 3;

/// The view from one point.
pub(crate) struct Sight {
    origin: Vec3,
    /// The same, brought out of the surfaces that it lies just under. A lone sheet of triangles has a room on
    /// either side, so what is seen from either point counts.
    surfaced: Vec3,
    /// What the origin is deep inside. The barrel that blows up does not shelter anything from itself.
    sources: Vec<Object>,
}

impl Sight {
    /// `blocks` says what can shelter.
    pub(crate) fn new(space: &Space<Object>, origin: Vec3, blocks: impl Fn(Handle) -> bool) -> Self {
        let mut near = Vec::new();
        space.for_each_near(&Bounds { min: origin, max: origin }.grown(SKIN_DEPTH), |handle| {
            if blocks(handle) {
                near.push(handle);
            }
        });
        near.sort_by_key(|&handle| space.tag(handle));
        let is_level = |handle| matches!(space.tag(handle), Object::Level(_));
        let depth = |handle| match is_level(handle) {
            true => SKIN_DEPTH,
            false => SKIN_DEPTH.min(SKIN_SHARE * space.bounds(handle).size().min()),
        };

        let mut surfaced = origin;
        for _ in 0..MAX_SURFACES {
            // Of a tiled floor, the nearest way out of one tile may lead into the next.
            let ways = near.iter().filter_map(|&handle| space.surfaced(handle, &surfaced, depth(handle)));
            let is_buried = |way: &Vec3| near.iter().any(|&other| space.nearest_point(other, way) == *way);
            let Some(way) = ways.min_by_key(is_buried) else { break };
            surfaced = way;
        }
        near.retain(|&handle| !is_level(handle) && space.nearest_point(handle, &surfaced) == surfaced);
        Self { origin, surfaced, sources: near.into_iter().map(|handle| space.tag(handle)).collect() }
    }

    /// Whether `point` on an object, or the middle of the body there, can be seen past all that `blocks`.
    pub(crate) fn sees(
        &self,
        space: &Space<Object>,
        object: Object,
        [point, middle]: [Vec3; 2],
        blocks: impl Fn(Handle) -> bool,
    ) -> bool {
        // A structure's sections do not shelter each other.
        let blocks = |handle| {
            let other = space.tag(handle);
            other.whole() != object.whole() && !self.sources.contains(&other) && blocks(handle)
        };
        let is_clear = |from: Vec3, to: Vec3| {
            let (direction, length) = (unit(to - from), (to - from).norm() - 2.0 * SIGHT_SLACK);
            length <= 0.0
                || space.cast_ray(&(from + direction * SIGHT_SLACK), &direction, length, blocks).is_none()
        };
        let sees_from = |eye: Vec3| is_clear(eye, point) || is_clear(eye, middle);
        sees_from(self.surfaced) || (self.origin != self.surfaced && sees_from(self.origin))
    }
}
