use sdf_core::{Layers, Pose, Rotation};

use super::*;
use crate::testing::{FLOOR_TAG, GRAVITY, ROUGH, add_cube, at, drum, ground, random, rotation, settle, slab};
use crate::testing::{space_with_floor, workers};
use crate::{BodyMass, Role, Shape};

fn empty_space() -> Space<u32> {
    Space::new(Role::Gameplay, &Vec3::new(0.0, -GRAVITY, 0.0), 1.0 / 60.0)
}

/// Whether the first step leaves the body asleep.
fn sleeps_at_once(mut space: Space<u32>, body: Handle) -> bool {
    space.step(&workers());
    space.state(body).asleep
}

#[test]
fn a_body_that_stands_on_a_floor_sleeps_after_one_step_even_if_the_floor_came_later() {
    for floor in [(Shape::cuboid(&Vec3::new(80.0, 1.0, 80.0)), -0.5), (ground(20, 0.3, 0.0), 0.0)] {
        let mut space = empty_space();
        let cubes = [1, 2].map(|tag| add_cube(&mut space, tag, at(0.5 * tag as f32, 0.25, 0.1)));
        space.add_static(FLOOR_TAG, &floor.0, &at(0.0, floor.1, 0.0), ROUGH, Layers::default());
        assert!(!space.is_idle() && !space.state(cubes[0]).asleep);
        space.step(&workers());
        assert_eq!(space.moved(), cubes);
        assert_eq!(space.state(cubes[0]), BodyState::at(at(0.5, 0.25, 0.1)));
        assert!(space.is_idle() && space.active.rapier.colliders.is_empty());
    }
}

#[test]
fn a_body_that_is_not_plainly_at_rest_is_simulated() {
    let tilted = Pose::from_parts(
        Vec3::new(0.0, 0.293_76, 0.0).into(),
        Rotation::new_normalize([0.0, 0.0, 0.1, 1.0].into()),
    );
    for pose in [at(0.0, 0.255, 0.0), at(0.0, 0.245, 0.0), at(20.01, 0.25, 0.0), tilted] {
        let (mut space, _) = space_with_floor(60.0);
        let cube = add_cube(&mut space, 1, pose);
        assert!(!sleeps_at_once(space, cube), "{pose}");
    }
    // One in another, one under another, and one that is pushed.
    for (other, impulse) in [(at(0.49, 0.25, 0.0), 0.0), (at(0.0, 0.75, 0.0), 0.0), (at(5.0, 0.25, 0.0), 1.0)]
    {
        let (mut space, _) = space_with_floor(60.0);
        let [cube, _] =
            [(1, at(0.0, 0.25, 0.0)), (2, other)].map(|(tag, pose)| add_cube(&mut space, tag, pose));
        if impulse > 0.0 {
            space.push(cube, &(Vec3::x() * impulse), None);
        }
        assert!(!sleeps_at_once(space, cube), "{other}");
    }
    let (mut space, _) = space_with_floor(60.0);
    let ball = Shape::ball(0.25);
    let motion = Motion::Dynamic(BodyMass::of_primitive(&ball, 1.0).unwrap());
    let ball = space.add(1, &BodySpec::new(&ball, motion, BodyState::at(at(0.0, 0.25, 0.0)), ROUGH));
    assert!(!sleeps_at_once(space, ball));
}

#[test]
fn a_body_on_a_support_that_asks_for_its_loads_is_simulated_and_has_contacts() {
    let (mut space, _) = space_with_floor(60.0);
    let scales = Shape::cuboid(&Vec3::repeat(1.0));
    space.add_static(7, &scales, &at(5.0, 0.5, 0.0), ROUGH, Layers::default());
    let cubes = [(1, at(0.0, 0.25, 0.0)), (2, at(5.0, 1.25, 0.0))];
    let [on_floor, on_scales] = cubes.map(|(tag, pose)| add_cube(&mut space, tag, pose));
    space.simulate_newcomers_on(|tag| tag == 7);
    space.step(&workers());
    assert!(space.state(on_floor).asleep && !space.knows_contacts(on_floor));
    assert!(
        space.knows_contacts(on_scales) && space.contacts(on_scales).any(|contact| contact.impulse > 0.0)
    );
}

#[test]
fn a_newcomer_that_is_removed_leaves_nothing_to_the_next_body_in_its_slot() {
    let (mut space, _) = space_with_floor(60.0);
    let cube = add_cube(&mut space, 1, at(0.0, 5.0, 0.0));
    space.remove(cube);
    space.add_static(2, &Shape::ball(1.0), &at(0.0, 5.0, 0.0), ROUGH, Layers::default());
    assert!(space.is_idle());
}

#[test]
fn whatever_sleeps_at_once_would_have_stayed_where_it_is() {
    let (mut random, mut slept) = (random(3), 0);
    for trial in 0..600 {
        // A ledge at any slope up to about 45°, and a box or a drum somewhere near its edge.
        let lean = rotation(&mut random).imag() * random.amount(0.0, 0.45);
        let ledge = Pose::from_parts(Vec3::zeros().into(), Rotation::new_normalize(lean.push(1.0).into()));
        let size = [(); 3].map(|()| random.between(0.04, 0.8));
        let (mut shape, motion) = slab(size, 700.0);
        if trial % 2 == 0 {
            shape = drum(size[0] / 2.0, size[1]);
        }
        let height = 0.5 + size[1] as f32 / 2.0 + random.amount(-0.0009, 0.0009);
        let pose = ledge * at(random.amount(0.5, 1.05), height, random.amount(0.0, 1.0));

        let mut space = empty_space();
        space.add_static(
            FLOOR_TAG,
            &Shape::cuboid(&Vec3::new(2.0, 1.0, 2.0)),
            &ledge,
            ROUGH,
            Layers::default(),
        );
        let body = space.add(1, &BodySpec::new(&shape, motion, BodyState::at(pose), ROUGH));
        if sleeps_at_once(space.clone(), body) {
            slept += 1;
            space.wake(body);
            settle(&mut space);
            let moved = (space.state(body).pose.translation.vector - pose.translation.vector).norm();
            assert!(moved < 0.003, "{moved} m in trial {trial}");
        }
    }
    assert!((100..500).contains(&slept), "{slept}");
}
