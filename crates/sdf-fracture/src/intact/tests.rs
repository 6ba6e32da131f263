use super::convex::Convex;
use super::*;
use crate::geometry::circle;
use crate::testing::{assert_near, cuboid, moved, random, rotation};
use crate::{Extent, Solid};

fn fit(solid: &Solid) -> Fit {
    let offered = Hull::around(&Solid::cuboid(&solid.extent()).points, 8).unwrap();
    simplest_fit(solid, &solid.mass(1.0).centre().cast(), &offered)
}

fn hulls(solid: &Solid) -> Vec<Hull> {
    match fit(solid) {
        Fit::Hulls(hulls) | Fit::Round(hulls) => hulls,
        Fit::Offered => panic!("its box will not do"),
    }
}

fn holds(hulls: &[Hull], point: Point) -> bool {
    hulls.iter().any(|hull| Convex::new(hull).touches(&point, 0.0))
}

/// The convex solid that is turned from rings of radius and height.
fn turned(rings: &[[f64; 2]], sides: usize) -> Solid {
    let ring =
        |&[radius, y]: &[f64; 2]| circle(sides, 0.0).map(move |[x, z]| Point::new(x * radius, y, z * radius));
    Hull::around(&Vec::from_iter(rings.iter().flat_map(ring)), 256).unwrap().to_solid()
}

/// 1 m wide, 2 m high and open at the front, with the tops of its boards at every 0.5 m from 0.03 m.
fn shelves() -> Solid {
    let bay =
        |bay: u32| cuboid([0.03, 0.03 + 0.5 * f64::from(bay), 0.02], [0.97, 0.5 + 0.5 * f64::from(bay), 1.0]);
    (0..4).map(bay).fold(cuboid([0.0; 3], [1.0, 2.03, 0.4]), |left, bay| left.minus(&bay).unwrap())
}

#[test]
fn a_box_keeps_the_hull_that_was_offered() {
    let nicked = cuboid([0.0; 3], [1.0; 3]).minus(&cuboid([0.9, -1.0, 0.9], [2.0, 0.1, 2.0])).unwrap();
    assert_eq!([fit(&cuboid([0.0; 3], [1.0, 2.0, 3.0])), fit(&nicked)], [Fit::Offered, Fit::Offered]);
}

#[test]
fn shelves_are_a_hull_for_each_board_with_every_top_at_its_height_however_they_are_turned() {
    for [cosine, sine] in circle(7, 0.0).take(3) {
        let turn = |at: &Point| Point::new(at.x * cosine - at.z * sine, at.y, at.x * sine + at.z * cosine);
        let hulls = hulls(&moved(&shelves(), turn));
        assert!(hulls.len() <= 10, "{}", hulls.len());
        let mut random = random(1);
        for top in [0.03, 0.53, 1.03, 1.53, 2.03].repeat(40) {
            let (x, z) = (random.between(0.05, 0.95), random.between(0.04, 0.39));
            let found = [-0.002, 0.007, 0.2].map(|above| holds(&hulls, turn(&Point::new(x, top + above, z))));
            assert_eq!(found, [true, false, false], "{x} {top} {z}");
        }
    }
}

#[test]
fn a_drum_of_eight_sides_is_round_on_any_axis_and_one_of_six_is_not() {
    let (drum, mut random) = (turned(&[[0.3, -0.6], [0.3, 0.6]], 8), random(2));
    for _ in 0..4 {
        let turn = rotation(&mut random);
        let Fit::Round(hulls) = fit(&moved(&drum, |point| turn * point)) else { panic!("it is not round") };
        assert_eq!((hulls.len(), hulls[0].points().len()), (1, 96));
        for corner in hulls[0].to_solid().points.iter().map(|corner| turn.inverse() * corner) {
            assert_near(corner.xz().norm(), 0.292, 0.002);
            assert_near(corner.y.abs(), 0.6, 0.001);
        }
    }
    assert!(matches!(fit(&turned(&[[0.3, -0.6], [0.3, 0.6]], 6)), Fit::Hulls(_)));
}

#[test]
fn a_ball_is_round_every_way() {
    let rings = Vec::from_iter(circle(20, 0.5).take(10).map(|[y, radius]| [radius, y]));
    let hulls = hulls(&turned(&rings, 12));
    assert!(hulls.len() == 1 && hulls[0].points().len() > 200);
    for corner in hulls[0].points() {
        assert_near(corner.norm().into(), 0.975, 0.02);
    }
}

