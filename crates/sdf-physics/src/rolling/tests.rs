use sdf_core::{Pose, Rotation, Vec3};

use super::RESISTANCE;
use crate::testing::{GRAVITY, ROUGH, add_cube, at, settle, space_with_floor};
use crate::{BodyMass, BodySpec, BodyState, Motion, Shape};

#[test]
fn a_ball_of_any_size_rolls_as_far_as_the_resistance_lets_it_at_any_tick_rate() {
    for rate in [30.0, 60.0, 144.0] {
        for radius in [0.1, 0.4] {
            let (mut space, _) = space_with_floor(rate);
            let shape = Shape::ball(radius);
            let motion = Motion::Dynamic(BodyMass::of_primitive(&shape, 5.0).unwrap());
            let (velocity, spin) = (Vec3::x(), -Vec3::z() / radius);
            let state = BodyState { velocity, spin, ..BodyState::at(at(0.0, radius, 0.0)) };
            let ball = space.add(1, &BodySpec::new(&shape, motion, state, ROUGH));
            settle(&mut space);
            // A solid ball that rolls at 1 m/s has 0.7 J for each kg.
            let (rolled, expected) = (space.state(ball).pose.translation.x, 0.7 / (RESISTANCE * GRAVITY));
            assert!((rolled / expected - 1.0).abs() < 0.1, "{rolled} m at {rate} Hz, with radius {radius}");
        }
    }
}

#[test]
fn a_cube_that_is_nearly_balanced_on_an_edge_falls_flat() {
    let (mut space, _) = space_with_floor(60.0);
    // A turn of 44°, which leaves its centre 35.35 cm over the edge.
    let turn = Rotation::new_normalize([0.0, 0.0, 0.3746, 0.9272].into());
    let cube = add_cube(&mut space, 1, Pose::from_parts(Vec3::new(0.0, 0.3535, 0.0).into(), turn));
    settle(&mut space);
    assert!((space.state(cube).pose.translation.y - 0.25).abs() < 0.002);
}
