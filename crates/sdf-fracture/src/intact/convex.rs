//! A hull in the form that tells quickly whether a ball touches it.

use crate::geometry::span;
use crate::{Extent, HalfSpace, Hull, Point, area_vector, closest_point};

pub(super) struct Convex {
    pub(super) extent: Extent,
    faces: Vec<(HalfSpace, [Point; 3])>,
}

impl Convex {
    pub(super) fn new(hull: &Hull) -> Self {
        let solid = hull.to_solid();
        let mut faces = Vec::from_iter(solid.faces());
        // The largest faces rule out the most, so they are asked first.
        faces.sort_by(|a, b| area_vector(b).norm_squared().total_cmp(&area_vector(a).norm_squared()));
        // Rounding can turn a sliver any way at all, so each plane goes through the corner that is farthest out.
        let with_plane = |corners: [Point; 3]| {
            let plane = HalfSpace::new(area_vector(&corners), corners[0]);
            (plane.pushed(span(solid.points.iter().map(|point| plane.distance(point))).1), corners)
        };
        Self { extent: solid.extent(), faces: faces.into_iter().map(with_plane).collect() }
    }

    /// Whether no face's plane has the whole ball in front of it. That is so of all that touch, and of a few more.
    pub(super) fn may_touch(&self, centre: &Point, radius: f64) -> bool {
        self.extent.distance_squared(centre) <= radius * radius
            && self.faces.iter().all(|(plane, _)| plane.distance(centre) <= radius)
    }

    pub(super) fn touches(&self, centre: &Point, radius: f64) -> bool {
        if !self.may_touch(centre, radius) {
            return false;
        }
        // Planes reach far past a sharp edge, so a centre that is outside is measured against the faces that it sees.
        let mut seen = self.faces.iter().filter(|(plane, _)| plane.distance(centre) > 0.0).peekable();
        seen.peek().is_none()
            || seen.any(|(_, corners)| (closest_point(corners, centre) - centre).norm() <= radius)
    }
}
