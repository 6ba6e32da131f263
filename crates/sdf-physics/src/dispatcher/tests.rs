use parry3d::shape::{Cuboid, SharedShape};
use sdf_fracture::{Hull, Point};

use super::*;
use crate::convert::to_rotation;
use crate::faces::widest_quad;
use crate::testing::{drum, random, rotation};

fn manifold(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ContactManifold {
    let mut manifolds = Vec::new();
    Dispatcher.contact_manifolds(pose, a, b, 0.5, &mut manifolds, &mut None).unwrap();
    assert_eq!(manifolds.len(), 1);
    manifolds.remove(0)
}

fn least_gap(manifold: &ContactManifold) -> Real {
    manifold.points.iter().map(|point| point.dist).fold(Real::MAX, Real::min)
}

#[test]
fn the_quad_is_in_order_and_nearly_the_widest_of_all() {
    let mut random = random(2);
    let mut total_share = 0.0;
    for count in (5..16).cycle().take(110) {
        // Corners on a parabola make a convex polygon, however they are spaced.
        let mut along = Vec::from_iter((0..count).map(|_| random.amount(-1.0, 1.0)));
        along.sort_by(Real::total_cmp);
        let at = |corner: usize| Vector::new(along[corner], along[corner] * along[corner], 0.0);
        let area = |[a, b, c, d]: [usize; 4]| (at(c) - at(a)).cross(at(d) - at(b)).z;
        let mut widest: Real = 0.0;
        for d in 0..count {
            for c in 0..d {
                for b in 0..c {
                    widest = (0..b).map(|a| area([a, b, c, d])).fold(widest, Real::max);
                }
            }
        }
        let quad = widest_quad(count, at);
        assert_eq!((0..4).filter(|&slot| quad[slot] >= quad[(slot + 1) % 4]).count(), 1, "{quad:?}");
        // The search is greedy, so it may stop short of the widest.
        assert!(area(quad) >= area([0, 1, 2, 3].map(|slot| slot * count / 4)) && area(quad) >= 0.5 * widest);
        total_share += area(quad) / widest;
    }
    assert!(total_share / 110.0 > 0.97, "{total_share}");
}

#[test]
fn a_round_base_is_held_on_every_side_of_its_centre_even_inside_a_compound() {
    let (floor, pot) = (Cuboid::new(Vector::splat(1.0)), drum(0.3, 0.4).shared().clone());
    let compound = SharedShape::compound(vec![(Pose::IDENTITY, pot.clone())]);
    for shape in [pot, compound] {
        let manifold = manifold(&Pose::translation(0.0, 1.2, 0.0), &floor, &*shape);
        for side in [Vector::X, -Vector::X, Vector::Z, -Vector::Z] {
            assert!(manifold.points.iter().any(|point| point.local_p1.dot(side) > 0.15), "{side}");
        }
    }
}

#[test]
fn a_large_floor_gives_the_true_gap_whichever_shape_comes_first() {
    let (floor, pot) = (Cuboid::new(Vector::new(30.0, 0.5, 30.0)), drum(0.1, 0.2).shared().clone());
    let mut random = random(3);
    for _ in 0..100 {
        let pose = Pose::from_parts(Vector::new(1.0, 0.66, -2.0), to_rotation(&rotation(&mut random)));
        let corners = pot.as_convex_polyhedron().unwrap().points().iter();
        let gap = corners.map(|&corner| (pose * corner).y - 0.5).fold(Real::MAX, Real::min);

        let floor_first = manifold(&pose, &floor, &*pot);
        let pot_first = manifold(&pose.inverse(), &*pot, &floor);
        for found in [&floor_first, &pot_first] {
            assert!((least_gap(found) - gap).abs() < 1.0e-3, "{} for {gap}", least_gap(found));
        }
        assert!(floor_first.local_n1.y > 0.999 && pot_first.local_n2.y > 0.999);
        assert!(pot_first.points.iter().all(|point| (point.local_p2.y - 0.5).abs() < 1.0e-3));
    }
}

#[test]
fn a_small_box_near_the_edge_of_a_round_top_is_held_at_all_four_corners() {
    let (table, jar) = (drum(1.0, 0.2).shared().clone(), Cuboid::new(Vector::splat(0.04)));
    let mut random = random(4);
    for _ in 0..50 {
        let [x, z] = random.in_disc().map(|part| part as Real);
        let pose = Pose::from_translation(Vector::new(x, 0.0, z).normalize() * 0.85 + Vector::Y * 0.14);
        let points = manifold(&pose, &*table, &jar).points;
        for corner in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
            let corner = Vector::new(corner[0], -1.0, corner[1]) * 0.04;
            assert!(points.iter().any(|point| point.local_p2.distance(corner) < 1.0e-3), "{pose:?}");
        }
    }
}

#[test]
fn a_hull_that_is_flush_with_a_large_floor_is_never_found_deep_in_it() {
    let mut random = random(5);
    for _ in 0..2000 {
        let floor = Cuboid::new(Vector::new(random.count(5, 60) as Real, 0.5, random.count(5, 60) as Real));
        // A cube with its edges planed off, standing on its origin.
        let (half, bevel) = (f64::from(random.count(1, 8)) / 4.0, f64::from(random.count(1, 4)) / 20.0);
        let corners = (0..24).map(|code: usize| {
            let at = |axis: usize| {
                (if axis == code / 8 { half } else { half - bevel }) * [-1.0, 1.0][code >> axis & 1]
            };
            Point::new(at(0), at(1) + half, at(2))
        });
        let block = crate::Shape::hulls(&[Hull::around(&Vec::from_iter(corners), 24).unwrap()]).unwrap();
        let found = manifold(&Pose::translation(0.0, 0.5, 0.0), &floor, &**block.shared());
        assert!(least_gap(&found) > -0.003, "{} for {half} and {bevel} on {floor:?}", least_gap(&found));
    }
}

#[test]
fn a_corner_that_is_not_in_the_quad_is_found_as_a_hull_tilts_onto_it() {
    let base = [
        [1.0, 0.0],
        [0.7, 0.7],
        [0.0, 1.0],
        [-0.7, 0.7],
        [-1.0, 0.0],
        [-0.7, -0.7],
        [0.0, -1.0],
        [0.7, -0.7],
    ];
    let corners = base.iter().flat_map(|&[x, z]| [0.0, 0.3].map(|y| Vector::new(x, y, z)));
    let hull = SharedShape::convex_hull(&Vec::from_iter(corners)).unwrap();
    let floor = Cuboid::new(Vector::new(3.0, 1.0, 3.0));
    for [x, z] in base {
        let mut manifolds = Vec::new();
        // It tilts through level, from one side to the other.
        for step in -3..12 {
            let tilt = sdf_core::vectors::small_turn(sdf_core::Vec3::new(z, 0.0, -x) * 0.001 * step as f32);
            let pose = Pose::from_parts(Vector::Y * 1.015, to_rotation(&tilt));
            Dispatcher.contact_manifolds(&pose, &floor, &*hull, 0.05, &mut manifolds, &mut None).unwrap();
            let lowest = hull.as_support_map().unwrap().support_point(&pose, -Vector::Y).y - 1.0;
            assert!(least_gap(&manifolds[0]) < lowest + 0.001, "towards {x}, {z} at step {step}");
        }
    }
}
