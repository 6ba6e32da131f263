//! One hull round several, and how well it fits them.

use sdf_core::Vec3;

use crate::Hull;

/// Enough that a piece lying on a floor shows no corner through it.
const CORNERS: usize = 24;

/// One hull round several.
pub struct Wrap {
    /// The hull.
    pub hull: Hull,
    /// About how far its surface gets from theirs, in metres.
    pub slack: f32,
}

impl Wrap {
    /// `None` if there are no hulls.
    pub fn around(hulls: &[Hull]) -> Option<Self> {
        let corners = Vec::from_iter(hulls.iter().flat_map(Hull::points).map(|corner| corner.cast()));
        let hull = Hull::around(&corners, CORNERS)?;
        let parts = Vec::from_iter(hulls.iter().map(planes));
        let outside = |planes: &Vec<(Vec3, f32)>, point: Vec3| {
            planes.iter().map(|(normal, offset)| normal.dot(&point) - offset).fold(0.0, f32::max)
        };
        // A face that bridges a hollow is farthest from it near its middle, or the middle of an edge.
        let middles = faces(&hull)
            .flat_map(|[a, b, c]| [(a + b + c) / 3.0, (a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0]);
        let air = middles.map(|point| parts.iter().map(|part| outside(part, point)).fold(f32::MAX, f32::min));
        let own = planes(&hull);
        let left_out = corners.iter().map(|corner| outside(&own, corner.cast()));
        Some(Self { slack: air.chain(left_out).fold(0.0, f32::max), hull })
    }
}

fn faces(hull: &Hull) -> impl Iterator<Item = [Vec3; 3]> + '_ {
    hull.triangles().iter().map(|face| face.map(|corner| hull.points()[corner as usize]))
}

/// Each face's unit normal, and its distance from the origin along that.
fn planes(hull: &Hull) -> Vec<(Vec3, f32)> {
    let plane = |[a, b, c]: [Vec3; 3]| {
        (b - a).cross(&(c - a)).try_normalize(0.0).map(|normal| (normal, normal.dot(&a)))
    };
    faces(hull).filter_map(plane).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::cuboid;

    /// Two unit cubes in a row, `gap` metres apart.
    fn wrap_of_cubes(gap: f64) -> Wrap {
        let cube = |x: f64| Hull::around(&cuboid([x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]).points, 8).unwrap();
        Wrap::around(&[cube(0.0), cube(1.0 + gap)]).unwrap()
    }

    #[test]
    fn the_slack_is_half_of_the_gap_that_the_hull_bridges() {
        for gap in [0.0, 0.2, 3.0] {
            let wrap = wrap_of_cubes(gap);
            assert!((wrap.hull.to_solid().volume() - (2.0 + gap)).abs() < 1.0e-5);
            assert!((f64::from(wrap.slack) - gap / 2.0).abs() < 1.0e-5, "{} for {gap}", wrap.slack);
        }
        assert!(Wrap::around(&[]).is_none());
    }
}
