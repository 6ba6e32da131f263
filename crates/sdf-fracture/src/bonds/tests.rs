use super::*;
use crate::pattern::voronoi;
use crate::testing::{assert_near, cuboid, hollow_cube, moved, random, rotation};

#[test]
fn boxes_that_abut_share_the_rectangle_in_which_they_overlap() {
    let mut random = random(1);
    for _ in 0..100 {
        let [x, z] = [(); 2].map(|()| random.between(-0.9, 0.9));
        let turn = rotation(&mut random);
        let boxes = [cuboid([x, 1.0, z], [x + 1.0, 2.0, z + 1.0]), cuboid([0.0; 3], [1.0; 3])];
        let seams = find_seams(&boxes.map(|solid| moved(&solid, |point| turn * point)), 1.0e-3, true);

        let seam = seams[&[0, 1]];
        assert_near(seam.area, (1.0 - x.abs()) * (1.0 - z.abs()), 1.0e-9);
        let middle = Point::new((1.0 + x) / 2.0, 1.0, (1.0 + z) / 2.0);
        assert_near((seam.moment / seam.area - turn * middle).norm(), 0.0, 1.0e-9);
        assert_near((seam.normal / seam.area - turn * -Point::y()).norm(), 0.0, 1.0e-9);
    }
}

#[test]
fn boxes_that_are_apart_or_meet_along_an_edge_share_nothing() {
    let seams =
        |min: [f64; 3]| find_seams(&[cuboid([0.0; 3], [1.0; 3]), cuboid(min, [3.0; 3])], 0.01, true).len();
    assert_eq!([[0.0, 1.009, 0.0], [0.0, 1.011, 0.0], [1.0, 1.0, 0.0]].map(seams), [1, 0, 0]);
}

#[test]
fn the_seams_of_a_cut_cover_all_the_area_that_it_made() {
    let solid = hollow_cube();
    for seed in 0..5 {
        let mut random = random(seed);
        let sites = Vec::from_iter((0..12).map(|_| random.in_ball()));
        let pieces = Vec::from_iter(voronoi(&sites, &solid.extent()).iter().map(|cell| solid.clipped(cell)));
        let seams = find_seams(&pieces, 1.0e-6, false);

        let made = pieces.iter().map(Solid::area).sum::<f64>() - solid.area();
        assert_near(2.0 * seams.values().map(|seam| seam.area).sum::<f64>(), made, 1.0e-8);
        for (pair, seam) in &seams {
            let [from, to] = pair.map(|piece| sites[piece as usize]);
            assert_near(seam.normal.normalize().dot(&(to - from).normalize()), 1.0, 1.0e-9);
            let middle = seam.moment / seam.area;
            assert_near((middle - from).norm(), (middle - to).norm(), 1.0e-6);
        }
    }
}

#[test]
fn halving_long_lists_finds_what_comparing_every_pair_does() {
    let mut random = random(2);
    let [below, above] = [0, 1].map(|piece| {
        let normal = if piece == 0 { Point::z() } else { -Point::z() };
        Vec::from_iter((0..120).map(|_| {
            let at = Point::new(random.between(0.0, 6.0), random.between(0.0, 6.0), 0.0);
            let corners = [at, at + Point::x(), at + normal.cross(&Point::x())];
            Facet { piece, corners, normal, extent: Extent::of(&corners) }
        }))
    });
    let pairs = below.iter().flat_map(|a| above.iter().filter_map(move |b| overlap(a, b, 0.01)));
    let expected: f64 = pairs.map(|seam| seam.area).sum();
    assert!(below.len() * above.len() > 8 * FEW_PAIRS && expected > 1.0);

    let mut seams = Seams::new();
    add_overlaps(&Vec::from_iter(&below), &Vec::from_iter(&above), 0.01, &mut seams);
    assert_near(seams[&[0, 1]].area, expected, 1.0e-9);
    assert_near(seams[&[0, 1]].normal.z, expected, 1.0e-9);
}
