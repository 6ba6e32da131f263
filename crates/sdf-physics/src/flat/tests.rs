use parry3d::shape::{Ball, Cuboid, Triangle};

use super::*;
use crate::convert::{to_rotation, to_vector};
use crate::testing::{drum, point, random, rotation};

const REACH: Real = 0.3;

fn slab() -> Cuboid {
    Cuboid::new(Vector::new(5.0, 4.0, 3.0))
}

fn found(flat: &dyn Shape, hull: &ConvexPolyhedron, pose: &Pose) -> Option<ContactManifold> {
    let mut manifold = ContactManifold::new();
    contacts(flat, hull, pose, REACH, &mut manifold).then_some(manifold)
}

#[test]
fn the_contacts_are_the_lowest_corners_over_any_face_of_a_box_or_a_triangle() {
    let (shape, slab) = (drum(0.3, 0.4), slab());
    let hull = shape.shared.as_convex_polyhedron().unwrap();
    let triangle = Triangle::new([-9.0, 0.0, -9.0].into(), [9.0, 0.0, -9.0].into(), [0.0, 0.0, 9.0].into());
    let mut faces: Vec<(&dyn Shape, Vector, Real)> =
        vec![(&triangle, Vector::Y, 0.0), (&triangle, -Vector::Y, 0.0)];
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        faces.push((&slab, Vector::AXES[axis] * sign, slab.half_extents[axis]));
    }
    let mut random = random(1);
    for &(flat, normal, offset) in faces.iter().cycle().take(400) {
        let centre = normal * (offset + 0.25) + to_vector(&point(&mut random, 0.1));
        let pose = Pose::from_parts(centre, to_rotation(&rotation(&mut random)));
        let manifold = found(flat, hull, &pose).unwrap();

        let mut heights =
            Vec::from_iter(hull.points().iter().map(|&corner| normal.dot(pose * corner) - offset));
        heights.sort_by(Real::total_cmp);
        let mut gaps = Vec::from_iter(manifold.points.iter().map(|point| point.dist));
        gaps.sort_by(Real::total_cmp);
        assert!(gaps.len() >= 4 && gaps[4..].iter().all(|gap| *gap <= gaps[0] + LEVEL), "{gaps:?}");
        assert!(gaps.iter().zip(&heights).all(|(gap, height)| (gap - height).abs() < 1.0e-5), "{gaps:?}");

        assert!(manifold.local_n1.distance(normal) < 1.0e-6);
        assert!((pose.rotation * manifold.local_n2).distance(-normal) < 1.0e-5);
        for point in &manifold.points {
            assert!((point.local_p1 + normal * point.dist).distance(pose * point.local_p2) < 1.0e-5);
        }
    }
}

#[test]
fn a_level_base_touches_with_every_corner_and_each_keeps_its_impulse() {
    let shape = drum(0.3, 0.4);
    let hull = shape.shared.as_convex_polyhedron().unwrap();
    let mut manifold = found(&slab(), hull, &Pose::translation(0.0, 4.2, 0.0)).unwrap();
    for point in &mut manifold.points {
        point.data.impulse = 1.0 + point.local_p2.x;
    }
    manifold.points.reverse();
    assert!(contacts(&slab(), hull, &Pose::translation(0.1, 4.2, 0.0), REACH, &mut manifold));
    assert_eq!(manifold.points.len(), 13);
    assert!(manifold.points.iter().all(|point| point.data.impulse == 1.0 + point.local_p2.x));
}

#[test]
fn an_overhang_or_a_curved_shape_is_left_to_the_general_way() {
    let shape = drum(0.3, 0.4);
    let hull = shape.shared.as_convex_polyhedron().unwrap();
    assert!(found(&slab(), hull, &Pose::translation(4.6, 4.2, 0.0)).is_some());
    assert!(found(&slab(), hull, &Pose::translation(4.8, 4.2, 0.0)).is_none());
    assert!(found(&Ball::new(4.0), hull, &Pose::translation(0.0, 4.2, 0.0)).is_none());
    assert!(found(&slab(), hull, &Pose::translation(4.8, 5.0, 0.0)).unwrap().points.is_empty());
}