#[test]
fn a_wide_mouth_is_left_open_and_a_narrow_one_is_closed() {
    let is_open = |mouth: f64| {
        let outside = turned(&[[0.5, 0.0], [0.5, 0.5], [mouth + 0.05, 0.8]], 16);
        let vessel = outside.minus(&turned(&[[0.45, 0.05], [0.45, 0.5], [mouth, 0.81]], 16)).unwrap();
        let hulls = hulls(&vessel);
        assert!(holds(&hulls, Point::new(0.0, 0.045, 0.0)) && holds(&hulls, Point::new(0.47, 0.3, 0.0)));
        !holds(&hulls, Point::new(0.0, 0.06, 0.0))
    };
    assert_eq!([0.44, 0.15].map(is_open), [true, false]);
}

#[test]
fn a_bucket_of_eight_sides_is_round_outside() {
    let bucket = turned(&[[0.5, 0.0], [0.5, 1.0]], 8).minus(&turned(&[[0.42, 0.1], [0.42, 1.1]], 8)).unwrap();
    let corners = Vec::from_iter(hulls(&bucket).iter().flat_map(|hull| hull.to_solid().points));
    for [x, z] in circle(100, 0.0) {
        let rim = corners.iter().filter(|corner| corner.y > 0.9);
        assert_near(rim.map(|corner| corner.x * x + corner.z * z).fold(0.0, f64::max), 0.487, 0.004);
    }
}

#[test]
fn a_dish_is_as_high_and_as_thick_on_one_side_as_on_the_other() {
    let outside = turned(&[[0.05, 0.0], [0.1, 0.02], [0.1, 0.024]], 20);
    let hulls = hulls(&outside.minus(&turned(&[[0.045, 0.005], [0.101, 0.025]], 20)).unwrap());
    let heights = |x: f64, z: f64| {
        (0..240).filter(|&step| holds(&hulls, Point::new(x, f64::from(step) * 1.0e-4 + 5.0e-5, z))).count()
    };
    for [x, z] in circle(22, 0.3).take(11) {
        for radius in [0.03, 0.06, 0.09] {
            let [near, far] = [radius, -radius].map(|radius| heights(x * radius, z * radius));
            assert!((20..120).contains(&near) && near.abs_diff(far) <= 1, "{near} and {far} at {radius}");
        }
    }
}

#[test]
fn what_is_seen_only_through_a_crack_gets_no_hulls() {
    let shut = cuboid([0.0; 3], [1.0; 3]).minus(&cuboid([0.05; 3], [0.95; 3])).unwrap();
    assert_eq!(fit(&shut.minus(&cuboid([0.1, 0.08, -1.0], [0.9, 0.1, 0.5])).unwrap()), Fit::Offered);
}

#[test]
fn an_offered_hull_far_larger_than_the_solid_is_passed_over() {
    let offered = Hull::around(&cuboid([0.0; 3], [1000.0; 3]).points, 8).unwrap();
    let fit = simplest_fit(&cuboid([0.0; 3], [1.0; 3]), &Point::repeat(0.5), &offered);
    assert!(
        matches!(fit, Fit::Hulls(hulls) if hulls.len() == 1 && hulls[0].bounds().unwrap().size().max() < 1.01)
    );
}

#[test]
fn a_pointed_base_is_given_a_foot() {
    let hulls = hulls(&turned(&[[0.005, 0.0], [0.4, 0.3], [0.3, 1.0]], 16));
    let sole = hulls.iter().flat_map(|hull| hull.to_solid().points).filter(|corner| corner.y < 1.0e-6);
    let width = Extent::of(&Vec::from_iter(sole)).size().x;
    assert!((0.1..0.3).contains(&width), "{width}");
}

#[test]
fn scattered_parts_are_joined_down_to_the_limit_and_none_is_lost() {
    let mut scattered = Solid::default();
    let places = Vec::from_iter((0..48).map(|at| Point::from([at % 4, at / 4 % 4, at / 16].map(f64::from))));
    for place in &places {
        scattered.append(&moved(&cuboid([-0.25; 3], [0.25; 3]), |corner| corner + place));
    }
    let hulls = hulls(&scattered);
    assert!(hulls.len() <= merge::MAX_HULLS && places.into_iter().all(|place| holds(&hulls, place)));
}

#[test]
fn a_barrel_with_a_slight_belly_lies_on_a_straight_band() {
    let barrel = turned(&[[0.24, -0.5], [0.324, -0.2], [0.34, 0.0], [0.324, 0.2], [0.24, 0.5]], 16);
    let Fit::Round(hulls) = fit(&barrel) else { panic!("it is not round") };
    let corners = hulls[0].to_solid().points;
    let widest = corners.iter().map(|corner| corner.xz().norm()).fold(0.0, f64::max);
    let band = corners.iter().filter(|corner| corner.xz().norm() > widest - 1.0e-4);
    let (low, high) = crate::geometry::span(band.map(|corner| corner.y));
    assert!(low < -0.19 && high > 0.19, "from {low} to {high}");
}
