//! Seeded properties of the cutter, with manifold-rust as the oracle.

use manifold_rust::linalg::Vec3;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{BooleanEngine, MeshGL64, OpType};
use sdf_core::{Purpose, Random};
use sdf_fracture::{HalfSpace, Hull, Point, Solid};
use serde_json::json;

use crate::kit::*;

fn random(seed: u64) -> Random {
    Random::new(seed, Purpose::Probe, [0, 0])
}

fn oracle(solid: &Solid) -> Manifold {
    let manifold = Manifold::from_mesh_gl64_robust(&MeshGL64 {
        num_prop: 3,
        vert_properties: solid.points.iter().flatten().copied().collect(),
        tri_verts: solid.triangles.as_flattened().iter().map(|&corner| corner.into()).collect(),
        ..MeshGL64::default()
    });
    assert_near(manifold.volume(), solid.volume(), 1.0e-6);
    manifold
}

/// Three convex lumps that overlap, at coordinates that a mesh file can hold.
fn lumps(random: &mut Random) -> [Solid; 3] {
    [(); 3].map(|()| {
        let centre = random.in_ball() * 0.5;
        Hull::around(&Vec::from_iter((0..30).map(|_| centre + random.in_ball())), 30).unwrap().to_solid()
    })
}

fn united(lumps: &[Solid]) -> Manifold {
    lumps.iter().map(oracle).reduce(|a, b| a.union(&b)).unwrap()
}

#[test]
fn a_cell_holds_what_the_oracle_leaves() {
    for seed in 0..60 {
        let mut random = random(seed);
        let lumps = lumps(&mut random);
        let planes = [(); 4].map(|()| (random.in_ball().normalize(), random.in_ball() * 0.5));
        let piece =
            Solid::union(&lumps).unwrap().clipped(&planes.map(|(outward, at)| HalfSpace::new(outward, at)));
        let expected = planes.iter().fold(united(&lumps), |rest, (outward, at)| {
            rest.trim_by_plane(Vec3::new(-outward.x, -outward.y, -outward.z), -outward.dot(at))
        });
        assert!(piece.is_closed() && (piece.volume() - expected.volume()).abs() < 1.0e-9, "seed {seed}");
    }
}

#[test]
fn a_plate_cut_across_two_holes_is_closed_and_complete() {
    let holes = [0.2, 1.2].map(|x| block([x, -1.0, 0.3], [x + 0.6, 1.0, 0.7]));
    let plate = holes.iter().fold(block([0.0; 3], [2.0, 0.2, 1.0]), |plate, hole| plate.minus(hole).unwrap());
    assert_near(plate.volume(), 0.2 * (2.0 - 0.48), 1.0e-12);
    for seed in 0..1000 {
        let mut random = random(seed);
        // Nearly level, so that the cap has both holes in it.
        let level =
            HalfSpace::new(Point::y() + random.in_ball() * 0.1, point(1.0, random.between(0.05, 0.15), 0.5));
        let across = HalfSpace::new(random.in_ball(), point(random.between(0.2, 1.8), 0.1, 0.5));
        let cells =
            [level, level.opposite()].map(|first| [across, across.opposite()].map(|second| [first, second]));
        let pieces = Vec::from_iter(cells.as_flattened().iter().map(|cell| plate.clipped(cell)));
        assert!(pieces.iter().all(|piece| piece.is_closed() && piece.volume() >= 0.0), "seed {seed}");
        assert_near(pieces.iter().map(Solid::volume).sum(), plate.volume(), 1.0e-10);
        // Caps that overlapped a hole would cancel in the volume, but not in the area.
        assert!(plate.clipped(&[level]).area() < plate.area() + 0.02, "seed {seed}");
    }
}

