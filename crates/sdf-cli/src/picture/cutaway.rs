//! Opens a room to the camera, by leaving out the walls and the ceiling that hide what is in it.

use nalgebra::Vector3;
use sdf_core::Vec3;

type Point = Vector3<f64>;

/// The most places of the subject that are looked at.
const MAX_PLACES: usize = 48;
/// A shape is cut away if it hides any and is higher than all, as a wall is, or else if it hides this share of them.
const HIDES: f64 = 0.2;

pub(super) struct Cutaway {
    places: Vec<Point>,
}

impl Cutaway {
    /// The subject is the eight corners of each of some boxes.
    pub(super) fn new(subject: &[Vec3]) -> Self {
        let boxes = subject.chunks(8);
        let stride = boxes.len().div_ceil(MAX_PLACES).max(1);
        let middle = |corners: &[Vec3]| (corners.iter().sum::<Vec3>() / corners.len() as f32).cast();
        Self { places: boxes.step_by(stride).map(middle).collect() }
    }

    /// For each triangle of a shape, whether to draw it. `None` if the shape is not in the way.
    ///
    /// What is under or behind the subject stays, as one mesh may be the floor and all the walls.
    pub(super) fn kept(&self, eye: &Point, triangles: &[[Point; 3]]) -> Option<Vec<bool>> {
        let highest = self.places.iter().map(|place| place.y).reduce(f64::max)?;
        // A ceiling would darken all that it does not hide.
        if triangles.iter().flatten().all(|corner| corner.y > highest) {
            return Some(vec![false; triangles.len()]);
        }
        let (mut hidden, mut towers) = (0.0, false);
        for place in &self.places {
            if let Some(screen) = triangles.iter().find(|triangle| is_between(triangle, eye, place)) {
                hidden += 1.0;
                towers |= screen.iter().any(|corner| corner.y > highest);
            }
        }
        let count = self.places.len() as f64;
        if !towers && hidden <= HIDES * count {
            return None;
        }
        let middle = self.places.iter().sum::<Point>() / count;
        let is_kept = |triangle: &[Point; 3]| {
            let centre = triangle.iter().sum::<Point>() / 3.0;
            let is_behind = (centre - middle).xz().dot(&(eye - middle).xz()) < 0.0;
            triangle.iter().all(|corner| corner.y <= middle.y)
                || (is_behind && !self.places.iter().any(|place| is_between(triangle, eye, place)))
        };
        Some(triangles.iter().map(is_kept).collect())
    }
}

/// Whether the line between two points goes through a triangle.
fn is_between(&[a, b, c]: &[Point; 3], from: &Point, to: &Point) -> bool {
    let normal = (b - a).cross(&(c - a));
    if normal.dot(&(from - a)) * normal.dot(&(to - a)) >= 0.0 {
        return false;
    }
    // It then passes all three edges on the same side.
    let sides =
        [[a, b], [b, c], [c, a]].map(|[start, end]| (start - from).cross(&(end - from)).dot(&(to - from)));
    sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wall_in_the_way_goes_and_the_floor_and_the_far_wall_stay() {
        let wall = |z: f64| [Point::new(-9.0, 0.0, z), Point::new(9.0, 0.0, z), Point::new(0.0, 9.0, z)];
        let floor = [Point::new(-9.0, 0.0, -9.0), Point::new(9.0, 0.0, -9.0), Point::new(0.0, 0.0, 9.0)];
        let (cutaway, eye) = (Cutaway::new(&[Vec3::y(); 8]), Point::new(0.0, 4.0, 8.0));
        assert_eq!(cutaway.kept(&eye, &[floor, wall(-3.0)]), None);
        assert_eq!(cutaway.kept(&eye, &[floor, wall(-3.0), wall(3.0)]), Some(vec![true, true, false]));
    }
}
