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

#[test]
fn the_hull_of_a_prism_is_convex_and_holds_all_that_the_search_finds() {
    let (mut random, mut as_given) = (random(5), 0);
    for case in 0..300 {
        // Corners on an ellipse, which is sometimes a sliver, and some of them very close together.
        let turn = rotation(&mut random);
        let size = [(); 3].map(|()| random.between(0.01, 1.0)).map(|root| root * root);
        let mut angles =
            Vec::from_iter((0..3 + case % 9).map(|_| random.between(0.0, std::f64::consts::TAU)));
        angles.sort_by(f64::total_cmp);
        let corner = |angle: f64, side: f64| {
            turn * Point::new(size[0] * libm::cos(angle), size[1] * libm::sin(angle), size[2] * side)
        };
        let edges = Vec::from_iter(angles.iter().map(|&angle| [1.0, -1.0].map(|side| corner(angle, side))));
        let (quick, searched) = (Hull::of_prism(&edges, 16), Hull::around(edges.as_flattened(), 16));
        assert_eq!(quick.is_some(), searched.is_some(), "case {case}");
        if let Some((quick, searched)) = quick.zip(searched) {
            let solid = quick.to_solid();
            assert!(quick.is_valid() && searched.points().iter().all(|point| quick.points().contains(point)));
            assert!(solid.volume() > 0.999 * searched.to_solid().volume(), "case {case}");
            assert!(quick == searched || overshoot(&quick, edges.as_flattened()) < 1.0e-4, "case {case}");
            as_given += usize::from(quick != searched);
        }
    }
    assert!((50..250).contains(&as_given), "{as_given}");
}
