use parry3d::query;
use sdf_core::Vec3;
use sdf_fracture::{Hull, Point};

use super::*;
use crate::convert::{to_rotation, to_vector};
use crate::testing::{point, random, rotation};

/// Lumps of a dozen corners, in a row.
fn lumps(count: u32) -> Arc<ScalableShape> {
    let mut random = random(count.into());
    let mut lump = |place: u32| {
        let corners = [(); 12].map(|()| random.in_ball() * 0.5 + Point::x() * f64::from(place));
        Hull::around(&corners, 12).unwrap()
    };
    Arc::new(ScalableShape::hulls((0..count).map(&mut lump).collect()).unwrap())
}

#[test]
fn it_answers_as_a_copy_at_its_scale_does() {
    let (ball, mut random) = (SharedShape::ball(0.1), random(7));
    for count in [1, 3] {
        for scale in [Vec3::repeat(0.4), Vec3::new(2.0, 0.5, 1.0), Vec3::new(-1.5, 1.0, 3.0)] {
            let (stretched, copy) =
                (lumps(count).stretched(&scale), lumps(count).copied(&scale).shared().clone());
            for ours in [stretched.shared().clone(), stretched.unfolded()].iter().cycle().take(40) {
                let pose = Pose::from_parts(
                    to_vector(&point(&mut random, 1.0)),
                    to_rotation(&rotation(&mut random)),
                );
                let from = to_vector(&point(&mut random, 1.0).normalize()) * 8.0;
                let answers = [ours, &copy].map(|shape| {
                    let ray = Ray::new(from, (pose.translation - from).normalize());
                    let gap = query::contact(&pose, &**shape, &Pose::from_translation(from), &*ball, 20.0);
                    [
                        shape.compute_aabb(&pose).volume(),
                        shape.cast_ray(&pose, &ray, 20.0, true).unwrap_or(-1.0),
                        shape.distance_to_point(&pose, from, true),
                        gap.unwrap().unwrap().dist,
                        shape.ccd_thickness(),
                    ]
                });
                let (turn, way) = (rotation(&mut random), point(&mut random, 1.0).normalize());
                let reach = crate::Shape::from(copy.clone()).reach_along(&turn, &way);
                assert!((stretched.reach_along(&turn, &way) - reach).abs() < 1.0e-4);
                let agree =
                    answers[0].iter().zip(answers[1]).all(|(ours, theirs)| (ours - theirs).abs() < 0.005);
                assert!(agree, "{count} at {scale}: {answers:?}");
            }
        }
    }
}

#[test]
fn only_an_unfolded_one_passes_for_a_shape_that_rapier_can_sweep() {
    let shape = lumps(3).stretched(&Vec3::repeat(2.0));
    assert!(matches!(shape.shared().as_typed_shape(), TypedShape::Custom(_)));
    assert!(matches!(shape.unfolded().as_typed_shape(), TypedShape::Compound(_)));
}

#[test]
fn no_scale_leaves_a_copy_without_faces() {
    for code in 0..27 {
        let scale = Vec3::from([code % 3, code / 3 % 3, code / 9].map(|step| [1.0e-3, -1.0, 1.0e3][step]));
        let copy = lumps(3).copied(&scale).shared().clone();
        for (_, child) in copy.as_compound().unwrap().shapes() {
            assert!(!child.as_convex_polyhedron().unwrap().faces().is_empty(), "{scale}");
        }
    }
}
