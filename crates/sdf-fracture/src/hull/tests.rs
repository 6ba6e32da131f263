use super::*;
use crate::testing::{assert_near, cuboid, moved, random, rotation};

/// How far the farthest point is outside the plane of any face.
fn overshoot(hull: &Hull, points: &[Point]) -> f64 {
    let beyond = |corners: [Point; 3]| {
        let normal = area_vector(&corners).normalize();
        points.iter().map(|point| normal.dot(&(point - corners[0]))).fold(f64::MIN, f64::max)
    };
    hull.to_solid().faces().map(beyond).fold(f64::MIN, f64::max)
}

#[test]
fn a_hull_is_convex_made_of_the_points_and_holds_them_all() {
    for seed in 0..30 {
        let mut random = random(seed);
        let points = Vec::from_iter((0..100).map(|_| random.in_ball()));
        let hull = Hull::around(&points, MAX_CORNERS).unwrap();
        assert!(hull.points().iter().all(|corner| points.iter().any(|point| point.cast() == *corner)));
        assert!(overshoot(&hull, &hull.to_solid().points) < 1.0e-4, "seed {seed}");
        // The cloud is 2 m across, and what stands out by a two-thousandth of that is left out.
        assert!(overshoot(&hull, &points) < 2.0e-3, "seed {seed}");
    }
}

#[test]
fn points_inside_a_box_leave_its_eight_corners() {
    let mut random = random(1);
    for _ in 0..30 {
        let turn = rotation(&mut random);
        let mut points = Vec::from_iter((0..50).map(|_| random.in_ball()));
        points.extend(moved(&cuboid([-1.0, -2.0, -3.0], [1.0, 2.0, 3.0]), |point| turn * point).points);
        let hull = Hull::around(&points, 64).unwrap();
        assert_eq!(hull.points().len(), 8);
        assert_near(hull.to_solid().volume(), 48.0, 1.0e-4);
    }
}

#[test]
fn each_further_corner_adds_volume_up_to_the_limit() {
    let mut random = random(2);
    let points = Vec::from_iter((0..300).map(|_| random.in_ball().normalize()));
    let mut volume = 0.0;
    for limit in 4..40 {
        let hull = Hull::around(&points, limit).unwrap();
        assert!(hull.points().len() == limit && hull.to_solid().volume() > volume);
        volume = hull.to_solid().volume();
    }
}

#[test]
fn points_with_no_volume_have_no_hull() {
    let flat = cuboid([0.0; 3], [1.0, 0.0, 1.0]).points;
    let endless = cuboid([0.0; 3], [1.0, f64::NAN, 1.0]).points;
    for points in [&[][..], &[Point::x(); 5], &flat, &endless] {
        assert_eq!(Hull::around(points, 8), None);
    }
}
