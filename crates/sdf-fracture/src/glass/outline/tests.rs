use super::*;
use crate::testing::{assert_near, random};

const CRACK: u32 = 7;

/// A U, 5 m by 4 m with a notch of 1 m by 2 m, that has a hole of 1 m by 1 m in one arm.
fn notched_and_holed() -> Outline {
    let ring = |points: &[[i32; 2]], edge: u32| {
        Vec::from_iter(points.iter().map(|at| Corner { at: at.map(f64::from).into(), edge }))
    };
    let rim = ring(&[[0, 0], [5, 0], [5, 4], [4, 4], [4, 2], [3, 2], [3, 4], [0, 4]], FRAMED);
    Outline { loops: vec![rim, ring(&[[1, 2], [1, 3], [2, 3], [2, 2]], FREE)] }
}

fn is_in_glass(point: &Flat) -> bool {
    let within =
        |x: [f64; 2], y: [f64; 2]| (x[0]..x[1]).contains(&point.x) && (y[0]..y[1]).contains(&point.y);
    within([0.0, 5.0], [0.0, 4.0]) && !within([3.0, 4.0], [2.0, 4.0]) && !within([1.0, 2.0], [2.0, 3.0])
}

#[test]
fn area_and_centroid_have_their_closed_forms() {
    let outline = notched_and_holed();
    let moment = Flat::new(2.5, 2.0) * 20.0 - Flat::new(3.5, 3.0) * 2.0 - Flat::new(1.5, 2.5);
    assert_near(outline.area(), 17.0, 1.0e-12);
    assert_near((outline.centroid() - moment / 17.0).norm(), 0.0, 1.0e-12);
    assert_near((outline.nearest(&Flat::new(1.2, 2.5)) - Flat::new(1.0, 2.5)).norm(), 0.0, 1.0e-12);
}

#[test]
fn a_cut_puts_each_point_in_one_region_on_its_own_side() {
    let (outline, mut random) = (notched_and_holed(), random(1));
    let mut anywhere = || Flat::new(random.between(-0.5, 5.5), random.between(-0.5, 4.5));
    for _ in 0..200 {
        let through = anywhere();
        let direction = anywhere() - through;
        let sides = outline.cut(&through, &direction, CRACK);
        assert_near(sides.iter().flatten().map(Outline::area).sum(), 17.0, 1.0e-9);

        let [right, left] = sides.each_ref().map(|side| {
            let cracks = side.iter().flat_map(Outline::edges).filter(|(from, _)| from.edge == CRACK);
            cracks.map(|(from, to)| (to - from.at).norm()).sum::<f64>()
        });
        assert_near(right, left, 1.0e-9);

        for point in [(); 20].map(|()| anywhere()) {
            let holding = sides
                .each_ref()
                .map(|side| side.iter().filter(|region| region.nearest(&point) == point).count());
            let mut expected = [0, 0];
            expected[usize::from(direction.perp(&(point - through)) > 0.0)] =
                usize::from(is_in_glass(&point));
            assert_eq!(holding, expected);
        }
    }
}

#[test]
fn a_cut_along_any_edge_and_through_any_corner_keeps_the_area_and_the_hole() {
    let mut outline = notched_and_holed();
    // Each edge of the hole takes its turn as the first.
    for _ in 0..4 {
        outline.loops[1].rotate_left(1);
        for through in outline.corners() {
            for direction in [Flat::x(), -Flat::x(), Flat::y(), -Flat::y(), Flat::new(1.0, 1.0)] {
                let regions = outline.cut(&through, &direction, CRACK).concat();
                assert_near(regions.iter().map(Outline::area).sum(), 17.0, 1.0e-9);
                let in_hole = Flat::new(1.3, 2.6);
                assert!(regions.iter().all(|region| region.nearest(&in_hole) != in_hole));
            }
        }
    }
}

#[test]
fn cuts_along_every_edge_of_a_hole_leave_only_glass() {
    let outline = notched_and_holed();
    for sense in [1.0, -1.0] {
        let mut regions = vec![outline.clone()];
        for (from, to) in loop_edges(&outline.loops[1]) {
            let cut = |region: &Outline| region.cut(&from.at, &((to - from.at) * sense), CRACK).concat();
            regions = regions.iter().flat_map(cut).collect();
            assert_near(regions.iter().map(Outline::area).sum(), 17.0, 1.0e-9);
            assert!(regions.iter().all(Outline::is_valid));
        }
    }
}

#[test]
fn convex_parts_are_convex_fill_the_region_and_are_fewer_than_its_triangles() {
    let outline = notched_and_holed();
    let parts = outline.convex_parts();
    let ring = |part: &Vec<Flat>| part.iter().map(|&at| Corner { at, edge: FREE }).collect();
    let parts = Vec::from_iter(parts.iter().map(|part| Outline { loops: vec![ring(part)] }));
    assert!(parts.iter().all(Outline::is_convex) && parts.len() < outline.triangles().len());
    assert_near(parts.iter().map(Outline::area).sum(), 17.0, 1.0e-12);
}
