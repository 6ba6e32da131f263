use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use sdf_core::{Pose, Vec3};

use crate::testing::{ROUGH, add_cube, at, drum, settle, space_with_floor};
use crate::{BodySpec, BodyState, Motion, Shape};

#[test]
fn parts_are_built_once_and_only_when_something_comes_near() {
    let (builds, part) = (Arc::new(AtomicU32::new(0)), drum(0.5, 1.0));
    let counted = builds.clone();
    let deferred = Shape::deferred(&part.bounds(&Pose::identity()), move || {
        counted.fetch_add(1, Ordering::Relaxed);
        drum(0.5, 1.0)
    });
    let pair = |second| Shape::of_parts([(4, Vec3::zeros(), &part), (9, Vec3::x() * 2.0, second)]).unwrap();
    let (shape, eager, pose) = (pair(&deferred), pair(&part), at(0.0, 0.5, 0.0));
    assert_eq!(shape.bounds(&pose), eager.bounds(&pose));

    let (mut space, _) = space_with_floor(60.0);
    space.add(1, &BodySpec::new(&shape, Motion::Fixed, BodyState::at(pose), ROUGH));
    add_cube(&mut space, 2, at(10.0, 1.0, 0.0));
    settle(&mut space);
    assert!(shape.is(&shape.clone()) && !shape.is(&deferred));
    assert_eq!(builds.load(Ordering::Relaxed), 0);

    let cube = add_cube(&mut space, 3, at(2.0, 1.5, 0.0));
    settle(&mut space);
    assert!((space.state(cube).pose.translation.y - 1.25).abs() < 0.01);
    assert_eq!((builds.load(Ordering::Relaxed), shape.part(1)), (1, Some(9)));
}

#[test]
fn its_box_is_the_same_in_the_active_set_and_out_of_it() {
    let (mut space, _) = space_with_floor(60.0);
    let bounds = drum(0.5, 1.0).bounds(&Pose::identity()).grown(0.001);
    let shape = Shape::deferred(&bounds, || drum(0.5, 1.0));
    let body = space.add(1, &BodySpec::new(&shape, Motion::Fixed, BodyState::at(at(0.0, 0.5, 0.0)), ROUGH));
    let before = space.bounds(body);
    space.activate(body);
    assert_eq!(space.bounds(body), before);
    settle(&mut space);
    assert!(space.collider(body).is_none() && space.bounds(body) == before);
}
