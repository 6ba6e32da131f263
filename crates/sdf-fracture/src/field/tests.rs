use super::*;
use crate::testing::{assert_near, hollow_cube, random};

#[test]
fn the_tree_finds_the_nearest_triangle_that_brute_force_does() {
    let mut random = random(1);
    let soup = Vec::from_iter((0..150).map(|_| {
        let middle = random.in_ball() * 3.0;
        [(); 3].map(|()| middle + random.in_ball() * 0.4)
    }));
    let field = Field::new(soup.clone());
    for point in [(); 100].map(|()| random.in_ball() * 4.0) {
        let distances = soup.iter().map(|corners| (closest_point(corners, &point) - point).norm());
        let (nearest, distance) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        assert_eq!((field.nearest(&point, 10.0), field.distance(&point, 10.0)), (Some(nearest), distance));
        assert_eq!(field.nearest(&point, 0.99 * distance), None);
    }
}

#[test]
fn the_winding_number_and_rays_tell_a_wall_from_its_cavity_and_the_outside() {
    let (field, mut random) = (Field::new(hollow_cube().faces()), random(2));
    for point in [(); 200].map(|()| random.in_ball() * 2.0) {
        let in_wall = (0.5..1.0).contains(&point.amax());
        assert_near(field.winding_number(&point), f64::from(u8::from(in_wall)), 0.1);
        assert_eq!(field.escapes(&point, &point), point.amax() > 1.0);
        assert!(!field.escapes(&point, &-point));
    }
}