#[test]
fn rough_pieces_fit_each_other_and_stay_inside() {
    for seed in 0..12 {
        let mut random = random(seed);
        let lumps = lumps(&mut random);
        let (whole, prop) = (united(&lumps), source(&Vec::from_iter(lumps.iter().flat_map(Solid::faces))));
        let pattern = ["uniform", "clustered", "slices", "bricks"][seed as usize % 4];
        let baked =
            bake(&prop, "generic", json!({ "pieces": 6, "seed": seed, "noise": 0.06, "pattern": pattern }));
        assert_near(kg(&baked.asset.pieces) / 1000.0, whole.volume(), 1.0e-6);
        let pieces = solids(&baked);
        for _ in 0..200 {
            let probe = random.in_ball();
            assert_eq!(holders(&pieces, &probe), holders(&lumps, &probe).min(1), "seed {seed}");
        }
        // Grown by more than a mesh's coordinates are rounded.
        let room = whole.scale(Vec3::splat(1.0 + 1.0e-6));
        for piece in &pieces {
            let outside = oracle(piece).boolean_with_engine(&room, OpType::Subtract, BooleanEngine::Auto);
            assert!(outside.volume() < 1.0e-6 * whole.volume(), "seed {seed}");
        }
    }
}

#[test]
fn noise_deeper_than_a_wall_does_not_pierce_it() {
    let pot = fixture("pot");
    let baked = bake(&pot, "generic", json!({ "pieces": 8, "noise": 0.02 }));
    let walls = sdf_fracture::Field::new(pot.mesh().faces());
    for corner in solids(&baked).iter().flat_map(|solid| &solid.points) {
        assert!(walls.distance(corner, 1.0) < 1.0e-6 || walls.winding_number(corner) > 0.5, "{corner}");
    }
    assert_near(area_in_slot(&baked, 0), slot_area(pot.mesh(), 0), 1.0e-5);
}

#[test]
fn cuts_through_corners_and_along_faces_stay_closed() {
    let cube = block([0.0; 3], [1.0; 3]);
    for (outward, at) in [
        (Point::repeat(1.0), 1.0),
        (Point::repeat(1.0), 0.0),
        (Point::x(), 0.0),
        (point(1.0, -1.0, 0.0), 0.0),
    ] {
        let plane = HalfSpace::new(outward, Point::repeat(at));
        let halves = [plane, plane.opposite()].map(|plane| cube.clipped(&[plane]));
        assert!(halves.iter().all(Solid::is_closed));
        assert_near(halves.iter().map(Solid::volume).sum(), 1.0, 1.0e-12);
    }
}

#[test]
fn slivers_are_merged_and_flat_points_have_no_hull() {
    let sliver = box_faces([1.001, 0.0, 0.0], [1.0011, 1.0, 1.0]);
    let baked = bake(&source(&[unit_cube(), sliver.clone()].concat()), "generic", json!({ "pieces": 8 }));
    assert!(baked.asset.pieces.len() == 8 && baked.asset.pieces.iter().all(|piece| piece.mass.kg() > 2.0));
    let alone = bake(&source(&sliver), "generic", json!({ "pieces": 8, "physics": "static" }));
    assert!(
        alone
            .asset
            .pieces
            .iter()
            .flat_map(|piece| &piece.hulls)
            .all(|hull| sizes(&hull.to_solid())[2] > 0.003)
    );
    assert_eq!(Hull::around(&[Point::zeros(), Point::x(), Point::y(), point(1.0, 1.0, 0.0)], 12), None);
}

#[test]
fn points_along_straight_edges_give_the_oracle_s_hull() {
    for seed in 0..300 {
        let mut random = random(seed);
        let slant = Point::from([(); 3].map(|()| random.index(8) as f64 / 8.0));
        let mut points = Vec::new();
        for _ in 0..6 {
            let along = random.index(64) as f64 / 64.0;
            points.extend(
                [[0.0, 0.0], [0.25, 0.0], [0.0, 0.5]]
                    .map(|[y, z]| point(0.0, y, z) + (slant + Point::x()) * along),
            );
        }
        let hull = Hull::around(&points, 12).unwrap().to_solid();
        let expected = Manifold::hull(&Vec::from_iter(points.iter().map(|at| Vec3::new(at.x, at.y, at.z))));
        assert_near(hull.volume(), expected.volume(), 0.01);
    }
}
