use super::*;
use crate::area_vector;
use crate::testing::{assert_near, cuboid, hollow_cube, random};

#[test]
fn a_slanted_cut_of_a_cube_has_its_closed_form_even_through_corners() {
    let cube = cuboid([0.0; 3], [1.0; 3]);
    for sum in (0..=12).map(|quarters| f64::from(quarters) / 4.0) {
        let piece = cube.clipped(&[HalfSpace::new(Point::repeat(1.0), Point::x() * sum)]);
        // The tetrahedron under the plane, less the tips of it that stick out of the cube.
        let tip = |from: f64| (sum - from).max(0.0) * (sum - from) * (sum - from) / 6.0;
        assert_near(piece.volume(), tip(0.0) - 3.0 * tip(1.0) + 3.0 * tip(2.0), 1.0e-12);
        assert!(piece.is_closed());
    }
}

#[test]
fn a_clipped_solid_is_closed_and_holds_just_the_points_that_are_in_both() {
    let (solid, mut random) = (hollow_cube(), random(1));
    let mut inside = 0;
    for _ in 0..60 {
        let cell = [(); 4].map(|()| random.in_ball()).map(|outward| HalfSpace::new(outward, outward * 0.4));
        let piece = solid.clipped(&cell);
        assert!(piece.is_closed() && piece.origins.len() == piece.triangles.len());
        for point in [(); 30].map(|()| random.in_ball() * 1.5) {
            let expected =
                (0.5..1.0).contains(&point.amax()) && cell.iter().all(|plane| plane.distance(&point) < 0.0);
            assert_near(piece.winding_number(&point), f64::from(u8::from(expected)), 1.0e-6);
            inside += u32::from(expected);
        }
        // A cap that covered a hole, and then covered it again backwards, would pass all of the above.
        // Cutting by one plane at a time never cuts a cap as an outline, so it shows the true area.
        let stepwise = cell.iter().fold(solid.clone(), |so_far, plane| so_far.clipped(&[*plane]));
        assert_near(piece.area(), stepwise.area(), 1.0e-9);
        for (corners, origin) in piece.faces().zip(&piece.origins) {
            if let Origin::Cut { normal, .. } = origin {
                assert!(area_vector(&corners).dot(&normal.cast()) > -1.0e-9);
            }
        }
    }
    assert!(inside > 100);
}

#[test]
fn loops_that_share_a_corner_come_apart() {
    let edges = vec![[3, 4], [0, 1], [2, 0], [4, 1], [1, 2], [1, 3]];
    let mut loops = outlines(edges);
    loops.sort();
    assert_eq!(loops, [[0, 1, 2], [1, 3, 4]]);
}
